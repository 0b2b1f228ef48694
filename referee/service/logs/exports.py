"""A stored log as an evidence file."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator

from referee.locales.wording import say
from referee.log.evidence import evidence_lines
from referee.log.kinds import spoken
from referee.log.signing import Signer
from referee.service.failures import NotFound
from referee.service.logs.tournament_log import TournamentLog
from referee.service.pacing import paced
from referee.v1.tournament_pb2 import MatchReport
from referee_store.logs import Store

# Well under gRPC's 4 MB limit on a message.
_CHUNK_BYTES = 256 * 1024


async def export_log(store: Store, log: str, signer: Signer) -> Iterator[bytes]:
    """The file's lines. `log` is "KIND:ID"."""
    kind, _, log_id = log.partition(":")
    # Refusals first: each then points at a record that the file holds.
    refusals = await store.read_all(log, side=True)
    records = await store.read_all(log)
    if not records:
        raise NotFound(say("There is no {log}.", log=spoken(log)))
    return evidence_lines(kind, log_id, records, refusals, signer)


async def export_bundle(
    log: TournamentLog, signer: Signer, match_lines: Callable[[MatchReport], Awaitable[Iterable[bytes]]]
) -> AsyncIterator[bytes]:
    """In chunks: the tournament as `log` has it now, then each of its matches. See docs/bundle.md."""
    snapshot = log.latest
    records = (await log.store.read_all(log.name))[: snapshot.seq]
    tournament_id = snapshot.state.setup.tournament_id
    async for chunk in in_chunks(evidence_lines(log.kind.name, tournament_id, records, [], signer)):
        yield chunk
    for _, fixture in snapshot.state.fixtures():
        async for chunk in in_chunks(await match_lines(fixture.heard)):
            yield chunk


async def in_chunks(lines: Iterable[bytes]) -> AsyncIterator[bytes]:
    pending = bytearray()
    async for line in paced(lines):
        pending += line
        while len(pending) >= _CHUNK_BYTES:
            yield bytes(pending[:_CHUNK_BYTES])
            del pending[:_CHUNK_BYTES]
    if pending:
        yield bytes(pending)
