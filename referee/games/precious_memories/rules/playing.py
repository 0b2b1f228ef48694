"""Playing cards and using abilities."""

from collections.abc import Iterator

from referee.errors import Refusal
from referee.games.precious_memories.effects import logged
from referee.games.precious_memories.effects.abilities import Abilities, Activated, Happening
from referee.games.precious_memories.effects.boons import Has
from referee.games.precious_memories.messages import (
    DISCARD,
    HAND,
    MAIN,
    STACK,
    SUPPORT,
    Action,
    Effect,
    Event,
    Flow,
    View,
)
from referee.games.precious_memories.rules import continuous, declarable, field, held, paying, refs, triggers
from referee.games.precious_memories.rules.board import Board
from referee.games.precious_memories.rules.conditions import holds
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.precious_memories.rules.triggers import fire, is_allowed, one_of
from referee.games.precious_memories.state import State
from referee.games.seats import Seat, other
from referee.games.steps import spend
from referee.locales.wording import Phrase, phrase

_KINDS = {"character": phrase("pm.character", "character"), "support": phrase("pm.support", "support")}
_PHASES = {View.PHASE_MAIN: "main", View.PHASE_APPROACH: "approach"}


class Mistimed(Refusal):
    """The action might be legal at another moment."""


def moment(state: State) -> str:
    """As a timing names it."""
    return "interrupt" if state.flow.stack else "main" if state.flow.step == Flow.STEP_MAIN else "approach"


def is_in_time(state: State, seat: Seat, ability: Activated) -> bool:
    now = moment(state)
    whose = "own" if seat == state.active else "opponent"
    return any(timing.moment == now and timing.turn in (whose, "both") for timing in ability.timings)


def might_act(state: State, seat: Seat) -> bool:
    """By public facts alone (PM-36)."""
    if state.side(seat).hand or declarable.declarable(state, seat):
        return True
    return any(not why_not_use(state, *usable) for usable in abilities(continuous.board_of(state), seat))


def abilities(board: Board, seat: Seat) -> Iterator[tuple[Thing, int]]:
    for thing in board.characters + board.supports:
        if thing.owner == seat:
            yield from ((thing, index) for index in range(len(thing.abilities.activated)))
    lying = held.in_hands(board) + board.lying
    for thing in {(one.card, one.area): one for one in lying if one.owner == seat}.values():
        yield from ((thing, at) for at, one in enumerate(thing.abilities.activated) if one.pile == thing.area)


def can_be_played_now(state: State, thing: Thing) -> bool:
    """By its timing alone."""
    if thing.facts.kind == "event":
        return bool(_in_time(state, thing))
    now = moment(state)
    if now == "interrupt" or (now == "main" and thing.seat == state.active):
        return now == "main"
    return any(boon.has is Has.FREE_ENTRY for boon in continuous.in_hand(continuous.board_of(state), thing))


def why_not_play(state: State, thing: Thing) -> Refusal | None:
    """Apart from its timing, where it goes and how it is paid for."""
    board, text = continuous.board_of(state), thing.abilities
    spend(3 + len(board.duties) // 4)
    phase = _PHASES.get(state.phase, "end")
    for seat, boon, by in board.duties:
        barred = seat == thing.seat and boon.has is Has.CANT_PLAY and boon.phase in ("", phase)
        if barred and board.fitting([thing], boon.cards, Scope(by, seat)):
            return Refusal("PM-31", phrase("pm.cant_play", "An effect says that you {boon}.", boon=boon))
    if text.requirements and not is_allowed(board, thing):
        said = Abilities(requirements=text.requirements)
        return Refusal("PM-31", phrase("pm.requirement", "{card} says: {text}", card=thing, text=said))
    if thing.facts.kind == "event":
        refusals = [_why_not_answer(state, thing, ability) for ability in _in_time(state, thing)]
        return refusals[0] if refusals and all(refusals) else None
    if thing.facts.kind == "character" and field.has_copy(board, thing):
        why = phrase(
            "pm.copy_on_field",
            "{card} is already on your field, which holds one of each character card.",
            card=thing,
        )
        return Refusal("PM-10", why)
    return None


def why_not_use(state: State, thing: Thing, index: int) -> Refusal | None:
    ability = thing.abilities.activated[index]
    spend(8 + 2 * len(ability.timings))
    if not is_in_time(state, thing.owner, ability):
        return _mistimed(state, phrase("pm.ability_of", "This ability of {card}", card=thing), ability)
    if thing.has(Has.NO_USE):
        why = phrase("pm.cant_use", "An effect says that {card} can't use its abilities.", card=thing)
        return Refusal("PM-31", why)
    board = continuous.board_of(state)
    if board.has_spent(thing, thing.mark_of("activated", index)):
        why = phrase(
            "pm.ability_used", "You have already used this ability of {card} in this turn.", card=thing
        )
        return Refusal("PM-28", why)
    if ability.rests and thing.rested:
        why = phrase(
            "pm.cost_rested", "This ability's cost is to rest {card}, who is already rested.", card=thing
        )
        return Refusal("PM-26", why)
    for boon, _ in board.duties_about(thing, Has.CANT_USE):
        return Refusal("PM-31", phrase("pm.cant_play", "An effect says that you {boon}.", boon=boon))
    if not holds(board, ability.condition, Scope.of(thing)):
        return Refusal("PM-31", phrase("pm.requirement", "{card} says: {text}", card=thing, text=ability))
    return _why_not_answer(state, thing, ability)


def play(draft: Draft, seat: Seat, action: Action) -> None:
    state, board = draft.state, draft.board
    thing = refs.find(action.card, board.pile(seat, HAND), seat)
    if thing is None:
        raise Refusal("PM-13", phrase("pm.not_in_hand", "{word} is not in your hand.", word=action.card))
    activated = thing.abilities.activated
    if not can_be_played_now(state, thing):
        if thing.facts.kind == "event":
            raise _mistimed(state, thing.facts.label, *activated)
        kind = _KINDS[thing.facts.kind]
        if state.flow.stack and seat == state.active and state.flow.step == Flow.STEP_MAIN:
            why = phrase(
                "pm.card_no_interrupt",
                "Only an interrupt can be played now, and {card} is a {kind}.",
                card=thing,
                kind=kind,
            )
            raise Mistimed("PM-29", why)
        why = phrase(
            "pm.not_main_phase",
            "{card} is a {kind}, and is played in your own main phase.",
            card=thing,
            kind=kind,
        )
        raise Mistimed("PM-13", why)
    if refusal := why_not_play(state, thing):
        raise refusal
    played = Thing(thing.facts, seat, STACK)
    usable = [one for one in _in_time(state, thing) if not _why_not_answer(state, thing, one)]
    does = logged.fields(one_of(usable)) if thing.facts.kind == "event" else {}
    effect = Effect(kind=Effect.KIND_PLAY, seat=seat, source=played.place(), **does)
    _aim(board, thing, action, effect)
    paid = paying.check(board, seat, paying.price_of_card(state, thing), action.pay)
    effect.paid_with.extend(one.card for one in paid if thing.abilities.asks_what_paid)
    _announce(draft, effect)
    draft.move([thing], STACK)
    paying.pay(draft, seat, paid, played)
    for boon, by in paying.discounts(board, thing):
        draft.emit(seat, changed=Event.Changed(**logged.fields(boon), by=by, spent=True))
    fire(draft, Happening.PLAYED, played, player=seat)


def use(draft: Draft, seat: Seat, action: Action) -> None:
    board = draft.board
    wanted = max(action.number, 1) - 1
    for holder, index, effect in held.waiting(draft.state, seat):
        if index == wanted and refs.find(action.card, [holder], seat) and not action.pay:
            held.release(draft, holder, index, effect)
            return
    lying = [one for one, index in abilities(board, seat) if not one.serial and index == wanted]
    thing = refs.find(action.card, lying, seat) or refs.find(
        action.card, [one for one in board.characters + board.supports if one.owner == seat], seat
    )
    if thing is None:
        why = phrase("pm.not_on_field", "You have no {word} on the field.", word=action.card)
        raise Refusal("PM-26", why)
    activated, index = thing.abilities.activated, wanted
    if index >= len(activated):
        why = phrase(
            "pm.no_such_ability", "{card} has no activated ability #{number}.", card=thing, number=index + 1
        )
        raise Refusal(
            "PM-26",
            why if activated else phrase("pm.no_ability", "{card} has no activated ability.", card=thing),
        )
    if refusal := why_not_use(draft.state, thing, index):
        raise refusal
    ability = activated[index]
    paid = paying.check(board, seat, paying.price_of_ability(thing, ability), action.pay)
    does = logged.fields(ability.program)
    _announce(
        draft,
        Effect(kind=Effect.KIND_USE, seat=seat, source=thing.place(), paid_with=thing.paid_with, **does),
    )
    draft.emit(seat, spent=Event.Spent(serial=thing.serial, ability=thing.mark_of("activated", index)))
    field.rest(draft, [thing] if ability.rests else [], True, "PM-26")
    paying.pay(draft, seat, paid)
    for spent in (Thing(one.facts, seat, DISCARD) for one in paid if one.area == HAND):
        triggers.fire(draft, Happening.PAID_FOR_USE, spent, thing)
    fire(draft, Happening.USED, thing)


def _announce(draft: Draft, effect: Effect) -> None:
    flow = draft.flow
    held.lapse(draft, effect.seat)
    if not flow.stack:
        flow.priority, flow.passes = other(effect.seat), 0  # PM-30
    flow.stack.append(effect)
    draft.announce(effect)


def _aim(board: Board, thing: Thing, action: Action, effect: Effect) -> None:
    """Fills in where a character or a support goes."""
    seat, kind = thing.seat, thing.facts.kind
    if action.on and kind != "support":
        why = phrase(
            "pm.no_support", "Only a support is attached to a character, and {card} is none.", card=thing
        )
        raise Refusal("PM-16", why)
    if (action.to_support or action.replace) and kind != "character":
        why = phrase(
            "pm.no_character",
            "Only a character enters the main or the support area, and {card} is none.",
            card=thing,
        )
        raise Refusal("PM-8", why)
    if kind == "support":
        if not action.on:
            why = phrase(
                "pm.needs_host",
                "{card} is a support: say which character it goes on, with 'on CARD'.",
                card=thing,
            )
            raise Refusal("PM-16", why)
        host = refs.find(action.on, board.field(seat), seat) or refs.find(action.on, board.characters, seat)
        if host is None:
            why = phrase("pm.no_such_host", "There is no character {word} on the field.", word=action.on)
            raise Refusal("PM-16", why)
        if refusal := field.why_not_on(board, thing, host):
            raise refusal
        effect.target.CopyFrom(host.place())
    elif kind == "character":
        effect.to = SUPPORT if action.to_support else MAIN
        if effect.to == MAIN and not thing.facts.fights:
            why = phrase(
                "pm.support_area_only",
                "{card} has no AP and DP, and can enter only the support area: add 'to support'.",
                card=thing,
            )
            raise Refusal("PM-9", why)
        if not field.areas_for(board, thing, effect.to, is_played=True):
            why = phrase("pm.barred_area", "An effect says that {card} can't enter that area.", card=thing)
            raise Refusal("PM-31", why)
        if effect.to == MAIN and field.is_full(board, seat):
            replaced = refs.find(action.replace, board.main(seat), seat) if action.replace else None
            if replaced is None:
                why = phrase(
                    "pm.main_full",
                    "Your main area is full: name one of its 5 characters with 'replace CARD'.",
                )
                raise Refusal("PM-8", why)
            effect.target.CopyFrom(replaced.place())
        elif action.replace:
            why = phrase(
                "pm.main_has_room", "A character is discarded only to make room in a full main area."
            )
            raise Refusal("PM-8", why)


def _why_not_answer(state: State, thing: Thing, ability: Activated) -> Refusal | None:
    sentences = ability.program.sentences
    return sentences[0].why_not_begin(state, thing) if sentences else None


def _in_time(state: State, thing: Thing) -> list[Activated]:
    spend(3 * len(thing.abilities.activated))
    return [ability for ability in thing.abilities.activated if is_in_time(state, thing.seat, ability)]


def _mistimed(state: State, what: Phrase, *abilities: Activated) -> Mistimed:
    timings = [timing for ability in abilities for timing in ability.timings]
    timing: object = timings[0]
    for another in timings[1:]:
        timing = phrase("pm.either", "{one} or {other}", one=timing, other=another)
    if state.flow.stack and all(one.moment != "interrupt" for one in timings):
        why = phrase(
            "pm.no_interrupt",
            "Only an interrupt can be played now. {what} has the timing {timing}.",
            what=what,
            timing=timing,
        )
        return Mistimed("PM-29", why)
    why = phrase(
        "pm.wrong_moment",
        "{what} has the timing {timing}, and this is not that moment.",
        what=what,
        timing=timing,
    )
    return Mistimed("PM-27", why)
