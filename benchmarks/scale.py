"""Latency with many live matches, memory with many open ones, growth with length and count, and `verify`.

Run it with `python -m benchmarks.scale`.
"""

import asyncio
import gc
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from random import Random
from statistics import median

from benchmarks import servers
from benchmarks.servers import Server
from referee import system
from referee.games.registry import GAMES, find_game
from referee.v1.match_service_pb2 import CreateMatchResponse
from referee_client import Referee
from referee_client.bench import bench
from referee_client.bots import random_bot
from referee_replay.verify.match import verify_match

OPEN_MATCHES = 10_000
_AT_ONCE = 50
_BATCHES = 5


@asynccontextmanager
async def referee() -> AsyncIterator[tuple[Server, Referee]]:
    with servers.referee() as server:
        async with Referee(server.address, servers.ORGANISER_TOKEN) as organiser:
            yield server, organiser


def row(what: str, figure: str) -> None:
    print(f"| {what} | {figure} |", flush=True)


async def latency(game: str) -> None:
    async with referee() as (_, organiser):
        figures = await bench(organiser, game, 1_000, 32, think_seconds=2)
    row(
        f"{game}: 1,000 live matches, an action every 2 s each",
        f"p50 {figures.p50_ms:.1f} ms, p99 {figures.p99_ms:.1f} ms",
    )


async def memory(game: str) -> None:
    async with referee() as (server, organiser), AsyncExitStack() as seated:
        decks, rng = await organiser.starter_decks(game), Random(0)

        async def open_matches() -> list[CreateMatchResponse]:
            made = [
                await organiser.create_match(game, ["A", "B"], decks=decks)
                for _ in range(OPEN_MATCHES // _AT_ONCE)
            ]
            for match in made:
                player = organiser.with_token(match.seats[0].token)
                await player.act(match.match_id, random_bot(await player.view(match.match_id), rng))
            return made

        async def sit_down(matches: list[CreateMatchResponse]) -> None:
            for match in matches:
                for seat in match.seats:
                    await seated.enter_async_context(
                        await organiser.with_token(seat.token).sit(match.match_id)
                    )

        matches = await asyncio.gather(*(open_matches() for _ in range(_AT_ONCE)))
        alone = server.megabytes()
        await asyncio.gather(*map(sit_down, matches))
        row(
            f"{game}: {OPEN_MATCHES:,} open matches",
            f"{alone:.0f} MB; {server.megabytes():,.0f} MB with both seats on Play",
        )


async def growth(what: str, matches: int, rounds: int, seconds: int) -> None:
    """Both seats play their lowest card, so every round is tied and a match has 20 actions a round."""
    async with referee() as (server, organiser):
        await bench(organiser, "bash-and-smash", 64, 2)
        cpu, size = sum(server.cpu_seconds()), server.megabytes()
        options = {"max_rounds": str(rounds)}
        figures = await bench(
            organiser,
            "bash-and-smash",
            matches,
            seconds,
            bot=lambda view, _: view.prompt.legal[0],
            options=options,
        )
        microseconds = 1e6 * (sum(server.cpu_seconds()) - cpu) / figures.accepted
        kilobytes = 1e3 * (server.megabytes() - size) / figures.accepted
    row(what, f"{microseconds:.0f} µs and {kilobytes:.2f} kB an action")


async def verifying(game: str) -> None:
    async with referee() as (_, organiser):
        await bench(organiser, game, 16, 30)
        files = [
            await organiser.export(match.match_id) for match in (await organiser.list_matches(200)).matches
        ]
    find_game(game)  # Importing it is no part of a record's cost.
    rates = [_records_a_second(files[start::_BATCHES]) for start in range(_BATCHES)]
    row(f"{game}: verify", f"{median(rates):,.0f} records a CPU second ({min(rates):,.0f}–{max(rates):,.0f})")


def _records_a_second(files: list[bytes]) -> float:
    began = time.process_time()
    verified = [found.records for found in map(verify_match, files) if found.is_verified]
    assert len(verified) == len(files)
    return sum(verified) / (time.process_time() - began)


async def main() -> None:
    print("| measure | figure |\n|---|---|")
    for game in GAMES:
        await verifying(game)
    # The load's own collector would stall it, and that would be counted as the server's latency.
    gc.disable()
    for measure in (latency, memory):
        for game in GAMES:
            await measure(game)
            gc.collect()
    gc.enable()
    await growth("64 matches at once, 60 actions long", 64, 3, 20)
    await growth("64 matches at once, 600 actions long", 64, 30, 20)
    await growth("640 matches at once, 60 actions long", 640, 3, 20)


if __name__ == "__main__":
    system.run(main())
