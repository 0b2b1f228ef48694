"""The passes that a transcript leaves out.

With nothing but passes, play follows one path. Some of the passes on it are decisions that must be written:
to take a point instead of blocking, and to end a turn. The written passes are laid along the path so that
they cover those, and so that the next line that is no pass comes at the first moment where it is legal.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from referee.errors import Refusal
from referee.games.precious_memories.messages import Action, Flow, Question
from referee.games.precious_memories.rules import approach
from referee.games.precious_memories.rules.continuous import board_of
from referee.games.precious_memories.rules.deciding import CHOICES, decide, waiting_for
from referee.games.precious_memories.rules.playing import Mistimed
from referee.games.precious_memories.state import State, evolve
from referee.games.seats import Seat
from referee.games.steps import OverBudget

Line = tuple[Seat, Action]
# An action to supply, or None for the next written line.
Plan = list[Line | None]
_PASS = Action(verb=Action.VERB_PASS)
# A longer run of written passes is taken in parts.
_AT_ONCE = 12


class _Pass(NamedTuple):
    seat: Seat
    must_be_written: bool
    # It gives up more than priority, so it is what a person who writes "pass" most likely means.
    decides: bool


class _Stop(NamedTuple):
    state: State
    plan: Plan
    # No pass was left out on the way, or each written one decides something.
    exact: bool
    natural: bool


def fill_in(state: State, ahead: Sequence[Line]) -> Plan:
    written = [seat for seat, _ in takewhile(lambda line: line[1].verb == Action.VERB_PASS, ahead[:_AT_ONCE])]
    for count in range(len(written), -1, -1):
        if stops := list(_stops(state, written[:count])):
            if count in (len(ahead), _AT_ONCE):
                return _at_the_end(stops, settle=not ahead)
            # The line is no pass, or else a pass that has no place, and will be refused.
            return [*_before(stops, ahead[count]).plan, None]
    return []


def _at_the_end(stops: Sequence[_Stop], settle: bool) -> Plan:
    if settle:
        return next((stop for stop in stops if _is_at_rest(stop.state)), stops[-1]).plan
    return next((stop for stop in stops if stop.exact or stop.natural), stops[0]).plan


def _before(stops: Sequence[_Stop], line: Line) -> _Stop:
    """Where the line is legal; or else where its refusal says most."""
    ranks: list[tuple[tuple[bool, ...], int, _Stop]] = []
    for stop in stops if stops[0].exact else sorted(stops, key=lambda stop: not stop.natural):
        try:
            decide(stop.state, *line)
        except OverBudget:
            return stop
        except Refusal as refusal:
            flow = stop.state.flow
            is_asked = line[0] in waiting_for(stop.state)
            is_mistimed = isinstance(refusal, Mistimed)
            # An open choice is what stands in the way of any line that comes after it.
            is_blocked = is_mistimed and flow.question.kind in CHOICES
            rank = is_mistimed, not is_blocked, not is_asked, bool(flow.stack)
            ranks.append((rank, len(ranks), stop))
        else:
            return stop
    return min(ranks)[2]


def _stops(state: State, written: Sequence[Seat]) -> Iterator[_Stop]:
    """Each point of the path up to which the written passes fit."""
    path: list[_Pass] = []
    while True:
        natural = _lay(path, written, only_decisions=True)
        plan = natural if natural is not None else _lay(path, written, only_decisions=False)
        if plan is not None:
            yield _Stop(state, plan, len(path) == len(written), natural is not None)
        question = state.flow.question
        try:
            after = evolve(state, decide(state, question.seat, _PASS))
        except Refusal:
            return
        except OverBudget:
            # Whatever is written next comes after this pass, which calls a judge.
            last = [*path, _Pass(question.seat, False, False)]
            if (plan := _lay(last, written, only_decisions=False)) is not None:
                yield _Stop(state, plan, len(last) == len(written), False)
            return
        if question.kind == Question.KIND_PRIORITY and state.turn == 1 and _ends_main_phase(state, after):
            # There is no approach phase to pass in (PM-19), so the turn player's last pass ended the turn.
            path.append(_Pass(question.seat, False, False))
            own = [at for at, one in enumerate(path) if one.seat == state.active]
            if own:
                path[own[-1]] = _Pass(state.active, True, True)
        elif question.kind == Question.KIND_BLOCKER:
            path.append(_Pass(question.seat, bool(approach.blockers(board_of(state))), True))
        elif question.kind == Question.KIND_DECLARATION:
            path.append(_Pass(question.seat, False, True))
        else:
            path.append(_Pass(question.seat, *[question.kind == Question.KIND_ATTACKER] * 2))
        if sum(one.must_be_written for one in path) > len(written):
            return
        state = after


def _lay(path: Sequence[_Pass], written: Sequence[Seat], only_decisions: bool) -> Plan | None:
    # By the number of written passes used so far.
    plans: dict[int, Plan] = {0: []}
    for one in path:
        longer = (
            {} if one.must_be_written else {used: [*plan, (one.seat, _PASS)] for used, plan in plans.items()}
        )
        for used, plan in plans.items():
            if used < len(written) and written[used] == one.seat and (one.decides or not only_decisions):
                longer.setdefault(used + 1, [*plan, None])
        plans = longer
    return plans.get(len(written))


def _ends_main_phase(before: State, after: State) -> bool:
    return before.flow.step == Flow.STEP_MAIN and (
        after.flow.step != Flow.STEP_MAIN or after.turn > before.turn
    )


def _is_at_rest(state: State) -> bool:
    """The turn player is free to act in their main phase, or someone has more to decide than priority."""
    flow = state.flow
    if flow.question.kind == Question.KIND_BLOCKER:
        return bool(approach.blockers(board_of(state)))
    if flow.question.kind != Question.KIND_PRIORITY:
        return True
    return flow.step == Flow.STEP_MAIN and not flow.stack and flow.question.seat == state.active
