"""`python skewed.py FILE ARGUMENT…` is `referee ARGUMENT…`, with its wall clock wrong by what FILE says.

It is run by other releases' interpreters too, so it imports nothing else of chaos.
"""

import mmap
import runpy
import sys
import time
from pathlib import Path


def error_in(file: Path) -> memoryview:
    """Its one item is in nanoseconds, and is shared by every process that has the file."""
    with file.open("r+b") as opened:
        return memoryview(mmap.mmap(opened.fileno(), 8)).cast("q")


if __name__ == "__main__":
    error, true_ns = error_in(Path(sys.argv.pop(1))), time.time_ns
    time.time_ns = lambda: true_ns() + error[0]
    runpy.run_module("referee_cli", run_name="__main__")
