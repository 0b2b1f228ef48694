"""`python -m chaos`."""

import argparse
import asyncio
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

# gRPC would otherwise remark on every process that is started, and on every ping that a fault swallows.
os.environ.setdefault("GRPC_VERBOSITY", "ERROR")

from chaos.apart import run_apart
from chaos.report import report
from chaos.trials import TRIALS, Trial
from corpus.release import Release
from referee_store.embedded.installing import find_redis_server
from referee_store.errors import Unavailable


def main() -> int:
    names = [trial.name for trial in TRIALS]
    parser = argparse.ArgumentParser(
        prog="python -m chaos",
        description="Breaks referees and Redis while bots play, then checks that nothing was lost.",
    )
    parser.add_argument("--trial", action="append", choices=names, help="only this one; may be repeated")
    parser.add_argument("--seed", type=int, default=1, help="fixes the faults and their order (default 1)")
    parser.add_argument(
        "--scale", type=float, default=1, help="the share of the actions and faults (default 1)"
    )
    parser.add_argument("--verbose", action="store_true", help="name each fault as it begins")
    parser.add_argument(
        "--jobs",
        type=int,
        default=len(os.sched_getaffinity(0)) + 1,
        help="how many trials run side by side (default: one more than there are cores)",
    )
    arguments = parser.parse_args()
    if not 0 < arguments.scale <= 2:
        parser.error("--scale is above 0 and at most 2; for more, run again with another seed")
    if arguments.jobs < 1:
        parser.error("--jobs is at least 1")
    trials = [trial.scaled(arguments.scale) for trial in TRIALS if trial.name in (arguments.trial or names)]
    folder = Path(tempfile.mkdtemp(prefix="referee-chaos-"))
    try:
        if _run(trials, arguments.seed, folder, arguments.jobs, arguments.verbose):
            shutil.rmtree(folder)
            return 0
    except (Unavailable, subprocess.CalledProcessError, KeyboardInterrupt) as error:
        _remark(f"The run broke off: {str(error) or 'interrupted'}")
    _remark(f"The servers' logs and data are in {folder}")
    return 1


def _run(trials: list[Trial], seed: int, folder: Path, jobs: int, is_verbose: bool) -> bool:
    began, program = time.monotonic(), asyncio.run(find_redis_server(_remark))
    for release in {trial.release for trial in trials if trial.release}:
        Release(release)
    print(f"{_version_of(program)}, seed {seed}\n", flush=True)
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        work = partial(run_apart, seed=seed, program=program, folder=folder, is_verbose=is_verbose)
        outcomes = list(pool.map(work, trials))
    minutes = (time.monotonic() - began) / 60
    print(f"{report(outcomes)}\n\nIt took {minutes:.0f} minutes, {jobs} trials at a time.")
    return all(outcome.has_passed for outcome in outcomes)


def _version_of(program: str) -> str:
    said = subprocess.run([program, "--version"], capture_output=True, text=True, check=True)
    return said.stdout.partition(" sha=")[0]


def _remark(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main())
