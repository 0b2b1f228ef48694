"""What can happen, and the state that it adds up to. Logs hold these names for ever."""

from typing import NamedTuple

from german_whist.cards import in_order
from referee.games import A, Node, Seat, other, replaced


class Play(Node):
    """The only action."""

    card: str


class Event(Node):
    pass


class Dealt(Event):
    a: tuple[str, ...]
    b: tuple[str, ...]
    # From the top, which is face up.
    stock: tuple[str, ...]
    trumps: str


class Played(Event):
    seat: Seat
    card: str


class Won(Event):
    seat: Seat
    counts: bool


class Drew(Event):
    seat: Seat
    card: str
    face_up: bool


class State(NamedTuple):
    seed: bytes
    hands: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    stock: tuple[str, ...] = ()
    trumps: str = ""
    # A finished trick lies there until the next lead.
    trick: tuple[Played, ...] = ()
    turn: Seat = A
    tricks: tuple[int, int] = (0, 0)

    def hand(self, seat: Seat) -> tuple[str, ...]:
        return self.hands[seat - 1]

    @property
    def lead(self) -> Played | None:
        return self.trick[0] if len(self.trick) == 1 else None


def evolve(state: State, event: Event) -> State:
    """Bookkeeping only: no rule runs here."""
    match event:
        case Dealt(a, b, stock, trumps):
            return state._replace(hands=(a, b), stock=stock, trumps=trumps)
        case Played(seat, card):
            hand = tuple(held for held in state.hand(seat) if held != card)
            trick = (state.lead, event) if state.lead else (event,)
            return state._replace(hands=replaced(state.hands, seat, hand), trick=trick, turn=other(seat))
        case Won(seat, counts):
            tricks = replaced(state.tricks, seat, state.tricks[seat - 1] + counts)
            return state._replace(tricks=tricks, turn=seat)
        case Drew(seat, card):
            hand = in_order([*state.hand(seat), card])
            return state._replace(hands=replaced(state.hands, seat, hand), stock=state.stock[1:])
    raise ValueError(event)
