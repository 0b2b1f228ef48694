"""Viewers of the public page. They ask for what a browser does, and read as little of it as they can."""

import asyncio
import json
import re
import time
import zlib
from collections.abc import Sequence
from contextlib import closing
from functools import lru_cache
from typing import Any
from urllib.parse import urljoin, urlsplit

from websockets.asyncio.client import connect
from websockets.extensions import Extension
from websockets.extensions.permessage_deflate import ClientPerMessageDeflateFactory
from websockets.frames import Frame, Opcode

_LINK = re.compile(r'(?:src|href)="(v/[^"]+)"')
_IMPORT = re.compile(r'(?:from|^import) "(\.[^"]+)";', re.MULTILINE)


class _Http:
    """One connection to the console."""

    def __init__(self, host: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._host, self._reader, self._writer = host, reader, writer
        self.close = writer.close

    @classmethod
    async def to(cls, console: str) -> "_Http":
        url = urlsplit(console)
        return cls(url.netloc, *await asyncio.open_connection(url.hostname, url.port))

    async def fetch(self, path: str, body: str = "", encoding: str = "gzip") -> bytes:
        head = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nhost: {self._host}\r\n"
        self._writer.write(
            f"{head}accept-encoding: {encoding}\r\ncontent-length: {len(body)}\r\n\r\n{body}".encode()
        )
        answer = await self._reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"content-length: (\d+)", answer)
        if not (answer.startswith(b"HTTP/1.1 200") and length):
            raise RuntimeError(f"{path} gave {answer.splitlines()[0].decode()}")
        return await self._reader.readexactly(int(length[1]))


async def files_of_page(console: str) -> list[str]:
    """The paths that a browser with an empty cache asks for."""
    with closing(await _Http.to(console)) as http:
        linked = _LINK.findall((await http.fetch("/", encoding="identity")).decode())
        paths = [*dict.fromkeys(f"/{path}" for path in linked), "/words/en.json"]
        paths.append(urljoin(paths[0], "pages/others.js"))
        for path in paths:
            text = (await http.fetch(path, encoding="identity")).decode() if path.endswith(".js") else ""
            paths += sorted({urljoin(path, name) for name in _IMPORT.findall(text)}.difference(paths))
    return ["/", *paths]


class Viewer:
    def __init__(self) -> None:
        self.has_page = asyncio.Event()
        self.bytes = 0
        # When each edition came, its round, and those of its tables with a result that it sent.
        self.editions: list[tuple[float, int, frozenset[int]]] = []

    async def watch(self, console: str, event: str, files: list[str], arriving: asyncio.Semaphore) -> None:
        async with arriving:
            with closing(await _Http.to(console)) as http:
                for path in files:
                    await http.fetch(path)
                await http.fetch("/qr", json.dumps({"link": f"{console}#/board?event={event}"}))
        url = f"{console.replace('http', 'ws', 1)}stream?language=en"
        options: dict[str, Any] = {
            "proxy": None,
            "ping_interval": None,
            "open_timeout": None,
            "max_size": None,
        }
        async with connect(url, extensions=[_Offer()], **options) as socket:
            await socket.send(
                json.dumps({"stream": "board", "request": {"tournament_id": event}, "token": ""})
            )
            async for message in socket:
                if isinstance(message, bytes):
                    self.bytes += len(message)
                    self.editions.append((time.monotonic(), *_read(message)))
                    self.has_page.set()
        raise RuntimeError("a viewer's stream ended")

    def first_seen(self, round_number: int) -> tuple[dict[int, float], float | None]:
        """When it had each table's result; and a later round, whose standings hold them all."""
        seen: dict[int, float] = {}
        for came, shown, finished in self.editions:
            if shown > round_number:
                return seen, came
            seen = dict.fromkeys(finished if shown == round_number else (), came) | seen
        return seen, None


@lru_cache(32)
def _read(deflated: bytes) -> tuple[int, frozenset[int]]:
    """Viewers get the same bytes, so one reads them for all."""
    data = json.loads(zlib.decompressobj(-15).decompress(deflated + b"\0\0\xff\xff"))["data"]
    rows = (part for part in data["pairings"] if isinstance(part, dict))
    return data["tournament"]["round"], frozenset(row["table"] for row in rows if "result" in row)


class _LeftDeflated(Extension):
    name = ClientPerMessageDeflateFactory.name

    def decode(self, frame: Frame, *, max_size: int | None = None) -> Frame:
        """Text is a beat, or an error after which the stream ends."""
        return Frame(frame.opcode, b"" if frame.opcode is Opcode.TEXT else frame.data)

    def encode(self, frame: Frame) -> Frame:
        return frame


class _Offer(ClientPerMessageDeflateFactory):
    def process_response_params(self, params: Sequence[Any], accepted_extensions: Sequence[Any]) -> Any:
        return _LeftDeflated()
