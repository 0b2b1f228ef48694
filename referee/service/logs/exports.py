"""A stored log as an evidence file."""

from collections.abc import Iterable, Iterator

from referee.log.evidence import evidence_lines
from referee.log.kinds import spoken
from referee.log.signing import Signer
from referee.service.failures import NotFound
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
        raise NotFound(f"There is no {spoken(log)}.")
    return evidence_lines(kind, log_id, records, refusals, signer)


def in_chunks(lines: Iterable[bytes]) -> Iterator[bytes]:
    pending = bytearray()
    for line in lines:
        pending += line
        while len(pending) >= _CHUNK_BYTES:
            yield bytes(pending[:_CHUNK_BYTES])
            del pending[:_CHUNK_BYTES]
    if pending:
        yield bytes(pending)
