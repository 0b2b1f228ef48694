"""How much work one action may take (REF-16). These limits, and each `spend`, are part of the rules."""

from collections.abc import Callable, Iterator
from math import inf
from typing import Generic, NamedTuple, TypeVar

from referee.games.precious_memories.messages import Event, Question
from referee.games.precious_memories.rules import approach, turn
from referee.games.precious_memories.rules.board import Board
from referee.games.precious_memories.rules.continuous import board_of
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.state import State
from referee.games.precious_memories.versions import WITHOUT_BUDGET
from referee.games.steps import OverBudget, budget, spent

T = TypeVar("T")

# To decide an action, with all that follows up to the next question.
TO_DECIDE = 1_000_000
# To load or show its outcome, which every process and viewer has to; and to list what a player can do.
TO_SHOW = 40_000
_BYTES_A_STEP = 25


class Listed(NamedTuple, Generic[T]):
    found: list[T]
    is_whole: bool


def carry_out(state: State, begin: Callable[[Draft], None]) -> list[Event]:
    """What `begin` does, and all up to the next question. Raises OverBudget."""
    has_budget = state.version not in WITHOUT_BUDGET
    if has_budget and state.board is None:
        # The action before has paid for it. Counting it here would tell a warm cache from a cold one.
        board_of(state)
    with budget(TO_DECIDE if has_budget else inf):
        draft = Draft(state)
        begin(draft)
        turn.advance(draft)
        if has_budget and steps_to_show(draft) > TO_SHOW:
            raise OverBudget
    return draft.finish()


def steps_to_show(draft: Draft) -> int:
    board, question = draft.board, draft.flow.question
    size = draft.flow.ByteSize() + sum(map(Event.ByteSize, draft.events))
    steps, kind = board.steps + 20 * len(draft.events) + size // _BYTES_A_STEP, question.kind
    if kind == Question.KIND_CARDS:
        return steps + len(question.candidates) * question.most
    # Only a duty or a boon can make these lists costly.
    if kind == Question.KIND_ATTACKER and board.duties:
        return steps + _steps_of(approach.attackers, board)
    if kind == Question.KIND_BLOCKER and (board.duties or any(one.boons for one in board.characters)):
        return steps + _steps_of(approach.blockers, board)
    return steps


def _steps_of(listing: Callable[[Board], object], board: Board) -> int:
    """A prompt makes the list twice: for itself, and to see whether a pass is allowed."""
    before = spent()
    listing(board)
    return 2 * (spent() - before)


def listed(state: State, items: Iterator[T]) -> Listed[T]:
    """As many as can be afforded. What a hand costs to list is a secret, so it never calls a judge."""
    found = []
    board_of(state)
    try:
        with budget(inf if state.version in WITHOUT_BUDGET else TO_SHOW):
            for item in items:
                found.append(item)
    except OverBudget:
        return Listed(found, False)
    return Listed(found, True)
