"""Abilities that go off by themselves (PM-32), and Break (PM-33)."""

from collections.abc import Iterable, Sequence

from referee.games.precious_memories.effects import logged
from referee.games.precious_memories.effects.abilities import Cause, Happening
from referee.games.precious_memories.effects.descriptions import Target
from referee.games.precious_memories.messages import (
    DECK,
    DISCARD,
    POINTS,
    Effect,
    Event,
    Place,
    Question,
    View,
)
from referee.games.precious_memories.rules.board import Board, players
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.seats import NOBODY, Seat
from referee.locales.wording import Phrase, phrase

# So many triggers with no chance for a player to stop them are taken for a loop.
LOOP = 100
_LEAVING = (Happening.KNOCKED_OUT, Happening.KNOCKED_OUT_IN_APPROACH, Happening.DISCARDED)


def fire(
    draft: Draft,
    happening: Happening,
    subject: Thing | None = None,
    other: Thing | None = None,
    player: Seat = NOBODY,
) -> None:
    """For a card that leaves the field, call this just before it does."""
    board = draft.board
    for source in board.characters + board.supports:
        for index, ability in enumerate(source.facts.abilities.triggered):
            cause = ability.cause
            if cause.happening is not happening:
                continue
            scope = Scope.of(source)._replace(these=[subject] if subject else [])
            spent = f"{source.card} trigger {index + 1}"
            if not _caused(board, cause, scope, other, player):
                continue
            if (cause.once and _is_spent(draft, source, spent)) or not board.holds(ability.condition, scope):
                continue
            if cause.once:
                draft.emit(source.seat, spent=Event.Spent(serial=source.serial, ability=spent))
            draft.flow.fired += 1
            if draft.flow.fired <= LOOP:
                effect = draft.flow.triggers.add(
                    kind=Effect.KIND_TRIGGER, seat=source.owner, **logged.fields(ability.program)
                )
                effect.source.CopyFrom(_after(source, happening, subject))
                effect.progress.these.extend(_after(one, happening, subject) for one in scope.these)


def deal_points(
    draft: Draft, seat: Seat, count: int, face_down: bool = False, rule: str = ""
) -> Sequence[str]:
    cards = draft.state.side(seat).deck[:count]
    draft.shift(seat, cards, DECK, POINTS, face_down=face_down, rule=rule)
    if not face_down:
        offer_breaks(draft, seat, cards)
    return cards


def offer_breaks(draft: Draft, seat: Seat, cards: Iterable[str]) -> None:
    for card in cards:
        abilities = draft.state.cards[card].abilities
        if abilities.breaks:
            source = Place(seat=seat, area=POINTS, card=card)
            does = logged.fields(abilities.activated[0].program)
            draft.flow.triggers.add(kind=Effect.KIND_BREAK, seat=seat, source=source, **does)


def is_allowed(board: Board, thing: Thing) -> bool:
    """By its own "Play only if"."""
    return all(board.holds(one.condition, Scope.of(thing)) for one in thing.facts.abilities.requirements)


def take_next(draft: Draft) -> None:
    """Starts the next trigger, or asks which is next."""
    chooser, ready = _next_up(draft)
    waiting = [draft.flow.triggers[at] for at in ready]
    if not waiting:
        _ask_break(draft)
    elif all(effect == waiting[0] for effect in waiting):
        start(draft, 0)
    else:
        options = [_as_option(draft, effect, chooser).term for effect in waiting]
        text = phrase("pm.which_next", "Which effect resolves next?")
        draft.ask(chooser, Question.KIND_OPTION, text, options_code=options)


def _as_option(draft: Draft, effect: Effect, chooser: Seat) -> Phrase:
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
        if is_allowed(draft.board, point):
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
    """Who chooses, among which: each their own, the turn player first, who under PM-21 orders them all."""
    active = draft.state.active
    seats = {at: one.seat for at, one in enumerate(draft.flow.triggers) if one.kind == Effect.KIND_TRIGGER}
    if draft.state.phase == View.PHASE_END or not seats:
        return active, list(seats)
    chooser = active if active in seats.values() else next(iter(seats.values()))
    return chooser, [at for at, seat in seats.items() if seat == chooser]


def _caused(board: Board, cause: Cause, scope: Scope, other: Thing | None, player: Seat) -> bool:
    def is_meant(thing: Thing | None, target: Target | None) -> bool:
        if target is None or thing is None:
            return target is None
        if target.reference:
            return any(thing.is_at(one) for one in board.targets(target, scope))
        return bool(board.fitting([thing], target.cards, scope))

    return (
        (player == NOBODY or player in players(cause.player, scope.seat))
        and is_meant(scope.these[0] if scope.these else None, cause.subject)
        and is_meant(other, cause.other)
    )


def _is_spent(draft: Draft, source: Thing, ability: str) -> bool:
    """By the state, not by `source`: this very happening may have spent it."""
    return any(
        one.serial == source.serial and ability in one.marks for one in draft.state.side(source.seat).field
    )


def _after(thing: Thing, happening: Happening, subject: Thing | None) -> Place:
    if happening in _LEAVING and subject and thing.is_at(subject):
        return Place(seat=thing.owner, area=DISCARD, card=thing.card)
    return thing.place()
