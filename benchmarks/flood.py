"""What one misbehaving client does to another table's latency.

    python benchmarks/flood.py [--seconds S]

It starts a referee of its own on loopback. One table plays an action every 10 ms on Play, while another
process misbehaves from the same address. The time includes the burst that the rate limit allows.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import grpc
import psutil
import uvloop

from referee.v1 import match_service_pb2 as pb
from referee.v1.dispute_pb2 import RULING_KIND_NOTE, Ruling
from referee_client import Referee, RefereeError
from referee_client.bench import bench
from referee_client.connection import credentials

TOKEN = "the-benchmark's-organiser"
MOST_CALLS = 200_000
SERVICE = "/referee.v1.MatchService"


class Mischief:
    def __init__(self, organiser: Referee, match: pb.CreateMatchResponse) -> None:
        self.match_id = match.match_id
        self.seat = organiser.with_token(match.seats[0].token)
        self.endings: Counter[str] = Counter()
        # Small windows, so that a reader who stalls is felt at once.
        self._held: list[object] = []
        # Raw bytes go in, which gRPC's stubs have no type for.
        self._channel: Any = grpc.aio.insecure_channel(
            organiser.connection.address, [("grpc.http2.bdp_probe", 0), ("grpc.enable_http_proxy", 0)]
        )
        self._view = pb.GetViewRequest(match_id=match.match_id).SerializeToString()

    async def nothing(self) -> None:
        """nobody misbehaves"""

    async def views(self) -> None:
        """a player keeps 256 GetView calls going"""
        await self._flood(256, lambda: self._call(self._view, self.seat.token))

    async def bad_tokens(self) -> None:
        """256 calls going, each with a new bad token"""
        await self._flood(256, lambda: self._call(self._view, f"seat.{self.endings.total()}.a.0"))

    async def illegal_moves(self) -> None:
        """a player sends illegal moves on 16 Play streams"""

        async def play() -> None:
            async with await self.seat.sit(self.match_id) as seat:
                await self._flood(1, lambda: seat.act("hit 6", "a stale prompt"))

        await asyncio.gather(*(play() for _ in range(16)))

    async def large_messages(self) -> None:
        """a player keeps 256 messages of 4 MB going"""
        request = pb.GetViewRequest(match_id="x" * 4_000_000).SerializeToString()
        await self._flood(256, lambda: self._call(request, self.seat.token))

    async def stalled_watchers(self) -> None:
        """500 watchers of a 400 kB match read nothing"""
        request = pb.WatchRequest(match_id=self.match_id).SerializeToString()
        self._held = [self._channel.unary_stream(f"{SERVICE}/Watch")(request) for _ in range(500)]

    async def silent_calls(self) -> None:
        """1,000 calls never send their request"""
        self._held = [self._channel.stream_stream(f"{SERVICE}/Play")() for _ in range(1_000)]

    def _call(self, request: bytes, token: str) -> Any:
        return self._channel.unary_unary(f"{SERVICE}/GetView")(request, metadata=credentials(token))

    async def _flood(self, at_once: int, call: Callable[[], Awaitable[object]]) -> None:
        async def keep_calling() -> None:
            while self.endings.total() < MOST_CALLS:
                try:
                    await call()
                    code = grpc.StatusCode.OK
                except grpc.aio.AioRpcError as error:
                    code = error.code()
                except RefereeError as error:
                    code = error.code
                self.endings["limited" if code == grpc.StatusCode.RESOURCE_EXHAUSTED else "answered"] += 1

        await asyncio.gather(*(keep_calling() for _ in range(at_once)))


KINDS = [name for name in vars(Mischief) if not name.startswith("_")]


async def misbehave(kind: str, address: str, seconds: float) -> None:
    async with Referee(address, TOKEN) as organiser:
        match = await organiser.create_match("bash-and-smash", ["Noisy", "Absent"])
        for _ in range(200 if kind == "stalled_watchers" else 0):
            await organiser.judging.rule(match.match_id, Ruling(kind=RULING_KIND_NOTE, reason="x" * 2_000))
        mischief = Mischief(organiser, match)
        print(flush=True)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await getattr(mischief, kind)()
                await asyncio.sleep(seconds)
        print(json.dumps(mischief.endings), flush=True)


async def play(address: str, seconds: float, server: psutil.Process) -> tuple[float, float, float]:
    """The median and 99th percentile in milliseconds, and the referee's most memory in megabytes."""
    async with Referee(address, TOKEN) as organiser:
        table = asyncio.create_task(bench(organiser, "bash-and-smash", 1, seconds, think_seconds=0.01))
        memory = 0
        while not (await asyncio.wait([table], timeout=0.1))[0]:
            memory = max(memory, server.memory_info().rss)
        return table.result().p50_ms, table.result().p99_ms, memory / 1e6


def trial(kind: str, seconds: float, runner: asyncio.Runner) -> str:
    with tempfile.TemporaryDirectory() as folder:
        serve = [sys.executable, "-m", "referee_cli", "serve", "--json", "--port", "0", "--data", folder]
        own = {name: value for name, value in os.environ.items() if name != "REFEREE_REDIS"}
        env = {**own, "REFEREE_ORGANISER_TOKEN": TOKEN, "XDG_STATE_HOME": folder}
        with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=env) as server:
            try:
                assert server.stdout is not None
                address = json.loads(server.stdout.readline())["address"]
                command = [sys.executable, str(Path(__file__)), "--seconds", str(seconds), kind, address]
                with subprocess.Popen(command, stdout=subprocess.PIPE) as client:
                    assert client.stdout is not None
                    client.stdout.readline()
                    process, began = psutil.Process(server.pid), time.monotonic()
                    cpu_before = sum(process.cpu_times()[:2])
                    p50, p99, memory = runner.run(play(address, seconds, process))
                    cpu = (sum(process.cpu_times()[:2]) - cpu_before) / (time.monotonic() - began)
                    endings = Counter(json.loads(client.stdout.readline()))
            finally:
                server.terminate()
    figures = f"{p50:.1f} | {p99:.1f} | {cpu:.0%} | {memory:.0f}"
    calls = f"{endings['answered']:,} / {endings['limited']:,}"
    return f"| {getattr(Mischief, kind).__doc__} | {figures} | {calls} |"


def main() -> None:
    parser = argparse.ArgumentParser(description="What one misbehaving client does to another table.")
    parser.add_argument("--seconds", type=int, default=15, choices=range(1, 61), metavar="S")
    parser.add_argument("role", nargs="*", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.role:
        kind, address = arguments.role
        uvloop.run(misbehave(kind, address, arguments.seconds))
        return
    print("| meanwhile | p50 ms | p99 ms | referee CPU | referee MB | its calls answered / limited |")
    print("|---|--:|--:|--:|--:|--:|")
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        for kind in KINDS:
            print(trial(kind, arguments.seconds, runner), flush=True)


if __name__ == "__main__":
    main()
