"""Moving cards to a pile. A card goes to its owner's, whatever `whose` says."""

from referee.games.precious_memories.effects.descriptions import Side
from referee.games.precious_memories.effects.programs import Step
from referee.games.precious_memories.messages import DECK, DISCARD, HAND, POINTS, Area
from referee.games.precious_memories.rules import field, triggers
from referee.games.precious_memories.rules.run import Run
from referee.games.precious_memories.rules.things import Thing
from referee.games.precious_memories.verbs.targeted import OnField, Targeted
from referee.locales.wording import phrase


class Discard(Targeted):
    def english(self) -> str:
        return f"discard {self.target}"

    def do(self, run: Run) -> None:
        things = [thing for thing in run.targets() if thing.area != DISCARD]
        field.discard(run.draft, things)
        run.acted_on(things, DISCARD)


class KnockOut(OnField):
    def english(self) -> str:
        return f"knock out {self.target}"

    def do(self, run: Run) -> None:
        run.acted_on(field.knock_out(run.draft, run.suited(), in_approach=False), DISCARD)


class ToHand(Targeted):
    whose: Side | None = None

    def english(self) -> str:
        return (
            f"put {self.target} into {self.whose.value} hand"
            if self.whose
            else f"return {self.target} to hand"
        )

    def do(self, run: Run) -> None:
        _move(run, HAND)


class ToPoints(Targeted):
    whose: Side | None = None
    face_down: bool = False

    def english(self) -> str:
        return f"put {self.target} into {_owner(self.whose)} points face {'down' if self.face_down else 'up'}"

    def do(self, run: Run) -> None:
        for thing in _move(run, POINTS, self.face_down):
            if not self.face_down:
                triggers.offer_breaks(run.draft, thing.owner, [thing.card])


class UnderDeck(Targeted):
    whose: Side | None = None

    def english(self) -> str:
        return f"put {self.target} under {_owner(self.whose)} deck"

    def own_steps(self) -> tuple[Step, ...]:
        if self.target.choice:
            return self.steps_on(self.target, self.do, ordered=True)
        return Step(self, self._order, self.target, picks=True), Step(self, self.do)

    def do(self, run: Run) -> None:
        _move(run, DECK)

    def _order(self, run: Run) -> None:
        things = run.targets()
        if len(things) > 1:
            question = phrase(
                "pm.order", "{effect}, in the order that you choose: the last is lowest.", effect=self
            )
            things = run.pick(question, things, len(things), len(things), ordered=True)
        run.name(thing.place() for thing in things)


class ShuffleIn(Targeted):
    whose: Side | None = None

    def english(self) -> str:
        return f"shuffle {self.target} into {_owner(self.whose)} deck"

    def do(self, run: Run) -> None:
        for owner in sorted({thing.owner for thing in _move(run, DECK)} or {run.player}):
            run.draft.shuffle(owner)


def _move(run: Run, to: Area, face_down: bool = False) -> list[Thing]:
    things = [thing for thing in run.targets() if thing.area != to or to == DECK]
    run.draft.move(things, to, face_down=face_down)
    run.acted_on(things, to, face_down)
    return things


def _owner(whose: Side | None) -> str:
    return whose.value if whose else "its owner's"
