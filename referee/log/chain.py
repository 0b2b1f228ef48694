"""The hash chain that every log is."""

from hashlib import sha256
from typing import NamedTuple, Protocol, TypeVar

from google.protobuf.message import DecodeError

from referee.locales.wording import say
from referee.v1.log_pb2 import Link

# More than earlier releases wrote, which `badges` relies on.
SALT_BYTES = 18


class Linked(Protocol):
    """A record of any log."""

    @property
    def link(self) -> Link: ...

    def SerializeToString(self) -> bytes: ...

    def ParseFromString(self, serialized: bytes, /) -> int: ...


AnyRecord = TypeVar("AnyRecord", bound=Linked)


class BrokenChain(Exception):
    """A record that doesn't belong where it stands."""

    def __init__(self, seq: int, why: str) -> None:
        super().__init__(say("record {seq} {why}", seq=seq, why=why))
        self.seq = seq
        self.why = why


class Head(NamedTuple):
    """A chain's last record; the default is an empty chain's."""

    seq: int = 0
    hash: bytes = b""
    time_ms: int = 0


def extend(head: Head, record: Linked, time_ms: int, salt: bytes) -> tuple[bytes, Head]:
    """Links a new record after `head`. Returns the bytes to store, and the new head."""
    link = record.link
    link.seq = head.seq + 1
    link.previous_hash = head.hash
    link.time_ms = max(time_ms, head.time_ms)
    link.salt = salt
    data = record.SerializeToString()
    return data, Head(link.seq, sha256(data).digest(), link.time_ms)


def follow(head: Head, data: bytes, stated_hash: bytes, kind: type[AnyRecord]) -> tuple[AnyRecord, Head]:
    """Reads the stored record that should come after `head`. Raises BrokenChain."""
    seq = head.seq + 1
    if sha256(data).digest() != stated_hash:
        raise BrokenChain(seq, say("has been changed: it doesn't match its hash"))
    record = kind()
    try:
        record.ParseFromString(data)
    except DecodeError:
        raise BrokenChain(seq, say("is not a readable record")) from None
    link = record.link
    if link.seq != seq:
        raise BrokenChain(
            seq, say("is missing or out of order: record {seq} stands in its place", seq=link.seq)
        )
    if link.previous_hash != head.hash:
        raise BrokenChain(
            seq, say("doesn't follow record {seq}: one of the two has been replaced", seq=head.seq)
        )
    if link.time_ms < head.time_ms:
        raise BrokenChain(seq, say("is dated before record {seq}", seq=head.seq))
    return record, Head(seq, stated_hash, link.time_ms)
