"""Ways to damage a sample. Each is given another sample too, to borrow from."""

import gzip
import io
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from corpus import envelopes
from referee.v1.log_pb2 import Record
from referee.v1.story_pb2 import StoryRecord
from referee.v1.tournament_pb2 import TournamentRecord

_PIECE = re.compile(r"[A-Za-z]+|\d+|[ァ-ー]+|[一-龥]+|.", re.DOTALL)
_NUMBERS = (
    "0",
    "-1",
    "1.5",
    "1e999",
    "NaN",
    "²",
    "①",
    "٣",
    "１２",
    "〇",
    "十",
    "1048576",
    "4294967296",
    "9" * 5000,
)
_MARKS = (
    *"\0\t\r\n\x1b\x85\u2028\u202e\ufeff\u3000\u0301\\\"'{}[]()<>|,;:=#%/+-「」『』《》【】〔〕（）、。ßİ㍿😀",
    "\\ud800",
)
_VALUES: tuple[Any, ...] = (
    *(None, True, 0, -1, 1.5, 2**31, 2**64, 10**400, float("inf"), float("nan")),
    *("", " ", "\0", "\ud800", "x" * 20_000, "1e999", "inf", "²", [], [[]], [None], {}, {"": {}}),
)
_RECORD_TYPES: dict[str, Any] = {"match": Record, "tournament": TournamentRecord, "story": StoryRecord}
_KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))


def raw(data: bytes, other: bytes, rng: Random) -> bytes:
    start = rng.randint(0, len(data))
    end = start + rng.choice((0, 1, 1, 1, 4, 50, len(data)))
    put = rng.choice((b"", rng.randbytes(1), rng.randbytes(4), b"\xff\xff\xff\x7f", other[start:end]))
    return data[:start] + put + data[end:]


def words(data: bytes, other: bytes, rng: Random) -> bytes:
    pieces, others = (_PIECE.findall(one.decode(errors="replace")) or [""] for one in (data, other))
    start, at = rng.randrange(len(pieces)), rng.randrange(len(others))
    end = start + rng.choice((0, 1, 1, 2, 3, 8))
    match rng.randrange(8):
        case 0:
            pieces[start:end] = []
        case 1:
            pieces[start:end] = pieces[start : end + 1] * rng.choice((2, 2, 3, 12, 40, 1200))
        case 2:
            numbers = [place for place, piece in enumerate(pieces) if piece.isdigit()]
            pieces[rng.choice(numbers or [start])] = rng.choice(_NUMBERS)
        case 3:
            pieces[start:end] = [rng.choice(_MARKS) * rng.choice((1, 1, 1, 1, 30, 3000))]
        case 4:
            pieces[start:] = others[at:]
        case 5:
            pieces[start:end] = [others[at]]
        case _:
            pieces[start:end] = others[at : at + rng.randint(1, 12)]
    return "".join(pieces).encode()


def phrases(data: bytes, other: bytes, rng: Random) -> bytes:
    """Goes over to the other text at a word that they share, which often keeps to the grammar."""
    pieces, others = (_PIECE.findall(one.decode(errors="replace")) for one in (data, other))
    shared = [piece for piece in pieces if piece.strip() and piece in others[:200]]
    if not shared or rng.random() < 0.3:
        return words(data, other, rng)
    joint = rng.choice(shared)
    end, start = (
        rng.choice([at for at, one in enumerate(text) if one == joint]) for text in (pieces, others)
    )
    return "".join(pieces[:end] + others[start:]).encode()


def text_file(data: bytes, other: bytes, rng: Random) -> bytes:
    match rng.randrange(12):
        case 0:
            return raw(data, other, rng)
        case 1:
            encoding = rng.choice(("cp932", "utf-16", "utf-16-be", "utf-32", "euc-jp", "utf-8-sig"))
            return data.decode(errors="replace").encode(encoding, "replace")
        case 2:
            lines = data.splitlines(keepends=True) or [b""]
            lines[rng.randrange(len(lines))] = rng.choice([*lines, b""]) * rng.choice((1, 2, 300))
            return b"".join(lines)
    return words(data, other, rng)


def json_lines(data: bytes, other: bytes, rng: Random) -> bytes:
    """Mostly, it is still JSON."""
    lines = data.splitlines() or [b""]
    at = rng.choice((0, -1, rng.randrange(len(lines))))
    if rng.random() < 0.8:
        with suppress(ValueError, RecursionError):
            root = [json.loads(lines[at])]
            holder, key = rng.choice(list(_places(root)))
            if isinstance(holder[key], str) and rng.random() < 0.5:
                holder[key] = words(holder[key].encode(), other[:2000], rng).decode()
            elif holder is not root and rng.random() < 0.15:
                del holder[key]
            else:
                holder[key] = rng.choice((*_VALUES, [holder[key]]))
            lines[at] = json.dumps(root[0], separators=(",", ":")).encode()
            return b"\n".join([*lines, b""])
    return text_file(data, other, rng)


def zipped(data: bytes, other: bytes, rng: Random) -> bytes:
    if rng.random() < 0.9:
        with suppress(Exception), zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
            sheets = [name for name in members if "sheet" in name.lower() or "Strings" in name]
            name = rng.choice(rng.choice((sheets, sheets, [*members])))
            members[name] = words(members[name], members[name], rng)
            with zipfile.ZipFile(out := io.BytesIO(), "w") as changed:
                for name, content in members.items():
                    changed.writestr(zipfile.ZipInfo(name), content)
            return out.getvalue()
    return raw(data, other, rng)


def gzipped(data: bytes, other: bytes, rng: Random) -> bytes:
    if rng.random() < 0.9:
        with suppress(Exception):
            return gzip.compress(json_lines(gzip.decompress(data), b"", rng), 1, mtime=0)
    return raw(data, other, rng)


def resealed(data: bytes, other: bytes, rng: Random) -> bytes:
    """One field of one record is changed, and the file is chained and sealed anew, as its maker could."""
    if rng.random() < 0.8:
        with suppress(Exception):
            parts = list(envelopes.split(data).values())
            at = rng.choice((0, 0, rng.randrange(len(parts))))
            kind = json.loads(parts[at].partition(b"\n")[0])["kind"]
            envelope = envelopes.Envelope.read(parts[at], _RECORD_TYPES[kind])
            _change_field(rng.choice(envelope.records), rng)
            parts[at] = envelope.sealed(_KEY)
            return b"".join(parts)
    return json_lines(data, other[:2000], rng)


def _places(holder: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(holder, dict | list):
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            yield from _places(holder[key])


def _messages(message: Message) -> Iterator[Message]:
    yield message
    for field, value in message.ListFields():
        if field.message_type and field.name != "link" and not field.message_type.GetOptions().map_entry:
            for inner in [value] if isinstance(value, Message) else value[:8]:
                yield from _messages(inner)


def _change_field(record: Message, rng: Random) -> None:
    message = rng.choice(list(_messages(record)))
    present = [field for field, _ in message.ListFields()]
    field: Any = rng.choice(present if present and rng.random() < 0.7 else list(message.DESCRIPTOR.fields))
    old = getattr(message, field.name)
    if field in present and rng.random() < 0.25:
        message.ClearField(field.name)
    elif isinstance(old, Message):
        old.SetInParent()
    elif hasattr(old, "extend"):
        old.extend(old[:1])
    elif isinstance(old, str):
        setattr(message, field.name, words(old.encode(), old.encode(), rng).decode())
    elif isinstance(old, bytes):
        setattr(message, field.name, raw(old, b"", rng))
    elif field.type == FieldDescriptor.TYPE_DOUBLE:
        setattr(message, field.name, rng.choice((-1, 1e308, float("inf"), float("nan"))))
    else:
        setattr(message, field.name, type(old)(rng.choice((1, 2, 3, 99, old + 1, 2**31 - 1))))
