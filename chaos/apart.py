"""A trial as the whole work of a process."""

import gc
import logging
import traceback
from pathlib import Path

from chaos.checks import Breach, Finding
from chaos.running import Outcome, run_trial
from chaos.trials import Trial
from referee import system

logger = logging.getLogger(__name__)


def run_apart(trial: Trial, seed: int, program: str, folder: Path, is_verbose: bool) -> Outcome:
    """One that breaks off has failed, and leaves the others their report."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("chaos").setLevel(logging.INFO if is_verbose else logging.WARNING)
    # Going through all the testimony again and again would stall the relays.
    gc.set_threshold(20_000, 20, 1_000)
    logger.warning("%s begins (actions: %d, faults: %d)", trial.name, trial.actions, trial.faults)
    try:
        outcome = system.run(run_trial(trial, seed, program, folder / trial.name))
    except Exception:
        outcome = Outcome(trial, findings=[Finding(Breach.FAILURE, traceback.format_exc())])
    logger.warning("%s has %s", trial.name, "passed" if outcome.has_passed else "FAILED")
    (folder / f"{trial.name}.findings").write_text(
        "".join(f"{one.detail}\n" for one in outcome.findings), "utf-8"
    )
    return outcome
