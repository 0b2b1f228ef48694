"""What each viewer may see (PM-7). Views are joined from cached bytes, which protobuf reads as a merge."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from referee.games.packing import packer
from referee.games.precious_memories.effects.boons import Has, lasting_of
from referee.games.precious_memories.messages import MAIN, Effect, Event, Flow, Question, View
from referee.games.precious_memories.rules import declarable, held, paying
from referee.games.precious_memories.rules.board import Board
from referee.games.precious_memories.rules.budget import listed
from referee.games.precious_memories.rules.continuous import board_of
from referee.games.precious_memories.rules.offers import Offer, offers
from referee.games.precious_memories.rules.things import Thing
from referee.games.precious_memories.state import Change, Purse, State
from referee.games.seats import JUDGE, SEATS, Seat, Viewer, sees_secrets
from referee.games.steps import spend
from referee.locales import sentences
from referee.locales.wording import language, say, worded

_STEPS = {
    Flow.STEP_BEFORE_BLOCK: 2,
    Flow.STEP_BLOCK: 3,
    Flow.STEP_UNBLOCKED: 3,
    Flow.STEP_BEFORE_JUDGMENT: 4,
    Flow.STEP_AFTER_APPROACH: 6,
    Flow.STEP_END_OF_APPROACH: 6,
}
_in_players = packer(View, "players")


def packed_view(state: State, viewer: Viewer) -> bytes:
    board, reader = board_of(state), language()
    if reader not in board.drawn:
        board.drawn[reader] = _public(state, board)
    common, sides, public_cards = board.drawn[reader]
    seen, named, players = View(), set(public_cards), b""
    for seat, side, shown in zip(SEATS, state.sides, sides, strict=True):
        if sees_secrets(viewer, seat):
            deck = side.deck if viewer == JUDGE else ()
            shown += _pile("hand", side.hand) + _pile("deck", deck) + _pile("ex_deck", side.ex_deck)
            named.update(side.hand, deck, side.ex_deck)
            if side.look:
                seen.looks.add(seat=seat, owner=side.look.owner, area=side.look.area, cards=side.look.cards)
                named.update(side.look.cards)
        players += _in_players(shown)
    _add_effects(seen, state.flow, named)
    if state.attacker:
        seen.approach.attacker = board.attacker.card if board.attacker else ""
        seen.approach.blocker = board.blocker.card if board.blocker else ""
        seen.approach.blocked = bool(state.blocker)
        seen.approach.step = _STEPS.get(state.flow.step, 0)
    prices = _add_question(seen, state, viewer, named) if state.result is None else b""
    return b"".join((common, players, seen.SerializeToString(), prices, state.cards.in_view(named)))


def _public(state: State, board: Board) -> tuple[bytes, tuple[bytes, bytes], set[str]]:
    """What is the same for all: the turn, both sides, and the cards that they name."""
    named = {on.card for on in board.supports}
    for side in state.sides:
        named.update(side.removed, side.discard, [one[0] for one in side.field + side.points])
    sides = _public_side(state, board, SEATS[0]), _public_side(state, board, SEATS[1])
    return _turn(state.turn, state.active, state.phase, state.last_approach), sides, named


@lru_cache(1024)
def _turn(turn: int, active: Seat, phase: View.Phase.ValueType, last_approach: bool) -> bytes:
    return View(turn=turn, active_seat=active, phase=phase, last_approach=last_approach).SerializeToString()


def show(event: Event, viewer: Viewer) -> Event | None:
    kind = event.WhichOneof("kind")
    if kind in ("flow", "spent"):
        return None
    spend(10)
    if kind == "ready" and not sees_secrets(viewer, event.seat):
        return Event(seat=event.seat, ready=Event.Ready())
    if not event.secret or sees_secrets(viewer, event.seen_by):
        return _worded(event, kind or "")
    shown = Event(seat=event.seat, count=event.count, secret=True, seen_by=event.seen_by)
    getattr(shown, kind or "").CopyFrom(getattr(event, kind or ""))
    return shown


def _worded(event: Event, kind: str) -> Event:
    """With words in place of what only a log needs."""
    if (
        kind not in ("announced", "changed", "picked", "settled", "scored", "ended")
        and not event.moved.to_serial
    ):
        return event
    if kind in ("announced", "changed", "picked", "settled"):
        shown = Event()
        shown.CopyFrom(event)
        _word_tree(getattr(shown, kind))
        return shown
    shown = sentences.filled(event)
    if kind == "scored":
        shown.scored.keywords.extend(map(worded, shown.scored.trees))
        shown.scored.ClearField("trees")
    return shown


def _word_tree(holder: Effect | Event.Announced | Event.Changed | Event.Picked | Event.Settled) -> None:
    if holder.HasField("tree"):
        holder.text = worded(holder.tree)
        holder.ClearField("tree")


def _add_effects(seen: View, flow: Flow, named: set[str]) -> None:
    def copy(effect: Effect, shown: Effect) -> None:
        spend(10)
        shown.CopyFrom(effect)
        shown.ClearField("progress")
        _word_tree(shown)
        named.add(effect.source.card)
        if effect.target.card:
            named.add(effect.target.card)

    for pending, shown in (
        (flow.stack, "stack"),
        (flow.triggers, "triggers"),
        (flow.delayed, "delayed"),
        (flow.next_turn, "delayed"),
        (flow.watching, "watching"),
    ):
        for effect in pending or ():
            if not (shown == "watching" and held.is_secret(effect)):
                copy(effect, getattr(seen, shown).add())
    if flow.extra_phases:
        seen.extra_phases.extend(extra.phase for extra in flow.extra_phases)
    if flow.HasField("resolving"):
        copy(flow.resolving, seen.resolving)
    if flow.HasField("declaration"):
        copy(flow.declaration, seen.declaration)


def _add_question(seen: View, state: State, viewer: Viewer, named: set[str]) -> bytes:
    """Returns a view with the prices that go with it."""
    question = state.flow.question
    text = question.text or (worded(question.text_code) if question.kind else "")
    if not sees_secrets(viewer, question.seat):
        # An option may name a card from a hidden place, and so may the words of its question.
        text = "" if question.kind == Question.KIND_OPTION else text
        seen.question.CopyFrom(_overheard(question.kind, question.seat, text, question.card))
        return b""
    seen.question.CopyFrom(question)
    seen.question.text = text
    seen.question.ClearField("text_code")
    if question.options_code:
        sentences.fill(seen.question, keep_codes=False)
    named.update(candidate.place.card for candidate in question.candidates)
    seen.declarable.extend(declarable.offered(state))
    if question.kind != Question.KIND_PRIORITY or not (offered := offers(state, question.seat).found):
        return b""
    return b"".join(listed(state, _prices(board_of(state), offered)).found)


@lru_cache(1024)
def _overheard(kind: Question.Kind.ValueType, seat: Seat, text: str, card: str) -> Question:
    return Question(kind=kind, seat=seat, text=text, card=card)


def _prices(board: Board, offered: Sequence[Offer]) -> Iterator[bytes]:
    purse = offered[0].purse if offered else []
    givers = {one.card: one for one in purse if board.in_hand or one.abilities.continuous}.values()
    for _, card, ability, price, *_ in offered:
        spend(5 + len(givers))
        worths = [(one, price.worth(board, one) - one.facts.source) for one in givers]
        bonuses = tuple([(one.card, bonus) for one, bonus in worths if bonus])
        partners = tuple(map(paying.ref_of, filter(price.is_partner, purse))) if price.partners else ()
        yield _price(card, ability, price.cost, price.colour, price.series, bonuses, partners)


@lru_cache(4096)
def _price(
    card: str,
    ability: int,
    cost: int,
    colour: str,
    series: str,
    bonuses: tuple[tuple[str, int], ...],
    partners: tuple[str, ...],
) -> bytes:
    seen = View()
    shown = seen.prices.add(card=card, ability=ability, cost=cost, colour=colour, series=series)
    for giver, bonus in bonuses:
        shown.bonuses.add(card=giver, source=bonus)
    shown.partners.extend(dict.fromkeys(partners))
    return seen.SerializeToString()


def _public_side(state: State, board: Board, seat: Seat) -> bytes:
    side = board.sides[seat - 1]
    notes = [boon.shown() for whose, boon, _ in board.duties if whose == seat]
    player = View.Player(
        seat=seat,
        deck_count=len(side.deck),
        hand_count=len(side.hand),
        ex_count=len(side.ex_deck),
    )
    if notes or side.changes or side.coins:
        player.MergeFrom(
            View.Player(notes=_with_lasting(state, notes, side.changes), coins=_coins(side.coins))
        )
    parts = [player.SerializeToString(), _pile("discard", side.discard), _pile("removed", side.removed)]
    parts += [_entry("points", card, down) for card, down in side.points]
    if (key := (language(), seat)) not in board.characters_drawn:
        board.characters_drawn[key] = b"".join([_character(state, thing) for thing in board.field(seat)])
    return b"".join(parts) + board.characters_drawn[key]


def _character(state: State, thing: Thing) -> bytes:
    character = thing.character
    assert character is not None
    spend(5 + len(character.changes) + len(thing.boons))
    stats = (max(0, thing.ap), max(0, thing.dp)) if thing.facts.fights else (None, None)
    notes = list(dict.fromkeys(boon.shown() for boon, _ in thing.boons)) if thing.boons else []
    has_other_text = thing.abilities is not thing.facts.abilities
    return _on_field(
        "main" if thing.area == MAIN else "support",
        character.attached,
        character.coins,
        id=thing.card,
        ap=stats[0],
        dp=stats[1],
        cost=None if thing.cost == thing.facts.cost else max(0, thing.cost),
        rested=thing.rested,
        entered="arrived" in thing.marks,
        text_lost=thing.has(Has.NO_TEXT),
        notes=_with_lasting(state, notes, character.changes, (character.serial, thing.card)),
        abilities=tuple(one.shown() for one in thing.abilities.activated) if has_other_text else (),
    )


def _with_lasting(
    state: State, notes: Sequence[str], changes: Sequence[Change], bearer: tuple[int, str] | None = None
) -> tuple[str, ...]:
    """A change that isn't just for this turn says how long it lasts."""

    def how_long(change: Change) -> str:
        serial, card = change.source
        if serial and change.source != bearer:
            return say("for as long as {card} stays", card=state.cards[card].shown_name)
        return lasting_of(change.lasting).shown()

    longer = [change for change in changes if change.lasting]
    if not longer:
        return tuple(notes)
    said = {change.boon.shown() for change in longer if change.has_begun}
    lasting = (say("{change} {lasting}", change=one.boon.shown(), lasting=how_long(one)) for one in longer)
    return (*(note for note in notes if note not in said), *lasting)


def _coins(purse: Purse) -> list[View.Coins]:
    return [View.Coins(kind=kind, count=count) for kind, count in purse]


@lru_cache(4096)
def _on_field(area: str, attached: tuple[tuple[str, Seat], ...], coins: Purse, **fields: Any) -> bytes:
    player = View.Player()
    shown = getattr(player, area).add(coins=_coins(coins), **fields)
    shown.attached.extend(View.Card(id=support, owner=owner) for support, owner in attached)
    return player.SerializeToString()


@lru_cache(16_384)
def _pile(area: str, cards: tuple[str, ...]) -> bytes:
    return b"".join([_entry(area, card) for card in cards])


@lru_cache(4096)
def _entry(area: str, card: str, face_down: bool = False) -> bytes:
    player = View.Player()
    getattr(player, area).add(id=card, face_down=face_down)
    return player.SerializeToString()
