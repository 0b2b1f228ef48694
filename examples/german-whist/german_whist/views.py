"""What each viewer may see, and is told."""

from collections.abc import Sequence
from dataclasses import replace

from german_whist.state import Dealt, Drew, Event, Played, State, Won
from referee.games import SEATS, A, B, Node, Seat, Sentence, Viewer, say, sees_secrets

FACE_DOWN = "?"


class Player(Node):
    hand: tuple[str, ...]
    tricks: int


class Table(Node):
    trumps: str
    stock: int
    turned_up: tuple[str, ...]
    trick: tuple[Played, ...]
    players: tuple[Player, ...]


def table(state: State, viewer: Viewer) -> Table:
    return Table(
        trumps=state.trumps,
        stock=len(state.stock),
        turned_up=state.stock[:1],
        trick=state.trick,
        players=tuple(
            Player(_hand(state.hand(seat), seat, viewer), state.tricks[seat - 1]) for seat in SEATS
        ),
    )


def show(event: Event, viewer: Viewer) -> Event:
    match event:
        case Dealt(a, b, stock, trumps):
            return Dealt(_hand(a, A, viewer), _hand(b, B, viewer), stock[:1], trumps)
        case Drew(seat, face_up=False) if not sees_secrets(viewer, seat):
            return replace(event, card=FACE_DOWN)
    return event


def narrate(event: Event, names: Sequence[str]) -> Sentence:
    """`discloses` warns a judge that a rewind can't make a player forget this."""
    match event:
        case Dealt(stock=stock):
            return Sentence(say("The cards are dealt, and the {card} is turned up.", card=stock[0]), "GW-1")
        case Played(seat, card):
            return Sentence(say("{who} plays the {card}.", who=names[seat - 1], card=card), discloses=True)
        case Won(seat):
            return Sentence(say("{who} wins the trick.", who=names[seat - 1]), "GW-4")
        case Drew(seat, card) if card == FACE_DOWN:
            return Sentence(say("{who} draws a card.", who=names[seat - 1]), "GW-5")
        case Drew(seat, card):
            text = say("{who} draws the {card}.", who=names[seat - 1], card=card)
            return Sentence(text, "GW-5", discloses=True)
    raise ValueError(event)


def _hand(cards: tuple[str, ...], owner: Seat, viewer: Viewer) -> tuple[str, ...]:
    return cards if sees_secrets(viewer, owner) else (FACE_DOWN,) * len(cards)
