"""What the words of an effect that is under way refer to."""

from collections.abc import Collection, Sequence

from referee.games.precious_memories.effects.vocabulary import NOTED, Reference
from referee.games.precious_memories.messages import NOWHERE, STACK, Effect, Place
from referee.games.precious_memories.rules.board import Board
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.steps import spend


def scope_of(board: Board, effect: Effect, recalls: Collection[Reference]) -> Scope:
    progress = effect.progress
    places: dict[Reference, Sequence[Place]] = {}
    for reference in recalls:
        if reference in NOTED:
            spend(len(progress.noted))
            places[reference] = [one.place for one in progress.noted if one.reference == reference.name]
        elif reference in (Reference.THIS, Reference.IT, Reference.THEM):
            places[reference] = [effect.source] if reference is Reference.THIS else progress.these
    return Scope(
        effect.seat,
        effect.seat,
        next(iter(board.locate([effect.source])), None),
        board.locate(progress.these[:]),
        board.locate(progress.others[:]),
        recalled={name: [_recall(board, place) for place in found] for name, found in places.items()},
        # In a deck they can't be told from their copies, unless they were only shown.
        noted={name: board.locate(found) for name, found in places.items() if name is not Reference.RETURNED},
        paid_with=effect.paid_with,
        playing=effect.source.card if effect.source.area == STACK else "",
        broke=effect.kind == Effect.KIND_BREAK,
    )


def _recall(board: Board, place: Place) -> Thing:
    return next(iter(board.locate([place])), None) or Thing(board.cards[place.card], place.seat, NOWHERE)
