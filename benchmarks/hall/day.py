"""What happens in the hall: everyone comes, a round is played to its end, and the next one begins."""

import asyncio
import gc
import sys
import time
from collections import Counter
from collections.abc import Callable, Coroutine
from functools import partial
from random import Random
from typing import Any, NamedTuple

from benchmarks.hall.tables import Table, player
from benchmarks.hall.viewers import Viewer, files_of_page
from referee.v1.result_pb2 import Result, Score
from referee.v1.tournament_pb2 import Entrant, TableResult, TournamentSettings
from referee_client import Referee

_GAME = "precious-memories"
_ROUNDS_AFTER = 2
_VIEWERS_LOADING = 8
_DOORS = 16
# When nobody has got ready for so long, the rest have failed.
_PATIENCE_SECONDS = 60


class Size(NamedTuple):
    players: int
    viewers: int
    # The one that is played. Those before it get their results by hand.
    round: int
    # Half of them for the results, and a quarter each before and after.
    seconds: float
    # Between one table's actions.
    interval: float


class Day:
    def __init__(self, organiser: Referee, console: str, size: Size) -> None:
        self.size = size
        self.tables: list[Table] = []
        self.viewers = [Viewer() for _ in range(size.viewers)]
        # By who failed and why.
        self.failures: Counter[tuple[str, str]] = Counter()
        # When each began, and last of all when they ended.
        self.phases: dict[str, float] = {}
        self._organiser, self._events, self._console = organiser, organiser.tournaments, console
        self._event = ""
        self._tasks: dict[object, asyncio.Task[None]] = {}

    async def gather(self) -> None:
        size, decks = self.size, await self._organiser.starter_decks(_GAME)
        settings = TournamentSettings(name="The hall", game=_GAME, swiss_rounds=size.round + _ROUNDS_AFTER)
        settings.time_control.match_seconds = 3_000
        self._event = (await self._events.create(settings)).tournament_id
        entrants = [Entrant(name=f"Player {one + 1}", deck=decks[one % 2]) for one in range(size.players)]
        registered = (await self._events.register(self._event, entrants)).players
        for _ in range(1, size.round):
            await self._start_round()
            await self._enter_results()
        await self._start_round()

        files, arriving = await files_of_page(self._console), asyncio.Semaphore(_VIEWERS_LOADING)
        for viewer in self.viewers:
            self._start(viewer, "viewers", viewer.watch(self._console, self._event, files, arriving))
        friendly = partial(self._organiser.create_match, _GAME, ["A", "B"], decks=decks)
        self.tables += (Table(number + 1, friendly) for number in range(size.players // 2))
        waiting = iter(registered)

        async def door() -> None:
            for one in waiting:
                arrived, address = asyncio.Event(), self._organiser.connection.address
                self._start(one.id, "players", player(address, one.token, self.tables, arrived))
                self._tasks[one.id].add_done_callback(partial(lambda event, _: event.set(), arrived))
                await arrived.wait()

        await asyncio.gather(*(door() for _ in range(_DOORS)))
        await self._each("tables", self.tables, lambda table: table.round, "nobody sat down")
        seated = (table for table in self.tables if table.round)

        async def set_up_friendlies() -> None:
            for table in seated:
                await table.set_up_friendly()

        await asyncio.gather(*(set_up_friendlies() for _ in range(_DOORS)))
        await self._each("viewers", self.viewers, lambda viewer: viewer.has_page.is_set(), "no page came")

    async def play(self) -> None:
        size, rng = self.size, Random(0)
        # The load's own collector would stall it, and that would be counted as the referee's latency.
        gc.collect()
        gc.disable()
        began = self._begin("all tables play")
        for table in filter(lambda table: table.round, self.tables):
            table.concedes_after = began + size.seconds * (1 / 4 + rng.random() / 2)
            self._start(table, "tables", table.play(began + size.interval * rng.random(), size.interval))
        await asyncio.sleep(size.seconds / 4)
        self._begin("results come in")
        await asyncio.sleep(size.seconds / 2)
        await self._each("tables", self.tables, lambda table: table.results, "it had no result")
        if not all(table.results for table in self.tables):
            self._begin("")  # No round can follow. The failures say why.
            return
        self._begin("the next round is paired, and everyone sits down")
        await self._start_round()
        await self._each("tables", self.tables, lambda table: table.round > size.round, "nobody sat down")
        self._begin("the new round")
        await asyncio.sleep(size.seconds / 4)
        ended = self._begin("")
        # An action that was due must be counted, however late it is.
        await self._each(
            "tables",
            self.tables,
            lambda table: table.actions and table.actions[-1][0] + size.interval > ended,
            "it stalled",
        )
        await self._each(
            "viewers",
            self.viewers,
            lambda viewer: viewer.first_seen(size.round)[1],
            "the new round never came",
        )

    async def leave(self) -> None:
        gc.enable()
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    async def _start_round(self) -> None:
        """As the organiser's page does."""
        preview = await self._events.preview_round(self._event)
        started = await self._events.start_round(self._event, preview_id=preview.preview_id)
        if started.HasField("refused"):
            raise RuntimeError(f"The round was refused: {started.refused}")

    async def _enter_results(self) -> None:
        rng, scores = Random(0), (Score(wins_a=1), Score(wins_b=1))
        numbers = range(1, self.size.players // 2 + 1)
        results = [TableResult(table=number, result=Result(score=rng.choice(scores))) for number in numbers]
        if problems := (await self._events.enter_results(self._event, results)).problems:
            raise RuntimeError(problems[0].message)

    def _begin(self, phase: str) -> float:
        print(f"{(phase or 'done').capitalize()}…", file=sys.stderr, flush=True)
        return self.phases.setdefault(phase, time.monotonic())

    def _start(self, who: object, kind: str, work: Coroutine[Any, Any, None]) -> None:
        def note_failure(task: asyncio.Task[None]) -> None:
            if not task.cancelled() and (error := task.exception()):
                self.failures[kind, " ".join(repr(error).split())[:200]] += 1

        self._tasks[who] = asyncio.create_task(work)
        self._tasks[who].add_done_callback(note_failure)

    async def _each(self, kind: str, crowd: list[Any], is_ready: Callable[[Any], object], why: str) -> None:
        """Waits for all who have not failed."""
        give_up_at = time.monotonic() + _PATIENCE_SECONDS
        while crowd:
            left = [one for one in crowd if not (is_ready(one) or self._has_failed(one))]
            if len(left) < len(crowd):
                crowd, give_up_at = left, time.monotonic() + _PATIENCE_SECONDS
            elif time.monotonic() > give_up_at:
                self.failures[kind, why] += len(crowd)
                return
            await asyncio.sleep(0.05)

    def _has_failed(self, who: object) -> bool:
        return who in self._tasks and self._tasks[who].done()
