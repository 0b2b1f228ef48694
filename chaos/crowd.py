"""Keeps single matches, tournaments and loads of the library going."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import count

from chaos import cards
from chaos.hall import Hall
from chaos.organising import Event
from chaos.plans import ACROSS_THE_UPGRADE, OLD_PLANS, PLANS
from chaos.playing import Player
from chaos.testimony import Testimony
from chaos.waiting import until
from referee.v1.match_pb2 import TimeControl
from referee.v1.seat_pb2 import VIEWER_SPECTATOR
from referee_client import RefereeError

# Shares of the matches. A Precious Memories match is several times as long as the other game's.
_PRECIOUS_MEMORIES = 0.04
_SIGNED = 0.08
_LEFT_TO_TIME_OUT = 0.25
_WITH_A_LONG_CLOCK = 0.5
_WATCHED = 0.5
# Longer than any trial waits, and shorter than most jumps of a clock.
_LONG_CLOCK_SECONDS = 900


class Crowd:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._tasks: list[asyncio.Task[None]] = []
        self._starter_decks: list[str] = []
        self._turns = count()

    async def arrive(self, tables: int, events: int) -> None:
        hall = self._hall
        self._starter_decks = await hall.creator().starter_decks(cards.GAME)
        jobs: list[Callable[[], Awaitable[None]]] = [partial(cards.keep_loading, hall)]
        jobs += [self._play_match] * tables + [self._run_event] * events
        self._tasks = [asyncio.create_task(self._keep_doing(job)) for job in jobs]
        if hall.referees.old and events:
            self._tasks.append(asyncio.create_task(Event(hall, ACROSS_THE_UPGRADE, []).run()))

    async def reach(self, actions: int) -> None:
        """Raises Stuck if play stands still for long."""

        async def has_passed(count: int) -> bool:
            return self._hall.accepted > count

        while self._hall.accepted < actions:
            await until(partial(has_passed, self._hall.accepted), "an action is accepted")

    async def finish(self, quiet_seconds: float) -> None:
        """Lets what is under way end. Any that can't, the checks will find unfinished."""
        self._hall.is_closing, before = True, -1
        while before < (before := self._hall.accepted):
            done, _ = await asyncio.wait(self._tasks, timeout=quiet_seconds)
        for task in done:
            task.result()

    async def aclose(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._hall.close()

    async def _keep_doing(self, job: Callable[[], Awaitable[None]]) -> None:
        try:
            while not self._hall.is_closing:
                await job()
        except RefereeError as error:
            self._hall.failures.append(f"{error.code.name}: {error}")

    def _decks(self) -> list[str]:
        return [cards.DECK] * 2 if self._hall.loads and self._hall.rng.random() < 0.6 else self._starter_decks

    async def _run_event(self) -> None:
        plans = OLD_PLANS if self._hall.referees.old else PLANS
        await Event(self._hall, plans[next(self._turns) % len(plans)], self._decks()).run()

    async def _play_match(self) -> None:
        hall, rng, began = self._hall, self._hall.rng, time.monotonic()
        is_precious, is_left = rng.random() < _PRECIOUS_MEMORIES, rng.random() < _LEFT_TO_TIME_OUT
        is_signed = rng.random() < _SIGNED and not is_left and not hall.referees.old
        long_clock = _LONG_CLOCK_SECONDS if rng.random() < _WITH_A_LONG_CLOCK else 0
        move_seconds = rng.uniform(0.3, 3) if is_left else long_clock
        created = await hall.creator().create_match(
            cards.GAME if is_precious else "bash-and-smash",
            ["Ann", "Bo"],
            decks=self._decks() if is_precious else (),
            time_control=TimeControl(move_seconds=move_seconds) if move_seconds else None,
            signed=is_signed,
        )
        testimony = hall.testimony(created.match_id)
        testimony.is_left_to_time_out = is_left
        leave_at = rng.randint(1, 4) if is_left else None
        try:
            async with asyncio.TaskGroup() as group:
                for number, seat in enumerate(created.seats):
                    hall.holders[seat.token].add(f"seat {number} of match {created.match_id}")
                    group.create_task(Player(hall, seat.token, is_signed).play(testimony, leave_at))
                # The other deadlines have to fire with nobody connected.
                if rng.random() < _WATCHED:
                    group.create_task(self._watch(testimony, began))
        except* RefereeError as errors:
            testimony.failures += map(str, errors.exceptions)

    async def _watch(self, testimony: Testimony, began: float) -> None:
        see = testimony.witness(VIEWER_SPECTATOR, 0, stays_to_the_end=True)
        async for update in self._hall.client().watch(testimony.match_id):
            see(update)
        testimony.seconds_at_most = time.monotonic() - began
