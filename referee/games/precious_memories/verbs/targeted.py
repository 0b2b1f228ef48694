"""What the verbs that act on cards share: the choice of those cards."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar

from referee.games.precious_memories.effects.abilities import Happening
from referee.games.precious_memories.effects.descriptions import Bound
from referee.games.precious_memories.effects.part import Nonsense
from referee.games.precious_memories.effects.programs import Player, Step, Verb
from referee.games.precious_memories.effects.targets import Target
from referee.games.precious_memories.effects.vocabulary import Feature, Reference, Side
from referee.games.precious_memories.messages import DECK, FIELD, HIDDEN, Effect, Place
from referee.games.precious_memories.rules import triggers
from referee.games.precious_memories.rules.features import measure_of
from referee.games.precious_memories.rules.run import Run
from referee.games.precious_memories.rules.things import Thing
from referee.games.steps import spend
from referee.locales.wording import Phrase, phrase, say

_OWN_SIDES = {Player.YOU: Side.YOUR, Player.OPPONENT: Side.OPPOSING}


class Targeted(Verb):
    target: Target
    acts_on_field: ClassVar[bool] = True

    def check(self) -> None:
        for target in self.target.each:
            cards = target.cards
            # A description with no place is of the field, which is seldom what "1 card" was meant to say.
            is_of_field = cards.kind in ("character", "support") or (
                not cards.kind and (cards.names or cards.traits or cards.any_of)
            )
            if not (
                target.reference
                or cards.among
                or cards.of
                or cards.area
                or (is_of_field and self.acts_on_field)
            ):
                raise Nonsense(say("say where the cards are, such as 'from your hand'"))
            if target.choice and cards.area == DECK:
                raise Nonsense(say("nobody may look at a deck (PM-7): write 'search your deck for'"))

    def check_step(self, step: Step, earlier: Sequence[Step]) -> None:
        cards = step.target.cards
        if (
            step.picks
            and cards.area in HIDDEN
            and cards.side not in (Side.THEIR, _OWN_SIDES.get(step.player))
        ):
            raise Nonsense(
                say("a player can't choose from a hand that isn't theirs: look at it, then 'among them'")
            )

    def own_steps(self) -> tuple[Step, ...]:
        return self.steps_on(self.target, self.do)

    def steps_on(
        self,
        target: Target,
        do: Callable[[Run], bool | None],
        question: Phrase | None = None,
        ordered: bool = False,
    ) -> tuple[Step, ...]:
        """The step, after the choice of its target if there is one to make."""
        if target.choice is None and not target.parts:
            return (Step(self, do, target),)
        question = question or phrase("pm.choose", "{effect}.", effect=self)
        if not target.parts:
            return Step(self, partial(_choose, question, ordered), target, picks=not target.random), Step(
                self, do
            )
        gathering = [
            Step(
                self,
                partial(
                    _gather, phrase("pm.choose_part", "{question} Now: {part}.", question=question, part=part)
                ),
                part,
                picks=bool(part.choice),
            )
            for part in target.parts
        ]
        return *gathering, Step(self, _name_gathered), Step(self, do)


class OnField(Targeted):
    """It works only on characters on the field."""

    def check(self) -> None:
        self.target.check_on_field()
        super().check()

    def suits(self, run: Run, thing: Thing) -> bool:
        return thing.area in FIELD


class Choose(Targeted):
    """It only makes its cards "it"."""

    notes = Reference.CHOSEN

    def english(self) -> str:
        return f"choose {self.target}"

    def do(self, run: Run) -> None:
        run.acted_on(run.meant())


def _choose(question: Phrase, ordered: bool, run: Run) -> None:
    wanted, chosen = _wanted(run).least, _chosen(run, question, ordered)
    run.name((thing.place() for thing in run.scope.these if thing not in chosen), "others")
    run.name(thing.place() for thing in chosen)
    run.progress.fell_short = len(chosen) < wanted
    _tell_of_targets(run, chosen)


def _gather(question: Phrase, run: Run) -> None:
    """One part of a target. No card is taken twice."""
    choice, gathered = run.step.target.choice, run.progress.gathered
    found = _chosen(run, question, False) if choice else _less(run.meant(), gathered)
    gathered.extend(thing.place() for thing in found)
    _tell_of_targets(run, found if choice else [])
    run.progress.fell_short |= len(found) < (
        _wanted(run).least if choice else bool(run.step.target.reference)
    )


def _tell_of_targets(run: Run, chosen: Sequence[Thing]) -> None:
    """PM-44."""
    for thing in chosen:
        if thing.area in FIELD and run.effect.kind != Effect.KIND_TRIGGER:
            triggers.fire(run.draft, Happening.TARGETED, thing, run.source)


def _name_gathered(run: Run) -> None:
    run.name((thing.place() for thing in _less(run.scope.these, run.progress.gathered)), "others")
    run.name(run.progress.gathered)
    run.progress.ClearField("gathered")


def _wanted(run: Run) -> Bound:
    choice = run.step.target.choice
    assert choice is not None
    return Bound(*run.draft.board.limits(choice, "", run.scope)) if choice.most_counted else choice


def _chosen(run: Run, question: Phrase, ordered: bool) -> list[Thing]:
    target, board, choice = run.step.target, run.draft.board, _wanted(run)
    pool = _less(board.pool(target.cards, run.scope), run.progress.gathered)
    fit = run.choosable(board.fitting(pool, target.cards, run.scope))
    fit = [thing for thing in fit if run.step.verb.suits(run, thing)]
    least, most = min(choice.least, len(fit)), min(choice.most, len(fit))
    if target.random:
        return run.at_random(fit, most)
    if target.cards.total or Feature.DISTINCT in target.cards.features:
        return _one_at_a_time(run, question, fit, choice)
    all_alike = all(thing.is_at(fit[0]) for thing in fit)
    no_choice = least == most and (all_alike or (most == len(fit) and not ordered))
    # Among hidden cards the player is asked even with nothing to choose: PM-36.
    if no_choice and not any(thing.area in HIDDEN for thing in pool):
        return fit[:most]
    return run.pick(question, fit, least, most, ordered)


def _one_at_a_time(run: Run, question: Phrase, fit: list[Thing], choice: Bound) -> list[Thing]:
    """For cards that must suit each other. It ends when the player chooses none."""
    cards, chosen = run.step.target.cards, list[Thing]()
    while len(chosen) < choice.most:
        spend(len(fit) * (1 + len(chosen) // 4))
        fit = [thing for thing in fit if thing not in chosen]
        if total := cards.total:
            left = total.bound.most - sum(measure_of(thing, total.of) for thing in chosen)
            fit = [thing for thing in fit if 0 <= measure_of(thing, total.of) <= left]
        if Feature.DISTINCT in cards.features:
            fit = [thing for thing in fit if all(thing.facts.names != one.facts.names for one in chosen)]
        asked = phrase(
            "pm.choose_next",
            "{question} One at a time: {count} so far.",
            question=question,
            count=len(chosen),
        )
        picked = run.pick(asked, fit, int(bool(fit) and len(chosen) < choice.least), int(bool(fit)))
        if not picked:
            break
        chosen += picked
    return chosen


def _less(things: Sequence[Thing], places: Iterable[Place]) -> list[Thing]:
    left = list(things)
    for place in places:
        spend(len(left))
        if taken := next((thing for thing in left if thing.is_at(place)), None):
            left.remove(taken)
    return left
