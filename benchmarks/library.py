"""What a full card library costs: to load, to hold and to search, and to a table that plays meanwhile.

    python -m benchmarks.library [--cards N]

The referee runs in this process, so that its event loop can be watched. Its clients run in another.
"""

import argparse
import asyncio
import gc
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from statistics import median

import psutil
import uvloop

from benchmarks.in_process import referee_here
from benchmarks.servers import ORGANISER_TOKEN
from referee_client import Referee
from referee_client.bots import random_bot

HEADER = "series,number,name,kind,colour,cost,source,ap,dp,traits,effect,title,printed\n"
CARDS_PER_SERIES = 200
KANA = [chr(code) for code in range(0x3042, 0x3094)]
EFFECTS = (
    'When this enters, draw {few} cards. While you have a "{name}", this gets +{tens}/+{tens}.',
    "[Approach/both] [cost {few} red]: This gets +{tens}/+{tens}. "
    'When "{name}" is attached to this, draw 1 card.',
    'While you have a "{name}", this gains <{trait}> and gets +{tens}/+0. '
    "[Main/own] [cost {few}]: Draw 1 card.",
    "By hand.",
)
SEARCHES: tuple[dict[str, str], ...] = (
    {"query": "draw"},
    {"query": "no-such-word"},
    {"series": "S003", "colour": "red"},
    {"name": "ああ"},
    {"judged": "by-hand", "text": "draw"},
)


def card_set(cards: int) -> str:
    """Invented, with about 500 bytes a card, and hardly two effects alike."""
    rng = Random(0)

    def word(length: int) -> str:
        return "".join(rng.choices(KANA, k=length))

    phrases, rows = [word(6) for _ in range(2_000)], [HEADER]
    for at in range(cards):
        series, number = divmod(at, CARDS_PER_SERIES)
        facts = {"few": rng.randint(2, 3), "tens": 10 * rng.randint(1, 4), "name": word(5), "trait": word(2)}
        effect = rng.choice(EFFECTS).format(**facts).replace('"', '""')
        colour, printed = rng.choice(("red", "blue", "green")), "、".join(rng.choices(phrases, k=17))
        rows.append(
            f"S{series:03},01-{number + 1:03},{word(4)},character,{colour},2,1,20,20,{word(2)}/{word(2)},"
            f'"{effect}",Work {series},{printed}\n'
        )
    return "".join(rows)


async def timed(call: Awaitable[object]) -> float:
    began = time.perf_counter()
    await call
    return time.perf_counter() - began


async def nothing(organiser: Referee, text: bytes) -> list[float]:
    return [await timed(asyncio.sleep(5))]


async def load(organiser: Referee, text: bytes) -> list[float]:
    began, loaded = time.perf_counter(), await organiser.library.load(text)
    assert not loaded.problems, loaded.problems[0]
    return [time.perf_counter() - began]


async def first_use(organiser: Referee, text: bytes) -> list[float]:
    return [await timed(organiser.library.search(page_size=1))]


async def search(organiser: Referee, text: bytes) -> list[float]:
    """One after another, with the pause in which the referee rests."""
    library, times = organiser.with_token("").library, []
    for fields in SEARCHES * 20:
        times.append(await timed(library.search(page_size=50, **fields)))
        await asyncio.sleep(times[-1])
    return times


async def check_decks(organiser: Referee, text: bytes) -> list[float]:
    """Each of cards that the referee has not used before."""
    library, times = organiser.with_token("").library, []
    for series in range((await library.status()).series):
        deck = f"series: S{series:03}\n" + "".join(f"2 01-{number:03}\n" for number in range(1, 31))
        times.append(await timed(library.check_deck(deck)))
        await asyncio.sleep(times[-1])
    return times


async def flood(organiser: Referee, text: bytes) -> list[float]:
    library = organiser.with_token("").library
    faulty = "".join(f"1 S001/01-{number}9x9\n" for number in range(60))
    calls = [
        call
        for _ in range(40)
        for call in (library.search(page_size=50, **SEARCHES[-1]), library.check_deck(faulty))
    ]
    return [await timed(asyncio.gather(*calls))]


async def load_one(organiser: Referee, text: bytes) -> list[float]:
    return await load(organiser, f"{HEADER}S000,01-001,Ann,character,red,1,1,10,10,,,,\n".encode())


Work = Callable[[Referee, bytes], Awaitable[list[float]]]
PHASES: dict[str, Work] = {
    "nothing": nothing,
    "loading the set": load,
    "a process's first use of it": first_use,
    "a search": search,
    "a deck check": check_decks,
    "80 slow searches and faulty decks at once": flood,
    "loading one more row": load_one,
}


async def keep_playing(organiser: Referee, latencies: list[float]) -> None:
    """One table, with an action every 10 ms."""
    rng = Random(0)
    while True:
        match = await organiser.create_match("bash-and-smash", ["Ann", "Bo"])
        players = [organiser.with_token(seat.token) for seat in match.seats]
        while waiting := (await players[0].view(match.match_id)).waiting_for:
            player = players[waiting[0] - 1]
            action = random_bot(await player.view(match.match_id), rng)
            latencies.append(await timed(player.act(match.match_id, action)))
            await asyncio.sleep(0.01)


def run_phase(name: str, address: str, path: Path) -> tuple[list[float], list[float]]:
    """The times of the work, and of the table's actions."""

    async def run() -> tuple[list[float], list[float]]:
        latencies: list[float] = []
        async with (
            Referee(address, ORGANISER_TOKEN) as organiser,
            Referee(address, ORGANISER_TOKEN) as tables,
        ):
            table = asyncio.create_task(keep_playing(tables, latencies))
            try:
                return await PHASES[name](organiser, path.read_bytes()), sorted(latencies)
            finally:
                table.cancel()

    return uvloop.run(run())


async def longest_stalls(until: "asyncio.Future[tuple[list[float], list[float]]]") -> tuple[float, float]:
    """Between two turns of the loop: by the clock, and in CPU, which other programs don't add to."""
    wall = cpu = 0.0
    while not until.done():
        before = time.perf_counter(), time.thread_time()
        await asyncio.sleep(0.001)
        wall, cpu = max(wall, time.perf_counter() - before[0]), max(cpu, time.thread_time() - before[1])
    return wall, cpu


async def measure(folder: Path, cards: int) -> None:
    path = folder / "set.csv"
    print(f"{cards:,} cards, {path.write_bytes(card_set(cards).encode()) / 1e6:.1f} MB of CSV\n")
    print("| meanwhile | takes ms: median, most | longest stall ms: clock, CPU | action ms: p50, p99 | MB |")
    print("|---|--:|--:|--:|--:|")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as clients:
        async with referee_here(folder) as (running, _):
            # The game's code and its built-in cards are not the library's cost.
            async with Referee(running.address, ORGANISER_TOKEN) as organiser:
                await organiser.library.check_deck((await organiser.starter_decks("precious-memories"))[0])
            for name in PHASES:
                phase = asyncio.wrap_future(clients.submit(run_phase, name, running.address, path))
                stalls = await longest_stalls(phase)
                times, actions = await phase
                shares = (actions[int(share * len(actions))] for share in (0.5, 0.99) if actions)
                columns = ((median(times), max(times)), stalls, shares)
                shown = (", ".join(f"{1000 * one:,.1f}" for one in column) for column in columns)
                megabytes = psutil.Process().memory_info().rss / 1e6
                print(f"| {name} | {' | '.join(shown)} | {megabytes:.0f} |", flush=True)
            store = running.matches.cache.store
            (used,) = [
                int(line.partition(b":")[2])
                for line in (await store.router.send(0, ("INFO", "memory"))).splitlines()
                if line.startswith(b"used_memory:")
            ]
            gc.unfreeze()
            began = time.thread_time()
            gc.collect()
            print(f"\nA full garbage collection: {1000 * (time.thread_time() - began):.0f} ms.")
            compilers = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"Redis: {used / 1e6:.0f} MB. The compiler: {compilers.ru_maxrss / 1e3:.0f} MB at most,", end=" ")
    print(f"and {compilers.ru_utime + compilers.ru_stime:.0f} s of CPU.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cards", type=int, default=30_000)
    with tempfile.TemporaryDirectory(prefix="referee-bench-") as folder:
        uvloop.run(measure(Path(folder), parser.parse_args().cards))


if __name__ == "__main__":
    main()
