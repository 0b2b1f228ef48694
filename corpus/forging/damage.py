"""Plain damage, which needs no key."""

import json
from collections.abc import Callable
from typing import Any

# Each takes a file's lines, and the index of one between the header and the seal.
Damage = Callable[[list[bytes], int], list[bytes]]


def _field(name: str, change: Callable[[Any], Any], line: int | None = None) -> Damage:
    def damage(lines: list[bytes], at: int) -> list[bytes]:
        at = at if line is None else line % len(lines)
        fields = json.loads(lines[at])
        fields[name] = change(fields.get(name, ""))
        return [*lines[:at], json.dumps(fields).encode() + b"\n", *lines[at + 1 :]]

    return damage


DAMAGE: dict[str, Damage] = {
    "cut short": lambda lines, at: lines[:at],
    "cut in a line": lambda lines, at: [*lines[:at], lines[at][:40]],
    "missing line": lambda lines, at: lines[:at] + lines[at + 1 :],
    "repeated line": lambda lines, at: lines[: at + 1] + lines[at:],
    "swapped lines": lambda lines, at: [*lines[:at], lines[at + 1], lines[at], *lines[at + 2 :]],
    "line after the seal": lambda lines, at: [*lines, lines[at]],
    "no header": lambda lines, _: lines[1:],
    "altered bytes": _field("data", lambda data: data[:8] + data[8:24][::-1] + data[24:]),
    "altered hash": _field("hash", lambda digest: digest[::-1]),
    "unsigned field": _field("note", lambda _: "Approved"),
    "header's id": _field("id", lambda name: name[::-1], 0),
    "seal's count": _field("records", lambda count: count - 1, -1),
    "signature": _field("signature", lambda signature: signature[::-1], -1),
}
