"""A program or a boon in a log: its tree, or under EFFECTS_AS_TEXT its words."""

from functools import lru_cache
from typing import Any

from referee.games.precious_memories.cards.readings import readings
from referee.games.precious_memories.effects import parser
from referee.games.precious_memories.effects.boons import Boon
from referee.games.precious_memories.effects.part import Part
from referee.games.precious_memories.effects.programs import Program
from referee.games.precious_memories.messages import Effect
from referee.games.precious_memories.versions import EFFECTS_AS_TEXT
from referee.games.steps import spend
from referee.v1.term_pb2 import Term

_FAMILIES: dict[str, type[Part]] = {"program": Program, "change": Boon}


def fields(part: Part) -> dict[str, Any]:
    """Of a pending effect, or of an event about one."""
    return {"text": part.written} if part.written else {"tree": part.term} if part.term.arguments else {}


def program_in(effect: Effect) -> Program:
    found: Program = _read(effect.text or _stored(effect.tree), "program")
    return found


def part_in(stored: Term) -> Part:
    found: Part = _read(_stored(stored), "")
    return found


def boon_in(stored: str | Term) -> Boon:
    found: Boon = _read(stored if isinstance(stored, str) else _stored(stored), "change")
    return found


def _stored(tree: Term) -> bytes:
    stored = tree.SerializeToString()
    spend(3 + len(stored) // 32)
    return stored


@lru_cache(8192)
def _read(stored: str | bytes, start: str) -> Any:
    if not stored:
        return Program()
    if isinstance(stored, bytes):
        return _FAMILIES.get(start, Part).read(Term.FromString(stored))
    version = EFFECTS_AS_TEXT[-1]
    return parser.read(stored, start, readings(version), version)
