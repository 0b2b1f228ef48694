"""What the player with priority can play or use, each with one payment."""

from collections.abc import Iterator
from typing import NamedTuple

from referee.games.precious_memories.messages import HAND
from referee.games.precious_memories.rules import continuous, held, paying, playing, refs
from referee.games.precious_memories.rules.board import Board
from referee.games.precious_memories.rules.budget import Listed, listed
from referee.games.precious_memories.rules.paying import Price
from referee.games.precious_memories.rules.things import Thing
from referee.games.precious_memories.state import State
from referee.games.seats import Seat
from referee.games.steps import spend


class Offer(NamedTuple):
    thing: Thing
    ref: str
    # 0 to play the card; else which activated ability, from 1.
    ability: int
    price: Price
    pay: tuple[str, ...]
    # All that could pay.
    purse: list[Thing]


def offers(state: State, seat: Seat) -> Listed[Offer]:
    """A view and its prompt both ask."""
    board = continuous.board_of(state)
    flow, asker, known = board.offered
    if flow is state.flow and asker == seat:
        found: Listed[Offer] = known
    else:
        found = listed(state, _offers(state, board, seat))
        board.offered = state.flow, seat, found
    return found


def _offers(state: State, board: Board, seat: Seat) -> Iterator[Offer]:
    purse = None
    for thing, ability, price in _wanted(state, board, seat):
        spend(20)
        purse = paying.purse(board, seat) if purse is None else purse
        if (paid := paying.cheapest(board, price, price.leaving_out(purse))) is not None:
            ref = (
                refs.name(thing, [on for on in board.supports if on.owner == seat], seat)
                if thing.host
                else thing.card
            )
            yield Offer(thing, ref, ability, price, tuple(map(paying.ref_of, paid)), purse)


def _wanted(state: State, board: Board, seat: Seat) -> Iterator[tuple[Thing, int, Price]]:
    for card in dict.fromkeys(state.side(seat).hand):
        thing = Thing(state.cards[card], seat, HAND)
        if playing.can_be_played_now(state, thing) and not playing.why_not_play(state, thing):
            yield thing, 0, paying.price_of_card(state, thing)
    for thing, index in playing.abilities(board, seat):
        ability = thing.abilities.activated[index]
        spend(2)
        if playing.is_in_time(state, seat, ability) and not playing.why_not_use(state, thing, index):
            yield thing, index + 1, paying.price_of_ability(thing, ability)
    waiting = {(thing.card, index): thing for thing, index, _ in held.waiting(state, seat)}
    for (_, index), thing in waiting.items():
        yield thing, index + 1, Price(0)
