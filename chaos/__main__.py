"""`python -m chaos`."""

import argparse
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# gRPC would otherwise remark on every process that is started, and on every ping that a fault swallows.
os.environ.setdefault("GRPC_VERBOSITY", "ERROR")

import uvloop

from chaos.report import report
from chaos.running import run_trial
from chaos.trials import TRIALS, Trial
from chaos.waiting import Stuck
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
    arguments = parser.parse_args()
    if not 0 < arguments.scale <= 2:
        parser.error("--scale is above 0 and at most 2; for more, run again with another seed")
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("chaos").setLevel(logging.INFO if arguments.verbose else logging.WARNING)
    trials = [trial.scaled(arguments.scale) for trial in TRIALS if trial.name in (arguments.trial or names)]
    folder = Path(tempfile.mkdtemp(prefix="referee-chaos-"))
    try:
        if uvloop.run(_run(trials, arguments.seed, folder)):
            shutil.rmtree(folder)
            return 0
    except (Stuck, Unavailable, KeyboardInterrupt) as error:
        _remark(f"The run broke off: {str(error) or 'interrupted'}")
    _remark(f"The servers' logs and data are in {folder}")
    return 1


async def _run(trials: list[Trial], seed: int, folder: Path) -> bool:
    program = await find_redis_server(_remark)
    print(f"{_version_of(program)}, seed {seed}\n", flush=True)
    outcomes = []
    try:
        for trial in trials:
            faults = len(trial.redis_faults) + len(trial.referee_faults)
            _remark(f"Running {trial.name} (actions: {trial.actions:,}, faults: {faults})")
            outcomes.append(await run_trial(trial, seed, program, folder / trial.name))
    finally:
        if outcomes:
            print(report(outcomes))
    return all(outcome.has_passed for outcome in outcomes)


def _version_of(program: str) -> str:
    said = subprocess.run([program, "--version"], capture_output=True, text=True, check=True)
    return said.stdout.partition(" sha=")[0]


def _remark(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main())
