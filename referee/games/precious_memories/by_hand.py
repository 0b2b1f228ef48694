"""Declarations and repairs, behind the interface that a match asks for."""

from collections.abc import Iterator, Sequence

from referee.errors import BadInput
from referee.games.by_hand import Aside, Basis, ByHand
from referee.games.precious_memories import sentences
from referee.games.precious_memories.cards import readings
from referee.games.precious_memories.cards.pool import STAND_IN
from referee.games.precious_memories.messages import ATTACHED, FIELD, STACK, Action, Effect, Event
from referee.games.precious_memories.notation import read_ref
from referee.games.precious_memories.rules import budget, declaring, repairing
from referee.games.precious_memories.rules.declaring import Settled
from referee.games.precious_memories.state import State
from referee.games.seats import NOBODY, Seat
from referee.locales.wording import say
from referee.v1 import dispute_pb2 as kinds
from referee.v1.dispute_pb2 import Declaration, Ruling
from referee.v1.term_pb2 import Term

_OUTCOMES = {
    kinds.RULING_KIND_UPHOLD: Settled.OUTCOME_UPHELD,
    kinds.RULING_KIND_REJECT: Settled.OUTCOME_REJECTED,
    kinds.RULING_KIND_REPLACE: Settled.OUTCOME_REPLACED,
}
_BASES = {
    Settled.OUTCOME_AGREED: Basis.AGREED,
    Settled.OUTCOME_UPHELD: Basis.UPHELD,
    Settled.OUTCOME_REPLACED: Basis.REPLACED,
}
_ANNOUNCED = {Effect.KIND_PLAY: Basis.PLAYED, Effect.KIND_BREAK: Basis.BROKEN}
_NO_ASIDE = Aside()


class Declarations(ByHand[State, Action, Event]):
    def read(self, text: str, /) -> Term:
        return sentences.read(text)

    def check_reading(self, text: str, code: Term, /) -> None:
        sentences.check_reading(text, code)

    def is_stored_declaration(self, action: Action) -> bool:
        if action.verb != Action.VERB_DECLARE:
            return False
        card = str(read_ref(action.card))
        if action != Action(verb=action.verb, card=card, sentences=action.sentences, tree=action.tree):
            raise BadInput(say("Its action is in a form that the referee doesn't store."))
        sentences.check_reading(action.sentences, action.tree)
        return True

    def reads_otherwise(self, action: Action) -> bool:
        if action.verb != Action.VERB_DECLARE:
            return False
        try:
            return sentences.program_of(sentences.read(action.sentences)) != sentences.program_of(action.tree)
        except BadInput:
            return True

    def shown_name(self, card_name: str) -> str:
        return readings.shown_name(card_name)

    def waiting(self, state: State) -> Declaration | None:
        if not state.flow.HasField("declaration"):
            return None
        effect = state.flow.declaration
        return _declaration(state, effect.seat, effect.source.card, effect.tree)

    def is_objection(self, events: Sequence[Event]) -> bool:
        return events[0].HasField("objected")

    def settle(self, state: State, ruling: Ruling) -> Sequence[Event]:
        instead = sentences.program_of(ruling.sentences_code) if ruling.sentences else None
        outcome = _OUTCOMES.get(ruling.kind, Settled.OUTCOME_LAPSED)
        return budget.carry_out(state, lambda draft: declaring.settle(draft, outcome, instead))

    def repair(self, state: State, ruling: Ruling) -> Sequence[Event]:
        program = sentences.program_of(ruling.sentences_code)
        return budget.carry_out(state, lambda it: repairing.repair(it, ruling.seat, ruling.card, program))

    def aside(self, state: State) -> Aside:
        flow = state.flow
        effect = flow.declaration if flow.HasField("declaration") else flow.resolving
        if effect.kind != Effect.KIND_DECLARED:
            return _NO_ASIDE
        # To say what an event does is a decision of its own, and each event asks for one.
        is_for_event = flow.HasField("declaration") and flow.HasField("resolving")
        asked = flow.question.seat
        return Aside(NOBODY if is_for_event else effect.seat, NOBODY if asked == effect.seat else asked)

    def unjudged(self, state: State, events: Sequence[Event]) -> Iterator[tuple[Basis, Declaration]]:
        for event in events:
            announced = event.announced.kind
            if basis := _BASES.get(event.settled.outcome):
                yield basis, _declaration(state, event.seat, event.cards[0], event.settled.tree)
            elif announced == Effect.KIND_REPAIR:
                yield Basis.REPAIRED, _declaration(state, event.seat, event.cards[0], event.announced.tree)
            elif basis := _ANNOUNCED.get(announced) or _arrival(event.moved):
                for card in event.cards:
                    if state.cards[card].is_by_hand:
                        yield basis, _declaration(state, event.seat, card, None)


def _arrival(moved: Event.Moved) -> Basis | None:
    """A card that comes from the stack has been announced."""
    in_play = (*FIELD, ATTACHED)
    return Basis.BROUGHT_IN if moved.to in in_play and moved.origin not in (*in_play, STACK) else None


def _declaration(state: State, seat: Seat, card: str, tree: Term | None) -> Declaration:
    if card == STAND_IN:
        return Declaration(seat=seat, sentences_code=tree)
    facts = state.cards[card]
    return Declaration(
        seat=seat, card=card, card_name=facts.name, printed=facts.definition.printed, sentences_code=tree
    )
