"""What the verbs that act on cards share: the choice of those cards."""

from collections.abc import Callable, Sequence
from functools import partial

from referee.games.precious_memories.effects.descriptions import Side, Target
from referee.games.precious_memories.effects.part import Nonsense
from referee.games.precious_memories.effects.programs import Player, Step, Verb
from referee.games.precious_memories.messages import DECK, FIELD, HIDDEN
from referee.games.precious_memories.rules.run import Run
from referee.games.precious_memories.rules.things import Thing
from referee.locales.wording import Phrase, phrase

_OWN_SIDES = {Player.YOU: Side.YOUR, Player.OPPONENT: Side.OPPOSING}


class Targeted(Verb):
    target: Target

    def check(self) -> None:
        target, cards = self.target, self.target.cards
        # A description with no place is of the field, which is seldom what "1 card" was meant to say.
        is_of_field = cards.kind in ("character", "support") or (
            not cards.kind and (cards.names or cards.traits)
        )
        if not (target.reference or cards.among or cards.area or is_of_field):
            raise Nonsense("say where the cards are, such as 'from your hand'")
        if target.choice and cards.area == DECK:
            raise Nonsense("nobody may look at a deck (PM-7): write 'search your deck for'")

    def check_step(self, step: Step, earlier: Sequence[Step]) -> None:
        cards = step.target.cards
        if (
            step.picks
            and cards.area in HIDDEN
            and cards.side not in (Side.THEIR, _OWN_SIDES.get(step.player))
        ):
            raise Nonsense(
                "a player can't choose from a hand that isn't theirs: look at it, then 'among them'"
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
        if target.choice is None:
            return (Step(self, do, target),)
        question = question or phrase("pm.choose", "{effect}.", effect=self)
        return Step(self, partial(_choose, question, ordered), target, picks=True), Step(self, do)


class OnField(Targeted):
    """It works only on characters on the field."""

    def check(self) -> None:
        self.target.check_on_field()
        super().check()

    def suits(self, run: Run, thing: Thing) -> bool:
        return thing.area in FIELD


class Choose(Targeted):
    """It only makes its cards "it"."""

    def english(self) -> str:
        return f"choose {self.target}"

    def do(self, run: Run) -> None:
        run.acted_on(run.targets())


def _choose(question: Phrase, ordered: bool, run: Run) -> None:
    target, board = run.step.target, run.draft.board
    assert target.choice is not None
    pool = board.pool(target.cards, run.scope)
    fit = [thing for thing in board.fitting(pool, target.cards, run.scope) if run.step.verb.suits(run, thing)]
    least, most = min(target.choice.least, len(fit)), min(target.choice.most, len(fit))
    all_alike = all(thing.is_at(fit[0]) for thing in fit)
    no_choice = least == most and (all_alike or (most == len(fit) and not ordered))
    # Among hidden cards the player is asked even with nothing to choose: PM-36.
    if no_choice and not any(thing.area in HIDDEN for thing in pool):
        chosen = fit[:most]
    else:
        chosen = run.pick(question, fit, least, most, ordered)
    run.name((thing.place() for thing in run.scope.these if thing not in chosen), "others")
    run.name(thing.place() for thing in chosen)
    run.progress.fell_short = len(chosen) < target.choice.least
