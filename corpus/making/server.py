"""A release's `referee serve`."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from corpus.release import Release
from referee_client import Referee

# The referee notices a silence of over 1.5 seconds.
_OUTAGE_SECONDS = 2


class Server:
    def __init__(self, release: Release, data: Path) -> None:
        self._release = release
        self._data = data
        self.address = "127.0.0.1:0"

    @property
    def organiser_token(self) -> str:
        return (self._data / "organiser-token").read_text().strip()

    @property
    def signing_key(self) -> Ed25519PrivateKey:
        keys = json.loads((self._data / "keys.json").read_text())
        return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(keys["signing_key"]))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Referee]:
        """Gives the organiser."""
        await self._start()
        try:
            async with Referee(self.address, self.organiser_token) as organiser:
                organiser.connection.first_patience = organiser.connection.patience
                yield organiser
        finally:
            await self._stop()

    async def outage(self) -> None:
        await self._stop()
        await asyncio.sleep(_OUTAGE_SECONDS)
        await self._start()

    async def _start(self) -> None:
        log, port = self._data.with_suffix(".log"), self.address.rpartition(":")[2]
        with log.open("a") as errors:
            self._process = await asyncio.create_subprocess_exec(
                *(self._release.command, "serve", "--json", "--port", port, "--data", self._data),
                stdout=asyncio.subprocess.PIPE,
                stderr=errors,
                env=self._release.environment,
            )
        assert self._process.stdout
        ready = await self._process.stdout.readline()
        if b"address" not in ready:
            raise RuntimeError(f"The referee did not start: {ready.decode()}{log.read_text('utf-8')}")
        self.address = json.loads(ready)["address"]

    async def _stop(self) -> None:
        if self._process.returncode is None:
            self._process.terminate()
        await self._process.communicate()
