"""What has happened to cards in this turn."""

from collections import Counter
from collections.abc import Iterable

from referee.games.precious_memories.effects.conditions import Deed
from referee.games.precious_memories.effects.descriptions import Cards
from referee.games.precious_memories.effects.vocabulary import Feature, Past
from referee.games.precious_memories.messages import DISCARD, FIELD, HAND, NOWHERE
from referee.games.precious_memories.rules.table import Table
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.seats import SEATS, Seat
from referee.games.steps import spend

_MARKS = {
    Past.PLAYED: "entered",
    Past.ENTERED: "entered",
    Past.ARRIVED: "arrived",
    Past.APPROACHED: "approached",
    Past.BLOCKED: "blocked",
}


def history(table: Table, past: Past, cards: Cards, scope: Scope) -> list[Thing]:
    """As they are printed, and without this card if `cards` are "other" ones."""
    seen = _entries(table, past)
    if past in (Past.APPROACHED, Past.BLOCKED):
        seen = list(dict.fromkeys(seen))
    seen += [(one.card, one.owner) for one in scope.dying if past in (Past.KNOCKED_OUT, Past.LEFT)]
    if Feature.OTHER in cards.features:
        seen = list((Counter(seen) - _own_history(past, scope)).elements())
    return as_printed(table, seen)


def mark_of(deed: Deed, by: Thing) -> str:
    """For each card that another has moved."""
    return f"{deed.name} {by.owner} {by.card}"


def doers(table: Table, seat: Seat, deeds: Iterable[Deed]) -> list[Thing]:
    """A card for each of a player's that its effect has moved so."""
    spend(5 + len(table.sides[seat - 1].spent))
    names, marks = {deed.name for deed in deeds}, (mark.split(" ", 2) for mark in table.sides[seat - 1].spent)
    return as_printed(table, [(card, SEATS[int(by) - 1]) for name, by, card in marks if name in names])


def fallen(table: Table, things: Iterable[Thing]) -> list[Thing]:
    """Of each card in a discard, as many copies as were knocked out."""
    left, found = Counter(_entries(table, Past.KNOCKED_OUT)), []
    for thing in things:
        if thing.area == DISCARD and left[thing.card, thing.owner]:
            left[thing.card, thing.owner] -= 1
            found.append(thing)
    return found


def _own_history(past: Past, scope: Scope) -> Counter[tuple[str, Seat]]:
    """This card's entries in the turn's history, and not those of its copies."""
    this = scope.this
    if this is None:
        return Counter([(scope.playing, scope.seat)] * (past is Past.PLAYED))
    if this.area in FIELD and past in _MARKS:
        times = this.marks.count(_MARKS[past])
    elif this.area in FIELD:
        times = past in (Past.KNOCKED_OUT, Past.LEFT) and any(this.is_at(one) for one in scope.dying)
    else:
        # Nothing marks a card off the field. One in hand is still to be played.
        times = this.area != HAND
    return Counter({(this.card, this.owner): int(times)})


def as_printed(table: Table, cards: Iterable[tuple[str, Seat]]) -> list[Thing]:
    things = [Thing(table.cards[card], seat, NOWHERE) for card, seat in cards]
    spend(len(things))
    return things


def _entries(table: Table, wanted: Past) -> list[tuple[str, Seat]]:
    spend(10 + sum(len(side.history) for side in table.sides) // 8)
    sides = zip(SEATS, table.sides, strict=True)
    return [(card, seat) for seat, side in sides for past, card in side.history if past is wanted]
