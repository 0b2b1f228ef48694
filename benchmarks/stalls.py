"""How long each of the largest things that anyone can ask for holds up another table.

    python -m benchmarks.stalls [--players N] [--rounds N] [--cards N] [--records N] [--only PART...]

The referee and its console share this process and its event loop, as under `referee serve --console`. One
other process asks, and a third plays a table, with an action every 10 ms.
"""

import argparse
import asyncio
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from typing import NamedTuple

import psutil
import uvloop

from benchmarks.in_process import referee_here
from benchmarks.servers import ORGANISER_TOKEN
from benchmarks.stalls_work import PARTS, Size, Span, ask
from referee import limits
from referee.games.library import MAX_CARDS
from referee.tournament.limits import PLAYERS, SWISS_ROUNDS
from referee_client import Connection, Referee
from referee_client.bots import random_bot
from referee_web.server import serving_console

_TICK_SECONDS = 0.002


class Wait(NamedTuple):
    """Every process reads the same monotonic clock."""

    ended: float
    seconds: float
    cpu_seconds: float = 0
    megabytes: float = 0


def play(address: str, stop: Path) -> list[Wait]:
    async def run() -> list[Wait]:
        rng, waits = Random(0), []
        async with Referee(address, ORGANISER_TOKEN) as organiser:
            while not stop.exists():
                match = await organiser.create_match("bash-and-smash", ["Ann", "Bo"])
                players = [organiser.with_token(seat.token) for seat in match.seats]
                view = await players[0].view(match.match_id)
                while view.waiting_for:
                    player = players[view.waiting_for[0] - 1]
                    began = time.monotonic()
                    action = random_bot(await player.view(match.match_id), rng)
                    seen = time.monotonic()
                    view = (await player.act(match.match_id, action)).view
                    waits += [Wait(seen, seen - began), Wait(now := time.monotonic(), now - seen)]
                    await asyncio.sleep(0.01)
        return waits

    return uvloop.run(run())


async def holds_until(done: "asyncio.Future[list[Span]]") -> list[Wait]:
    """Between two turns of the loop. The CPU is that of all threads, since any may hold the GIL."""
    holds, process = [], psutil.Process()
    while not done.done():
        began = time.monotonic()
        longest = most_cpu = 0.0
        while time.monotonic() < began + 0.02:
            before, cpu = time.monotonic(), time.process_time()
            await asyncio.sleep(_TICK_SECONDS)
            gap = time.monotonic() - before
            longest, most_cpu = max(longest, gap), max(most_cpu, min(gap, time.process_time() - cpu))
        holds.append(Wait(time.monotonic(), longest, most_cpu, process.memory_info().rss / 1e6))
    return holds


def row(span: Span, holds: Iterable[Wait], waits: Iterable[Wait]) -> str:
    def during(every: Iterable[Wait]) -> list[Wait]:
        found = [one for one in every if span.began < one.ended and one.ended - one.seconds < span.ended]
        return found or [Wait(0, 0)]

    _, hold, cpu, megabytes = map(max, zip(*during(holds), strict=True))
    worst = max(one.seconds for one in during(waits))
    figures = (f"{one:,.0f}" for one in (1000 * hold, 1000 * cpu, 1000 * worst, megabytes))
    return f"| {span.name} | {span.ended - span.began:.1f} | {' | '.join(figures)} |"


async def measure(folder: Path, size: Size, parts: list[str]) -> None:
    print("| meanwhile | takes s | longest hold ms | in CPU ms | other table's worst wait ms | MB |")
    print("|---|--:|--:|--:|--:|--:|")
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as clients:
        async with referee_here(folder) as (running, url):
            connection = Connection(running.address)
            async with serving_console(connection, "127.0.0.1", 0) as console:
                for part in parts:
                    stop = folder / f"stop-{part}"
                    table = asyncio.wrap_future(clients.submit(play, running.address, stop))
                    asking = asyncio.wrap_future(
                        clients.submit(ask, part, size, running.address, console, url)
                    )
                    holds = await holds_until(asking)
                    stop.touch()
                    waits = await table
                    for span in await asking:
                        print(row(span, holds, waits), flush=True)
            await connection.close()
            # Redis and the clients are still running, so they don't count.
            largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"\nThe largest child process took {largest / 1e3:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description="How long the largest requests hold up another table.")
    parser.add_argument("--players", type=int, default=PLAYERS)
    parser.add_argument("--rounds", type=int, default=SWISS_ROUNDS)
    parser.add_argument("--cards", type=int, default=MAX_CARDS)
    parser.add_argument("--records", type=int, default=limits.RECORDS_OF_PLAY)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    given = parser.parse_args()
    size = Size(given.players, given.rounds, given.cards, given.records)
    with tempfile.TemporaryDirectory(prefix="referee-bench-") as folder:
        uvloop.run(measure(Path(folder), size, given.only))


if __name__ == "__main__":
    main()
