"""A judge's sentences, run on the position as it stands."""

from referee.errors import Refusal
from referee.games.precious_memories.cards.pool import STAND_IN
from referee.games.precious_memories.effects.programs import Program
from referee.games.precious_memories.messages import NOWHERE, Effect, Flow
from referee.games.precious_memories.notation import read_ref
from referee.games.precious_memories.rules import declarable, declaring, loops
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.rules.things import Thing
from referee.games.precious_memories.state import State
from referee.games.precious_memories.versions import FIRST_CARD_POOL
from referee.games.seats import Seat, other
from referee.locales.wording import Phrase, phrase


def repair(draft: Draft, seat: Seat, card: str, program: Program) -> None:
    state, flow = draft.state, draft.flow
    if why := _why_not_now(state):
        raise Refusal("REF-9", why)
    source = _public_card(state, seat, card) if card else Thing(state.cards[STAND_IN], seat, NOWHERE)
    declaring.check_can_run(state, program, source)
    effect = Effect(kind=Effect.KIND_REPAIR, seat=seat, source=source.place(), tree=program.term)
    draft.announce(effect)
    declaring.start(draft, effect)
    loops.end_chain(draft)
    # Every other question is put again from the position alone. This one is put as its window closes.
    if flow.step == Flow.STEP_BLOCK:
        flow.step = Flow.STEP_BEFORE_BLOCK


def _why_not_now(state: State) -> Phrase | None:
    if state.version in FIRST_CARD_POOL:
        return phrase(
            "pm.no_repairs", "Version {version} of the rules has no repairs: rewind.", version=state.version
        )
    if not state.turn:
        return phrase("pm.repair_too_early", "There is no position to repair before the first turn.")
    if state.flow.HasField("declaration"):
        return phrase("pm.settle_first", "A declaration is waiting: first uphold, reject or replace it.")
    if state.flow.HasField("resolving"):
        return phrase(
            "pm.repair_mid_effect",
            "The effect of {card} is half done. Let the players finish it, or rewind to before it.",
            card=state.cards[state.flow.resolving.source.card],
        )
    return None


def _public_card(state: State, seat: Seat, word: str) -> Thing:
    places = declarable.public_cards(state, seat) + declarable.public_cards(state, other(seat))
    if found := declarable.find(word, places, seat):
        return found
    why = phrase(
        "pm.not_public",
        "{word} is not on the field, or in a discard, points or removed cards.",
        word=str(read_ref(word)),
    )
    raise Refusal("REF-9", why)
