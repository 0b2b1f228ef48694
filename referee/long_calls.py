"""How pure code marks a call into C that holds the GIL for long, which no thread can hide from a server."""

import operator
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# Within `aside`, it is a child process.
caller: ContextVar[Callable[..., Any]] = ContextVar("caller", default=operator.call)


def long_call(work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """`work` is a module's own function, and what goes in and out can be pickled."""
    outcome: T = caller.get()(work, *arguments)
    return outcome
