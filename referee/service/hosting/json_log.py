"""The log: one JSON object a line, on standard error."""

import json
import logging
import os
import queue
import re
import threading
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

# Nothing is meant to log one. This is for an exception's text, which nobody chose.
_SECRETS = (
    r"\b(?:seat|judge|player|organiser|staff|ticket|sign-up)\.(?:[\w-]+\.)*[0-9a-f]{32,}"
    r"|(?<=Bearer )\S+|(?<=://)[^\s/]*(?=@)"
)
_OUR_LOGGERS = ("referee", "referee_admin", "referee_store")
_MOST_WAITING_LINES = 10_000
_FLUSH_SECONDS = 2


class JsonFormatter(logging.Formatter):
    """`extra={"facts": {...}}` adds fields."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        super().__init__()
        self._secrets = re.compile("|".join([*map(re.escape, filter(None, secrets)), _SECRETS]))

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": self._redacted(record.getMessage()),
        }
        for name, fact in getattr(record, "facts", {}).items():
            line[name] = self._redacted(fact) if isinstance(fact, str) else fact
        error = record.exc_info[1] if record.exc_info else None
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if error is not None:
            line["error"] = self._redacted(f"{type(error).__name__}: {error}")
            frames = traceback.extract_tb(error.__traceback__)
            line["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(line)

    def _redacted(self, text: str) -> str:
        return self._secrets.sub("***", text)


class _Writer(logging.Handler):
    """Writes from a thread, and drops lines if nobody reads them: a full pipe must not stop the matches."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: queue.Queue[str | None] = queue.Queue(_MOST_WAITING_LINES)
        self._thread = threading.Thread(target=self._write_all, daemon=True)
        self._thread.start()

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self._lines.put_nowait(self.format(record))
        except queue.Full:
            pass
        except Exception:
            self.handleError(record)

    def finish(self) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(None)
        self._thread.join(_FLUSH_SECONDS)

    def _write_all(self) -> None:
        while (line := self._lines.get()) is not None:
            # One write a line keeps the workers' lines apart.
            with suppress(OSError):
                os.write(2, f"{line}\n".encode())


@contextmanager
def logging_json(secrets: Iterable[str], *, every_call: bool = False) -> Iterator[None]:
    writer = _Writer()
    writer.setFormatter(JsonFormatter(secrets))
    logging.getLogger().addHandler(writer)
    logging.captureWarnings(True)
    for name in _OUR_LOGGERS:
        logging.getLogger(name).setLevel(logging.DEBUG if every_call else logging.INFO)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(writer)
        writer.finish()
