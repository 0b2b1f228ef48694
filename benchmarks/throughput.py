"""Server CPU for each accepted action: the referee, beside a bare floor and boardgame.io.

Run it with `python -m benchmarks.throughput [ROUNDS]`.
"""

import json
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import servers
from benchmarks.servers import Server

MATCHES = 64
WARM_UP_SECONDS = 3
SECONDS = 8
_BOARDGAME_IO = Path(__file__).with_name("boardgame_io")
_RATIOS = {
    "BASH&SMASH! against boardgame.io in memory": ("referee, BASH&SMASH!", "boardgame.io, in memory"),
    "BASH&SMASH! against boardgame.io's file store": ("referee, BASH&SMASH!", "boardgame.io, file store"),
    "Precious Memories against BASH&SMASH!": ("referee, Precious Memories", "referee, BASH&SMASH!"),
}


class Contender(NamedTuple):
    start: Callable[[], AbstractContextManager[Server]]
    # The command that loads a server, and prints its figures as JSON.
    load: Callable[[Server], list[str]]


class Run(NamedTuple):
    total_us: float
    redis_us: float
    per_second: float
    p50_ms: float
    p99_ms: float


def bench_command(game: str, server: Server, signed: bool = False) -> list[str]:
    target = ["--server", server.address, "--token", servers.ORGANISER_TOKEN]
    return [
        sys.executable,
        "-m",
        "referee_cli",
        "bench",
        "--json",
        "--game",
        game,
        *target,
        *["--signed"] * signed,
    ]


def _boardgame_io(*store: str) -> Contender:
    return Contender(
        partial(servers.started, "node", str(_BOARDGAME_IO / "server.js"), "--store", *store),
        lambda server: ["node", str(_BOARDGAME_IO / "load.js"), "--port", server.address.rpartition(":")[2]],
    )


def contenders() -> dict[str, Contender]:
    floor = partial(servers.started, sys.executable, "-m", "benchmarks.floor", "{}")
    found = {
        "referee, BASH&SMASH!": Contender(servers.referee, partial(bench_command, "bash-and-smash")),
        "referee, Precious Memories": Contender(servers.referee, partial(bench_command, "precious-memories")),
        "floor: gRPC, append, sign": Contender(floor, partial(bench_command, "bash-and-smash")),
    }
    if shutil.which("npm") is None:
        print("boardgame.io is left out: it needs Node and npm.")
        return found
    if not (_BOARDGAME_IO / "node_modules").exists():
        subprocess.run(["npm", "ci", "--silent"], cwd=_BOARDGAME_IO, check=True)
    return {
        **found,
        "boardgame.io, in memory": _boardgame_io("memory"),
        "boardgame.io, file store": _boardgame_io("file", "--dir", "{}/matches"),
    }


def measure(contender: Contender) -> Run:
    with contender.start() as server:

        def load(seconds: int) -> Any:
            command = [*contender.load(server), "--matches", str(MATCHES), "--seconds", str(seconds)]
            return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=120).stdout)

        load(WARM_UP_SECONDS)
        before = server.cpu_seconds()
        figures = load(SECONDS)
        own, redis = (
            1e6 * (b - a) / figures["accepted"] for a, b in zip(before, server.cpu_seconds(), strict=True)
        )
    return Run(
        own + redis, redis, figures["accepted"] / figures["seconds"], figures["p50_ms"], figures["p99_ms"]
    )


def main(rounds: int) -> None:
    field = contenders()
    # Taking turns spreads the machine's moods evenly.
    runs = [{name: measure(contender) for name, contender in field.items()} for _ in range(rounds)]
    print("| server | CPU µs an action | range | Redis's share | actions a second | p50 ms | p99 ms |")
    print("|---|---|---|---|---|---|---|")
    for name in field:
        totals = [run[name].total_us for run in runs]
        total, redis, rate, p50, p99 = map(statistics.median, zip(*(run[name] for run in runs), strict=True))
        cpu = f"{total:,.0f} | {min(totals):,.0f}–{max(totals):,.0f} | {redis:.0f}"
        print(f"| {name} | {cpu} | {rate:,.0f} | {p50:.0f} | {p99:.0f} |")
    print("\n| actions for each CPU second | is | range |\n|---|---|---|")
    for title, (ours, theirs) in _RATIOS.items():
        if theirs in field:
            ratios = [run[theirs].total_us / run[ours].total_us for run in runs]
            print(f"| {title} | {statistics.median(ratios):.2f}× | {min(ratios):.2f}–{max(ratios):.2f} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5)
