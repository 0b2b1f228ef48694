"""The names that a release's logs can hold, whether or not its samples do, keep their meaning."""

import dataclasses
import json
from enum import Enum
from pathlib import Path
from string import Formatter

import pytest

from referee.games.precious_memories.effects.part import Part
from referee.locales import catalogue
from referee.terms import _shapes

FROZEN = sorted((Path(__file__).parents[2] / "frozen").glob("*/names.txt"))


def stored_names():
    """A release freezes these lines as `names.txt`."""
    for entry in catalogue.entries("referee"):
        if entry.code:
            yield entry.code
            yield from (f"{entry.code} {name}" for _, name, _, _ in Formatter().parse(entry.forms[0]) if name)
    for code, kind in Part.kinds.items():
        for field in dataclasses.fields(kind):
            shape, is_list = _shapes(kind)[field.name]
            yield f"{code} {field.name}: {shape.__name__.lower()}{'…' * is_list}{default_of(field)}"
            if issubclass(shape, Enum):
                yield from (f"{code} {field.name} {member.name.lower()}" for member in shape)


def default_of(field):
    value = field.default
    if value is dataclasses.MISSING:
        return ""
    return f" = {value.name.lower() if isinstance(value, Enum) else json.dumps(value, default=described)}"


def described(part):
    return [part.code, [one.name for one in part.term.arguments]]


@pytest.mark.parametrize("frozen", FROZEN, ids=lambda path: path.parent.name)
def test_each_code_argument_field_and_default_is_still_there(frozen):
    released = set(frozen.read_text(encoding="utf-8").splitlines())
    assert len(released) > 300
    assert released - set(stored_names()) == set()
