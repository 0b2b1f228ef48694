"""Evidence files, read and sealed by docs/evidence.md alone."""

import base64
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from referee.v1.log_pb2 import Record, RefusalRecord
from referee.v1.tournament_pb2 import TournamentRecord

Entry = TypeVar("Entry", Record, TournamentRecord)
_Line = dict[str, Any]


def split(data: bytes) -> dict[str, bytes]:
    """By id: a bundle's log and then each of its matches, or a match's file whole."""
    parts: dict[str, list[bytes]] = {}
    for line in data.splitlines(keepends=True):
        if b'"header"' in line:
            lines = parts.setdefault(json.loads(line)["id"], [])
        lines.append(line)
    return {name: b"".join(lines) for name, lines in parts.items()}


@dataclass
class Envelope(Generic[Entry]):
    header: _Line
    records: list[Entry]
    refusals: list[RefusalRecord]

    @classmethod
    def read(cls, data: bytes, entry: type[Entry]) -> Self:
        header, *lines, _ = map(json.loads, data.splitlines())
        stored = [(line["type"], base64.b64decode(line["data"])) for line in lines]
        return cls(
            header,
            [entry.FromString(data) for kind, data in stored if kind == "record"],
            [RefusalRecord.FromString(data) for kind, data in stored if kind == "refusal"],
        )

    def sealed(self, key: Ed25519PrivateKey) -> bytes:
        """Chains everything anew. Refusals that follow a record which is gone are left out."""
        records: list[_Line] = _chained("record", self.records)
        kept = [refusal for refusal in self.refusals if refusal.after_seq <= len(records)]
        for refusal in kept:
            refusal.after_hash = bytes.fromhex(records[refusal.after_seq - 1]["hash"])
        refusals: list[_Line] = _chained("refusal", kept)
        header: _Line = {**self.header, "public_key": key.public_key().public_bytes_raw().hex()}
        ends: dict[str, int | str] = {
            "records": len(records),
            "records_head": records[-1]["hash"],
            "refusals": len(refusals),
            "refusals_head": refusals[-1]["hash"] if refusals else "",
        }
        keys = " ".join(one["public_key"] for one in (*header["former_keys"], header))
        statement = "\n".join(
            map(str, ("referee-seal-v1", header["kind"], header["id"], *ends.values(), keys))
        )
        seal = {"type": "seal", **ends, "signature": key.sign(statement.encode()).hex()}
        lines = (header, *records, *refusals, seal)
        return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines).encode()


def _chained(kind: str, chain: Sequence[Record | TournamentRecord | RefusalRecord]) -> list[_Line]:
    lines, head = [], b""
    for seq, entry in enumerate(chain, 1):
        entry.link.seq, entry.link.previous_hash = seq, head
        data = entry.SerializeToString(deterministic=True)
        head = hashlib.sha256(data).digest()
        lines.append({"type": kind, "seq": seq, "hash": head.hex(), "data": base64.b64encode(data).decode()})
    return lines
