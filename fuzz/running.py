"""Tries one parser in a child process, which a bad input may well kill."""

import multiprocessing
import os
import resource
import signal
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import chdir
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from referee.errors import BadInput, Refusal
from referee.locales.languages import LANGUAGES
from referee.locales.wording import speaking

_MOST_BYTES = 200_000
_MOST_MEMORY = 1024**3
_CLEAR = ("read", "refused")


class Target(NamedTuple):
    samples: Callable[[], Sequence[str | bytes]]
    mutate: Callable[[bytes, bytes, Random], bytes]
    # It runs in an empty folder of its own.
    read: Callable[[bytes], object]
    # Of --inputs: less for what is slow to read.
    share: float = 1


@dataclass
class Outcome:
    counts: Counter[str] = field(default_factory=Counter)
    # The shortest input for each way of failing.
    faults: dict[str, bytes] = field(default_factory=dict)
    cpu_seconds: float = 0


def fuzz(target: Target, seed: int, count: int, cpu_seconds: float = 5) -> Outcome:
    """An input that takes over `cpu_seconds` counts as a hang."""
    outcome, began = Outcome(), sum(os.times()[:4])
    samples = [one.encode() if isinstance(one, str) else one for one in target.samples()]
    # Whatever it builds on first use, such as a grammar, each child then has.
    with TemporaryDirectory() as folder, chdir(folder):
        _verdict(target, samples[0])
    while (done := outcome.counts.total()) < count:
        receiver, sender = multiprocessing.Pipe(duplex=False)
        with TemporaryDirectory() as folder, receiver:
            child = multiprocessing.get_context("fork").Process(
                target=_try_all, args=(target, samples, seed, range(done, count), cpu_seconds, folder, sender)
            )
            child.start()
            sender.close()
            for number in range(done, count):
                try:
                    verdict = receiver.recv()
                except EOFError:
                    child.join()
                    is_late = child.exitcode == -signal.SIGPROF
                    verdict = "it hangs" if is_late else f"the process dies with status {child.exitcode}"
                outcome.counts[verdict if verdict in _CLEAR else "failed"] += 1
                if verdict not in _CLEAR:
                    data = _input(target, samples, seed, number)
                    outcome.faults[verdict] = min(outcome.faults.get(verdict, data), data, key=len)
                    if verdict.startswith(("it hangs", "the process dies")):
                        break
            child.join()
    outcome.cpu_seconds = sum(os.times()[:4]) - began
    return outcome


def _input(target: Target, samples: Sequence[bytes], seed: int, number: int) -> bytes:
    rng = Random(f"{seed} {number}")
    data = rng.choice(samples)
    limit = len(data) + _MOST_BYTES
    for _ in range(rng.choice((1, 1, 1, 2, 3))):
        data = target.mutate(data, rng.choice(samples), rng)[:limit]
    return data


def _try_all(
    target: Target,
    samples: Sequence[bytes],
    seed: int,
    numbers: range,
    cpu_seconds: float,
    folder: str,
    sender: Connection,
) -> None:
    os.chdir(folder)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + _MOST_MEMORY,) * 2)
    for number in numbers:
        data = _input(target, samples, seed, number)
        # With no handler, the signal ends even a loop in native code.
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        with speaking(list(LANGUAGES)[number % len(LANGUAGES)]):
            verdict = _verdict(target, data)
        signal.setitimer(signal.ITIMER_PROF, 0)
        sender.send(verdict)


def _verdict(target: Target, data: bytes) -> str:
    try:
        target.read(data)
    except (BadInput, Refusal) as error:
        if str(error).strip() and not any("\ud800" <= letter <= "\udfff" for letter in str(error)):
            return "refused"
        return "its error is empty, or can't be printed"
    except BaseException as error:  # A panic in Rust is no Exception.
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if "site-packages" not in frame.filename][-1]
        where = "" if isinstance(error, RecursionError) else f" at {Path(own.filename).name}:{own.lineno}"
        return f"{type(error).__name__}{where}"
    return "read"
