"""Sign-ups that fail leave no record, yet each has had its deck read.

They count against their sender, not the event, whose limit one stranger could then keep used up.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from referee.errors import BadInput, Refusal
from referee.locales.wording import say
from referee.service.clock import Clock
from referee.service.failures import Exhausted

# Large, since a whole hall may have one address.
PER_MINUTE = 120
_MINUTE_MS = 60_000


class FaultyForms:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        # Oldest first: when, and whose.
        self._times: deque[int] = deque()
        self._senders: deque[tuple[str, str]] = deque()

    @contextmanager
    def counting(self, tournament_id: str, sender: str) -> Iterator[None]:
        now = self._clock()
        while self._times and not now - _MINUTE_MS < self._times[0] <= now:
            self._times.popleft()
            self._senders.popleft()
        if self._senders.count((tournament_id, sender)) >= PER_MINUTE:
            raise Exhausted(say("Too many sign-ups from your network have failed. Try again in a minute."))
        try:
            yield
        except (BadInput, Refusal):
            self._times.append(self._clock())
            self._senders.append((tournament_id, sender))
            raise
