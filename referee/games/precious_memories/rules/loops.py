"""Tells a loop from a long chain of triggers: only a loop comes back to a position (PM-34).

Each position is compared with the 1st, then the 2nd, 4th, 8th…, which finds any cycle (Brent's method).
"""

from referee.games.precious_memories.messages import Effect, Question
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.state import State
from referee.games.precious_memories.versions import LONG_CHAIN_IS_A_LOOP
from referee.games.seats import NOBODY
from referee.games.steps import OverBudget, spend
from referee.locales.wording import phrase

# No chain of up to so many triggers is a loop, so a player has had every chance to choose otherwise.
LONG_CHAIN = 100
# A chain that asks something at every trigger uses up no one action's budget. A judge is called for it here.
LONGEST_CHAIN = 2_000


class Lookout:
    """Between the triggers of one action."""

    _count = 0
    _landmark: State | None = None

    def sees_loop(self, draft: Draft) -> bool:
        if not _is_long(draft):
            return False
        position = _position(draft)
        if position == self._landmark:
            self._count, self._landmark = 0, None
            return True
        self._count += 1
        if self._count.bit_count() == 1:
            self._landmark = position
        return False


def asks_in_a_loop(draft: Draft) -> bool:
    """As an action ends: a loop that asks something each time round shows only from one to the next."""
    if not _is_long(draft) or draft.state.result is not None:
        return False
    flow = draft.flow
    flow.chose_in_chain |= flow.HasField("resolving") and _has_another_answer(flow.question)
    if flow.asked_in_chain and _position(draft) == draft.state.landmark:
        # Another answer might stop it, so nobody may choose their way to a draw.
        if flow.chose_in_chain and not flow.has_triggers_by_hand:
            raise OverBudget
        return True
    flow.asked_in_chain += 1
    return False


def _has_another_answer(question: Question) -> bool:
    if question.kind == Question.KIND_CARDS:
        return len(question.candidates) > question.least
    return question.kind == Question.KIND_OPTION


def lengthen_chain(draft: Draft) -> bool:
    """Returns whether the new trigger counts."""
    draft.flow.fired += 1
    if draft.state.version in LONG_CHAIN_IS_A_LOOP:
        return draft.flow.fired <= LONG_CHAIN
    if draft.flow.fired > LONGEST_CHAIN:
        raise OverBudget
    return True


def end_chain(draft: Draft) -> None:
    """Someone has had the chance to stop it."""
    draft.flow.fired = draft.flow.asked_in_chain = 0
    draft.flow.chose_in_chain = False


def is_taken_for_a_loop(draft: Draft) -> bool:
    """With triggers by hand, such a chain only runs out."""
    is_old = draft.state.version in LONG_CHAIN_IS_A_LOOP
    return is_old and draft.flow.fired > LONG_CHAIN and not draft.flow.has_triggers_by_hand


def stop(draft: Draft) -> None:
    flow = draft.flow
    if not flow.has_triggers_by_hand:
        draft.end(NOBODY, phrase("pm.loop", "a loop that no player can stop"), "PM-34")
        return
    # PM-42: nobody declares their way to a draw.
    for at in reversed(range(len(flow.triggers))):
        if flow.triggers[at].kind == Effect.KIND_TRIGGER:
            del flow.triggers[at]
    if flow.resolving.kind == Effect.KIND_TRIGGER:
        flow.ClearField("resolving")
    flow.ClearField("question")
    end_chain(draft)


def _is_long(draft: Draft) -> bool:
    return draft.flow.fired > LONG_CHAIN and draft.state.version not in LONG_CHAIN_IS_A_LOOP


def _position(draft: Draft) -> State:
    spend(20 + draft.flow.ByteSize() // 64 + draft.board.steps // 4)
    return draft.state.position()
