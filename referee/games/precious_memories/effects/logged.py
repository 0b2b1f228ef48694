"""A program or a boon in a log: its tree, or under EFFECTS_AS_TEXT its words."""

from functools import lru_cache
from typing import Any

from referee.games.precious_memories.cards.readings import readings
from referee.games.precious_memories.effects import parser
from referee.games.precious_memories.effects.boons import Boon
from referee.games.precious_memories.effects.programs import Program
from referee.games.precious_memories.messages import Effect
from referee.games.precious_memories.versions import EFFECTS_AS_TEXT
from referee.v1.term_pb2 import Term


def fields(part: Program | Boon) -> dict[str, Any]:
    """Of a pending effect, or of an event about one."""
    return {"text": part.written} if part.written else {"tree": part.term} if part.term.arguments else {}


def program_in(effect: Effect) -> Program:
    found: Program = _read(effect.text or effect.tree.SerializeToString(), "program")
    return found


def boon_in(stored: str | Term) -> Boon:
    found: Boon = _read(stored if isinstance(stored, str) else stored.SerializeToString(), "change")
    return found


@lru_cache(8192)
def _read(stored: str | bytes, start: str) -> Any:
    if not stored:
        return Program()
    if isinstance(stored, bytes):
        return (Program if start == "program" else Boon).read(Term.FromString(stored))
    version = EFFECTS_AS_TEXT[-1]
    return parser.read(stored, start, readings(version), version)
