"""One call in a process of its own: for what holds the GIL for long, swells the heap, or may crash.

The process ends with its call, so its memory is given back. As a program, it reads the call from standard
input, and writes the outcome to standard output.
"""

import ctypes
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, TypeVarTuple

from referee.errors import BadInput
from referee.locales.wording import language, speaking

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_NICENESS = 5
_PR_SET_PDEATHSIG = 1


class ChildEnded(ChildProcessError):
    """Without an answer."""

    def __init__(self, status: int) -> None:
        super().__init__(f"a child process ended with status {status}")
        self.status = status


class Child:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._is_unwanted = False

    def call(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Waits for `work`, a module's own function, in the caller's language. Raises BadInput or OSError."""
        # -P: a folder named `referee` in the working directory is not ours.
        command = [sys.executable, "-P", "-m", __name__]
        # In a session of its own, Ctrl-C doesn't reach it while the referee lets calls finish.
        process = self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        assert process.stdin and process.stdout
        try:
            if self._is_unwanted:
                process.kill()
            # Straight through the pipes, so that the GIL is given up after every frame.
            pickle.dump((language(), work, arguments), process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            outcome: T = pickle.load(process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise ChildEnded(process.wait()) from None
        finally:
            process.kill()
            with suppress(BrokenPipeError), process:
                pass
        if isinstance(outcome, BadInput):
            raise outcome
        return outcome

    def stop(self) -> None:
        """From another thread."""
        self._is_unwanted = True
        if self._process is not None:
            self._process.kill()


def _die_with_the_parent() -> None:
    """Its end of the pipe closes even on kill -9."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _main() -> None:
    if sys.platform == "linux":
        # The thread below can't run while C code holds the GIL.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
    if sys.platform != "win32":
        os.nice(_NICENESS)
    gc.set_threshold(50_000)
    # Whatever a game prints must not pass for an answer.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # The parent has gone.
        reader, work, arguments = pickle.load(sys.stdin.buffer)
        threading.Thread(target=_die_with_the_parent, daemon=True).start()
        try:
            with speaking(reader):
                outcome = work(*arguments)
        except BadInput as error:
            outcome = error
        pickle.dump(outcome, answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()


if __name__ == "__main__":
    _main()
