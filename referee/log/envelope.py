"""Reads the outside of an evidence file: its header, its stored records and its seal."""

import binascii
import codecs
import io
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from referee.errors import BadInput
from referee.locales.wording import Saying, say
from referee.log.evidence import FORMAT, VERSION, Stored, seal_statement
from referee.log.signing import FormerKey, handover_statement
from referee.statements import is_signed

# A field that no signature covers could mislead a reader, so a line has these and no others.
_HEADER = {
    "type": str,
    "format": str,
    "version": int,
    "kind": str,
    "id": str,
    "public_key": str,
    "former_keys": list,
}
_JSON_SPACE = " \t\n\r"
_FORMER_KEY = {"public_key": str, "signature": str}
_RECORD_NAME, _REFUSAL = Saying("Record"), Saying("Refusal")
_RECORD = {"type": str, "seq": int, "hash": str, "data": str}
_SEAL = {
    "type": str,
    "records": int,
    "records_head": str,
    "refusals": int,
    "refusals_head": str,
    "signature": str,
}


class Fault(NamedTuple):
    """Why a file does not verify. `seq` is the first bad record, or 0 if no record is to blame."""

    message: str
    seq: int = 0


@dataclass
class Envelope:
    kind: str
    id: str
    public_key: str
    former_keys: list[FormerKey]
    # As far as they could be read.
    records: list[Stored] = field(default_factory=list)
    refusals: list[Stored] = field(default_factory=list)
    # A fault among the records themselves, which this doesn't look for, comes before this one.
    fault: Fault | None = None

    @property
    def keys(self) -> list[str]:
        """Every key of the referee that sealed it, oldest first."""
        return [*(former.public_key for former in self.former_keys), self.public_key]


def lines_of(data: bytes) -> Iterator[bytes]:
    """A file's lines, whatever Windows or mail has done to them."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    return filter(None, map(bytes.strip, io.BytesIO(data.removeprefix(codecs.BOM_UTF8))))


def read_envelope(lines: Iterator[bytes]) -> Envelope:
    """Reads up to the seal, and no further. Raises BadInput if this is no evidence file at all."""
    envelope = _read_header(next(lines, b""))
    try:
        for line in lines:
            fields = _object(line)
            if fields.get("type") == "seal":
                _check_seal(envelope, fields)
                return envelope
            _add(envelope, fields)
        count = len(envelope.records)
        raise _Broken(
            say("The file is cut short: it ends after record {count}, with no seal.", count=count), count + 1
        )
    except _Broken as broken:
        envelope.fault = Fault(*broken.args)
    return envelope


def lines_to_seal(lines: Iterator[bytes]) -> list[bytes]:
    """One evidence file's, out of several, with hardly any of them parsed. Empty if they can't be read."""
    taken = []
    try:
        for line in lines:
            taken.append(line)
            # JSON has other ways to spell a word, each with a backslash.
            if (b'"seal"' in line or b"\\" in line) and _object(line).get("type") == "seal":
                break
    except BadInput:
        return []
    return taken


class _Broken(Exception):
    pass


def _read_header(line: bytes) -> Envelope:
    header = _object(line)
    if header.get("format") != FORMAT:
        raise BadInput(say("This is not an evidence file: its first line is no evidence header."))
    if isinstance(header.get("version"), int) and header["version"] > VERSION:
        raise BadInput(
            say(
                "This evidence has format version {version}: it needs a later referee.",
                version=header["version"],
            )
        )
    is_whole = _fits(header, _HEADER) and (header["type"], header["version"]) == ("header", VERSION)
    if not (is_whole and all(_fits(former, _FORMER_KEY) for former in header["former_keys"])):
        raise BadInput(say("This evidence file's header is damaged."))
    former_keys = [FormerKey(**former) for former in header["former_keys"]]
    return Envelope(header["kind"], header["id"], header["public_key"], former_keys)


def _add(envelope: Envelope, fields: dict[str, Any]) -> None:
    kind = fields.get("type")
    is_refusal = kind == "refusal" or (kind != "record" and bool(envelope.refusals))
    chain, name = (envelope.refusals, _REFUSAL) if is_refusal else (envelope.records, _RECORD_NAME)
    seq = len(chain) + 1
    blamed = 0 if is_refusal else seq
    try:
        if kind not in ("record", "refusal") or not _fits(fields, _RECORD):
            raise ValueError
        data = binascii.a2b_base64(fields["data"], strict_mode=True)
        stated_hash = bytes.fromhex(fields["hash"])
        # Base64's last character has spare bits, in which an edit would go unseen.
        if binascii.b2a_base64(data, newline=False).decode() != fields["data"]:
            raise ValueError
    except ValueError:
        raise _Broken(
            say("{name} {seq} can't be read: its line is damaged or cut short.", name=name, seq=seq), blamed
        ) from None
    if fields["seq"] != seq:
        raise _Broken(
            say(
                "{name} {seq} is missing or out of order: {found} stands in its place.",
                name=name,
                seq=seq,
                found=fields["seq"],
            ),
            blamed,
        )
    if kind == "record" and envelope.refusals:
        raise _Broken(say("Record {seq} is out of order: it stands among the refusals.", seq=seq), seq)
    chain.append((stated_hash, data))


def _check_seal(envelope: Envelope, seal: dict[str, Any]) -> None:
    if not _fits(seal, _SEAL):
        raise _Broken(say("The seal is damaged."))
    heads = []
    for name, chain in (("record", envelope.records), ("refusal", envelope.refusals)):
        sealed, head = seal[f"{name}s"], seal[f"{name}s_head"]
        first = max(0, min(sealed, len(chain))) + (sealed != len(chain))
        blamed, called = (first, _RECORD_NAME) if name == "record" else (0, _REFUSAL)
        if sealed != len(chain):
            facts = {"name": called, "seq": first, "sealed": sealed, "count": len(chain)}
            if sealed > len(chain):
                why = say(
                    "{name} {seq} is missing: the seal counts {sealed}, and the file has {count}.", **facts
                )
            else:
                why = say(
                    "{name} {seq} has been added: the seal counts {sealed}, and the file has {count}.",
                    **facts,
                )
            raise _Broken(why, blamed)
        if head != (chain[-1][0].hex() if chain else ""):
            raise _Broken(
                say(
                    "{called} {first} is not the one that was sealed: it, or one before it, has been "
                    "replaced.",
                    called=called,
                    first=first,
                ),
                blamed,
            )
        heads.append((sealed, head))
    statement = seal_statement(envelope.kind, envelope.id, heads[0], heads[1], envelope.keys)
    if not is_signed(statement, seal["signature"], envelope.public_key):
        raise _Broken(say("The seal's signature is false: the file has been changed since it was sealed."))
    for former, successor in zip(envelope.former_keys, envelope.keys[1:], strict=True):
        if not is_signed(handover_statement(successor), former.signature, former.public_key):
            raise _Broken(say("The header names a former key that never handed over to this one."))


def _object(line: bytes) -> dict[str, Any]:
    try:
        text = line.decode("ascii").strip(_JSON_SPACE)
        pairs, end = _DECODER.raw_decode(text)
    except (ValueError, RecursionError):
        return {}
    return pairs if end == len(text) and isinstance(pairs, dict) else {}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Readers disagree on which of two equal names counts."""
    fields = dict(pairs)
    return fields if len(fields) == len(pairs) else {}


def _fits(fields: object, shape: Mapping[str, type]) -> bool:
    return isinstance(fields, dict) and {name: type(value) for name, value in fields.items()} == shape


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)
