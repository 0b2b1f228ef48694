"""One trial, from an empty folder to its findings."""

import asyncio
import logging
import os
import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random

from redis.exceptions import RedisError

from chaos import faults
from chaos.checks import Breach, Finding, check_match
from chaos.crowd import Crowd
from chaos.event_checks import check_event, check_library, check_listed, check_tokens
from chaos.faults import Fault, Rig
from chaos.fleets import Fleet, running_fleet
from chaos.hall import Hall
from chaos.referees import Referees, running_referees
from chaos.stored import Stored, read_stored
from chaos.trials import Trial
from chaos.waiting import Stuck, until
from corpus.release import Release
from referee.match.kind import DEADLINES, MATCH, UNREPORTED
from referee.tournament.kind import OWING, TOURNAMENT
from referee_store.logs import Store

logger = logging.getLogger(__name__)

_LONGEST_TRIAL_SECONDS = 3600
# At the end: so long with no action, and whatever is still under way is given up.
_QUIET_SECONDS = 90
# A control's breach leaves some matches waiting for ever.
_QUIET_SECONDS_OF_CONTROL = 1


@dataclass
class Outcome:
    trial: Trial
    # By the report's words for them.
    figures: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)
    # Officials' requests that were accepted.
    requests: Counter[str] = field(default_factory=Counter)
    findings: list[Finding] = field(default_factory=list)

    @property
    def actions(self) -> int:
        return self.figures["accepted actions"]

    def count(self, breach: Breach) -> int:
        return sum(finding.breach is breach for finding in self.findings)

    @property
    def has_passed(self) -> bool:
        return all(map(self.count, self.trial.must_find)) if self.trial.must_find else not self.findings


async def run_trial(trial: Trial, seed: int, program: str, folder: Path) -> Outcome:
    """The seed fixes the faults, their order and their lengths. Where they land is up to the scheduler."""
    outcome, began = Outcome(trial), time.monotonic()
    python = str(Release(trial.release).command.with_name("python")) if trial.release else sys.executable
    async with (
        running_fleet(trial.layout, program, folder) as fleet,
        running_referees(trial.referees, fleet, trial.wait_replicas, folder, python) as referees,
    ):
        hall = Hall(referees, seed)
        async with aclosing(Crowd(hall)) as crowd:
            await crowd.arrive(trial.tables, trial.events)
            await _wreak_havoc(outcome, crowd, hall, fleet, seed)
            await crowd.finish(_QUIET_SECONDS_OF_CONTROL if trial.must_find else _QUIET_SECONDS)
        store = Store(fleet.url)
        try:
            await _wind_down(outcome, store, referees)
            event_ids = [event.tournament_id for event in hall.events]
            stored = await read_stored(store, referees.keys.signer, event_ids)
        finally:
            await store.close()
        failovers = await fleet.failovers()
    logger.info("%s: play took %.0f s of CPU here, and %.0f s in the servers", trial.name, *_cpu_seconds())
    # Only now: the checks would stall the relays, which share this thread.
    _check(outcome, hall, stored)
    logger.info("%s: with the checks, %.0f s of CPU here", trial.name, _cpu_seconds()[0])
    outcome.figures.update({"faults": outcome.faults.total(), "failovers": failovers})
    outcome.figures["seconds"] = round(time.monotonic() - began)
    return outcome


def _cpu_seconds() -> tuple[float, float]:
    spent = os.times()
    return spent.user + spent.system, spent.children_user + spent.children_system


def _check(outcome: Outcome, hall: Hall, stored: Stored) -> None:
    public_key, results = hall.referees.keys.signer.public_key, {}
    outcome.figures.update({"accepted actions": hall.accepted, "matches": len(stored.matches)})
    for match_id in {*hall.matches, *stored.at_tables}:
        told = hall.testimony(match_id)
        checked = check_match(told, stored.matches.get(match_id), public_key)
        results[match_id] = checked.result
        outcome.findings += checked.findings
        outcome.figures.update(checked.figures)
    outcome.figures.update({"tournaments": len(hall.events), "loads of the library": len(hall.loads)})
    for event in hall.events:
        outcome.findings += check_event(event, stored.bundles.get(event.tournament_id), results, public_key)
    answers = [
        *(answer for event in hall.events for answer in event.answers),
        *(answer for match in hall.matches.values() for answer in match.rulings),
    ]
    outcome.requests.update(answer.what for answer in answers if answer.refused_at is None)
    outcome.figures["officials' requests"] = outcome.requests.total()
    events = [TOURNAMENT.log_name(event.tournament_id) for event in hall.events]
    outcome.findings += [
        *check_listed(stored.listed, {*map(MATCH.log_name, hall.matches), *events}),
        *check_tokens(hall.holders),
        *check_library(hall.loads, stored.card_ids),
        *(Finding(Breach.FAILURE, failure) for failure in hall.failures),
    ]


async def _wreak_havoc(outcome: Outcome, crowd: Crowd, hall: Hall, fleet: Fleet, seed: int) -> None:
    trial = outcome.trial

    async def inflict(series: Sequence[Fault], name: str, is_on_redis: bool) -> None:
        rig = Rig(fleet, hall.referees, Random(f"{seed} {trial.name} {name}"), trial.long_share)
        series = rig.rng.sample(series, len(series))
        if trial.is_upgraded and not is_on_redis:
            # Evenly, over the first half: what is new can only be played afterwards.
            for left in range(trial.referees, 0, -1):
                series.insert(
                    len(trial.referee_faults) * left // (2 * trial.referees), faults.upgrade_referee
                )
        for number, fault in enumerate(series, 1):
            # Play has always resumed first, so that no fault is wasted on a standstill.
            await crowd.reach(max(hall.accepted + trial.tables, trial.actions * number // (len(series) + 1)))
            if is_on_redis:
                await fleet.settle()
            logger.info("%s: %s after %d actions", trial.name, fault.__name__, hall.accepted)
            await fault(rig)
            outcome.faults[fault.__name__] += 1

    try:
        async with asyncio.timeout(_LONGEST_TRIAL_SECONDS):
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(inflict(trial.redis_faults, "redis", True))
                tasks.create_task(inflict(trial.referee_faults, "referees", False))
            await fleet.settle()
            if not trial.must_find:
                await crowd.reach(trial.actions)
    except* (Stuck, RedisError, OSError) as errors:
        outcome.findings += [
            Finding(Breach.FAILURE, f"the trial stalled: {str(error) or 'its time ran out'}")
            for error in errors.exceptions
        ]


async def _wind_down(outcome: Outcome, store: Store, referees: Referees) -> None:
    async def is_empty(index: str) -> bool:
        return not await store.listed(index, 1)

    work = {DEADLINES: Breach.DEADLINE, UNREPORTED: Breach.ORPHAN, OWING: Breach.ORPHAN}
    for index, breach in () if outcome.trial.must_find else work.items():
        try:
            await until(partial(is_empty, index), f"no work is listed under {index}")
        except Stuck as error:
            outcome.findings.append(Finding(breach, str(error)))
    for process in referees.processes:
        if not process.is_running:
            outcome.findings.append(Finding(Breach.FAILURE, f"{process.log.stem} stopped by itself"))
        if "Traceback" in process.said or '"stack":' in process.said:
            outcome.findings.append(Finding(Breach.FAILURE, f"{process.log.name} holds a traceback"))
        process.kill()
