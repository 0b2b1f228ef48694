"""One trial, from an empty folder to its findings."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from redis.exceptions import RedisError

from chaos.checks import Breach, Finding, check_match
from chaos.crowd import Crowd
from chaos.faults import Fault, Rig
from chaos.fleets import Fleet, running_fleet
from chaos.referees import Referees, running_referees
from chaos.trials import Trial
from chaos.waiting import Stuck, until
from referee.log.signing import Signer
from referee.match.kind import DEADLINES, MATCH, MATCHES
from referee.service.failures import NotFound
from referee.service.logs.exports import export_log
from referee_store.logs import Store

logger = logging.getLogger(__name__)

_LONGEST_TRIAL_SECONDS = 900
_LAST_MATCHES_SECONDS = 120
# A control's loss leaves some matches waiting for ever.
_LAST_MATCHES_SECONDS_OF_CONTROL = 2


@dataclass
class Outcome:
    trial: Trial
    actions: int = 0
    matches: int = 0
    sightings: int = 0
    deadlines: int = 0
    failovers: int = 0
    seconds: float = 0
    faults: Counter[str] = field(default_factory=Counter)
    findings: list[Finding] = field(default_factory=list)

    def count(self, breach: Breach) -> int:
        return sum(finding.breach is breach for finding in self.findings)

    @property
    def has_passed(self) -> bool:
        return self.count(Breach.LOST_RECEIPT) > 0 if self.trial.is_control else not self.findings


async def run_trial(trial: Trial, seed: int, program: str, folder: Path) -> Outcome:
    """The seed fixes the faults, their order and their lengths. Where they land is up to the scheduler."""
    outcome, began = Outcome(trial), time.monotonic()
    async with (
        running_fleet(trial.layout, program, folder) as fleet,
        running_referees(trial.referees, fleet, trial.wait_replicas, folder) as referees,
    ):
        async with aclosing(Crowd(referees.address, referees.organiser_token, seed)) as crowd:
            await crowd.arrive(trial.tables)
            await _wreak_havoc(outcome, crowd, fleet, referees, seed)
            await crowd.finish(
                _LAST_MATCHES_SECONDS_OF_CONTROL if trial.is_control else _LAST_MATCHES_SECONDS
            )
        store = Store(fleet.url)
        try:
            await _wind_down(outcome, store, referees)
            evidence = await _read_evidence(outcome, crowd, store, referees.keys.signer)
        finally:
            await store.close()
        outcome.failovers = await fleet.failovers()
    # Only now: the checks would stall the relays, which share this thread.
    for testimony, file in zip(crowd.testimonies, evidence, strict=True):
        outcome.findings += check_match(testimony, file, referees.keys.signer.public_key)
        outcome.sightings += sum(len(witness.sightings) for witness in testimony.witnesses)
        outcome.deadlines += testimony.is_left_to_time_out
    outcome.findings += [Finding(Breach.FAILURE, failure) for failure in crowd.failures]
    outcome.actions, outcome.matches = crowd.accepted, len(crowd.testimonies)
    outcome.seconds = time.monotonic() - began
    return outcome


async def _wreak_havoc(outcome: Outcome, crowd: Crowd, fleet: Fleet, referees: Referees, seed: int) -> None:
    trial = outcome.trial

    async def inflict(series: Sequence[Fault], name: str, is_on_redis: bool) -> None:
        rig = Rig(fleet, referees, Random(f"{seed} {trial.name} {name}"), trial.long_share)
        for number, fault in enumerate(rig.rng.sample(series, len(series)), 1):
            # Play has always resumed first, so that no fault is wasted on a standstill.
            await crowd.reach(max(crowd.accepted + trial.tables, trial.actions * number // (len(series) + 1)))
            if is_on_redis:
                await fleet.settle()
            logger.info("%s: %s after %d actions", trial.name, fault.__name__, crowd.accepted)
            await fault(rig)
            outcome.faults[fault.__name__] += 1

    try:
        async with asyncio.timeout(_LONGEST_TRIAL_SECONDS):
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(inflict(trial.redis_faults, "redis", True))
                tasks.create_task(inflict(trial.referee_faults, "referees", False))
            await fleet.settle()
            if not trial.is_control:
                await crowd.reach(trial.actions)
    except* (Stuck, RedisError, OSError) as errors:
        outcome.findings += [
            Finding(Breach.FAILURE, f"the trial stalled: {str(error) or 'its time ran out'}")
            for error in errors.exceptions
        ]


async def _wind_down(outcome: Outcome, store: Store, referees: Referees) -> None:
    async def no_clock_runs() -> bool:
        return not await store.listed(DEADLINES, 1)

    try:
        if not outcome.trial.is_control:
            await until(no_clock_runs, "every deadline has fired")
    except Stuck as error:
        outcome.findings.append(Finding(Breach.DEADLINE, str(error)))
    for process in referees.processes:
        if not process.is_running:
            outcome.findings.append(Finding(Breach.FAILURE, f"{process.log.stem} stopped by itself"))
        if "Traceback" in process.log.read_text():
            outcome.findings.append(Finding(Breach.FAILURE, f"{process.log.name} holds a traceback"))
        process.kill()


async def _read_evidence(outcome: Outcome, crowd: Crowd, store: Store, signer: Signer) -> list[bytes | None]:
    """From the store itself: asking a referee for a match would fire a deadline that it had missed."""
    logs = [MATCH.log_name(testimony.match_id) for testimony in crowd.testimonies]
    listed: set[str] = set()
    evidence: list[bytes | None] = []

    async def read_the_rest() -> bool:
        listed.update(one.log for one in await store.listed(MATCHES, 2 * len(logs) + 1))
        for name in logs[len(evidence) :]:
            try:
                evidence.append(b"".join(await export_log(store, name, signer)))
            except NotFound:
                evidence.append(None)
        return True

    await until(read_the_rest, "the logs can be read")
    for name in sorted(listed.symmetric_difference(logs)):
        outcome.findings.append(Finding(Breach.FAILURE, f"{name} is listed, or was created, but not both"))
    return evidence
