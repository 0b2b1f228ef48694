"""Backs up a store that may be in use."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from google.protobuf.message import DecodeError

from referee.errors import BadInput
from referee.locales.wording import say
from referee.log.chain import BrokenChain, Head, follow
from referee.log.kinds import spoken
from referee.match.kind import MATCH, MATCHES
from referee.service.auth import keys
from referee.service.auth.mark import Mark, name_of, read_mark
from referee.service.failures import UNREADABLE, Archived
from referee.service.logs.entry_log import EntryLog
from referee.service.logs.registry import log_type_of
from referee.service.logs.tournament_log import TournamentLog
from referee.tournament.kind import TOURNAMENT, TOURNAMENTS
from referee.v1.log_pb2 import Record, RefusalRecord
from referee_admin import backup_file, data_folder
from referee_admin.backup_file import ArchivedLog, Item, Secrets, count, is_library, new_outcome
from referee_admin.outcome import Outcome, batches
from referee_store import maintenance, wholes
from referee_store.errors import Damaged
from referee_store.logs import Store
from referee_store.maintenance import WholeLog
from referee_store.steadiness import steady


class _Known(NamedTuple):
    """What a tournament's copy knows of one of its matches."""

    orders: int
    # The record that it has had a result from, or 0.
    seq: int
    # The match may then have been archived, and its marker may have expired.
    is_over: bool


async def back_up(folder: Path, redis_url: str, path: Path) -> Outcome:
    """It holds all that was acknowledged before it began. With problems, it is at `partial_path`."""
    keys.load_keys(folder)
    if path.resolve().is_relative_to(folder.resolve()):
        raise BadInput(
            say("A backup in {folder} would be lost with it. Name a file elsewhere.", folder=folder)
        )
    outcome = new_outcome()
    async with data_folder.store_and_keys(folder, redis_url) as (store, checked):
        has_token = (folder / keys.ORGANISER_TOKEN_FILE).exists()
        token, before = keys.load_or_make_organiser_token(folder) if has_token else "", await read_mark(store)
        secrets = Secrets(keys.stored_keys(folder), token, before.lost_public_keys if before else ())
        with backup_file.writing(path, secrets, outcome.problems) as write:
            async with steady(store):
                await _copy_all(store, write, outcome)
                mark = await read_mark(store)
            if before and (mark is None or mark.is_restoring or not Mark.of(checked).follows(mark)):
                raise BadInput(
                    say(
                        "Redis at {redis} was emptied, or its keys were changed, during the backup. "
                        "Run it again.",
                        redis=name_of(store),
                    )
                )
    return outcome


async def _copy_all(store: Store, write: Callable[[Item], None], outcome: Outcome) -> None:
    """The order gives a tournament's copy just the matches that it names, and none older than it knows."""

    async def copy(name: str, length: int | None = None) -> None:
        try:
            item = await _read(store, name, length)
        except Damaged as error:
            outcome.problems.append(
                say(
                    "The log of {name} can't be read, and is left out: {error}.",
                    name=spoken(name),
                    error=error,
                )
            )
            return
        if name in known:
            if _is_behind(item, known[name]):
                outcome.problems.append(
                    say(
                        "The log of {name} has lost records that its tournament has counted.",
                        name=spoken(name),
                    )
                )
            if isinstance(item, WholeLog):
                item = _before_later_orders(item, known[name].orders)
        if item is None:
            if name in expected:
                outcome.problems.append(
                    say(
                        "The log of {name} is gone from Redis. If it is lost for good, run `referee "
                        "admin reindex`.",
                        name=spoken(name),
                    )
                )
            return
        write(item)
        count(item, outcome)
        if isinstance(item, WholeLog) and (damage := _damage_in(item)):
            outcome.problems.append(
                say(
                    "The log of {name} is damaged, and is copied so: {damage}.",
                    name=spoken(name),
                    damage=damage,
                )
            )

    prefix, known = TOURNAMENT.log_name(""), dict[str, _Known]()
    # An index finds nothing that a scan doesn't, but it remembers what Redis has lost.
    expected = await maintenance.indexed_names(store, [MATCHES, TOURNAMENTS])
    expected |= set(await maintenance.log_names(store, with_markers=False))
    others = {
        name for name in {*await maintenance.log_names(store), *expected} if not name.startswith(prefix)
    }
    tournaments = {*await maintenance.log_names(store, prefix), *expected} - others
    for name in sorted(tournaments):
        log, length = TournamentLog(store, name), None
        with suppress(*UNREADABLE):
            await log.refresh()
            state, length = log.latest.state, log.head.seq
            for _, one in state.fixtures():
                known[MATCH.log_name(one.match_id)] = _Known(len(one.orders), one.heard.seq, state.over)
        others.add(EntryLog.kind.log_name(TOURNAMENT.id_of(name)))
        await copy(name, length)
    for batch in batches(sorted(others | known.keys())):
        await asyncio.gather(*map(copy, batch))


def _is_behind(match: Item | None, known: _Known) -> bool:
    if match is None:
        return bool(known.seq) and not known.is_over
    return isinstance(match, WholeLog) and len(match.main) < known.seq


def _before_later_orders(match: WholeLog, known: int) -> WholeLog:
    """Without an order that was given after its tournament was copied: the two would never agree again."""
    with suppress(DecodeError):
        for number, entry in enumerate(match.main):
            if Record.FromString(entry.data).command.ruling.order > known:
                side = [one for one in match.side if RefusalRecord.FromString(one.data).after_seq <= number]
                return match._replace(main=match.main[:number], side=side)
    return match


async def _read(store: Store, name: str, length: int | None) -> Item | None:
    while (marker := await maintenance.marker_of(store, name)) is None:
        with suppress(Archived):
            log = await maintenance.read_whole(store, name)
            return log._replace(main=log.main[:length]) if log.main else None
    return ArchivedLog(name, marker)


def _damage_in(log: WholeLog) -> BrokenChain | str | None:
    if is_library(log):
        return None if wholes.is_chain(log.main) else say("a part doesn't match its hash")
    if (log_type := log_type_of(log.name)) is None:
        return None
    try:
        for entries, record_type in ((log.main, log_type.kind.record_type), (log.side, RefusalRecord)):
            head = Head()
            for entry in entries:
                _, head = follow(head, entry.data, entry.hash, record_type)
    except BrokenChain as broken:
        return broken
    return None
