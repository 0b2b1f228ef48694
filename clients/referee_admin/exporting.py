"""Evidence straight from the store, for when no referee runs. Nothing is written to it."""

import secrets
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, nullcontext, suppress
from pathlib import Path

from referee.errors import BadInput
from referee.games.seats import Viewer, seat_of
from referee.locales.wording import say, say_counted
from referee.log.ids import is_id
from referee.log.signing import Signer
from referee.match.kind import MATCH
from referee.match.story import story_lines
from referee.service.auth.keys import load_keys
from referee.service.auth.ownership import checked_keys
from referee.service.failures import DamagedLog, NotFound
from referee.service.logs.exports import export_bundle, export_log
from referee.service.logs.match_log import MatchLog
from referee.service.logs.tournament_log import TournamentLog
from referee.text.typed import quoted
from referee.tournament.kind import TOURNAMENT
from referee.v1.tournament_pb2 import MatchReport
from referee_admin import data_folder
from referee_store.logs import Store

Warn = Callable[[str], None]


async def export_from_store(match_id: str, named: Path | None, redis_url: str, warn: Warn) -> bytes:
    """`named` is the data folder, if the user gave one."""
    check_id(MATCH.name, match_id)
    async with _opened(named, redis_url, warn) as (store, signer):
        return b"".join(await export_log(store, MATCH.log_name(match_id), signer))


async def story_from_store(
    match_id: str, viewer: Viewer, named: Path | None, redis_url: str, warn: Warn
) -> bytes:
    check_id(MATCH.name, match_id)
    if not (seat := seat_of(viewer)):
        raise BadInput(say("A story is told through one player's eyes: add --as a, or --as b."))
    async with _opened(named, redis_url, warn) as (store, signer):
        log = MatchLog(store, MATCH.log_name(match_id))
        await log.refresh()
        if log.latest.result is None:
            raise BadInput(say("This match is not over, so it has no story yet."))
        history = await log.history(log.head.seq, with_refusals=True)
        return b"".join(story_lines(history, log.head, seat, signer))


async def bundle_from_store(tournament_id: str, named: Path | None, redis_url: str, warn: Warn) -> bytes:
    check_id(TOURNAMENT.name, tournament_id)
    behind = 0
    async with _opened(named, redis_url, warn) as (store, signer):

        async def match_lines(report: MatchReport) -> Iterable[bytes]:
            nonlocal behind
            match = MatchLog(store, MATCH.log_name(report.match_id))
            # One that ends with the record that was reported has nothing more to tell.
            if not report.seq or await store.length(match.name) != report.seq:
                behind += await _is_out_of_step(match, report)
            try:
                return await export_log(store, match.name, signer)
            except NotFound:
                return ()  # `verify` names the match that is missing.

        log = TournamentLog(store, TOURNAMENT.log_name(tournament_id))
        await log.refresh()
        bundle = b"".join([chunk async for chunk in export_bundle(log, signer, match_lines)])
    if behind:
        matches = say_counted("{count:,} match", "{count:,} matches", behind)
        warn(
            say(
                "warning: the tournament is out of step with {matches}: a result isn't counted yet, or a "
                "match isn't made. The bundle may not verify. A running referee catches up: export from "
                "one.",
                matches=matches,
            )
        )
    return bundle


async def _is_out_of_step(match: MatchLog, report: MatchReport) -> bool:
    try:
        await match.refresh()
    except DamagedLog:
        return False  # `verify` says where.
    return match.state is None or match.state.result_seq != report.seq


def check_id(kind: str, given: str) -> None:
    if not is_id(given):
        raise BadInput(
            say("There is no match {given}: a match id is 24 hex digits.", given=quoted(given))
            if kind == MATCH.name
            else say("There is no tournament {given}: a tournament id is 24 hex digits.", given=quoted(given))
        )


@asynccontextmanager
async def _opened(named: Path | None, redis_url: str, warn: Warn) -> AsyncIterator[tuple[Store, Signer]]:
    folder = data_folder.or_default(named)
    has_keys, signer = False, Signer(secrets.token_bytes(32))
    if named:
        load_keys(folder)
    async with data_folder.existing_store(folder, redis_url) as store:
        # The default folder may have no keys, or another referee's.
        with nullcontext() if named else suppress(BadInput):
            has_keys, signer = True, (await checked_keys(folder, store)).signer
        yield store, signer
    if not named:
        key = say("the key in {folder}", folder=folder) if has_keys else say("a key made for this file alone")
        warn(say("warning: sealed with {key}. To seal it with a referee's own key, add --data DIR.", key=key))
