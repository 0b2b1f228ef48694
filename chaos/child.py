"""A server process that can be killed, frozen and started again on the same port."""

import asyncio
import os
import signal
import socket
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from chaos import skewed

LOOPBACK = "127.0.0.1"

# Becomes the server, and leaves a watcher that kills its group when our end of the pipe closes.
_WITH_WATCHER = 'exec 3<&0; (read _ <&3; kill -9 0) & exec "$@" 3<&-'


class Child:
    def __init__(self, log: Path) -> None:
        self.log = log
        self.command: Sequence[str] = ()
        # Redis exits under a locale that isn't installed.
        self.environment = {"LC_ALL": "C"}
        self.clock_file = log.with_suffix(".clock")
        self.clock_file.write_bytes(bytes(8))
        self._clock_error = skewed.error_in(self.clock_file)
        self._process: subprocess.Popen[bytes] | None = None
        self._reservations: list[socket.socket] = []

    def reserve_port(self) -> int:
        """Bound but not listening, a port is open to our server and is handed to nobody else."""
        reservation = socket.socket()
        reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reservation.bind((LOOPBACK, 0))
        self._reservations.append(reservation)
        return int(reservation.getsockname()[1])

    @property
    def pid(self) -> int:
        assert self._process is not None
        return self._process.pid

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def said(self) -> str:
        return self.log.read_text("utf-8", "replace")

    def move_clock(self, seconds: int) -> None:
        """For a program that was started by way of skewed.py or skewed.c."""
        self._clock_error[0] += seconds * 10**9

    @contextmanager
    def clock_wrong_by(self, seconds: int) -> Iterator[None]:
        self.move_clock(seconds)
        try:
            yield
        finally:
            self.move_clock(-seconds)

    def spawn(self) -> None:
        self.kill()
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", _WITH_WATCHER, "child", *self.command],
                # None of the user's own settings.
                env={name: value for name, value in os.environ.items() if not name.startswith("REFEREE_")}
                | self.environment,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def kill(self) -> None:
        """kill -9, and whatever it has forked with it."""
        if self._process is not None and self._process.stdin is not None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.stdin.close()
            self._process.wait()
            self._process = None

    async def terminate(self) -> None:
        if self._process is not None:
            self._process.terminate()
            with suppress(subprocess.TimeoutExpired):
                await asyncio.to_thread(self._process.wait, 30)
            self.kill()

    @contextmanager
    def frozen(self) -> Iterator[None]:
        process = self._process
        assert process is not None
        process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            process.send_signal(signal.SIGCONT)

    def close(self) -> None:
        self.kill()
        for reservation in self._reservations:
            reservation.close()
