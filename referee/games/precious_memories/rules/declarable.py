"""Who may declare, and for which cards (PM-42). It goes by public facts alone."""

from collections.abc import Sequence

from referee.errors import Refusal
from referee.games.precious_memories.messages import DISCARD, POINTS, REMOVED, STACK, Event, Flow, Question
from referee.games.precious_memories.notation import Ref
from referee.games.precious_memories.rules import refs
from referee.games.precious_memories.rules.continuous import board_of
from referee.games.precious_memories.rules.things import Thing
from referee.games.precious_memories.state import State
from referee.games.seats import Seat
from referee.games.steps import spend
from referee.locales.wording import phrase

# For one player, in one turn.
MOST_DECLARATIONS = 20
MOST_FAILURES = 3
_FAILED = (Event.Settled.OUTCOME_REJECTED, Event.Settled.OUTCOME_LAPSED)


def made(state: State, seat: Seat) -> list[Flow.Declared]:
    return [one for one in state.flow.declared if one.seat == seat]


def why_no_more(state: State, seat: Seat) -> Refusal | None:
    so_far = made(state, seat)
    if len(so_far) >= MOST_DECLARATIONS:
        why = phrase(
            "pm.declared_enough",
            "You have made {count} declarations in this turn, which is the limit. For more, call a judge.",
            count=MOST_DECLARATIONS,
        )
        return Refusal("PM-42", why)
    if sum(one.outcome in _FAILED for one in so_far) >= MOST_FAILURES:
        why = phrase(
            "pm.failed_enough",
            "A judge has let {count} of your declarations fall in this turn, so you can make no more in it.",
            count=MOST_FAILURES,
        )
        return Refusal("PM-42", why)
    return None


def public_cards(state: State, seat: Seat) -> list[list[Thing]]:
    """By place. A bare id means the copy in the first that has one."""
    board = board_of(state)
    attached = [one for one in board.supports if one.owner == seat]
    return [board.field(seat), attached, *(board.pile(seat, area) for area in (DISCARD, REMOVED, POINTS))]


def find(word: str, places: Sequence[Sequence[Thing]], seat: Seat) -> Thing | None:
    return next(filter(None, (refs.find(word, things, seat) for things in places)), None)


def sources(state: State, seat: Seat) -> list[list[Thing]]:
    """For a seat that has priority, or whose by-hand event is resolving."""
    if state.flow.HasField("resolving"):
        return [[Thing(state.cards[state.flow.resolving.source.card], seat, STACK)]]
    if not _shows_one(state, seat):
        return []
    spend(100)
    return [[one for one in things if one.facts.is_by_hand] for things in public_cards(state, seat)]


def declarable(state: State, seat: Seat) -> list[str]:
    """`sources` as refs, unless a limit has been reached."""
    places = sources(state, seat)
    if not places or why_no_more(state, seat):
        return []
    # The bare id of a discarded support would mean its attached copy.
    attached = {one.card for things in places for one in things if one.host}
    named = dict.fromkeys(_ref(one, things, seat) for things in places for one in things)
    return [ref for ref in named if ref not in attached]


def offered(state: State) -> list[str]:
    """What the seat that is asked may declare for."""
    question = state.flow.question
    is_time = question.kind in (Question.KIND_PRIORITY, Question.KIND_DECLARATION)
    return declarable(state, question.seat) if is_time else []


def _shows_one(state: State, seat: Seat) -> bool:
    """Asked for every prompt, and in most matches there is none."""
    side, by_hand = state.side(seat), state.cards.by_hand
    if not by_hand:
        return False
    shown = [*side.discard, *side.removed, *[one[0] for one in side.field + side.points]]
    shown += [one.card for one in board_of(state).supports if one.owner == seat]
    return not by_hand.isdisjoint(shown)


def _ref(thing: Thing, among: Sequence[Thing], seat: Seat) -> str:
    if thing.area == POINTS:
        return str(Ref(thing.card, face="down" if thing.face_down else "point"))
    return refs.name(thing, among, seat)
