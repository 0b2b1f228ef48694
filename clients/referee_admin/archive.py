"""Moves finished matches out of Redis into evidence files, and back."""

import asyncio
import fcntl
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

from google.protobuf.message import DecodeError

from referee import limits
from referee.errors import BadInput
from referee.files import give_to_owner_of, read_bytes, sync_folder, writing_whole
from referee.locales.wording import say
from referee.log.evidence import evidence_lines
from referee.log.kinds import spoken
from referee.match.kind import CALLS, DEADLINES, MATCH, MATCHES, UNREPORTED
from referee.match.practice import PRACTICES, is_practice
from referee.match.state import MatchState
from referee.service.auth.keys import Keys
from referee.service.auth.mark import read_mark
from referee.service.failures import UNREADABLE, Archived
from referee.service.logs.archived import marker_text
from referee.service.logs.tournament_log import TournamentLog
from referee.tournament.kind import TOURNAMENT
from referee.v1.log_pb2 import Record
from referee_admin.outcome import Outcome, batches
from referee_replay.verify.match import verify_match
from referee_replay.verify.trust import Trust
from referee_store import maintenance
from referee_store.errors import Damaged
from referee_store.logs import Entry, Store
from referee_store.maintenance import Marker, WholeLog
from referee_store.steadiness import steady

_DAY_MS = 24 * 3600 * 1000


class Archiver:
    def __init__(
        self, store: Store, keys: Keys, folder: Path, older_than: float, forget_after: float
    ) -> None:
        """The last two are in days; with `forget_after` 0, a match's marker stays for ever."""
        now = time.time_ns() // 1_000_000
        self._store = store
        self._signer = keys.signer
        self._folder = folder
        self._quiet_since = now - round(older_than * _DAY_MS)
        self._expires_ms = now + round(forget_after * _DAY_MS) if forget_after else 0
        self._is_over: dict[str, asyncio.Task[bool]] = {}
        self._outcome = Outcome.counting("archived", "still_on", "tournament_not_over", "in_recent_use")

    async def run(self) -> Outcome:
        """It scans, since an index may have lost a match."""
        with _alone_in(self._folder):
            async with steady(self._store):
                names = {*await maintenance.log_names(self._store, MATCH.log_name(""), with_markers=False)}
                for batch in batches(sorted(names | await maintenance.indexed_names(self._store, [MATCHES]))):
                    await asyncio.gather(*map(self._consider, batch))
        return self._outcome

    async def _consider(self, name: str) -> None:
        try:
            # If its first record can't be read, verifying says so.
            with suppress(DecodeError):
                if (
                    Record.FromString((await self._store.entry(name, 1)).data).link.time_ms
                    > self._quiet_since
                ):
                    return
            self._outcome.counts[await self._archive(await maintenance.read_whole(self._store, name))] += 1
        except Archived:
            pass
        except (*UNREADABLE, _Unfit) as error:
            self._outcome.problems.append(
                say("{log} stays in Redis: {error}", log=spoken(name).capitalize(), error=error)
            )

    async def _archive(self, log: WholeLog) -> str:
        """Returns what to count it as."""
        match_id = MATCH.id_of(log.name)
        evidence = b"".join(evidence_lines(MATCH.name, match_id, log.main, log.side, self._signer))
        _, match = _verified(evidence, Trust())
        if match.result is None or match.disputes.open_calls:
            return "still_on"
        if match.time_ms > self._quiet_since:
            return "in_recent_use"
        if not await self._tournament_is_over(match.setup.tournament.tournament_id):
            return "tournament_not_over"
        path = self._folder / _shelf(match) / f"{match_id}.jsonl"
        await asyncio.to_thread(_shelve, path, evidence)
        marker = Marker(marker_text(log, _shelf(match)), self._expires_ms)
        if await maintenance.take_out(
            self._store,
            log,
            marker,
            unlist=[MATCHES, PRACTICES],
            unless_listed=[UNREPORTED, CALLS, DEADLINES],
        ):
            return "archived"
        if await maintenance.marker_of(self._store, log.name) is None:
            path.unlink()
        return "in_recent_use"

    async def _tournament_is_over(self, tournament_id: str) -> bool:
        async def look() -> bool:
            log = TournamentLog(self._store, TOURNAMENT.log_name(tournament_id))
            await log.refresh()
            return log.state is not None and log.state.state.over

        if tournament_id and tournament_id not in self._is_over:
            self._is_over[tournament_id] = asyncio.create_task(look())
        return not tournament_id or await self._is_over[tournament_id]


async def unarchive(store: Store, keys: Keys, files: Sequence[Path]) -> Outcome:
    outcome, mark = Outcome.counting("brought_back", "already_there"), await read_mark(store)
    trust = Trust([*keys.public_keys, *(mark.lost_public_keys if mark else ())])

    async def consider(path: Path) -> None:
        try:
            is_new = await _bring_back(store, trust, read_bytes(path, limits.EVIDENCE_BYTES))
            outcome.counts["brought_back" if is_new else "already_there"] += 1
        except (BadInput, Damaged, _Unfit) as error:
            outcome.problems.append(f"{path}: {error}")

    async with steady(store):
        for batch in batches(files):
            await asyncio.gather(*map(consider, batch))
    return outcome


class _Unfit(Exception):
    """One match that can't be moved."""


async def _bring_back(store: Store, trust: Trust, evidence: bytes) -> bool:
    log, match = _verified(evidence, trust)
    if match.result is None:
        raise _Unfit(say("The match was not over when this file was made."))
    try:
        # An archived match had no work waiting, so these are the only indexes that had it.
        indexes = [MATCHES, PRACTICES] if is_practice(match.setup.match_id) else [MATCHES]
        scores = dict.fromkeys(indexes, match.heading.created_ms)
        return await maintenance.put(store, log, scores, instead_of=marker_text(log, _shelf(match)))
    except maintenance.Occupied:
        if await maintenance.marker_of(store, log.name):
            raise _Unfit(
                say("This is the match at another moment than the one at which it was archived.")
            ) from None
        if await store.read(log.name, log.tips[0]) is None:
            raise _Unfit(say("Redis holds another history of this match.")) from None
        return False


def _verified(evidence: bytes, trust: Trust) -> tuple[WholeLog, MatchState]:
    if len(evidence) > limits.EVIDENCE_BYTES:
        raise _Unfit(say("Its evidence is too large to be read again."))
    try:
        found = verify_match(evidence, trust)
    except BadInput as error:
        raise _Unfit(str(error)) from None
    if found.fault is not None:
        raise _Unfit(say("Its evidence does not verify. {message}", message=found.fault.message))
    envelope = found.envelope
    main, side = ([Entry(*stored) for stored in chain] for chain in (envelope.records, envelope.refusals))
    return WholeLog(MATCH.log_name(envelope.id), main, side), found.history.latest


def _shelf(match: MatchState) -> str:
    """A tournament's matches stay together, since its bundle needs them all back."""
    if tournament_id := match.setup.tournament.tournament_id:
        return f"tournament-{tournament_id}"
    return datetime.fromtimestamp(match.heading.created_ms / 1000, UTC).date().isoformat()


def _shelve(path: Path, evidence: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    give_to_owner_of(path.parent.parent, path.parent, below=False)
    # After a restore it can hold records that Redis has never seen.
    if path.is_file() and (earlier := path.read_bytes()) != evidence:
        path.rename(path.with_suffix(f".earlier-{sha256(earlier).hexdigest()[:16]}"))
    with writing_whole(path, keeps_owner=True) as file:
        file.write(evidence)
    sync_folder(path.parent)
    sync_folder(path.parent.parent)
    if path.read_bytes() != evidence:
        raise BadInput(say("{path} doesn't read back as it was written.", path=path))


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    if folder.exists() and not folder.is_dir():
        raise BadInput(say("{folder} is not a folder.", folder=folder))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    sync_folder(folder.resolve().parent)
    with (folder / ".lock").open("wb") as lock:
        give_to_owner_of(folder, folder / ".lock")
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadInput(
                say("Another `referee admin archive` is writing to {folder}.", folder=folder)
            ) from None
        yield
