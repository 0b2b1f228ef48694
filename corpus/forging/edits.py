"""An alteration of one field of a log's records."""

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from google.protobuf.message import Message

from referee.v1.term_pb2 import Term


class Edit(NamedTuple):
    """`path` leads from a record to a field, through any lists. `change` gives None if it can't apply."""

    path: str
    change: Callable[[Any], Any]
    # For an effect's text, where a log holds its tree instead.
    change_tree: Callable[[Term], Term] | None = None

    def apply(self, records: Sequence[Message], rng: Random) -> int | None:
        """Alters one place, and returns its record's index."""
        *route, name = self.path.split(".")
        holders = [(at, holder) for at, record in enumerate(records) for holder in _holders(record, route)]
        change = self.change
        if self.change_tree and any(holder.HasField("tree") for _, holder in holders):
            name, change = "tree", self.change_tree
        places = [
            (at, holder, value)
            for at, holder in holders
            if (value := change(old := getattr(holder, name))) is not None and value != old
        ]
        if not places:
            return None
        # Early places, mostly: the copy ends soon after, and so stays small.
        at, holder, value = places[int(len(places) * rng.random() ** 3)]
        holder.ClearField(name)
        holder.MergeFrom(type(holder)(**{name: value}))
        return at


def _holders(message: Any, route: Sequence[str]) -> Iterator[Any]:
    if not route:
        yield message
    elif isinstance(inner := getattr(message, route[0]), Message):
        if message.HasField(route[0]):
            yield from _holders(inner, route[1:])
    else:
        for one in inner:
            yield from _holders(one, route[1:])


def other_seat(seat: int) -> int | None:
    return 3 - seat if seat else None


def plus(amount: int) -> Callable[[int], int | None]:
    return lambda number: number + amount if number else None


def backwards(items: Sequence[Any]) -> list[Any]:
    return list(items)[::-1]


def without_last(items: Sequence[Any]) -> list[Any]:
    return list(items)[:-1]


def larger_draw(effect: str) -> str:
    return re.sub(r"(?i)(?<=draw )[1-3](?= card)", "9", effect, count=1)


def larger_bonus(effect: str) -> str:
    return re.sub(r"\+[0-3]0/", "+90/", effect, count=1)


def larger_numbers(tree: Term) -> Term:
    changed = Term(code=tree.code, arguments=tree.arguments)
    for argument in changed.arguments:
        if argument.HasField("term"):
            argument.term.CopyFrom(larger_numbers(argument.term))
        elif argument.name in ("number", "ap"):
            argument.number += 5
    return changed
