"""Costs and payments (PM-22 to PM-25)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.errors import Refusal
from referee.games.precious_memories.cards.card import COLOURS
from referee.games.precious_memories.effects.abilities import Activated, Happening
from referee.games.precious_memories.effects.boons import Boon, Has
from referee.games.precious_memories.messages import DISCARD, HAND, POINTS, Area, Event
from referee.games.precious_memories.notation import read_ref
from referee.games.precious_memories.rules import continuous, refs, triggers
from referee.games.precious_memories.rules.board import Board
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.precious_memories.state import State
from referee.games.seats import Seat
from referee.games.steps import spend
from referee.locales.wording import phrase


class Price(NamedTuple):
    cost: int
    colour: str = ""
    series: str = ""
    colour_rule: str = "PM-25"
    # What is being played, if it is no ability.
    played: Thing | None = None

    # One of the paying cards must have one of these names (PM-38, PM-43).
    partners: frozenset[str] = frozenset()
    # The card whose ability it is, if that could otherwise pay for itself.
    user: Thing | None = None

    def leaving_out(self, things: Sequence[Thing]) -> list[Thing]:
        """PM-22: a card can't pay for itself."""
        own = self.played or self.user
        itself = next((one for one in things if own and one.is_at(own)), None)
        return [one for one in things if one is not itself]

    def is_partner(self, thing: Thing) -> bool:
        is_discarded = thing.area == HAND and thing.facts.kind == "character"
        return not self.partners.isdisjoint(thing.facts.called) and bool(self.played or is_discarded)

    def worth(self, board: Board, thing: Thing) -> int:
        """The source that a card gives towards it."""
        if not (self.played and (board.in_hand or thing.abilities.continuous)):
            return thing.facts.source
        boons = [
            boon
            for boon in continuous.in_hand(board, thing)
            if boon.has in (Has.SOURCE, Has.SOURCE_IS)
            and board.fitting([self.played], boon.cards, Scope.of(thing))
        ]
        source = max((boon.number for boon in boons if boon.has is Has.SOURCE_IS), default=thing.facts.source)
        return source + sum(boon.number for boon in boons if boon.has is Has.SOURCE)

    def is_matched_by(self, thing: Thing) -> bool:
        card = thing.facts
        return self.colour in ("", card.colour) or self.series.casefold() == card.series.casefold()


def price_of_card(state: State, thing: Thing) -> Price:
    board = continuous.board_of(state)
    cost = thing.facts.cost + sum(
        boon.number for boon in continuous.in_hand(board, thing) if boon.has is Has.COST
    )
    cost += sum(boon.number for boon, _ in board.duties_about(thing, Has.PAYS))
    cost -= sum(
        boon.number
        for boon, by in discounts(board, thing)
        if not boon.only or board.fitting([thing], boon.only, Scope(by, thing.owner))
    )
    series = thing.facts.series if state.settings.series_pays else ""
    partners = thing.facts.partners if cost > 0 else frozenset()
    return Price(max(0, cost), thing.facts.colour, series, "PM-23", thing, partners)


def price_of_ability(thing: Thing, ability: Activated) -> Price:
    names = frozenset(name.key for name in ability.discards)
    return Price(ability.cost or 0, ability.colour, partners=names, user=thing if ability.pile else None)


def discounts(board: Board, thing: Thing) -> Iterator[tuple[Boon, Seat]]:
    return board.duties_about(thing, Has.DISCOUNT)


def purse(board: Board, seat: Seat) -> list[Thing]:
    """All that could pay, in the order in which a player would part with it."""
    points = [point for point in board.pile(seat, POINTS) if not point.face_down]
    able = [one for one in points + board.pile(seat, HAND) if _can_pay(board, one)]
    return sorted(able, key=lambda one: (one.area == HAND, -one.facts.source, one.card))


def _can_pay(board: Board, thing: Thing) -> bool:
    is_plain = not (board.in_hand or thing.abilities.continuous)
    return is_plain or not any(boon.has is Has.NO_SOURCE for boon in continuous.in_hand(board, thing))


def ref_of(thing: Thing) -> str:
    """As a payment names it."""
    return f"point:{thing.card}" if thing.area == POINTS else thing.card


def cheapest(board: Board, price: Price, spendable: Sequence[Thing]) -> list[Thing] | None:
    """A payment from which no card could be left out, if there is any."""
    spend(10 + len(spendable))
    needs = [price.is_matched_by] * bool(price.cost) + [price.is_partner] * bool(price.partners)
    paid: list[Thing] = []
    for need in needs:
        matching = next((one for one in (*paid, *spendable) if need(one)), None)
        if matching is None:
            return None
        paid += [matching] * (matching not in paid)
    total = sum(price.worth(board, one) for one in paid)
    for one in spendable:
        if total >= price.cost:
            break
        if one not in paid:
            paid.append(one)
            total += price.worth(board, one)
    if total < price.cost:
        return None
    for one in paid[::-1]:
        spend(len(paid) // 4)
        left = total - price.worth(board, one)
        if left >= price.cost and all(any(need(it) for it in paid if it is not one) for need in needs):
            paid.remove(one)
            total = left
    return paid


def check(board: Board, seat: Seat, price: Price, words: Sequence[str]) -> list[Thing]:
    """The cards that a payment names. Raises Refusal."""
    piles: dict[Area, list[Thing]] = {}
    played, paid = price.played, []
    for word in words:
        area = POINTS if read_ref(word).face else HAND
        if area not in piles:
            piles[area] = price.leaving_out([one for one in board.pile(seat, area) if not one.face_down])
        pile = piles[area]
        thing = refs.find(word, pile, seat)
        if thing is None:
            raise _missing(word, area == POINTS, [played] if played else [], seat)
        if not _can_pay(board, thing):
            raise Refusal(
                "PM-31", phrase("pm.cant_pay", "An effect says that {card} can't pay costs.", card=thing)
            )
        pile.remove(thing)
        paid.append(thing)
    total = sum(price.worth(board, thing) for thing in paid)
    if total < price.cost:
        why = phrase(
            "pm.underpaid",
            "The cost is {cost}, and your payment gives {total} source.",
            cost=price.cost,
            total=total,
        )
        raise Refusal("PM-22", why)
    if price.cost and not any(price.is_matched_by(thing) for thing in paid):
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
    if price.partners and not any(price.is_partner(thing) for thing in paid):
        if played is None:
            why = phrase("pm.no_named_card", "This ability is paid with the named character, from your hand.")
            raise Refusal("PM-43", why)
        why = phrase(
            "pm.no_partner",
            "{card} is a Combi card: one of the paying cards must have one of its names.",
            card=played,
        )
        raise Refusal("PM-38", why)
    return paid


def pay(draft: Draft, seat: Seat, paid: Sequence[Thing], played: Thing | None = None) -> None:
    draft.shift(seat, [thing.card for thing in paid if thing.area == HAND], HAND, DISCARD, rule="PM-22")
    if points := [thing.card for thing in paid if thing.area == POINTS]:
        draft.emit(seat, points, turned=Event.Turned(face_down=True, rule="PM-22"))
    for thing in paid:
        spent = Thing(
            thing.facts, seat, DISCARD if thing.area == HAND else POINTS, None, thing.area == POINTS
        )
        triggers.fire(draft, Happening.PAID, spent, played)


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
