"""What a trial left in Redis. Asking a referee instead would do any work that it had missed."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from chaos import cards
from chaos.waiting import until
from referee.log.envelope import lines_of, read_envelope
from referee.log.signing import Signer
from referee.match.kind import MATCH, MATCHES
from referee.service.failures import NotFound
from referee.service.library import libraries, packing
from referee.service.logs.exports import export_log
from referee.tournament.kind import TOURNAMENT, TOURNAMENTS
from referee.tournament.state import State, evolve
from referee.v1.tournament_pb2 import TournamentRecord
from referee_store.logs import Store

_ALL = 1_000_000


@dataclass
class Stored:
    # The names of the matches and tournaments in the indexes.
    listed: set[str] = field(default_factory=set)
    # By id, where the log is there.
    matches: dict[str, bytes] = field(default_factory=dict)
    bundles: dict[str, bytes] = field(default_factory=dict)
    # The matches that the tournaments' logs name.
    at_tables: set[str] = field(default_factory=set)
    card_ids: set[str] = field(default_factory=set)


async def read_stored(store: Store, signer: Signer, event_ids: Iterable[str]) -> Stored:
    stored = Stored()

    async def read_indexes_and_library() -> bool:
        for index in (MATCHES, TOURNAMENTS):
            stored.listed.update(one.log for one in await store.listed(index, _ALL))
        parts = await store.read_all(libraries.log_name(libraries.game_with_library(cards.GAME)))
        stored.card_ids = set(packing.stock_in(part.data for part in parts))
        return True

    async def read(name: str, into: dict[str, bytes]) -> bool:
        with suppress(NotFound):
            into[name.partition(":")[2]] = b"".join(await export_log(store, name, signer))
        return True

    await until(read_indexes_and_library, "the indexes can be read")
    for name in stored.listed:
        if name.startswith(MATCH.name):
            await until(partial(read, name, stored.matches), f"{name} can be read")
    for name in map(TOURNAMENT.log_name, event_ids):
        await until(partial(read, name, stored.bundles), f"{name} can be read")
    for event_id, log in stored.bundles.items():
        match_ids = _matches_of(log)
        stored.at_tables.update(match_ids)
        stored.bundles[event_id] = b"".join([log, *(stored.matches.get(one, b"") for one in match_ids)])
    return stored


def _matches_of(log: bytes) -> list[str]:
    records = (TournamentRecord.FromString(data) for _, data in read_envelope(lines_of(log)).records)
    state = evolve(State(), (event for record in records for event in record.events))
    return [fixture.match_id for _, fixture in state.fixtures()]
