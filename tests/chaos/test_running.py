"""Short runs, with real processes."""

from chaos import faults
from chaos.checks import Breach
from chaos.fleets import Layout
from chaos.report import report
from chaos.running import run_trial
from chaos.trials import TRIALS, Trial

SMALL = {"referees": 2, "tables": 3, "events": 1, "long_share": 0}


async def test_a_short_run_loses_nothing(redis_program, tmp_path):
    on_redis = [faults.kill_primary_until_replaced, faults.fill_memory]
    on_referees = [
        faults.kill_referee,
        faults.clock_jumps_ahead,
        faults.drop_replies_to_clients,
        faults.drop_replies_from_redis,
    ]
    trial = Trial("short", Layout("sentinel", replicas=1), 1, 300, on_redis, on_referees, **SMALL)
    outcome = await run_trial(trial, 1, redis_program, tmp_path)
    assert outcome.findings == []
    assert outcome.actions >= 300
    assert outcome.figures["records seen on streams"] > outcome.actions
    assert outcome.faults.total() == 6
    for figure in ("failovers", "clocks left to run out", "signed matches", "loads of the library"):
        assert outcome.figures[figure], figure
    assert outcome.requests["finish"] == outcome.figures["tournaments"] > 0
    assert "passed" in report([outcome])


async def test_with_persistence_off_the_loss_is_reported(redis_program, tmp_path):
    [control] = (trial for trial in TRIALS if not trial.layout.is_persistent)
    outcome = await run_trial(control.scaled(0.1)._replace(**SMALL), 1, redis_program, tmp_path)
    assert outcome.count(Breach.LOST_RECEIPT) >= 100
    assert outcome.count(Breach.LOST_SIGHTING) >= 100
    assert "found" in report([outcome])
    outcome.trial = control._replace(must_find=())
    assert "FAILED" in report([outcome])


def test_the_whole_run_is_as_large_as_promised():
    real = [trial for trial in TRIALS if not trial.must_find]
    assert sum(trial.actions for trial in real) >= 250_000
    assert sum(trial.faults for trial in real) >= 400
    assert {trial.layout.topology for trial in real} == {"single", "sentinel", "cluster"}
