"""Takes an action to the rule that judges it."""

from collections.abc import Callable
from functools import cache

from referee.errors import BadInput, Refusal
from referee.games.precious_memories.messages import DISCARD, HAND, Action, Event, MatchEvent, Question, View
from referee.games.precious_memories.rules import (
    approach,
    budget,
    declaring,
    held,
    loops,
    playing,
    refs,
    setting_up,
    triggers,
    turn,
)
from referee.games.precious_memories.rules.draft import Draft, match_event
from referee.games.precious_memories.rules.playing import Mistimed
from referee.games.precious_memories.state import State
from referee.games.precious_memories.versions import FIRST_CARD_POOL, OWN_TRIGGER_ORDER
from referee.games.seats import SEATS, Seat
from referee.locales.wording import phrase, say
from referee.v1.match_pb2 import REFUSAL_CODE_NOT_YOUR_TURN
from referee.v1.term_pb2 import Term

_TOSS = "PM-5", phrase("pm.not_the_toss", "Only the winner of the toss chooses who starts, and only once.")
_MULLIGAN = (
    "PM-6",
    phrase("pm.not_the_mulligan", "Each player decides on their hand once, the first player first."),
)
_NOT_NOW = {
    Action.VERB_READY: ("PM-5", phrase("pm.not_ready_time", "You say 'ready' once, before the shuffle.")),
    Action.VERB_FIRST: _TOSS,
    Action.VERB_SECOND: _TOSS,
    Action.VERB_KEEP: _MULLIGAN,
    Action.VERB_MULLIGAN: _MULLIGAN,
    Action.VERB_APPROACH: (
        "PM-17",
        phrase(
            "pm.not_approach_time",
            "You can name an attacker only in your own approach phase, between approaches.",
        ),
    ),
    Action.VERB_BLOCK: (
        "PM-17",
        phrase("pm.not_block_time", "You can block only when an attacker has reached the block."),
    ),
    Action.VERB_DECLARE: (
        "PM-42",
        phrase(
            "pm.not_declaring_time",
            "You can declare only when you have priority, or as your by-hand event resolves.",
        ),
    ),
}
# Questions that no pass can answer.
CHOICES = (Question.KIND_CARDS, Question.KIND_YES_OR_NO, Question.KIND_OPTION)
_QUESTION_RULES = {
    Question.KIND_READY: "PM-5",
    Question.KIND_TOSS: "PM-5",
    Question.KIND_MULLIGAN: "PM-6",
    Question.KIND_PRIORITY: "PM-30",
    Question.KIND_ATTACKER: "PM-17",
    Question.KIND_BLOCKER: "PM-17",
    Question.KIND_DECLARATION: "PM-42",
}


def waiting_for(state: State) -> tuple[Seat, ...]:
    question = state.flow.question
    if state.result is not None or not question.kind:
        return ()
    if asked := question.seat:
        return (asked,)
    return tuple(seat for seat in SEATS if state.side(seat).words is None)


def decide(state: State, seat: Seat, action: Action) -> list[Event]:
    question, verb = state.flow.question, action.verb
    kind = question.kind
    if verb == Action.VERB_DECLARE and state.version in FIRST_CARD_POOL:
        raise BadInput(
            say(
                "This match is under version {version} of the rules, which has no by-hand cards.",
                version=state.version,
            )
        )
    answer = _ANSWERS.get((kind, verb))
    if answer is None or seat not in waiting_for(state):
        raise _not_now(state, seat, action)
    # PM-42: a "may" doesn't keep a loop going that sentences could have set up.
    could_stop = kind == Question.KIND_YES_OR_NO and not state.flow.has_triggers_by_hand

    def begin(draft: Draft) -> None:
        if draft.flow.fired and (could_stop or kind in (Question.KIND_PRIORITY, Question.KIND_ATTACKER)):
            loops.end_chain(draft)
        answer(draft, seat, action, question)

    return budget.carry_out(state, begin)


def _not_now(state: State, seat: Seat, action: Action) -> Refusal:
    question = state.flow.question
    rule, why = _NOT_NOW.get(action.verb, ("", None))
    if action.verb == Action.VERB_APPROACH and state.turn == 1 and seat == state.active:
        rule, why = "PM-19", phrase("pm.first_turn", "The first player's first turn has no approach phase.")
    if question.kind in CHOICES:
        rule, why = _rule_of(state), None
    if seat in waiting_for(state):
        return Mistimed(
            rule or _rule_of(state),
            why or phrase("pm.not_asked", "That is not what is asked. {question}", question=_asked(question)),
        )
    if question.kind == Question.KIND_CARDS and rule == "PM-21":
        why = phrase("pm.other_discards", "The other player must first discard down to 7.")
    elif question.kind in CHOICES:
        why = phrase("pm.other_chooses", "The other player must first make a choice.")
    rule = rule or ("PM-30" if state.turn else _rule_of(state))
    return Mistimed(
        rule, why or phrase("pm.not_your_turn", "It is not your turn to act."), REFUSAL_CODE_NOT_YOUR_TURN
    )


def _asked(question: Question) -> Term | str:
    return question.text_code if question.HasField("text_code") else question.text


def _rule_of(state: State) -> str:
    """The rule behind the open question."""
    flow = state.flow
    if flow.question.kind in _QUESTION_RULES:
        return _QUESTION_RULES[flow.question.kind]
    if flow.HasField("declaration"):
        return "PM-42"
    if flow.HasField("resolving"):
        return "PM-34"
    if flow.question.kind == Question.KIND_YES_OR_NO:
        return "PM-33"
    return _rule_of_order(state)


def _rule_of_order(state: State) -> str:
    if state.phase == View.PHASE_END:
        return "PM-21"
    return "PM-32" if state.version in OWN_TRIGGER_ORDER else "PM-37"


def _pass(draft: Draft, seat: Seat, _: Action, question: Question) -> None:
    kind = question.kind
    if kind == Question.KIND_ATTACKER and (refusal := approach.why_not_stop(draft.board)):
        raise refusal
    goes_on = kind == Question.KIND_ATTACKER and turn.goes_on(draft)
    draft.mention(MatchEvent.FromString(_passed(seat, kind, goes_on)))
    if kind == Question.KIND_PRIORITY:
        held.lapse(draft, seat)
        turn.pass_priority(draft)
    elif kind == Question.KIND_BLOCKER:
        approach.let_through(draft)
    elif kind == Question.KIND_DECLARATION:
        draft.flow.resolving.progress.declared = True
    else:
        turn.end_approach_phase(draft)


@cache
def _passed(seat: Seat, kind: Question.Kind.ValueType, goes_on: bool) -> bytes:
    """It changes nothing, and most actions are passes."""
    return match_event(
        seat=seat, passed=Event.Passed(question=kind, turn_goes_on=goes_on)
    ).SerializeToString()


def _choose(draft: Draft, seat: Seat, action: Action, question: Question) -> None:
    resolving = draft.flow.HasField("resolving")
    rule = "PM-34" if resolving else "PM-21"
    places = [candidate.place for candidate in question.candidates]
    picks: list[int] = []
    for word in action.cards:
        place = refs.find(word, places, seat)
        free = [at for at, one in enumerate(places) if one == place and at not in picks]
        if not free:
            why = phrase(
                "pm.no_candidate",
                "{word} is not among the cards left to choose from. {question}",
                word=word,
                question=_asked(question),
            )
            raise Refusal(rule, why)
        picks.append(free[0])
    least, most = question.least, question.most
    if not least <= len(picks) <= most:
        wanted = least if least == most else phrase("pm.range", "{least} to {most}", least=least, most=most)
        why = phrase(
            "pm.wrong_count",
            "Choose {wanted}, not {count}. {question}",
            wanted=wanted,
            count=len(picks),
            question=_asked(question),
        )
        raise Refusal(rule, why)
    if resolving:
        draft.flow.resolving.progress.answers.add(picks=picks)
    else:
        draft.shift(seat, [places[at].card for at in picks], HAND, DISCARD, rule=rule)


def _yes_or_no(draft: Draft, seat: Seat, action: Action, question: Question) -> None:
    yes = action.verb == Action.VERB_YES
    if draft.flow.HasField("declaration"):
        declaring.answer(draft, seat, yes)
        return
    draft.emit(seat, [question.card], answered=Event.Answered(yes=yes))
    if draft.flow.HasField("resolving"):
        draft.flow.resolving.progress.answers.add(picks=[int(yes)])
    else:
        triggers.answer_break(draft, yes)


def _option(draft: Draft, seat: Seat, action: Action, question: Question) -> None:
    resolving = draft.flow.HasField("resolving")
    count = len(question.options_code or question.options)
    if not 1 <= action.number <= count:
        rule = "PM-34" if resolving else _rule_of_order(draft.state)
        raise Refusal(rule, phrase("pm.no_such_option", "The options are 1 to {count}.", count=count))
    if resolving:
        draft.flow.resolving.progress.answers.add(picks=[action.number - 1])
    else:
        triggers.start(draft, action.number - 1)


_Answer = Callable[[Draft, Seat, Action, Question], None]


def _plain(answer: Callable[[Draft, Seat, Action], None]) -> _Answer:
    return lambda draft, seat, action, _: answer(draft, seat, action)


_ANSWERS: dict[tuple[int, int], _Answer] = {
    (Question.KIND_READY, Action.VERB_READY): _plain(setting_up.ready),
    (Question.KIND_TOSS, Action.VERB_FIRST): _plain(setting_up.choose_order),
    (Question.KIND_TOSS, Action.VERB_SECOND): _plain(setting_up.choose_order),
    (Question.KIND_MULLIGAN, Action.VERB_KEEP): _plain(setting_up.decide_hand),
    (Question.KIND_MULLIGAN, Action.VERB_MULLIGAN): _plain(setting_up.decide_hand),
    (Question.KIND_PRIORITY, Action.VERB_PLAY): _plain(playing.play),
    (Question.KIND_PRIORITY, Action.VERB_USE): _plain(playing.use),
    (Question.KIND_PRIORITY, Action.VERB_PASS): _pass,
    (Question.KIND_PRIORITY, Action.VERB_DECLARE): _plain(declaring.declare),
    (Question.KIND_DECLARATION, Action.VERB_DECLARE): _plain(declaring.declare),
    (Question.KIND_DECLARATION, Action.VERB_PASS): _pass,
    (Question.KIND_ATTACKER, Action.VERB_APPROACH): _plain(approach.approach),
    (Question.KIND_ATTACKER, Action.VERB_PASS): _pass,
    (Question.KIND_BLOCKER, Action.VERB_BLOCK): _plain(approach.block),
    (Question.KIND_BLOCKER, Action.VERB_PASS): _pass,
    (Question.KIND_CARDS, Action.VERB_CHOOSE): _choose,
    (Question.KIND_YES_OR_NO, Action.VERB_YES): _yes_or_no,
    (Question.KIND_YES_OR_NO, Action.VERB_NO): _yes_or_no,
    (Question.KIND_OPTION, Action.VERB_OPTION): _option,
}
