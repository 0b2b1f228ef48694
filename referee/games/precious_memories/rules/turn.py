"""All that happens between two decisions."""

from collections.abc import Callable
from functools import cache, lru_cache

from referee.games.precious_memories.effects.abilities import Happening
from referee.games.precious_memories.effects.boons import Has
from referee.games.precious_memories.messages import HAND, Event, Flow, MatchEvent, Question, View
from referee.games.precious_memories.rules import approach, field, loops, playing, resolving, triggers
from referee.games.precious_memories.rules.draft import Draft, match_event
from referee.games.precious_memories.rules.run import candidates_of
from referee.games.seats import NOBODY, SEATS, A, B, Seat, other
from referee.games.steps import spend
from referee.locales.wording import phrase

POINTS_TO_LOSE = 7
HAND_LIMIT = 7
_OWN_MAIN_PHASE = phrase("pm.main_phase", "Your main phase: play a card, use an ability, or pass.")
_APPROACH_OR_GO_ON = phrase("pm.approach_or_go_on", "Approach with a character, or pass to end this phase.")
_APPROACH = phrase("pm.approach", "Approach with a character, or pass to end your turn.")
_WINDOWS = {
    Flow.STEP_MAIN: phrase(
        "pm.opposing_main_phase", "Play an event or use an ability in the opponent's main phase, or pass."
    ),
    Flow.STEP_BEFORE_BLOCK: phrase(
        "pm.before_block", "Play an event or use an ability before the block, or pass."
    ),
    Flow.STEP_BEFORE_JUDGMENT: phrase(
        "pm.before_judgment", "Play an event or use an ability before the judgment, or pass."
    ),
    Flow.STEP_AFTER_APPROACH: phrase(
        "pm.after_approach", "Play an event or use an ability after the approach, or pass."
    ),
}


def advance(draft: Draft) -> None:
    flow, lookout = draft.flow, loops.Lookout()
    while not _is_over(draft) and not flow.HasField("question"):
        spend(5)
        if flow.HasField("resolving"):
            resolving.go_on(draft)
        elif flow.triggers:
            (loops.stop if lookout.sees_loop(draft) else triggers.take_next)(draft)
        elif flow.stack:
            _offer_answer(draft)
        elif go_on := _WITHOUT_PRIORITY.get(flow.step):
            go_on(draft)
        elif flow.passes < 2:
            _offer_priority(draft)
        else:
            _close_window(draft)
    if flow.fired and loops.asks_in_a_loop(draft):
        loops.stop(draft)
        advance(draft)


def begin_turn(draft: Draft, seat: Seat) -> None:
    """PM-12."""
    sleepers = {
        one.serial
        for one in draft.board.characters
        if one.boons and (one.has(Has.STAYS_RESTED) or one.has(Has.SLEEPS))
    }
    for passing in ("watching", "extra_phases", "extra_after", "phases_added", "declared"):
        draft.flow.ClearField(passing)
    draft.record(MatchEvent.FromString(_turn_began(seat, draft.state.turn + 1)))
    drawn = draft.draw(seat, 1 if draft.state.turn == 1 else 2, "PM-12")
    if not _is_over(draft):
        triggers.drew(draft, seat, len(drawn), by_effect=False)
        rested = [one for one in draft.board.field(seat) if one.rested and not one.has(Has.CANT_READY)]
        field.rest(draft, [one for one in rested if one.serial not in sleepers], False, "PM-12")
        draft.flow.triggers.extend(draft.flow.next_turn)
        draft.flow.ClearField("next_turn")
        triggers.fire(draft, Happening.TURN_BEGINS, player=seat)
        draft.flow.step = Flow.STEP_START_OF_TURN


def pass_priority(draft: Draft) -> None:
    flow = draft.flow
    if flow.stack:
        resolving.take_last(draft)
    else:
        flow.priority, flow.passes = other(flow.priority), flow.passes + 1


def end_approach_phase(draft: Draft) -> None:
    """With no attacker, the step is the end of the phase."""
    if triggers.fire(draft, Happening.APPROACH_PHASE_ENDS, player=draft.state.active):
        draft.flow.step = Flow.STEP_END_OF_APPROACH
    else:
        next_phase(draft)


def next_phase(draft: Draft) -> None:
    """After a main or an approach phase."""
    flow = draft.flow
    regular, extra = flow.extra_after or draft.state.phase, _extra_phase(draft)
    flow.extra_after = regular if extra else View.PHASE_UNSPECIFIED
    if extra:
        phase = extra.phase
        flow.extra_phases.remove(extra)
    else:
        phase = View.PHASE_APPROACH if regular == View.PHASE_MAIN and _may_approach(draft) else View.PHASE_END
    _begin_phase(draft, phase)


def goes_on(draft: Draft) -> bool:
    """Whether more than the end of the turn follows this approach phase."""
    return bool(_extra_phase(draft)) or (draft.flow.extra_after == View.PHASE_MAIN and _may_approach(draft))


def _extra_phase(draft: Draft) -> Flow.ExtraPhase | None:
    """The one that is due when this phase ends."""
    if not draft.flow.extra_phases:
        return None
    done = draft.flow.extra_after, draft.state.phase
    due = (one for one in draft.flow.extra_phases if one.after in done)
    return next((one for one in due if one.phase == View.PHASE_MAIN or _may_approach(draft)), None)


def _may_approach(draft: Draft) -> bool:
    """PM-19."""
    duties = (boon.has for seat, boon, _ in draft.board.duties if seat == draft.state.active)
    return draft.state.turn > 1 and Has.SKIPS not in duties


def call_time(draft: Draft) -> None:
    """PM-35."""
    a, b = (len(side.points) for side in draft.state.sides)
    winner = A if a < b else B if b < a else NOBODY
    ahead = phrase("pm.ahead_at_time", "fewer point cards at match time")
    draft.end(
        winner, ahead if winner else phrase("pm.level_at_time", "equal point cards at match time"), "PM-35"
    )


def _is_over(draft: Draft) -> bool:
    """PM-11."""
    state = draft.state
    a, b = state.sides
    if state.result is not None:
        return True
    if not (a.deck and b.deck) or len(a.points) >= POINTS_TO_LOSE or len(b.points) >= POINTS_TO_LOSE:
        sides = zip(SEATS, draft.state.sides, strict=True)
        losers = [seat for seat, side in sides if len(side.points) >= POINTS_TO_LOSE or not side.deck]
        if len(losers) == 2:
            draft.end(NOBODY, phrase("pm.both_lost", "both players lost at once"), "PM-11")
        elif len(draft.state.side(losers[0]).points) < POINTS_TO_LOSE:
            draft.end(
                other(losers[0]), phrase("pm.empty_deck", "the losing player has an empty deck"), "PM-11"
            )
        else:
            draft.end(
                other(losers[0]),
                phrase(
                    "pm.too_many_points", "the losing player has {count} point cards", count=POINTS_TO_LOSE
                ),
                "PM-11",
            )
    elif draft.flow.fired and loops.is_taken_for_a_loop(draft):
        loops.stop(draft)
    return state.result is not None


def _offer_answer(draft: Draft) -> None:
    """PM-29."""
    last = draft.flow.stack[-1]
    if playing.might_act(draft.state, other(last.seat)):
        card = draft.state.cards[last.source.card]
        text = phrase("pm.answer", "Answer {card} with an interrupt, or pass.", card=card)
        draft.ask(other(last.seat), Question.KIND_PRIORITY, text)
    else:
        resolving.take_last(draft)


def _offer_priority(draft: Draft) -> None:
    seat, step = draft.flow.priority, draft.flow.step
    if step == Flow.STEP_MAIN and seat == draft.state.active:
        draft.ask(seat, Question.KIND_PRIORITY, _OWN_MAIN_PHASE)
    elif playing.might_act(draft.state, seat):
        draft.ask(seat, Question.KIND_PRIORITY, _WINDOWS[step])
    else:
        pass_priority(draft)


def _close_window(draft: Draft) -> None:
    state, step = draft.state, draft.flow.step
    if step == Flow.STEP_MAIN:
        next_phase(draft)
    elif step == Flow.STEP_BEFORE_BLOCK and draft.board.attacker:
        draft.flow.step = Flow.STEP_BLOCK
        text = phrase(
            "pm.block", "{card} approaches: block, or pass and take a point.", card=draft.board.attacker.facts
        )
        draft.ask(other(state.active), Question.KIND_BLOCKER, text)
    elif step != Flow.STEP_AFTER_APPROACH:
        approach.judge(draft)
    else:
        # Its triggers still know the attacker and the blocker.
        triggers.fire(draft, Happening.APPROACH_ENDS, player=state.active)
        if draft.flow.triggers:
            draft.flow.step = Flow.STEP_END_OF_APPROACH
        else:
            _end_approach(draft)


def _end_approach(draft: Draft) -> None:
    draft.record(MatchEvent.FromString(_approach_ended(draft.state.active)))
    if draft.state.last_approach:
        call_time(draft)
    else:
        draft.flow.step = Flow.STEP_NAME_ATTACKER


def _ask_attacker(draft: Draft) -> None:
    text = _APPROACH_OR_GO_ON if goes_on(draft) else _APPROACH
    draft.ask(draft.state.active, Question.KIND_ATTACKER, text)


def _finish_turn(draft: Draft) -> None:
    seat = draft.state.active
    extra = len(draft.state.side(seat).hand) - HAND_LIMIT
    if draft.flow.delayed:
        _release_delayed(draft)
    elif extra > 0:
        hand = candidates_of(draft.board.pile(seat, HAND), seat)
        text = phrase(
            "pm.hand_limit",
            "End of your turn: discard {extra} to keep {limit} cards.",
            extra=extra,
            limit=HAND_LIMIT,
        )
        draft.ask(seat, Question.KIND_CARDS, text, candidates=hand, least=extra, most=extra)
    else:
        begin_turn(draft, other(seat))


def _release_delayed(draft: Draft) -> None:
    if delayed := draft.flow.delayed:
        draft.flow.triggers.extend(delayed)
        draft.flow.ClearField("delayed")


def _begin_phase(draft: Draft, phase: View.Phase.ValueType) -> None:
    seat = draft.state.active
    draft.record(MatchEvent.FromString(_phase_began(seat, phase, bool(draft.flow.extra_after))))
    if phase == View.PHASE_MAIN:
        approach.open_window(draft, Flow.STEP_MAIN)
        triggers.fire(draft, Happening.MAIN_PHASE_BEGINS, player=seat)
    elif phase == View.PHASE_APPROACH:
        draft.flow.step = Flow.STEP_NAME_ATTACKER
        triggers.fire(draft, Happening.APPROACH_PHASE_BEGINS, player=seat)
    else:  # PM-21
        draft.flow.step = Flow.STEP_END_OF_TURN
        triggers.fire(draft, Happening.TURN_ENDS, player=seat)
        _release_delayed(draft)


@lru_cache(256)
def _turn_began(seat: Seat, turn: int) -> bytes:
    return match_event(seat=seat, turn_began=Event.TurnBegan(turn=turn)).SerializeToString()


@cache
def _approach_ended(seat: Seat) -> bytes:
    return match_event(seat=seat, approach_ended=Event.ApproachEnded()).SerializeToString()


@cache
def _phase_began(seat: Seat, phase: View.Phase.ValueType, is_extra: bool) -> bytes:
    return match_event(
        seat=seat, phase_began=Event.PhaseBegan(phase=phase, extra=is_extra)
    ).SerializeToString()


_WITHOUT_PRIORITY: dict[int, Callable[[Draft], None]] = {
    Flow.STEP_START_OF_TURN: lambda draft: _begin_phase(draft, View.PHASE_MAIN),
    Flow.STEP_UNBLOCKED: approach.score,
    Flow.STEP_END_OF_APPROACH: lambda draft: (_end_approach if draft.state.attacker else next_phase)(draft),
    Flow.STEP_END_OF_TURN: _finish_turn,
    Flow.STEP_NAME_ATTACKER: _ask_attacker,
}
