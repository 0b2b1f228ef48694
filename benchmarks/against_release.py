"""CPU for an action and for `verify`: the latest commit beside a release's, at the same time.

Run it with `python -m benchmarks.against_release REVISION [ROUNDS]`.
"""

import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from random import Random

from benchmarks import servers, throughput
from corpus.release import Release
from referee.games.registry import GAMES
from referee_client import Referee
from referee_client.bots import play_seat, random_bot

# So many matches of each are verified.
_GAMES = {"bash-and-smash": 300, "precious-memories": 40}


def _serving(release: Release) -> Callable[[], AbstractContextManager[servers.Server]]:
    command = (str(release.command), "serve", "--json", "--port", "0", "--data", "{}")
    return partial(servers.started, *command, environment=release.environment)


def _action_us(release: Release, game: str) -> float:
    return throughput.measure(
        throughput.Contender(_serving(release), partial(throughput.bench_command, game))
    ).total_us


async def _write_evidence(release: Release, game: str, folder: Path) -> int:
    """Returns how many records it holds."""

    async def play(number: int) -> int:
        match = await organiser.create_match(game, ["A", "B"], decks=decks)
        players = (organiser.with_token(seat.token) for seat in match.seats)
        views = await asyncio.gather(
            *(play_seat(one, match.match_id, random_bot, Random(number)) for one in players)
        )
        (folder / f"{number}.jsonl").write_bytes(await organiser.export(match.match_id))
        return views[0].seq

    folder.mkdir()
    with _serving(release)() as server:
        async with Referee(server.address, servers.ORGANISER_TOKEN) as organiser:
            decks = list(GAMES[game].starter_decks().values())  # The same for both.
            return sum(await asyncio.gather(*map(play, range(_GAMES[game]))))


def _verify_us(release: Release, folder: Path, records: int) -> float:
    """The whole command, with its start-up and its workers."""
    with subprocess.Popen([release.command, "verify", folder], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{release.command} doesn't verify {folder}"
    return 1e6 * (usage.ru_utime + usage.ru_stime) / records


def _row(title: str, measures: Sequence[Callable[[], float]], rounds: int) -> None:
    """Both run at once, and the ratio is taken within a round: the machine's speed drifts by the second."""
    with ThreadPoolExecutor(len(measures)) as pool:
        runs = [list(pool.map(lambda measure: measure(), measures)) for _ in range(rounds)]
    then, now = map(statistics.median, zip(*runs, strict=True))
    ratios = [run[1] / run[0] for run in runs]
    spread = f"{statistics.median(ratios):.2f} | {min(ratios):.2f}–{max(ratios):.2f}"
    print(f"| {title} | {then:,.0f} | {now:,.0f} | {spread} |", flush=True)


def main(revision: str, rounds: int) -> None:
    # Both are installed alike: the development tools' packages slow a command's start.
    released, today = Release(revision), Release("HEAD")
    print(f"| CPU µs | {revision} | today | today over {revision} | range |\n|---|---|---|---|---|")
    for game in _GAMES:
        _row(f"{game}: an action", [partial(_action_us, one, game) for one in (released, today)], rounds)
        with tempfile.TemporaryDirectory(prefix="referee-bench-") as scratch:
            old, new = (
                (folder, asyncio.run(_write_evidence(release, game, folder)))
                for release, folder in ((released, Path(scratch, "old")), (today, Path(scratch, "new")))
            )
            for title, files in (("the release's files", old), ("each one's own files", new)):
                measures = partial(_verify_us, released, *old), partial(_verify_us, today, *files)
                _row(f"{game}: verifying a record of {title}", measures, rounds)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 5)
