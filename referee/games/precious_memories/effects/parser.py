"""Reads effect text by the grammar, and says exactly where it stops making sense."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import resources
from typing import TYPE_CHECKING, Any, NamedTuple

from referee.errors import BadInput
from referee.games.precious_memories.cards.readings import data
from referee.games.precious_memories.effects.abilities import Abilities
from referee.games.precious_memories.effects.words import EffectError, Word, words
from referee.games.precious_memories.versions import EFFECTS_AS_TEXT, LATEST
from referee.games.steps import take_long
from referee.locales.wording import Saying, say
from referee.text.typed import quoted

if TYPE_CHECKING:
    from lark import Lark, Tree

MAX_LENGTH = 1500
# Under EFFECTS_AS_TEXT.
_MAX_LENGTH_AS_TEXT = 600
# In entries of the parser's stack.
_MAX_DEPTH = 40
_SHOWN = 14
_DECLARED = {
    "NUMBER": Saying("a number below 1,000"),
    "STATS": Saying("AP/DP such as +10/+0"),
    "NAME": Saying('a "name"'),
    "TRAIT": Saying("a <trait>"),
    "TITLE": Saying("a 『title』"),
    "_NEXT": Saying("a new line"),
    "$END": Saying("the end"),
}


class _Grammar(NamedTuple):
    lark: "Lark"
    # By first word, longest first: the words of each terminal, and its name.
    phrases: dict[str, list[tuple[list[str], str]]]
    spellings: dict[str, str]
    # That of EFFECTS_AS_TEXT.
    is_first: bool


def abilities(text: str, readings: Mapping[str, str], version: int = LATEST) -> Abilities:
    """A card's whole effect. Raises BadInput."""
    limit = _MAX_LENGTH_AS_TEXT if version in EFFECTS_AS_TEXT else MAX_LENGTH
    if len(text) > limit:
        raise BadInput(
            say("it has {count:,} characters, and the limit is {limit:,}", count=len(text), limit=limit)
        )
    found: Abilities
    try:
        found = read(text, "card", readings, version) if text.strip() else Abilities()
    except EffectError as error:
        try:
            found = read(
                f"{text.rstrip()}.", "card", readings, version
            )  # People leave off the last full stop.
        except EffectError:
            raise error from None
    return found


def read(text: str, start: str, readings: Mapping[str, str], version: int) -> Any:
    """`start` is the grammar's `card`, `program` or `change`."""
    from referee.games.precious_memories.effects.building import Builder  # lark is slow to load.

    return Builder(text, readings, version).build(_parse(text, start, _grammar(version)))


def _parse(text: str, start: str, grammar: _Grammar) -> "Tree[Any]":
    from lark import Token, UnexpectedToken

    parser: Any = grammar.lark.parse_interactive(start=start)
    rest = list(words(text))
    try:
        while rest:
            offered = list(_terminals(rest, grammar, parser.choices()))
            fitting = (one for one in offered if not offered[1:] or _can_follow(parser.parser_state, one[0]))
            taken = next(fitting, offered[0] if offered else None)
            if taken is None and rest[0].kind == "_NEXT" and "|" not in rest[0].stem:
                del rest[0]  # A line break inside a sentence.
                continue
            if taken is None:
                raise _unexpected(text, rest, grammar, parser.choices())
            name, length = taken
            value = rest[0].stem if rest[0].kind else grammar.spellings[name]
            parser.feed_token(Token(name, value, rest[0].start, 1, 1, 1, 1, rest[length - 1].end))
            if len(parser.parser_state.state_stack) > _MAX_DEPTH:
                raise EffectError(text, rest[0].start, say("this is nested too deeply"))
            del rest[:length]
        tree: Tree[Any] = parser.feed_eof()
    except UnexpectedToken as error:
        raise _unexpected(text, rest, grammar, error.expected) from None
    return tree


def _terminals(rest: list[Word], grammar: _Grammar, wanted: Iterable[str]) -> Iterator[tuple[str, int]]:
    """The terminals that the next words could be, each with its length in words."""
    if rest[0].kind:
        is_too_new = rest[0].kind == "TITLE" or (rest[0].kind == "NUMBER" and len(rest[0].stem) > 2)
        if rest[0].kind in wanted and not (grammar.is_first and is_too_new):
            yield rest[0].kind, 1
        return
    for phrase, name in grammar.phrases.get(rest[0].stem, ()):
        if name in wanted and [word.kind or word.stem for word in rest[: len(phrase)]] == phrase:
            yield name, len(phrase)


def _can_follow(state: Any, terminal: str) -> bool:
    """Here: an LALR table offers all that may follow a rule anywhere, which grows with the grammar."""
    table, stack = state.parse_conf.states, list(state.state_stack)
    while terminal in table[stack[-1]]:
        action, rule = table[stack[-1]][terminal]
        if action.name == "Shift":
            return True
        del stack[len(stack) - len(rule.expansion) :]
        stack.append(table[stack[-1]][rule.origin.name][1])
    return False


def _unexpected(text: str, rest: list[Word], grammar: _Grammar, wanted: Iterable[str]) -> EffectError:
    spellings = grammar.spellings
    names = [name for name in wanted if name in spellings or name in _DECLARED]
    # A phrase that starts with the word found is most likely what was meant.
    near = {name for _, name in grammar.phrases.get(rest[0].stem, ())} if rest else set()
    expected = sorted(
        str(_DECLARED.get(name) or f"'{spellings[name]}'") for name in near.intersection(names) or names
    )
    listed = ", ".join(expected[:_SHOWN])
    if expected[_SHOWN:]:
        listed = say("{some} and {count} more", some=listed, count=len(expected) - _SHOWN)
    at = rest[0].start if rest else len(text)
    found = quoted(text[at:], 20) if rest else _DECLARED["$END"]
    if expected[1:]:
        return EffectError(
            text, at, say("found {found}, expected one of {listed}", found=found, listed=listed)
        )
    return EffectError(text, at, say("found {found}, expected {listed}", found=found, listed=listed))


@cache
def _lark() -> "Lark":
    take_long()
    from lark import Lark

    source = resources.files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(source, parser="lalr", start=["card", "program", "change"], propagate_positions=True)


@cache
def _grammar(version: int = LATEST) -> _Grammar:
    lark = _lark()
    spellings = {terminal.name: terminal.pattern.value for terminal in lark.terminals}
    if version in EFFECTS_AS_TEXT:
        # The longest phrase wins, so a new one could change how an old text is read.
        released = set(data("phrases.txt", version).splitlines())
        spellings = {name: spelling for name, spelling in spellings.items() if spelling in released}
    phrases: dict[str, list[tuple[list[str], str]]] = {}
    for name, spelling in sorted(spellings.items(), key=lambda item: -len(item[1])):
        phrase = [word.stem for word in words(spelling)]
        phrases.setdefault(phrase[0], []).append((phrase, name))
    return _Grammar(lark, phrases, spellings, version in EFFECTS_AS_TEXT)
