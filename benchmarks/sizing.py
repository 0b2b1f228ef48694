"""The bytes that a match takes in Redis, in a backup and in the archive.

    python benchmarks/sizing.py [--matches N]

Random bots play each game to the end on a referee of its own, on loopback.
"""

import argparse
import asyncio
import secrets
import tempfile
import time
from pathlib import Path
from random import Random

from referee import system
from referee.games.registry import GAMES
from referee.service.auth.keys import load_or_make_keys
from referee.service.hosting.server import Settings, serving
from referee_admin.archive import Archiver
from referee_admin.backup import back_up
from referee_admin.data_folder import open_store
from referee_client import Referee
from referee_client.bots import play_seat, random_bot
from referee_store.logs import Store

AT_ONCE = 10


async def play(organiser: Referee, game: str, matches: int, rng: Random) -> None:
    decks = await organiser.starter_decks(game)
    for _ in range(matches):
        created = await organiser.create_match(game, ["Ann", "Bo"], decks=decks)
        seats = [organiser.with_token(seat.token) for seat in created.seats]
        await asyncio.gather(*(play_seat(seat, created.match_id, random_bot, rng) for seat in seats))


async def key_bytes(store: Store) -> int:
    """By Redis's own account of each key."""
    names = await store.router.send(0, ("KEYS", "*"))
    return sum([await store.router.send(0, ("MEMORY", "USAGE", name, "SAMPLES", 0)) for name in names])


def file_bytes(folder: Path, pattern: str) -> int:
    return sum(path.stat().st_size for path in folder.rglob(pattern))


async def measure(game: str, matches: int, scratch: Path) -> str:
    data = scratch / "data"
    settings = Settings(load_or_make_keys(data), secrets.token_hex())
    async with open_store(data) as store:
        async with (
            serving(store, settings) as running,
            Referee(running.address, settings.organiser_token) as organiser,
        ):
            await asyncio.gather(
                *(play(organiser, game, matches // AT_ONCE, Random(n)) for n in range(AT_ONCE))
            )
        figures = [(await back_up(data, "", scratch / "backup.gz")).counts["records"]]
        figures += [await key_bytes(store), file_bytes(data, "*.aof"), file_bytes(scratch, "backup.gz")]
        began = time.process_time()
        archived = await Archiver(store, settings.keys, scratch / "archive", 0, 30).run()
        cpu_ms = round(1000 * (time.process_time() - began))
        assert archived.counts["archived"] == matches
        figures += [file_bytes(scratch / "archive", "*.jsonl"), await key_bytes(store), cpu_ms]
    return f"| {GAMES[game].title} | {' | '.join(f'{figure / matches:,.0f}' for figure in figures)} |"


async def main(matches: int) -> None:
    print(
        "| one match of | records | Redis memory | Redis disk | backup | evidence | marker | ms to archive |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for game in GAMES:
        with tempfile.TemporaryDirectory() as scratch:
            print(await measure(game, matches, Path(scratch)), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="The bytes that a match takes.")
    parser.add_argument("--matches", type=int, default=100, choices=range(10, 1001, AT_ONCE), metavar="N")
    system.run(main(parser.parse_args().matches))
