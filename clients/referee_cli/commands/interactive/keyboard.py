"""Lines from standard input, without blocking the event loop."""

import asyncio
import os
import sys
import threading
from contextlib import suppress


class Keyboard:
    def __init__(self) -> None:
        self.is_live = sys.stdin.isatty()
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        self._next: list[str | None] = []
        self._encoding = sys.stdin.encoding if self.is_live else "utf-8-sig"
        if self.is_live and sys.platform == "win32":
            # Beneath `sys.stdin`, a console speaks its own code page.
            self._encoding = os.device_encoding(sys.stdin.fileno()) or self._encoding
        threading.Thread(target=self._read, args=(asyncio.get_running_loop(),), daemon=True).start()

    async def line(self) -> str:
        """Raises EOFError."""
        line = await self.next_line()
        if line is None:
            raise EOFError
        self._next.clear()
        return line

    async def next_line(self) -> str | None:
        """It is left to be read. None is the end."""
        if not self._next:
            self._next.append(await self._lines.get())
        return self._next[0]

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        # Unbuffered: a daemon thread that holds a buffer's lock would abort the interpreter's exit.
        with suppress(RuntimeError), os.fdopen(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as typed:
            for line in typed:
                loop.call_soon_threadsafe(
                    self._lines.put_nowait, line.decode(self._encoding, "replace").strip()
                )
            loop.call_soon_threadsafe(self._lines.put_nowait, None)
