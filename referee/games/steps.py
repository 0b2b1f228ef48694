"""Work, counted in steps of about a microsecond. Unlike time, the count is the same in every replay."""

import threading
from math import inf

# About 10 ms.
QUICK = 10_000


class OverBudget(Exception):
    """An action needs more steps than its game allows. The match is then paused for a judge (REF-16)."""


class NeedsLonger(BaseException):
    """Work under `quickly` has used up its allowance. It is no verdict, so no `except Exception` takes it."""


class _Meter:
    __slots__ = ("allowance_ends", "budget_ends", "spent", "stop")

    def __init__(self) -> None:
        self.spent = 0
        self.set(inf, inf)

    def set(self, budget_ends: float, allowance_ends: float) -> None:
        self.budget_ends, self.allowance_ends = budget_ends, allowance_ends
        self.stop = budget_ends if budget_ends < allowance_ends else allowance_ends


class _Thread(threading.local):
    def __init__(self) -> None:
        self.meter = _Meter()


_thread = _Thread()


def spend(steps: int) -> None:
    """Counts work that is about to be done. The count must not depend on what a cache holds."""
    meter = _thread.meter
    meter.spent += steps
    if meter.spent > meter.stop:
        raise OverBudget if meter.spent > meter.budget_ends else NeedsLonger


def take_long() -> None:
    """Before long work that a process does once, and that therefore no budget may count."""
    if _thread.meter.allowance_ends < inf:
        raise NeedsLonger


def spent() -> int:
    """By this thread so far."""
    return _thread.meter.spent


class budget:
    """`with budget(steps):` raises OverBudget once more are spent inside. No outer budget pays for them."""

    def __init__(self, steps: float) -> None:
        self._steps = steps

    def __enter__(self) -> None:
        meter = _thread.meter
        self._outer_left = meter.budget_ends - meter.spent
        meter.set(meter.spent + self._steps, meter.allowance_ends)

    def __exit__(self, *_: object) -> None:
        meter = _thread.meter
        meter.set(meter.spent + self._outer_left, meter.allowance_ends)


class quickly:
    """`with quickly():` raises NeedsLonger, for pure work that can then be done again off the event loop.

    Never await inside it.
    """

    def __init__(self, steps: int = QUICK) -> None:
        self._steps = steps

    def __enter__(self) -> None:
        meter = _thread.meter
        self._meter, self._outer, ends = meter, meter.allowance_ends, meter.spent + self._steps
        if ends < self._outer:
            meter.set(meter.budget_ends, ends)

    def __exit__(self, *_: object) -> None:
        self._meter.set(self._meter.budget_ends, self._outer)
