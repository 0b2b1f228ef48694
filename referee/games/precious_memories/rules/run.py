"""One step of an effect: what its words refer to, and its questions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from referee.games import shuffle
from referee.games.precious_memories.effects.boons import Has
from referee.games.precious_memories.effects.programs import Player, Step
from referee.games.precious_memories.effects.targets import THIS
from referee.games.precious_memories.effects.vocabulary import NOTED, Reference
from referee.games.precious_memories.messages import DECK, STACK, Area, Effect, Place, Question
from referee.games.precious_memories.rules import refs
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.rules.scopes import scope_of
from referee.games.precious_memories.rules.things import Thing
from referee.games.precious_memories.versions import (
    DID_NEEDS_CARDS,
    FIRST_CARD_POOL,
    REST_NEEDS_A_CHOICE,
    THIS_STAYS_BEHIND,
)
from referee.games.seats import NOBODY, A, Seat, other
from referee.games.steps import spend
from referee.locales.wording import Phrase, phrase


class Asked(Exception):
    """The step stops for an answer, and starts again with it. So a step asks before it changes anything."""


class Run:
    def __init__(self, draft: Draft, step: Step, recalls: frozenset[Reference]) -> None:
        spend(20)
        self.recalls = recalls
        self.draft = draft
        self.step = step
        self.effect = draft.flow.resolving
        self.progress = self.effect.progress
        self.facts = draft.state.cards[self.effect.source.card]
        seat, active = self.effect.seat, draft.state.active
        self.player: Seat = {
            Player.YOU: seat,
            Player.OPPONENT: other(seat),
            Player.TURN_PLAYER: active,
            Player.OTHER_PLAYER: other(active),
        }[step.player]
        self._count = "count_a" if self.player == A else "count_b"
        self._answers_used = 0
        if step.target.cards.area == DECK and step.target.bottom != self.progress.at_bottom:
            self.progress.at_bottom = step.target.bottom
        self.scope = scope_of(draft.board, self.effect, recalls)._replace(
            player=self.player, that_many=getattr(self.progress, self._count)
        )
        if recalls and step.player in (Player.TURN_PLAYER, Player.OTHER_PLAYER):
            # Where each player acts, each counts their own.
            recalled, noted = map(self._own, (self.scope.recalled, self.scope.noted))
            self.scope = self.scope._replace(recalled=recalled, noted=noted)

    def _own(self, cards: Mapping[Reference, Sequence[Thing]]) -> dict[Reference, list[Thing]]:
        return {
            name: [one for one in things if name not in NOTED or one.owner == self.player]
            for name, things in cards.items()
        }

    @property
    def source(self) -> Thing:
        return self.scope.this or Thing(self.facts, self.effect.seat, STACK)

    def meant(self) -> Sequence[Thing]:
        """Even those that it can't affect."""
        return self.draft.board.targets(self.step.target, self.scope)

    def targets(self) -> Sequence[Thing]:
        return self.reachable(self.meant(), Has.IMMUNE)

    def reachable(self, things: Sequence[Thing], *shields: Has) -> Sequence[Thing]:
        board = self.draft.board
        return [
            thing for thing in things if not (thing.boons and board.has_towards(thing, shields, self.source))
        ]

    def choosable(self, things: Sequence[Thing]) -> Sequence[Thing]:
        """A trigger targets nothing (PM-44)."""
        return things if self.effect.kind == Effect.KIND_TRIGGER else self.reachable(things, Has.UNCHOSEN)

    def suited(self) -> list[Thing]:
        return [thing for thing in self.targets() if self.step.verb.suits(self, thing)]

    def acted_on(self, things: Sequence[Thing], to: Area | None = None, face_down: bool = False) -> None:
        """Counts them, and makes the targets "it": where they were, or these where they have gone `to`."""
        if to is None:
            self.name(thing.place() for thing in self.meant())
            self.note(thing.place() for thing in things)
        else:
            places = [Place(seat=one.owner, area=to, card=one.card, face_down=face_down) for one in things]
            # In a deck they can't be told from their copies, but other cards can still be compared with them.
            remembers = self.draft.state.version not in FIRST_CARD_POOL
            lost = [Place(seat=one.owner, card=one.card) for one in things if remembers]
            self.name(places if to != DECK else lost)
            self.note(places)
            self.follow(places if to != DECK else ())
        self.done(len(things))

    def note(self, places: Iterable[Place]) -> None:
        """Keeps the verb's cards, if a later sentence speaks of them. Both players' add up."""
        if (reference := self.step.verb.notes) and reference in self.recalls:
            adds = self.step.player is Player.OTHER_PLAYER
            kept = [one for one in self.progress.noted if adds or one.reference != reference.name]
            kept += [Effect.Noted(reference=reference.name, place=place) for place in places]
            spend(3 * len(kept))
            copy = Effect.Progress(noted=kept)
            self.progress.ClearField("noted")
            self.progress.noted.extend(copy.noted)

    def follow(self, places: Sequence[Place]) -> None:
        """A card that its own effect has moved is still "this"."""
        if places and self.step.target == THIS and self.draft.state.version not in THIS_STAYS_BEHIND:
            self.effect.source.CopyFrom(places[0])

    def at_random(self, things: Sequence[Thing], count: int) -> list[Thing]:
        spend(20 + 3 * len(things))
        self.draft.flow.lots += 1
        return shuffle.shuffled(things, self.draft.key(), f"pick {self.draft.flow.lots}")[:count]

    def name(self, places: Iterable[Place], field: str = "these") -> None:
        """Makes cards "it", or "the rest"."""
        target = self.step.target
        takes_all = field == "these" and target.cards.among and not target.choice
        if takes_all and self.draft.state.version not in REST_NEEDS_A_CHOICE:
            taken = self.draft.board.targets(target, self.scope)
            self.name((thing.place() for thing in self.scope.these if thing not in taken), "others")
        self.progress.ClearField("these" if field == "these" else "others")
        named = getattr(self.progress, field)
        named.extend(places)
        spend(3 * len(named))

    def done(self, count: int, wanted: int = 1) -> None:
        """Keeps what "if you did" and "that many" will ask for."""
        setattr(self.progress, self._count, count)
        self.progress.did = count >= wanted and not self.progress.fell_short
        self.progress.fell_short = False

    def succeeded(self) -> None:
        """For an action that takes no cards, and can't fail."""
        self.progress.did |= self.draft.state.version not in DID_NEEDS_CARDS

    def pick(
        self,
        text: Phrase,
        things: Sequence[Thing],
        least: int,
        most: int,
        ordered: bool = False,
        by: Seat = NOBODY,
    ) -> list[Thing]:
        candidates = candidates_of(things, by or self.player)
        picks = self._ask(
            Question.KIND_CARDS, text, by, candidates=candidates, least=least, most=most, ordered=ordered
        )
        return [things[at] for at in picks]

    def option(self, text: Phrase, options: Sequence[Phrase]) -> int:
        spend(10 * len(options))
        return self._ask(Question.KIND_OPTION, text, options_code=[one.term for one in options])[0]

    def agrees(self, text: Phrase) -> bool:
        return bool(self._ask(Question.KIND_YES_OR_NO, text)[0])

    def _ask(
        self, kind: Question.Kind.ValueType, text: Phrase, by: Seat = NOBODY, **fields: Any
    ) -> Sequence[int]:
        if self._answers_used == len(self.progress.answers):
            text = phrase("pm.card_asks", "{card}: {question}", card=self.facts, question=text)
            self.draft.ask(by or self.player, kind, text, card=self.facts.id, **fields)
            raise Asked
        self._answers_used += 1
        return list(self.progress.answers[self._answers_used - 1].picks)


def candidates_of(things: Sequence[Thing], seat: Seat) -> list[Question.Candidate]:
    spend(5 * len(things))
    return [Question.Candidate(ref=refs.name(thing, things, seat), place=thing.place()) for thing in things]
