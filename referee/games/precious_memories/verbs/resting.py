"""Resting and readying characters."""

from referee.games.precious_memories.effects.abilities import Happening
from referee.games.precious_memories.messages import STACK
from referee.games.precious_memories.rules import triggers
from referee.games.precious_memories.rules.run import Run
from referee.games.precious_memories.rules.things import Thing
from referee.games.precious_memories.verbs.targeted import OnField


class Rest(OnField):
    needs_a_character = True

    def english(self) -> str:
        return f"rest {self.target}"

    def suits(self, run: Run, thing: Thing) -> bool:
        return super().suits(run, thing) and not thing.rested

    def do(self, run: Run) -> None:
        things = run.suited()
        run.acted_on(things)
        run.draft.rest(things, rested=True)
        source = run.scope.this or Thing(run.facts, run.effect.seat, STACK)
        for thing in things:
            triggers.fire(run.draft, Happening.RESTED, thing, source)


class Ready(OnField):
    needs_a_character = True

    def english(self) -> str:
        return f"ready {self.target}"

    def suits(self, run: Run, thing: Thing) -> bool:
        return super().suits(run, thing) and thing.rested

    def do(self, run: Run) -> None:
        things = run.suited()
        run.acted_on(things)
        run.draft.rest(things, rested=False)
