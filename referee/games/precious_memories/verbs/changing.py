"""Changes that last for the rest of the turn."""

from collections.abc import Sequence
from functools import partial

from referee.games.precious_memories.effects import boons, logged
from referee.games.precious_memories.effects.boons import IN_HAND, KEYWORDS, Boon, Has
from referee.games.precious_memories.effects.descriptions import EARLIER, IT, THE_REST, Reference, Target
from referee.games.precious_memories.effects.part import Nonsense
from referee.games.precious_memories.effects.programs import Player, Step, Verb
from referee.games.precious_memories.messages import FIELD, Event
from referee.games.precious_memories.rules.run import Run
from referee.games.precious_memories.rules.things import Thing
from referee.games.precious_memories.verbs.targeted import Choose, OnField
from referee.games.precious_memories.versions import EFFECTS_AS_TEXT
from referee.locales.wording import phrase

# The most that one change can add or take, which is what the language can spell.
_MAX_CHANGE = 999
# These read better without "this turn".
_PLAINLY_BRIEF = (Has.STATS, Has.TRAIT, Has.UNBLOCKABLE, Has.STAYS_RESTED, *KEYWORDS)


class Grant(OnField):
    boons: tuple[Boon, ...]
    is_a_deed = False
    needs_a_character = True

    def english(self) -> str:
        lasting = " this turn" * (self.boons[0].has not in _PLAINLY_BRIEF)
        return f"{self.target} {boons.english(self.boons, self.target.is_plural)}{lasting}"

    def check(self) -> None:
        if any(boon.has in IN_HAND for boon in self.boons):
            raise Nonsense("only a continuous ability changes a cost or gives Free entry")
        super().check()

    def do(self, run: Run) -> None:
        things = run.suited()
        times = [run.draft.board.amount(boon.times, run.scope) for boon in self.boons]
        run.acted_on(things)
        for boon, count in zip(self.boons, times, strict=True):
            if boon.has is Has.STATS:
                _change_stats(run, things, boon.ap * count, boon.dp * count)
            else:
                _change(run, things, boon)


class Impose(Verb):
    duty: Boon

    def english(self) -> str:
        return f"{self.duty.english().replace('for your next', f'for {self.player.whose} next', 1)} this turn"

    def sentence(self, after: Player = Player.YOU) -> str:
        return self.player.does(self.english())

    def do(self, run: Run) -> None:
        run.draft.emit(run.player, changed=Event.Changed(**logged.fields(self.duty), by=run.effect.seat))


class Swap(OnField):
    is_a_deed = False
    needs_a_character = True

    def english(self) -> str:
        return f"{self.target} swaps its AP and DP"

    def suits(self, run: Run, thing: Thing) -> bool:
        return super().suits(run, thing) and thing.facts.fights

    def do(self, run: Run) -> None:
        things = run.suited()
        run.acted_on(things)
        for thing in things:
            _change_stats(run, [thing], max(0, thing.dp) - thing.ap, max(0, thing.ap) - thing.dp)


class Copy(OnField):
    model: Target
    is_a_deed = False

    @property
    def _names_its_target(self) -> bool:
        return self.target.reference in (None, Reference.IT, Reference.THEM)

    def english(self) -> str:
        return f"{self.target} copies the AP and DP of {self.model}"

    def check(self) -> None:
        model = self.model
        if not (model.reference or (model.choice and model.choice.most == 1)):
            raise Nonsense("AP and DP are copied from one character")
        if self._names_its_target and model.reference in EARLIER:
            raise Nonsense(f"'{model}' could mean either character here")
        super().check()
        OnField(model).check()

    def suits(self, run: Run, thing: Thing) -> bool:
        """As the model."""
        return super().suits(run, thing) and thing.facts.fights

    def own_steps(self) -> tuple[Step, ...]:
        if not self._names_its_target:
            return self.steps_on(self.model, partial(self._copy, self.target))
        naming = Choose(self.target)
        first = naming.steps_on(self.target, naming.do, phrase("pm.choose", "{effect}.", effect=self))
        # Choosing the model makes that "it", and the one who copies "the rest".
        copy = partial(self._copy, THE_REST if self.model.choice else IT)
        question = phrase("pm.choose_model", "{effect} (the one to copy).", effect=self)
        return *first, *self.steps_on(self.model, copy, question)

    def _copy(self, copier: Target, run: Run) -> None:
        models = run.suited()[:1]
        things = [
            thing for thing in run.draft.board.targets(copier, run.scope) if thing.area in FIELD and models
        ]
        for thing in things:
            _change_stats(run, [thing], max(0, models[0].ap) - thing.ap, max(0, models[0].dp) - thing.dp)
        run.name(thing.place() for thing in things)
        run.done(len(things))


def _change(run: Run, things: Sequence[Thing], boon: Boon) -> None:
    for thing in things:
        run.draft.emit(
            thing.seat, [thing.card], changed=Event.Changed(**logged.fields(boon), by=run.effect.seat)
        )


def _change_stats(run: Run, things: Sequence[Thing], *stats: int) -> None:
    ap, dp = (max(-_MAX_CHANGE, min(_MAX_CHANGE, change)) for change in stats)
    written = f"gets {ap:+}/{dp:+}" if run.draft.state.version in EFFECTS_AS_TEXT else ""
    fighters = [thing for thing in things if thing.facts.fights and (ap or dp)]
    _change(run, fighters, Boon(Has.STATS, ap=ap, dp=dp, written=written))
