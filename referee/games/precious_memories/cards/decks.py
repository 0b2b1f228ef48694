"""Deck lists, and what makes one legal."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from referee.errors import BadInput, Problem, TooLarge
from referee.games.precious_memories.cards.card import Card
from referee.games.precious_memories.cards.ids import means, read_id
from referee.games.precious_memories.cards.readings import data
from referee.text import decoding
from referee.text.typed import quoted, suggestion, tidy

DECK_SIZE = 60
MAX_COPIES = 4
MAX_CHARACTERS = 20_000
_MAX_LINES = 300
# Finding one is slow, and a list with more faults than this is not a matter of typing.
_SUGGESTIONS = 20
_STARTERS = ("yui-and-mio", "ritsu-and-mugi")
_LINE = re.compile(
    r"([0-9]{1,4})(?:\.0+)?(?: ?[x×*枚] | ?[×*枚]| |x(?=[0-9]|\S+/))(\S+)(?: .*)?", re.IGNORECASE
)
_CELL_MARKS = str.maketrans(',;"、', "    ")
# A spreadsheet's heading row, or its hint of the separator.
_HEADING = re.compile(r"(count|qty|quantity|copies|amount|枚数) .*|sep=.?", re.IGNORECASE)


class Format(NamedTuple):
    """PM-4."""

    single_series: bool = False
    # By id: the most copies that a deck may hold.
    limits: Mapping[str, int] = {}


@cache
def starter_decks() -> Mapping[str, str]:
    return {name: data(f"{name}.txt") for name in _STARTERS}


def find_card(typed: str, cards: Mapping[str, Card], suggest: bool = True) -> Card:
    """Raises BadInput."""
    card_id = read_id(typed)
    if card_id and card_id in cards:
        return cards[card_id]
    found = [card for card in cards.values() if card_id and means(card_id, card.id)]
    if len(found) > 1:
        raise BadInput(
            f"{quoted(typed)} could be {' or '.join(card.id for card in found[:5])}: give its series"
        )
    if found:
        return found[0]
    if not suggest:
        raise BadInput(f"unknown card {quoted(typed)}.")
    named = [card.id for card in cards.values() if card.word(typed).key in card.names]
    known = cards if "/" in typed else [card.number for card in cards.values()]
    advice = f" Did you mean {quoted(named[0])}?" if named else suggestion(tidy(typed).upper(), known)
    raise BadInput(f"unknown card {quoted(typed)}.{advice}")


def read_deck(text: str, cards: Mapping[str, Card], rules: Format) -> list[Card]:
    """In the list's order. Raises BadInput with every problem."""
    lines = decoding.lines(text) if len(text) <= MAX_CHARACTERS else None
    if lines is None or sum(bool(line.strip()) for line in lines) > _MAX_LINES:
        raise TooLarge(
            f"The deck is too large: the limit is {_MAX_LINES} lines and {MAX_CHARACTERS:,} characters."
        )
    deck: list[Card] = []
    copies: Counter[str] = Counter()
    problems: list[Problem] = []
    size = 0
    for number, line in _entries(lines, cards):
        found = _LINE.fullmatch(line)
        if found is None:
            problems.append(
                Problem(number, f"a line is a count and a card, like '4 01-001', not {quoted(line)}")
            )
            continue
        count = int(found[1])
        size += count
        try:
            card = find_card(_card_word(found, cards), cards, suggest=len(problems) < _SUGGESTIONS)
        except BadInput as error:
            problems.append(Problem(number, error.summary))
            continue
        copies[card.id] += count
        if count:
            problems += [Problem(number, fault) for fault in _faults(card, copies[card.id], deck, rules)]
        deck += [card] * min(count, DECK_SIZE)
    if size != DECK_SIZE:
        problems.append(Problem(0, _wrong_size(size)))
    if problems:
        raise BadInput("The deck is not legal.", problems)
    return deck


def check_deck(deck: Sequence[Card], rules: Format) -> None:
    """One that was read long ago. Raises BadInput."""
    faults = [fault for card, copies in Counter(deck).items() for fault in _faults(card, copies, deck, rules)]
    if faults or len(deck) != DECK_SIZE:
        raise BadInput(f"A deck is not legal: {faults[0] if faults else _wrong_size(len(deck))}.")


def write_deck(ids: Sequence[str]) -> str:
    return "".join(f"{len(list(run))} {card_id}\n" for card_id, run in groupby(ids))


def _card_word(line: re.Match[str], cards: Mapping[str, Card]) -> str:
    """A series may be written with its spaces, which its cards' ids have as dashes."""
    series, slash, rest = line.string[line.start(2) :].partition("/")
    joined = f"{series.replace(' ', '-')}/{rest.partition(' ')[0]}"
    return joined if slash and " " in series and _is_known(joined, cards) else line[2]


def _is_known(word: str, cards: Mapping[str, Card]) -> bool:
    card_id = read_id(word)
    return bool(card_id and any(means(card_id, known) for known in cards))


def _entries(lines: Sequence[str], cards: Mapping[str, Card]) -> Iterator[tuple[int, str]]:
    """The lines that should name a card. What stands above the first that looks like one is a title."""
    begun = False
    for number, raw in enumerate(lines, 1):
        line = tidy(tidy(raw).partition("#")[0].translate(_CELL_MARKS))
        found = _LINE.fullmatch(line)
        begun = begun or bool(found and (int(found[1]) < DECK_SIZE or _is_known(found[2], cards)))
        begun = begun or any(map(_is_numbered, line.split()))
        if begun and line and not _HEADING.fullmatch(line):
            yield number, line


def _is_numbered(word: str) -> bool:
    """Like 01-001, and unlike a date."""
    return bool(re.search(r"(?<![0-9])[0-9]{2}-[0-9]{3}(?![0-9])", read_id(word) or ""))


def _wrong_size(size: int) -> str:
    return f"a deck has exactly {DECK_SIZE} cards, and this has {size} (PM-3)"


def _faults(card: Card, copies: int, before: Sequence[Card], rules: Format) -> Iterator[str]:
    limit = rules.limits.get(card.id, MAX_COPIES)
    if card.unsupported is not None:
        yield f"{card.id} can't be judged, so no deck may hold it: {card.unsupported}"
    if limit == 0:
        yield f"{card.id} is banned (PM-4)"
    elif copies > limit:
        rule = "PM-3" if limit == MAX_COPIES else "PM-4"
        yield f"this makes {copies} copies of {card.id}, and the most is {limit} ({rule})"
    if rules.single_series and before and card.series.casefold() != before[0].series.casefold():
        yield f"{card.id} is not of the series {before[0].series}, and this format allows only one (PM-4)"
