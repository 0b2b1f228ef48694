"""A phrase grammar that finds every reading of a text, with each phrase's meaning beside its words.

A pattern is words, `{slots}` for other phrases, `[optional]` parts and `(one|another)`. Its function gets one
argument for each slot, in the order in which they first appear, or None. A digit tells two slots of one kind
apart, and a slot that starts with `_` has no argument. Readings that mean the same are one reading.
"""

import re
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from referee.games.precious_memories.effects.part import Nonsense
from referee.games.steps import take_long

Meaning = Callable[..., Any]
# Where a phrase ends, and what it means.
Found = list[tuple[int, Any]]
_PIECE = re.compile(r"\{\w+\}|[][()|]|[^][(){}|]+")
# Far more than any card has at one place: only a text made to waste time comes near.
_MAX_READINGS = 200
_MAX_STEPS = 40_000


class TooHard(Exception):
    """The text has too many readings."""


class _Node:
    """A place in the patterns of one kind of phrase, which share their beginnings."""

    __slots__ = ("letters", "meanings", "slots")

    def __init__(self) -> None:
        self.letters: dict[str, _Node] = {}
        self.slots: dict[str, _Node] = {}
        # With, for each argument, which of the slots so far gives it.
        self.meanings: list[tuple[Meaning, tuple[int | None, ...]]] = []


class _Token(NamedTuple):
    # Where it ends and its meaning's arguments, if it is at a place in a text.
    find: Callable[[str, int], tuple[int, tuple[str, ...]] | None]
    meaning: Meaning


_ROOTS: dict[str, _Node] = defaultdict(_Node)
_TOKENS: dict[str, _Token] = {}
# Building them is slow, and to word a tree needs none.
_unbuilt: deque[tuple[str, str, Any]] = deque()
_building = threading.Lock()


def rule(kind: str, pattern: str, meaning: Any = None) -> None:
    """`meaning` is a function, which may raise Nonsense; or a value; or by default the only slot's."""
    _unbuilt.append((kind, pattern, meaning))


def _build(kind: str, pattern: str, meaning: Any) -> None:
    pieces = _PIECE.findall(pattern)
    names = list(dict.fromkeys(piece for piece in pieces if piece[0] == "{" and piece[1] != "_"))
    if meaning is None and names:
        meaning = _same
    elif not callable(meaning):
        meaning = _constant(meaning)
    for spelling in _spellings(iter(pieces)):
        node, slots = _ROOTS[kind], []
        for piece in spelling:
            if piece[0] == "{":
                slots.append(piece)
                node = _after(node.slots, piece[1:-1].rstrip("0123456789"))
            else:
                for letter in piece:
                    node = _after(node.letters, letter)
        node.meanings.append((meaning, tuple(slots.index(name) if name in slots else None for name in names)))


def _after(ways: dict[str, _Node], step: str) -> _Node:
    return ways.get(step) or ways.setdefault(step, _Node())


def rules(kind: str, table: dict[str, Any]) -> None:
    for pattern, meaning in table.items():
        rule(kind, pattern, meaning)


def token(kind: str, expression: str, meaning: Meaning) -> None:
    """A phrase that a regular expression matches. `meaning` gets its groups."""
    pattern = re.compile(expression)
    _TOKENS[kind] = _Token(
        lambda text, at: (found := pattern.match(text, at)) and (found.end(), found.groups()), meaning
    )


def enclosed(kind: str, opener: str, ending: str, meaning: Meaning) -> None:
    """A phrase in brackets, which may hold others. `meaning` gets what is inside."""

    def find(text: str, start: int) -> tuple[int, tuple[str, ...]] | None:
        depth = 0
        for at in range(start, len(text) if text.startswith(opener, start) else 0):
            depth += (text[at] == opener) - (text[at] == ending[-1])
            if not depth:
                return (at + 1, (text[start + 1 : at],)) if text.endswith(ending, start, at + 1) else None
        return None

    _TOKENS[kind] = _Token(find, meaning)


class Chart:
    """One text, and the phrases found in it so far."""

    def __init__(self, text: str) -> None:
        _load_grammar()
        self.text = text
        # How far any phrase has read.
        self.furthest = 0
        # Why the longest phrase whose words fitted had no meaning.
        self.objection: tuple[int, str] = 0, ""
        self._found: dict[tuple[str, int], Found] = {}
        self._steps = 0

    def readings(self, kind: str) -> list[Any]:
        """Of the whole text. Raises TooHard."""
        try:
            return [meaning for end, meaning in self._phrases(kind, 0) if end == len(self.text)]
        except RecursionError:
            raise TooHard from None

    def longest(self, kind: str) -> Any:
        """The meaning of the longest such phrase at the text's start, or None."""
        return max(self._phrases(kind, 0), key=lambda found: found[0], default=(0, None))[1]

    def _phrases(self, kind: str, start: int) -> Found:
        found = self._found.get((kind, start))
        if found is None:
            # No phrase may begin with one of its own kind, or this would never end.
            found = []
            if kind not in _TOKENS:
                self._follow(_ROOTS[kind], start, (), found)
            elif match := _TOKENS[kind].find(self.text, start):
                self.furthest = max(self.furthest, match[0])
                self._add(found, match[0], _TOKENS[kind].meaning, match[1])
            self._found[kind, start] = found
        return found

    def _follow(self, node: _Node | None, at: int, values: tuple[Any, ...], found: Found) -> None:
        while node:
            if values or node.meanings:
                self.furthest = max(self.furthest, at)
            for meaning, order in node.meanings:
                self._add(found, at, meaning, [None if slot is None else values[slot] for slot in order])
            for kind, after in node.slots.items():
                for end, value in self._phrases(kind, at):
                    self._follow(after, end, (*values, value), found)
            node = node.letters.get(self.text[at : at + 1])
            at += 1

    def _add(self, found: Found, end: int, meaning: Meaning, arguments: Any) -> None:
        self._steps += 1
        if self._steps > _MAX_STEPS or len(found) > _MAX_READINGS:
            raise TooHard
        try:
            reading = end, meaning(*arguments)
        except Nonsense as error:
            self.objection = max(self.objection, (end, str(error)), key=lambda one: one[0])
        else:
            if reading not in found:
                found.append(reading)


@cache
def _load_grammar() -> None:
    take_long()
    for module in (
        "words",
        "nouns",
        "targets",
        "conditions",
        "triggers",
        "deeds",
        "predicates",
        "sentences",
        "exact",
    ):
        import_module(f"{__package__}.{module}")
    with _building:
        while _unbuilt:
            _build(*_unbuilt.popleft())


def _spellings(pieces: Iterator[str]) -> list[tuple[str, ...]]:
    """Up to the bracket that closes this part of a pattern."""
    done: list[tuple[str, ...]] = []
    going: list[tuple[str, ...]] = [()]
    for piece in pieces:
        if piece in ("]", ")"):
            break
        if piece == "|":
            done, going = done + going, [()]
        else:
            endings = _spellings(pieces) + [()] * (piece == "[") if piece in ("[", "(") else [(piece,)]
            going = [start + ending for start in going for ending in endings]
    return done + going


def _same(*values: Any) -> Any:
    return next((value for value in values if value is not None), None)


def _constant(value: Any) -> Meaning:
    return lambda *_: value
