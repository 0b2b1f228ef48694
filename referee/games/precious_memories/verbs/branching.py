"""The verbs that say whether, or when, others happen."""

from collections.abc import Sequence
from dataclasses import replace

from referee.games.precious_memories.effects import conditions, logged
from referee.games.precious_memories.effects.conditions import Condition
from referee.games.precious_memories.effects.part import Nonsense
from referee.games.precious_memories.effects.programs import Player, Program, Step, Verb
from referee.games.precious_memories.messages import Effect
from referee.games.precious_memories.rules.run import Run
from referee.locales.wording import phrase


class Clause(Verb):
    """Its words begin with their own subject, or with none."""

    is_a_deed = False


class If(Clause):
    condition: Condition
    body: Program

    def english(self) -> str:
        return f"if {conditions.english(self.condition)}, {self.body.as_clause()}"

    def steps(self) -> tuple[Step, ...]:
        return _guarding(self, self.body.steps)

    def do(self, run: Run) -> bool:
        run.progress.held = run.draft.board.holds(self.condition, run.scope)
        return run.progress.held


class Otherwise(Clause):
    body: Program

    def english(self) -> str:
        return f"otherwise, {self.body.as_clause()}"

    def check_step(self, step: Step, earlier: Sequence[Step]) -> None:
        if not any(isinstance(one.verb, If) for one in earlier):
            raise Nonsense("'otherwise' needs an 'if' before it")

    def steps(self) -> tuple[Step, ...]:
        return _guarding(self, self.body.steps)

    def do(self, run: Run) -> bool:
        return not run.progress.held


class IfDid(Clause):
    # Whoever it names, it asks about the last action.
    named: Player
    body: Program

    def english(self) -> str:
        return f"if {'you' if self.named is Player.YOU else 'they'} did, {self.body.as_clause()}"

    def steps(self) -> tuple[Step, ...]:
        return _guarding(self, self.body.steps)

    def do(self, run: Run) -> bool:
        return run.progress.did


class May(Clause):
    deed: Verb

    def english(self) -> str:
        return f"{self.player.value} may {replace(self.deed, player=self.player).english()}"

    def own_steps(self) -> tuple[Step, ...]:
        return _guarding(self, self.deed.own_steps())

    def do(self, run: Run) -> bool:
        agrees = run.agrees(phrase("pm.will_you", "{effect}. Will you?", effect=self))
        if not agrees:
            run.name(())
            run.done(0)
        return agrees


class Later(Clause):
    body: Program

    def english(self) -> str:
        return f"at the end of this turn, {self.body.as_clause()}"

    def check(self) -> None:
        if any(isinstance(step.verb, Later) for step in self.body.steps):
            raise Nonsense("this is nested too deeply: the turn ends once")
        if self.body.needs_an_interrupt:
            raise Nonsense("only an interrupt has something to negate")
        self.body.check_steps()

    def do(self, run: Run) -> None:
        later = run.draft.flow.delayed.add()
        later.CopyFrom(run.effect)
        later.ClearField("tree")
        later.MergeFrom(Effect(kind=Effect.KIND_TRIGGER, **logged.fields(self.body)))
        later.progress.step = 0


def _guarding(verb: Verb, steps: Sequence[Step]) -> tuple[Step, ...]:
    return Step(verb, verb.do, span=len(steps)), *steps
