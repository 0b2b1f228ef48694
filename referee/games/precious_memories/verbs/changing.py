"""Changes to characters and players, most of them for the rest of the turn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from referee.games.precious_memories.effects import boons, logged
from referee.games.precious_memories.effects.boons import IN_HAND, KEYWORDS, Boon, Has, Lasting
from referee.games.precious_memories.effects.descriptions import Values
from referee.games.precious_memories.effects.part import Nonsense, joined
from referee.games.precious_memories.effects.programs import Player, Step, Verb
from referee.games.precious_memories.effects.targets import IT, THE_REST, THIS, Amount, Target, references_in
from referee.games.precious_memories.effects.vocabulary import EARLIER, MANY, Reference
from referee.games.precious_memories.messages import FIELD, Event
from referee.games.precious_memories.rules.binding import bound
from referee.games.precious_memories.rules.run import Run
from referee.games.precious_memories.rules.scopes import scope_of
from referee.games.precious_memories.rules.things import Thing
from referee.games.precious_memories.verbs.targeted import Choose, OnField
from referee.games.precious_memories.versions import EFFECTS_AS_TEXT
from referee.games.steps import spend
from referee.locales.wording import phrase, say

# The most that one change can add or take, which is what the language can spell.
_MAX_CHANGE = 999
# These read better without "this turn".
_PLAINLY_BRIEF = (
    Has.STATS,
    Has.TRAIT,
    Has.UNBLOCKABLE,
    Has.STAYS_RESTED,
    Has.FIELD_COST,
    Has.MORE_NATURAL,
    *KEYWORDS,
)
_NOT_YET = (Lasting.NEXT_TURN, Lasting.TURN_AFTER_NEXT)
# The order in which they end.
_ENDS = {
    Lasting.APPROACH: 0,
    Lasting.TURN: 1,
    Lasting.NEXT_TURN: 2,
    Lasting.THROUGH_NEXT_TURN: 2,
    Lasting.TURN_AFTER_NEXT: 3,
    Lasting.THROUGH_TURN_AFTER_NEXT: 3,
}


class Grant(OnField):
    boons: tuple[Boon, ...]
    lasting: Lasting = Lasting.TURN
    is_a_deed = False
    needs_a_character = True

    def english(self) -> str:
        is_plain = self.lasting is Lasting.TURN and self.boons[0].has in _PLAINLY_BRIEF
        return joined(
            self.target, boons.english(self.boons, self.target.is_plural), not is_plain and self.lasting.value
        )

    def check(self) -> None:
        are_of_earlier = (references_in(boon.cards).intersection(EARLIER) for boon in self.boons)
        if self.target.reference is None and any(are_of_earlier):
            raise Nonsense(say("'it' could mean either character here"))
        if any(boon.has in IN_HAND for boon in self.boons):
            raise Nonsense(
                say("only a continuous ability changes a cost in hand, a source, or how a card enters")
            )
        super().check()

    def do(self, run: Run) -> None:
        things = run.suited()
        spend(10 * len(self.boons))
        times = [run.draft.board.amount(boon.times, run.scope) for boon in self.boons]
        settled = [bound(run.draft.board, boon, run.scope, self.target == THIS) for boon in self.boons]
        run.acted_on(things)
        for boon, count in zip(settled, times, strict=True):
            if boon.has is Has.STATS:
                _change_stats(run, things, boon.ap * count, boon.dp * count, lasting=self.lasting)
            elif boon.has not in (Has.FIELD_COST, Has.MORE_NATURAL) and boon.times == Amount():
                _change(run, things, boon, self.lasting)
            elif count or boon.has is Has.NATURAL:
                _change(
                    run,
                    things,
                    replace(boon, number=_capped(boon.number * count), times=Amount()),
                    self.lasting,
                )


class Impose(Verb):
    duty: Boon
    lasting: Lasting = Lasting.TURN

    def check(self) -> None:
        if self.lasting is Lasting.ALWAYS:
            raise Nonsense(say("nothing could end a player's duty: write 'for as long as this stays'"))

    def english(self) -> str:
        duty = self.duty.english().replace("for your next", f"for {self.player.whose} next", 1)
        return f"{duty} {self.lasting.value}"

    def sentence(self, after: Player = Player.YOU) -> str:
        return self.player.does(self.english())

    def do(self, run: Run) -> None:
        if changed := _changed(run, bound(run.draft.board, self.duty, run.scope, False), self.lasting):
            run.draft.emit(run.player, changed=changed)
        run.succeeded()


class Clear(OnField):
    is_a_deed = False
    needs_a_character = True

    def english(self) -> str:
        return f"{self.target} lose{'s' * (not self.target.is_plural)} all changes"

    def do(self, run: Run) -> None:
        things = run.suited()
        run.acted_on(things)
        for thing in things:
            run.draft.emit(thing.seat, [thing.card], cleared=Event.Cleared())


class SetValues(OnField):
    """Later changes count from these values."""

    values: Values
    lasting: Lasting = Lasting.TURN
    is_a_deed = False
    needs_a_character = True

    def english(self) -> str:
        has = "have their" if self.target.is_plural else "has its"
        return f"{self.target} {has} {self.values} {self.lasting.value}"

    def suits(self, run: Run, thing: Thing) -> bool:
        return super().suits(run, thing) and (thing.facts.fights or self.values.cost is not None)

    def do(self, run: Run) -> None:
        things, values = run.suited(), self.values
        run.acted_on(things)
        for thing in things:
            printed = thing.facts.ap, thing.facts.dp, None
            wanted = printed if values == Values() else (values.ap, values.dp, values.cost)
            needs = [
                0 if to is None else to - now
                for to, now in zip(wanted, (thing.ap, thing.dp, thing.cost), strict=True)
            ]
            # A change that ends sooner is undone for just as long, or the value would move when it ended.
            for boon, lasting in self._ending_sooner(run, thing):
                gave = boon.ap, boon.dp, boon.number
                undone = [0 if to is None else -amount for to, amount in zip(wanted, gave, strict=True)]
                needs = [need - amount for need, amount in zip(needs, undone, strict=True)]
                if self._counted(run) not in _NOT_YET:
                    _add(run, thing, undone, lasting)
            _add(run, thing, needs, self.lasting)

    def _counted(self, run: Run) -> Lasting:
        return self.lasting.counted(run.effect.seat == run.draft.state.active)

    def _ending_sooner(self, run: Run, thing: Thing) -> Iterator[tuple[Boon, Lasting]]:
        for change in thing.character.changes if thing.character else ():
            spend(10)
            lasting = boons.lasting_of(change.lasting)
            is_sooner = _ENDS.get(lasting, MANY) < _ENDS.get(self._counted(run), MANY)
            if change.boon.has in (Has.STATS, Has.FIELD_COST) and change.has_begun and is_sooner:
                yield change.boon, lasting


class Borrow(OnField):
    model: Target
    lasting: Lasting = Lasting.TURN
    is_a_deed = False
    needs_a_character = True

    def english(self) -> str:
        adds = "add" if self.target.is_plural else "adds"
        return f"{self.target} {adds} the AP and DP of {self.model} {self.lasting.value}"

    def check(self) -> None:
        if self.model.reference in EARLIER and self.target.reference is None:
            raise Nonsense(say("'{model}' could mean either character here", model=self.model))
        super().check()

    def do(self, run: Run) -> None:
        reference, things = self.model.reference, run.suited()
        assert reference is not None
        # One that has moved on lends what it prints.
        scope = run.scope if reference in run.recalls else scope_of(run.draft.board, run.effect, [reference])
        models = [model for model in run.draft.board.recall(reference, scope) if model.facts.fights]
        run.acted_on(things)
        ap, dp = sum(max(0, model.ap) for model in models), sum(max(0, model.dp) for model in models)
        _change_stats(run, things, ap, dp, lasting=self.lasting)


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
    # "ap" or "dp", if not both.
    only: str = ""
    is_a_deed = False

    @property
    def _names_its_target(self) -> bool:
        return self.target.reference in (None, Reference.IT, Reference.THEM)

    def english(self) -> str:
        return f"{self.target} copies the {self.only.upper() or 'AP and DP'} of {self.model}"

    def check(self) -> None:
        model = self.model
        if not (model.reference or (model.choice and model.choice.most == 1)):
            raise Nonsense(say("AP and DP are copied from one character"))
        if self._names_its_target and model.reference in EARLIER:
            raise Nonsense(say("'{model}' could mean either character here", model=model))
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
        models = [model for model in run.meant() if self.suits(run, model)]
        copiers = run.reachable(run.draft.board.targets(copier, run.scope), Has.IMMUNE)
        things = [thing for thing in copiers if thing.area in FIELD and models]
        for thing in things:
            ap, dp = max(0, models[0].ap) - thing.ap, max(0, models[0].dp) - thing.dp
            _change_stats(run, [thing], ap * (self.only != "dp"), dp * (self.only != "ap"))
        run.name(thing.place() for thing in things)
        run.done(len(things))


def _changed(run: Run, boon: Boon, lasting: Lasting) -> Event.Changed | None:
    """None if it would be over already."""
    spend(40)
    changed = Event.Changed(**logged.fields(boon), by=run.effect.seat)
    lasting = lasting.counted(run.effect.seat == run.draft.state.active)
    if lasting is not Lasting.TURN:
        changed.lasting = Event.Changed.Lasting.Value(f"LASTING_{lasting.name}")
    if lasting is Lasting.WITH_SOURCE:
        if not run.source.serial:
            return None
        changed.source.CopyFrom(run.source.place())
    return None if lasting is Lasting.APPROACH and not run.draft.state.attacker else changed


def _change(run: Run, things: Sequence[Thing], boon: Boon, lasting: Lasting) -> None:
    if changed := _changed(run, boon, lasting):
        for thing in things:
            run.draft.emit(thing.seat, [thing.card], changed=changed)


def _change_stats(run: Run, things: Sequence[Thing], *stats: int, lasting: Lasting = Lasting.TURN) -> None:
    ap, dp = map(_capped, stats)
    written = f"gets {ap:+}/{dp:+}" if run.draft.state.version in EFFECTS_AS_TEXT else ""
    fighters = [thing for thing in things if thing.facts.fights and (ap or dp)]
    _change(run, fighters, Boon(Has.STATS, ap=ap, dp=dp, written=written), lasting)


def _add(run: Run, thing: Thing, amounts: Sequence[int], lasting: Lasting) -> None:
    ap, dp, cost = amounts
    if cost:
        _change(run, [thing], Boon(Has.FIELD_COST, _capped(cost)), lasting)
    _change_stats(run, [thing], ap, dp, lasting=lasting)


def _capped(change: int) -> int:
    return max(-_MAX_CHANGE, min(_MAX_CHANGE, change))
