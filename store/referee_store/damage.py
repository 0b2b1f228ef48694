"""Tells the operator of keys that no referee could have written. None of them holds up a log."""

import logging
import time
from collections.abc import Iterable

logger = logging.getLogger(__name__)

_REMINDER_SECONDS = 600


class Damage:
    def __init__(self) -> None:
        self._told_at: dict[str, float] = {}

    def note(self, keys: Iterable[bytes | str]) -> None:
        for key in keys:
            name, now = key.decode() if isinstance(key, bytes) else key, time.monotonic()
            if name in self._told_at and now - self._told_at[name] < _REMINDER_SECONDS:
                continue
            self._told_at[name] = now
            if ":index:" in name:
                message = (
                    "The index %s is damaged. Play goes on, but lists, deadlines and tournaments' results "
                    "may miss some matches until you run `referee admin reindex`"
                )
                logger.error(message, name, extra={"facts": {"key": name}})
            else:
                logger.warning("%s was damaged, and has been mended", name, extra={"facts": {"key": name}})
