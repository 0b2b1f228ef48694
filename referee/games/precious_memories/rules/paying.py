"""Costs and payments (PM-22 to PM-25)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.errors import Refusal
from referee.games.precious_memories.cards.card import COLOURS, Card
from referee.games.precious_memories.effects.abilities import Activated
from referee.games.precious_memories.effects.boons import Boon, Has
from referee.games.precious_memories.messages import DISCARD, HAND, POINTS, Event
from referee.games.precious_memories.notation import read_ref
from referee.games.precious_memories.rules import continuous, refs
from referee.games.precious_memories.rules.board import Board
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.precious_memories.state import State
from referee.games.seats import Seat
from referee.locales.wording import phrase


class Price(NamedTuple):
    cost: int
    colour: str = ""
    series: str = ""
    colour_rule: str = "PM-25"

    def is_matched_by(self, card: Card) -> bool:
        return self.colour in ("", card.colour) or self.series.casefold() == card.series.casefold()


def price_of_card(state: State, thing: Thing) -> Price:
    board = continuous.board_of(state)
    cost = thing.facts.cost + sum(
        boon.number for boon in continuous.in_hand(board, thing) if boon.has is Has.COST
    )
    cost -= sum(boon.number for boon, _ in discounts(board, thing))
    return Price(
        max(0, cost), thing.facts.colour, thing.facts.series if state.settings.series_pays else "", "PM-23"
    )


def price_of_ability(ability: Activated) -> Price:
    return Price(ability.cost or 0, ability.colour)


def discounts(board: Board, thing: Thing) -> Iterator[tuple[Boon, Seat]]:
    for seat, boon, by in board.duties:
        if (
            seat == thing.seat
            and boon.has is Has.DISCOUNT
            and board.fitting([thing], boon.cards, Scope(by, seat))
        ):
            yield boon, by


def purse(board: Board, seat: Seat) -> list[Thing]:
    """All that could pay, in the order in which a player would part with it."""
    points = [point for point in board.pile(seat, POINTS) if not point.face_down]
    return sorted(
        points + board.pile(seat, HAND), key=lambda one: (one.area == HAND, -one.facts.source, one.card)
    )


def cheapest(price: Price, spendable: Sequence[Thing]) -> list[Thing] | None:
    """A payment from which no card could be left out, if there is any."""
    if not price.cost:
        return []
    matching = next((one for one in spendable if price.is_matched_by(one.facts)), None)
    if matching is None:
        return None
    paid, total = [matching], matching.facts.source
    for one in spendable:
        if total < price.cost and one is not matching:
            paid.append(one)
            total += one.facts.source
    if total < price.cost:
        return None
    for one in paid[::-1]:
        spare = total - one.facts.source >= price.cost
        if spare and any(price.is_matched_by(other.facts) for other in paid if other is not one):
            paid.remove(one)
            total -= one.facts.source
    return paid


def check(board: Board, seat: Seat, price: Price, words: Sequence[str], played: Thing | None) -> list[Thing]:
    """The cards that a payment names. Raises Refusal."""
    hand = board.pile(seat, HAND)
    if played:
        hand.remove(next(one for one in hand if one.card == played.card))
    points = [point for point in board.pile(seat, POINTS) if not point.face_down]
    paid = []
    for word in words:
        pile = points if read_ref(word).face else hand
        thing = refs.find(word, pile, seat)
        if thing is None:
            raise _missing(word, pile is points, [played] if played else [], seat)
        pile.remove(thing)
        paid.append(thing)
    total = sum(thing.facts.source for thing in paid)
    if total < price.cost:
        why = phrase(
            "pm.underpaid",
            "The cost is {cost}, and your payment gives {total} source.",
            cost=price.cost,
            total=total,
        )
        raise Refusal("PM-22", why)
    if price.cost and not any(price.is_matched_by(thing.facts) for thing in paid):
        why = phrase(
            "pm.wrong_colour",
            "At least one of the paying cards must be {colour}.",
            colour=COLOURS[price.colour],
        )
        if price.series:
            why = phrase(
                "pm.wrong_series",
                "At least one of the paying cards must be {colour} or of the series {series}.",
                colour=COLOURS[price.colour],
                series=price.series,
            )
        raise Refusal(price.colour_rule, why)
    return paid


def pay(draft: Draft, seat: Seat, paid: Sequence[Thing]) -> None:
    draft.shift(seat, [thing.card for thing in paid if thing.area == HAND], HAND, DISCARD, rule="PM-22")
    if points := [thing.card for thing in paid if thing.area == POINTS]:
        draft.emit(seat, points, turned=Event.Turned(face_down=True, rule="PM-22"))


def _missing(word: str, is_point: bool, played: Sequence[Thing], seat: Seat) -> Refusal:
    if is_point:
        why = phrase("pm.no_point_to_pay", "You have no face-up {word} left to pay with.", word=word)
        return Refusal("PM-22", why)
    if refs.find(word, played, seat):
        why = phrase(
            "pm.pays_for_itself",
            "A card can't pay for itself, and you have no other {word} left in your hand.",
            word=word,
        )
        return Refusal("PM-22", why)
    why = phrase("pm.no_card_to_pay", "You have no {word} left in your hand to pay with.", word=word)
    return Refusal("PM-22", why)
