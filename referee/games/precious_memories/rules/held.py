"""Triggers that work from a hand. Each waits in secret for its owner's next priority (PM-36)."""

from collections.abc import Iterator

from referee.games.precious_memories.effects import logged
from referee.games.precious_memories.messages import HAND, Effect, Event
from referee.games.precious_memories.rules.board import Board
from referee.games.precious_memories.rules.continuous import board_of
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.rules.things import Thing
from referee.games.precious_memories.state import State
from referee.games.seats import SEATS, Seat
from referee.games.steps import spend


def is_secret(effect: Effect) -> bool:
    """They wait among the triggers that last for the turn."""
    return effect.kind == Effect.KIND_USE


def in_hands(board: Board) -> list[Thing]:
    """The cards with an ability that works from there."""
    if not (working := board.cards.working_from_piles):
        return []
    sides = zip(SEATS, board.sides, strict=True)
    hands = [(seat, board.cards[card]) for seat, side in sides for card in side.hand if card in working]
    spend(3 + len(hands))
    return [Thing(facts, seat, HAND) for seat, facts in hands if HAND in facts.abilities.piles]


def waiting(state: State, seat: Seat) -> Iterator[tuple[Thing, int, Effect]]:
    """Each with its card, and its place among that card's abilities: after the activated ones."""
    for effect in state.flow.watching:
        spend(1)
        if is_secret(effect) and effect.seat == seat and not state.flow.stack:
            for thing in board_of(state).locate([effect.source]):
                for index, ability in enumerate(thing.abilities.triggered):
                    spend(20)
                    is_spent = board_of(state).has_spent(thing, thing.mark_of("triggered", index))
                    if ability.program == logged.program_in(effect) and not (ability.cause.once and is_spent):
                        yield thing, len(thing.abilities.activated) + index, effect


def release(draft: Draft, thing: Thing, index: int, effect: Effect) -> None:
    mark = thing.mark_of("triggered", index - len(thing.abilities.activated))
    draft.emit(thing.seat, spent=Event.Spent(ability=mark))
    draft.flow.triggers.append(effect)
    draft.flow.triggers[-1].kind = Effect.KIND_TRIGGER
    draft.flow.watching.remove(effect)
    draft.flow.passes = 0


def lapse(draft: Draft, seat: Seat) -> None:
    """Their owner has done something else."""
    watching = draft.flow.watching
    if watching and not draft.flow.stack:
        spend(len(watching))
        for at in reversed(range(len(watching))):
            if is_secret(watching[at]) and watching[at].seat == seat:
                del watching[at]
