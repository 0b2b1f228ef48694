"""The game while one action is worked out: a private copy, and the events so far."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any, cast

from referee.games import shuffle
from referee.games.precious_memories.effects.conditions import Deed
from referee.games.precious_memories.messages import (
    ATTACHED,
    DECK,
    DISCARD,
    FIELD,
    HAND,
    HIDDEN,
    Area,
    Effect,
    Event,
    MatchEvent,
    Question,
)
from referee.games.precious_memories.rules.board import Board
from referee.games.precious_memories.rules.continuous import board_of
from referee.games.precious_memories.rules.history import mark_of
from referee.games.precious_memories.rules.things import Thing
from referee.games.precious_memories.state import State, apply
from referee.games.seats import NOBODY, A, B, Seat, letter
from referee.games.steps import spend
from referee.locales.wording import Phrase
from referee.v1.result_pb2 import Result, Score
from referee.v1.term_pb2 import Term


class Draft:
    def __init__(self, state: State) -> None:
        self._before = state
        self.state = state.copy()
        self.events: list[Event] = []
        # Each event is made inside the one that a log will hold, so that it needn't be copied there.
        self._match_events: list[MatchEvent] = []
        self._last = MatchEvent()
        self.flow = self.state.flow = flow = self._last.precious_memories.flow
        flow.CopyFrom(state.flow)
        flow.ClearField("question")

    @property
    def board(self) -> Board:
        board: Board = self.state.board or board_of(self.state)
        return board

    def finish(self) -> list[Event]:
        self.flow.SetInParent()
        self.state.keep_landmark()
        events = [*self.events, self._last.precious_memories]
        self._before.decided = events, self.state, [*self._match_events, self._last]
        return events

    def emit(self, seat: Seat, cards: Sequence[str] = (), **fields: Any) -> None:
        self.record(match_event(seat=seat, **fields), cards)

    def record(self, held: MatchEvent, cards: Sequence[str] = ()) -> None:
        """`cards` are added to it. It is handed to the caller of `decide`, so it must not be shared."""
        spend(10)
        event = held.precious_memories
        for card in cards:
            event.MergeFromString(self.state.cards[card].in_event)
        if len(cards) > 1:
            event.count = len(cards)
        apply(self.state, event)
        self.events.append(event)
        self._match_events.append(held)

    def mention(self, held: MatchEvent) -> None:
        """An event that changes nothing."""
        self.events.append(held.precious_memories)
        self._match_events.append(held)

    def ask(self, seat: Seat, kind: Question.Kind.ValueType, text: Phrase, **fields: Any) -> None:
        self.flow.question.CopyFrom(_question(seat, kind, text))
        if fields:
            self.flow.question.MergeFrom(Question(**fields))

    def announce(self, effect: Effect) -> None:
        event = MatchEvent.FromString(_announced(effect.seat, effect.kind, effect.text))
        if effect.HasField("tree"):
            event.precious_memories.announced.tree.CopyFrom(effect.tree)
        self.record(event, [effect.source.card])

    def end(self, winner: Seat, reason: Phrase, rule: str) -> None:
        score = Score(wins_a=int(winner == A), wins_b=int(winner == B), draws=int(winner == NOBODY))
        self.flow.ClearField("question")
        self.record(match_event(ended=Result(winner=winner, reason_code=reason.term, rule=rule, score=score)))

    def shift(
        self,
        seat: Seat,
        cards: Sequence[str],
        origin: Area,
        to: Area,
        paid_with: Sequence[str] = (),
        host_name_code: Term | None = None,
        **how: int | str,
    ) -> None:
        """Moves cards of one owner and one place."""
        if cards:
            event = MatchEvent.FromString(_moved(seat, origin, to, **how))
            if paid_with:
                event.precious_memories.moved.paid_with.extend(paid_with)
            if host_name_code is not None:
                event.precious_memories.moved.host_name_code.CopyFrom(host_name_code)
            self.record(event, cards)

    def move(self, things: Iterable[Thing], to: Area, **how: Any) -> None:
        # Supports go first, or their characters would take them to the discard.
        in_order = sorted(things, key=lambda thing: thing.area != ATTACHED)
        for (owner, origin, down, serial), run in groupby(in_order, _origin):
            cards = [thing.card for thing in run]
            if origin in FIELD and to not in FIELD:
                leaving = [on for on in self.board.supports if on.seat == owner and on.host in cards]
                self.move(leaving, DISCARD, rule="PM-16")
            how["from_bottom"] = origin == DECK and self.flow.resolving.progress.at_bottom
            self.shift(owner, cards, origin, to, was_face_down=down, from_serial=serial, **how)

    def rest(self, things: Iterable[Thing], rested: bool, rule: str = "") -> None:
        for seat, run in groupby(things, lambda thing: thing.seat):
            self.record(MatchEvent.FromString(_rested(seat, rested, rule)), [thing.card for thing in run])

    def draw(self, seat: Seat, count: int, rule: str = "") -> Sequence[str]:
        cards = self.state.side(seat).deck[:count]
        self.shift(seat, cards, DECK, HAND, rule=rule)
        return cards

    def credit(self, by: Thing, deed: Deed, seat: Seat, count: int = 1) -> None:
        """No other event says which card did it, and a log is told so only if one of its cards asks."""
        if count and self.state.cards.asks_what_effects_did:
            for _ in range(count):
                self.emit(seat, spent=Event.Spent(ability=mark_of(deed, by)))

    def shuffle(self, seat: Seat) -> None:
        if self.state.settings.shuffles:
            side = self.state.side(seat)
            spend(20 + 3 * len(side.deck))
            order = shuffle.shuffled(side.deck, self.key(), f"deck {letter(seat)} {side.shuffles + 1}")
            self.record(
                match_event(seat=seat, cards=order, count=len(order), secret=True, shuffled=Event.Shuffled())
            )

    def key(self) -> bytes:
        return shuffle.mix(self.state.seed, [side.words or "" for side in self.state.sides])


def match_event(**fields: Any) -> MatchEvent:
    return MatchEvent(precious_memories=cast(Event, fields))  # Protobuf takes a dict for a message.


@lru_cache(4096)
def _question(seat: Seat, kind: Question.Kind.ValueType, text: Phrase) -> Question:
    return Question(seat=seat, kind=kind, text_code=text.term)


# The commonest events, but for their cards. Parsing one is much quicker than building it.
@lru_cache(4096)
def _moved(seat: Seat, origin: Area, to: Area, **how: Any) -> bytes:
    secret = origin in HIDDEN and to in HIDDEN
    seen_by = seat if secret and (origin, to) != (DECK, DECK) else NOBODY
    moved = Event.Moved(origin=origin, to=to, **how)
    return match_event(seat=seat, moved=moved, secret=secret, seen_by=seen_by).SerializeToString()


@cache
def _rested(seat: Seat, rested: bool, rule: str) -> bytes:
    return match_event(seat=seat, rested=Event.Rested(rested=rested, rule=rule)).SerializeToString()


@lru_cache(1024)
def _announced(seat: Seat, kind: Effect.Kind.ValueType, text: str) -> bytes:
    return match_event(seat=seat, announced=Event.Announced(kind=kind, text=text)).SerializeToString()


def _origin(thing: Thing) -> tuple[Seat, Area, bool, int]:
    return thing.owner, thing.area, thing.face_down, thing.serial if thing.area == ATTACHED else 0
