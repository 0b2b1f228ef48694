"""One step of an effect: what its words refer to, and its questions."""

from collections.abc import Iterable, Sequence
from typing import Any

from referee.games.precious_memories.effects.programs import Player, Step
from referee.games.precious_memories.messages import DECK, Area, Place, Question
from referee.games.precious_memories.rules import refs
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.seats import A, Seat, other
from referee.locales.wording import Phrase, phrase


class Asked(Exception):
    """The step stops for an answer, and starts again with it. So a step asks before it changes anything."""


class Run:
    def __init__(self, draft: Draft, step: Step) -> None:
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
        board = draft.board
        self.scope = Scope(
            seat,
            self.player,
            next(iter(board.locate([self.effect.source])), None),
            board.locate(self.progress.these),
            board.locate(self.progress.others),
            getattr(self.progress, self._count),
        )

    def targets(self) -> Sequence[Thing]:
        return self.draft.board.targets(self.step.target, self.scope)

    def suited(self) -> list[Thing]:
        return [thing for thing in self.targets() if self.step.verb.suits(self, thing)]

    def acted_on(self, things: Sequence[Thing], to: Area | None = None, face_down: bool = False) -> None:
        """Counts them, and makes the targets "it": where they were, or these where they have gone `to`."""
        if to is None:
            self.name(thing.place() for thing in self.targets())
        else:
            # In a deck they can't be told from their copies.
            self.name(
                Place(seat=one.owner, area=to, card=one.card, face_down=face_down)
                for one in things
                if to != DECK
            )
        self.done(len(things))

    def name(self, places: Iterable[Place], field: str = "these") -> None:
        """Makes cards "it", or "the rest"."""
        self.progress.ClearField("these" if field == "these" else "others")
        getattr(self.progress, field).extend(places)

    def done(self, count: int, wanted: int = 1) -> None:
        """Keeps what "if you did" and "that many" will ask for."""
        setattr(self.progress, self._count, count)
        self.progress.did = count >= wanted and not self.progress.fell_short
        self.progress.fell_short = False

    def pick(
        self, text: Phrase, things: Sequence[Thing], least: int, most: int, ordered: bool = False
    ) -> list[Thing]:
        candidates = candidates_of(things, self.player)
        picks = self._ask(
            Question.KIND_CARDS, text, candidates=candidates, least=least, most=most, ordered=ordered
        )
        return [things[at] for at in picks]

    def option(self, text: Phrase, options: Sequence[Phrase]) -> int:
        return self._ask(Question.KIND_OPTION, text, options_code=[one.term for one in options])[0]

    def agrees(self, text: Phrase) -> bool:
        return bool(self._ask(Question.KIND_YES_OR_NO, text)[0])

    def _ask(self, kind: Question.Kind.ValueType, text: Phrase, **fields: Any) -> Sequence[int]:
        if self._answers_used == len(self.progress.answers):
            text = phrase("pm.card_asks", "{card}: {question}", card=self.facts, question=text)
            self.draft.ask(self.player, kind, text, card=self.facts.id, **fields)
            raise Asked
        self._answers_used += 1
        return list(self.progress.answers[self._answers_used - 1].picks)


def candidates_of(things: Sequence[Thing], seat: Seat) -> list[Question.Candidate]:
    return [Question.Candidate(ref=refs.name(thing, things, seat), place=thing.place()) for thing in things]
