"""A server under test, and what it costs."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

ORGANISER_TOKEN = "the-benchmarks-organiser"


class Server(NamedTuple):
    address: str
    process: psutil.Process

    def cpu_seconds(self) -> tuple[float, float]:
        """User and system time: the server's own, and its children's, which is its Redis."""
        children = self.process.children(recursive=True)
        return sum(self.process.cpu_times()[:2]), sum(sum(child.cpu_times()[:2]) for child in children)

    def megabytes(self) -> float:
        return float(self.process.memory_info().rss) / 1e6


@contextmanager
def started(*command: str, environment: Mapping[str, str] | None = None) -> Iterator[Server]:
    """`{}` in the command is a new folder. The server prints its address or port as JSON when it is ready."""
    with tempfile.TemporaryDirectory(prefix="referee-bench-") as folder:
        Path(folder, "organiser-token").write_text(ORGANISER_TOKEN, encoding="utf-8")
        words = [word.replace("{}", folder) for word in command]
        with subprocess.Popen(
            words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
        ) as process:
            try:
                assert process.stdout is not None
                ready = json.loads(process.stdout.readline())
                yield Server(
                    ready.get("address") or f"127.0.0.1:{ready['port']}", psutil.Process(process.pid)
                )
            finally:
                process.terminate()


def referee() -> AbstractContextManager[Server]:
    return started(sys.executable, "-m", "referee_cli", "serve", "--json", "--port", "0", "--data", "{}")
