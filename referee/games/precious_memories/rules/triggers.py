"""Abilities that go off by themselves (PM-32), and Break (PM-33)."""

from collections.abc import Iterable, Sequence
from typing import Any

from referee.games.precious_memories.effects import logged
from referee.games.precious_memories.effects.abilities import Activated, Cause, Happening
from referee.games.precious_memories.effects.boons import Has
from referee.games.precious_memories.effects.conditions import pile_of
from referee.games.precious_memories.effects.fitting import OFF_THE_FIELD
from referee.games.precious_memories.effects.programs import Program, Verb
from referee.games.precious_memories.effects.targets import THIS, Target
from referee.games.precious_memories.effects.vocabulary import NOTED, Reference
from referee.games.precious_memories.messages import (
    DECK,
    DISCARD,
    HAND,
    POINTS,
    Effect,
    Event,
    Place,
    Question,
    View,
)
from referee.games.precious_memories.rules import held, loops
from referee.games.precious_memories.rules.board import Board, players
from referee.games.precious_memories.rules.conditions import holds
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.rules.scopes import scope_of
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.precious_memories.versions import OWN_TRIGGER_ORDER
from referee.games.seats import NOBODY, Seat
from referee.games.steps import spend
from referee.locales.wording import Phrase, phrase

_DRAWS = Happening.DRAWS, Happening.DRAWS_BY_EFFECT
_DRAWS_ONE = Happening.DRAWS_ONE, Happening.DRAWS_ONE_BY_EFFECT


def fire(
    draft: Draft,
    happened: Happening | tuple[Happening, ...],
    subject: Thing | None = None,
    other: Thing | None = None,
    player: Seat = NOBODY,
    gone: Place | None = None,
    dying: Sequence[Thing] = (),
) -> bool:
    """`happened` is one thing, by all of its names. Call this before a card leaves the field for `gone`.

    Returns whether it set anything off.
    """
    names = happened if isinstance(happened, tuple) else (happened,)
    if draft.state.cards.heard.isdisjoint(names) and not draft.flow.has_triggers_by_hand:
        return False
    board, fired, heard = draft.board, draft.flow.fired, set(names)
    is_awake = subject and names[0] in OFF_THE_FIELD and (names[0] is Happening.PAID or not subject.face_down)
    from_pile = [subject] if subject and is_awake else []
    lying = board.lying + held.in_hands(board)
    things = board.characters + board.supports + from_pile + lying
    sources = [one for one in things if one.abilities.triggered]
    spend(8 + len(things) // 8 + len(sources))
    for source in sources:
        if len(source.abilities.triggered) >= 4:
            spend(len(source.abilities.triggered) // 4)
        is_lying = source in lying
        for index, ability in enumerate(source.abilities.triggered):
            if ability.happenings.isdisjoint(names) or is_lying != bool(pile_of(ability.condition)):
                continue
            spend(10 * len(ability.causes))
            seat, these = source.owner, [subject] if subject else []
            scope = Scope(seat, seat, source, these, paid_with=source.paid_with, dying=dying)
            for cause in ability.causes:
                if (
                    (source.serial or is_lying or cause.subject == THIS)
                    and not heard.isdisjoint(cause.happenings)
                    and _caused(board, cause, scope, subject, other, player)
                ):
                    break
            else:
                continue
            spent = source.mark_of("triggered", index)
            if (cause.once and _is_spent(draft, source, spent, is_lying)) or not holds(
                board, ability.condition, scope
            ):
                continue
            if cause.once and (source.serial or is_lying) and source.area != HAND:
                draft.emit(source.seat, spent=Event.Spent(serial=source.serial, ability=spent))
            effect = Effect(kind=Effect.KIND_TRIGGER, seat=source.owner, **logged.fields(ability.program))
            effect.source.CopyFrom(source.place())
            effect.paid_with.extend(source.paid_with)
            if other and cause.names_the_beaten and Reference.BEATEN in ability.program.recalls:
                beaten = Place(seat=other.owner, area=DISCARD, card=other.card)
                effect.progress.noted.add(reference=Reference.BEATEN.name, place=beaten)
            _queue(draft, effect, subject, gone, is_secret=source.area == HAND)
    for waiting in draft.flow.watching[:]:
        spend(2)
        if held.is_secret(waiting):
            continue
        watch: Any = logged.part_in(waiting.tree)
        if any(name in watch.cause.happenings for name in names):
            scope = scope_of(board, waiting, NOTED)._replace(dying=dying)
            # In the cause "it" is still an earlier action's card. After it, the one that set it off.
            after = scope._replace(these=[subject]) if subject else scope
            if _caused(board, watch.cause, scope, subject, other, player) and holds(
                board, watch.condition, after
            ):
                effect = Effect()
                effect.CopyFrom(waiting)
                effect.tree.CopyFrom(watch.body.term)
                _queue(draft, effect, subject, gone)
                if watch.cause.once:
                    spend(len(draft.flow.watching))
                    draft.flow.watching.remove(waiting)
    return draft.flow.fired > fired


def _queue(
    draft: Draft, effect: Effect, subject: Thing | None, gone: Place | None, is_secret: bool = False
) -> None:
    spend(25 + effect.ByteSize() // 16)
    effect.progress.SetInParent()
    if subject:
        effect.progress.ClearField("these")
        effect.progress.these.append(gone or subject.place())
        if gone and subject.is_at(effect.source):
            effect.source.CopyFrom(gone)
    if is_secret:
        effect.kind = Effect.KIND_USE
        draft.flow.watching.append(effect)
        return
    if loops.lengthen_chain(draft):
        draft.flow.triggers.append(effect)


def drew(draft: Draft, seat: Seat, count: int, by_effect: bool) -> None:
    if count:
        fire(draft, _DRAWS[: 1 + by_effect], player=seat)
    for _ in range(count):
        fire(draft, _DRAWS_ONE[: 1 + by_effect], player=seat)


def deal_points(
    draft: Draft, seat: Seat, count: int, face_down: bool = False, rule: str = ""
) -> Sequence[str]:
    """A rule deals them only in an approach."""
    cards = draft.state.side(seat).deck[:count]
    draft.shift(seat, cards, DECK, POINTS, face_down=face_down, rule=rule)
    became_points(draft, seat, cards, face_down, in_approach=bool(rule))
    return cards


def became_points(
    draft: Draft, seat: Seat, cards: Iterable[str], face_down: bool, in_approach: bool = False
) -> None:
    """One that lies face down does nothing itself."""
    for card in cards:
        point = Thing(draft.state.cards[card], seat, POINTS, None, face_down)
        fire(draft, (Happening.POINTED, *[Happening.POINTED_BY_APPROACH] * in_approach), point)
        if point.abilities.breaks and not face_down:
            does = logged.fields(one_of(point.abilities.activated))
            draft.flow.triggers.add(kind=Effect.KIND_BREAK, seat=seat, source=point.place(), **does)


def one_of(abilities: Sequence[Activated]) -> Program:
    """What an event does, given those of its abilities that can be used."""
    programs = tuple(dict.fromkeys(ability.program for ability in abilities))
    # A timing with nothing after it is no option beside one that does something.
    programs = tuple(program for program in programs if program.sentences) or programs
    either: Any = Verb.kinds["either"]
    return Program((either(programs),)) if programs[1:] else programs[0]


def is_allowed(board: Board, thing: Thing) -> bool:
    """By its own "Play only if"."""
    return all(holds(board, one.condition, Scope.of(thing)) for one in thing.facts.abilities.requirements)


def take_next(draft: Draft) -> None:
    """Starts the next trigger, or asks which is next."""
    spend(2 * len(draft.flow.triggers))
    chooser, ready = _next_up(draft)
    waiting = [draft.flow.triggers[at] for at in ready]
    if not waiting:
        _ask_break(draft)
    elif _are_alike(waiting):
        start(draft, 0)
    else:
        options = [_as_option(draft, effect, chooser).term for effect in waiting]
        text = phrase("pm.which_next", "Which effect resolves next?")
        draft.ask(chooser, Question.KIND_OPTION, text, options_code=options)


def _are_alike(effects: Sequence[Effect]) -> bool:
    if len(effects) > 1:
        spend(len(effects) * (1 + effects[0].ByteSize() // 64))
    return all(effect == effects[0] for effect in effects[1:])


def _as_option(draft: Draft, effect: Effect, chooser: Seat) -> Phrase:
    spend(20)
    card, does = draft.state.cards[effect.source.card], logged.program_in(effect)
    if effect.seat == chooser:
        return phrase("pm.own_trigger", "Your {card}: {effect}", card=card, effect=does)
    return phrase("pm.opposing_trigger", "The opponent's {card}: {effect}", card=card, effect=does)


def start(draft: Draft, option: int) -> None:
    at = _next_up(draft)[1][option]
    effect = draft.flow.resolving
    effect.CopyFrom(draft.flow.triggers[at])
    del draft.flow.triggers[at]
    draft.announce(effect)


def answer_break(draft: Draft, yes: bool) -> None:
    effect = draft.flow.triggers[0]
    if yes:
        draft.emit(effect.seat, [effect.source.card], turned=Event.Turned(face_down=True, rule="PM-33"))
        draft.announce(effect)
        draft.flow.stack.append(effect)
        draft.flow.stack[-1].source.face_down = True
    del draft.flow.triggers[0]


def _ask_break(draft: Draft) -> None:
    effect = draft.flow.triggers[0]
    for point in draft.board.locate([effect.source]):
        if is_allowed(draft.board, point) and not draft.board.is_bound(effect.seat, Has.CANT_BREAK):
            text = phrase(
                "pm.break",
                "Break: turn {card} face down to use it for free? {effect}",
                card=point.facts,
                effect=logged.program_in(effect),
            )
            draft.ask(effect.seat, Question.KIND_YES_OR_NO, text, card=point.card)
            return
    del draft.flow.triggers[0]


def _next_up(draft: Draft) -> tuple[Seat, list[int]]:
    """Who chooses, and among which (PM-37)."""
    active = draft.state.active
    seats = {at: one.seat for at, one in enumerate(draft.flow.triggers) if one.kind == Effect.KIND_TRIGGER}
    if draft.state.version not in OWN_TRIGGER_ORDER or draft.state.phase == View.PHASE_END or not seats:
        return active, list(seats)
    chooser = active if active in seats.values() else next(iter(seats.values()))
    return chooser, [at for at, seat in seats.items() if seat == chooser]


def _caused(
    board: Board, cause: Cause, scope: Scope, subject: Thing | None, other: Thing | None, player: Seat
) -> bool:
    return (
        (player == NOBODY or player in players(cause.player, scope.seat))
        and _is_meant(board, subject, cause.subject, scope)
        and _is_meant(board, other, cause.other, scope)
    )


def _is_meant(board: Board, thing: Thing | None, target: Target | None, scope: Scope) -> bool:
    if target is None or thing is None:
        return target is None
    if target.reference:
        return any(map(thing.is_at, board.targets(target, scope)))
    return bool(board.fitting([thing], target.cards, scope))


def _is_spent(draft: Draft, source: Thing, ability: str, is_lying: bool) -> bool:
    """By the state, not by `source`: this very happening may have spent it."""
    if is_lying:
        return draft.board.has_spent(source, ability)
    return any(
        one.serial == source.serial and ability in one.marks for one in draft.state.side(source.seat).field
    )
