"""Plays a day in the hall, and prints what was measured. It exits with 1 if anybody failed."""

import argparse
import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise

import psutil

from benchmarks import servers
from benchmarks.hall.day import Day, Size
from benchmarks.servers import Server
from referee import system
from referee_client import Referee

_TABLE_MS, _VIEWER_SECONDS, _MEGABYTES = 100, 3, 1_000
_SAMPLE_SECONDS = 0.25
_SAMPLES_A_FAMILY = 12


@contextmanager
def _console(referee: Server) -> Iterator[Server]:
    command = (
        sys.executable,
        "-m",
        "referee_cli",
        "console",
        "--json",
        "--port",
        "0",
        "--server",
        referee.address,
    )
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout is not None
            yield Server(json.loads(process.stdout.readline())["console"], psutil.Process(process.pid))
        finally:
            process.terminate()


async def _follow_memory(parts: dict[str, Server], peaks: dict[str, float]) -> None:
    while True:
        # Finding children is slow.
        families = {
            name: [server.process, *await asyncio.to_thread(server.process.children, recursive=True)]
            for name, server in parts.items()
        }
        for _ in range(_SAMPLES_A_FAMILY):
            for name, family in families.items():
                peaks[name] = max(peaks.get(name, 0), sum(map(_megabytes, family)))
            await asyncio.sleep(_SAMPLE_SECONDS)


def _megabytes(process: psutil.Process) -> float:
    with suppress(psutil.NoSuchProcess):
        return float(process.memory_info().rss) / 1e6
    return 0


def _row(what: str, figure: str, target: str = "", is_met: bool = True) -> None:
    print(f"| {what} | {figure} | {target}{'' if is_met else ': MISSED'} |", flush=True)


def _percentiles(values: Sequence[float]) -> list[float]:
    """p50, p99 and the largest."""
    ordered = sorted(values) or [float("nan")]
    return [ordered[int(share * len(ordered))] for share in (0.5, 0.99)] + ordered[-1:]


def _report_tables(day: Day) -> None:
    def row(what: str, start: float, end: float, has_target: bool = False) -> None:
        waits = [1000 * wait for table in day.tables for due, wait in table.actions if start <= due < end]
        p50, p99, most = _percentiles(waits)
        figure = f"p50 {p50:,.1f} ms, p99 {p99:,.1f} ms, max {most:,.0f} ms"
        figure += f" ({len(waits):,} in {end - start:.0f} s)"
        _row(what, figure, f"p99 under {_TABLE_MS} ms" * has_target, p99 < _TABLE_MS or not has_target)

    row(
        "an action, from when it was due", min(day.phases.values()), max(day.phases.values()), has_target=True
    )
    for (phase, start), (_, end) in pairwise(day.phases.items()):
        row(f"… {phase}", start, end)


def _report_viewers(day: Day) -> None:
    played = day.size.round
    results = {table.number: table.results[played] for table in day.tables if played in table.results}
    waits = []
    for viewer in day.viewers:
        seen, moved_on = viewer.first_seen(played)
        waits += [came - sent for table, sent in results.items() if (came := seen.get(table, moved_on))]
    p50, _, most = _percentiles(waits)
    figure = f"p50 {p50:.2f} s, max {most:.2f} s ({len(results):,} results, {len(day.viewers):,} viewers)"
    _row("from a result to a viewer", figure, f"under {_VIEWER_SECONDS} s", most < _VIEWER_SECONDS)
    _row(
        "sent to each viewer",
        f"{max(viewer.bytes for viewer in day.viewers) / 1e3:,.0f} kB, without the page's files",
    )


async def measure(size: Size, referee: Server, console: Server) -> bool:
    """Whether nobody failed."""
    parts, peaks = {"the referee and its Redis": referee, "the console": console}, dict[str, float]()

    def cpu() -> list[float]:
        return [*referee.cpu_seconds(), sum(console.cpu_seconds()), time.process_time()]

    sampling = asyncio.create_task(_follow_memory(parts, peaks))
    async with Referee(referee.address, servers.ORGANISER_TOKEN) as organiser:
        day = Day(organiser, console.address, size)
        try:
            await day.gather()
            began, before = time.monotonic(), cpu()
            await day.play()
            shares = [
                (now - then) / (time.monotonic() - began) for then, now in zip(before, cpu(), strict=True)
            ]
        finally:
            sampling.cancel()
            await day.leave()

    print(f"| {size.players:,} players, round {size.round} | figure | target |\n|---|---|---|")
    _report_tables(day)
    _report_viewers(day)
    failed = {
        kind: sum(count for (who, _), count in day.failures.items() if who == kind)
        for kind in ("players", "tables", "viewers")
    }
    _row("failed", ", ".join(f"{count} {kind}" for kind, count in failed.items()), "none", not day.failures)
    memory = ", ".join(f"{name} {peak:,.0f} MB" for name, peak in peaks.items())
    _row("peak memory", memory, "under 1 GB together", sum(peaks.values()) < _MEGABYTES)
    names = ("the referee", "Redis", "the console", "this load")
    _row(
        "CPU, of one core",
        ", ".join(f"{name} {share:.0%}" for name, share in zip(names, shares, strict=True)),
    )
    for (kind, why), count in day.failures.items():
        print(f"{count} {kind} failed: {why}", file=sys.stderr)
    return not day.failures


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.hall", description=__doc__)
    parser.add_argument("--players", type=int, default=1024, help="an even number")
    parser.add_argument("--viewers", type=int, default=500)
    parser.add_argument(
        "--round", type=int, default=4, help="the one that is played; earlier ones are entered by hand"
    )
    parser.add_argument("--seconds", type=float, default=80, help="of play, besides the pairing")
    parser.add_argument("--interval", type=float, default=2, help="the seconds between one table's actions")
    size = Size(**vars(parser.parse_args()))
    if size.players % 2 or min(size) <= 0 or size.players <= size.round + 2:
        parser.error("each figure is above 0, and the players are even and enough for two more rounds")
    with servers.referee() as referee, _console(referee) as console:
        has_passed = system.run(measure(size, referee, console))
    sys.exit(0 if has_passed else 1)


if __name__ == "__main__":
    main()
