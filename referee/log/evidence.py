"""Writes any log as an evidence file. docs/evidence.md is the format's reference."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence

from referee.log.signing import Signer

FORMAT = "referee-evidence"
VERSION = 1
_END_OF_DATA = b'"}\n'

# A hash and its record. The stored hash is passed on, so that a record damaged in storage shows as such.
Stored = tuple[bytes, bytes]


def evidence_lines(
    kind: str, log_id: str, records: Iterable[Stored], refusals: Iterable[Stored], signer: Signer
) -> Iterator[bytes]:
    """`kind` says what the records are: "match", for instance."""
    yield _line(
        type="header",
        format=FORMAT,
        version=VERSION,
        kind=kind,
        id=log_id,
        public_key=signer.public_key,
        former_keys=[former._asdict() for former in signer.former_keys],
    )
    heads = []
    for line_type, chain in (("record", records), ("refusal", refusals)):
        seq, head = 0, ""
        for seq, (stored_hash, data) in enumerate(chain, 1):
            head = stored_hash.hex()
            # Base64 needs no escaping, and to look through a large roster's for it would be a stall.
            before = _line(type=line_type, seq=seq, hash=head, data="").removesuffix(_END_OF_DATA)
            yield b"".join((before, b64encode(data), _END_OF_DATA))
        heads.append((seq, head))
    keys = [former.public_key for former in signer.former_keys] + [signer.public_key]
    statement = seal_statement(kind, log_id, heads[0], heads[1], keys)
    yield _line(
        type="seal",
        records=heads[0][0],
        records_head=heads[0][1],
        refusals=heads[1][0],
        refusals_head=heads[1][1],
        signature=signer.sign(statement),
    )


def seal_statement(
    kind: str, log_id: str, records: tuple[int, str], refusals: tuple[int, str], keys: Sequence[str]
) -> bytes:
    """Each chain is given as its length and its last hash; `keys` are the former ones, then the signer's."""
    return "\n".join(map(str, ["referee-seal-v1", kind, log_id, *records, *refusals, " ".join(keys)])).encode(
        errors="replace"
    )


def _line(**fields: object) -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"
