"""Coins, on characters and on players (PM-41)."""

from collections import Counter
from typing import ClassVar

from referee.games.precious_memories.effects.abilities import Happening
from referee.games.precious_memories.effects.boons import Has
from referee.games.precious_memories.effects.descriptions import Cards, Coin
from referee.games.precious_memories.effects.part import Nonsense
from referee.games.precious_memories.effects.programs import Player, Verb
from referee.games.precious_memories.effects.targets import Target
from referee.games.precious_memories.effects.vocabulary import counted
from referee.games.precious_memories.messages import Event
from referee.games.precious_memories.rules import triggers
from referee.games.precious_memories.rules.board import players
from referee.games.precious_memories.rules.run import Run
from referee.games.precious_memories.rules.things import Thing
from referee.games.precious_memories.verbs.targeted import OnField
from referee.games.seats import Seat
from referee.games.steps import spend
from referee.locales.wording import phrase, say

# Of one kind in one place.
_MAX_COINS = 9999
_MOST_OFFERED = 100


class GiveCoins(OnField):
    count: int
    coin: Coin
    needs_a_character = True
    gives: ClassVar[bool] = True

    def english(self) -> str:
        return _english(self, self.target)

    def do(self, run: Run) -> None:
        things = run.suited()
        run.acted_on(things)
        for thing in things:
            _count_out(self, run, thing.seat, [thing.card], thing.coins(self.coin.kind))
            if self.gives and self.count:
                triggers.fire(run.draft, Happening.COINED, thing)


class TakeCoins(GiveCoins):
    gives = False

    def suits(self, run: Run, thing: Thing) -> bool:
        return bool(thing.coins(self.coin.kind))


class ClearCoins(OnField):
    """Of one kind, or of all."""

    coin: Coin | None = None
    needs_a_character = True

    def english(self) -> str:
        return f"clear {self.target} of {f'{self.coin}s' if self.coin else 'all coins'}"

    def do(self, run: Run) -> None:
        things = run.suited()
        run.acted_on(things)
        purses = [(thing, *coins) for thing in things if thing.character for coins in thing.character.coins]
        taken = [one for one in purses if not self.coin or one[1] == self.coin.kind]
        for thing, kind, count in taken:
            run.draft.emit(thing.seat, [thing.card], coined=Event.Coined(kind=kind, count=-count))
        run.done(sum(count for *_, count in taken))


class TakeSomeCoins(OnField):
    """Its player says how many, off one character."""

    coin: Coin
    least: int
    needs_a_character = True

    def english(self) -> str:
        return f"lift {self.least} or more {self.coin}s off {self.target}"

    def check(self) -> None:
        if self.target.is_plural:
            raise Nonsense(say("a number of coins is chosen for one character"))
        super().check()

    def suits(self, run: Run, thing: Thing) -> bool:
        return super().suits(run, thing) and thing.coins(self.coin.kind) >= max(1, self.least)

    def do(self, run: Run) -> None:
        things, count = run.suited()[:1], 0
        for thing in things:
            counts = range(self.least, thing.coins(self.coin.kind) + 1)[:_MOST_OFFERED]
            labels = [phrase("pm.a_number", "{count}", count=one) for one in counts]
            count = counts[run.option(phrase("pm.how_many", "{effect}. How many?", effect=self), labels)]
            if count:
                run.draft.emit(
                    thing.seat, [thing.card], coined=Event.Coined(kind=self.coin.kind, count=-count)
                )
        run.acted_on(things)
        run.done(count)


class SpendCoins(Verb):
    """Each coin from whichever of the characters the player chooses."""

    count: int
    coin: Coin
    holders: Cards

    def english(self) -> str:
        return f"spend {counted(self.count, str(self.coin))} from among {self.holders}"

    def check(self) -> None:
        Target(cards=self.holders).check_on_field()

    def do(self, run: Run) -> None:
        holders = run.reachable(run.draft.board.targets(Target(cards=self.holders), run.scope), Has.IMMUNE)
        spend(sum(min(self.count, thing.coins(self.coin.kind)) for thing in holders) // 8)
        coins = [thing for thing in holders for _ in range(min(self.count, thing.coins(self.coin.kind)))]
        if len(coins) > self.count:  # Then they are on several.
            question = phrase("pm.choose", "{effect}.", effect=self)
            coins = run.pick(question, coins, self.count, self.count)
        for thing, count in Counter(coins).items():
            run.draft.emit(thing.seat, [thing.card], coined=Event.Coined(kind=self.coin.kind, count=-count))
        run.done(len(coins), self.count)


class PlayerGiveCoins(Verb):
    holder: Player
    count: int
    coin: Coin
    gives: ClassVar[bool] = True

    def english(self) -> str:
        return _english(self, "yourself" if self.holder is Player.YOU else "the opponent")

    def do(self, run: Run) -> None:
        run.done(1)
        for seat in players(self.holder, run.effect.seat):
            _count_out(self, run, seat, [], dict(run.draft.state.side(seat).coins).get(self.coin.kind, 0))


class PlayerTakeCoins(PlayerGiveCoins):
    gives = False


def _english(verb: GiveCoins | PlayerGiveCoins, holder: object) -> str:
    coins = counted(verb.count, str(verb.coin))
    return f"give {coins} to {holder}" if verb.gives else f"take {coins} off {holder}"


def _count_out(verb: GiveCoins | PlayerGiveCoins, run: Run, seat: Seat, cards: list[str], held: int) -> None:
    count = min(verb.count, _MAX_COINS - held if verb.gives else held)
    if count:
        run.draft.emit(
            seat, cards, coined=Event.Coined(kind=verb.coin.kind, count=count if verb.gives else -count)
        )
    if count < verb.count:
        run.progress.did = False
