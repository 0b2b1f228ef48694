"""How pure code marks long work, so that a server which runs it in a thread can put its tables first."""

import operator
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# Within `aside`, the first is a child process, and the second rests while the event loop is busy.
caller: ContextVar[Callable[..., Any]] = ContextVar("caller", default=operator.call)
looper: ContextVar[Callable[[Iterable[Any]], Iterable[Any]]] = ContextVar("looper", default=iter)


def long_call(work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """For a call into C, which holds the GIL. `work` is a module's own function, and all can be pickled."""
    outcome: T = caller.get()(work, *arguments)
    return outcome


def long_loop(items: Iterable[T]) -> Iterable[T]:
    """For a loop over a whole field of players or tables."""
    return looper.get()(items)
