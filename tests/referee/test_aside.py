"""Long work leaves the event loop free, and leaves nothing behind."""

import asyncio
import gc
import os
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest

from referee.aside import aside
from referee.collector import WholePass, short_collections
from referee.locales.wording import language, speaking
from referee.long_calls import long_call, long_loop
from referee.match.history import History
from referee.service.pacing import few_at_once, free_gradually
from referee.tournament.formats import matching
from tests.referee.tournament.event import Event
from tests.support.service import eventually


async def test_a_long_job_holds_up_no_other_and_outlasts_its_callers_leaving():
    begun, may_end, usual = threading.Event(), threading.Event(), sys.getswitchinterval()
    long = asyncio.create_task(aside(lambda: (begun.set(), may_end.wait())))
    try:
        await asyncio.to_thread(begun.wait)
        long.cancel()
        with speaking("ja"):
            assert await aside(language) == "ja"
        assert (long.done(), sys.getswitchinterval() < usual) == (False, True)
    finally:
        may_end.set()
    with pytest.raises(asyncio.CancelledError):
        await long
    assert sys.getswitchinterval() == pytest.approx(usual)


@pytest.mark.parametrize(("share", "rests"), [(1, 0), (0.5, 9)])
async def test_a_long_loop_rests_only_while_something_else_wants_the_gil(monkeypatch, share, rests):
    clock = SimpleNamespace(now=1.0, rests=[], monotonic=lambda: clock.now, perf_counter=lambda: clock.now)
    clock.thread_time, clock.sleep = lambda: share * clock.now, clock.rests.append

    def work():
        for item in long_loop(range(10)):
            clock.now += 0.01
            yield item

    monkeypatch.setattr("referee.aside.time", clock)
    assert (list(work()), clock.rests) == (list(range(10)), [])
    assert await aside(lambda: list(work())) == list(range(10))
    assert len(clock.rests) == rests


async def test_a_large_field_is_paired_in_another_process_once_and_just_the_same(monkeypatch):
    assert long_call(os.getpid) == os.getpid()
    here = Event(100).start()
    matching._of_a_large_field.cache_clear()
    monkeypatch.setitem(sys.modules, "rustworkx", None)  # So it can't be done here.
    assert await aside(Event(100).start) == here
    assert Event(100).start() == here


async def test_a_child_dies_with_its_parent_even_while_it_holds_the_gil():
    endless = "import os; os.write(2, b'%d\\n' % os.getpid()); sum(range(10**15))"
    script = f"from referee.child import Child; Child().call(exec, {endless!r})"
    parent = await asyncio.create_subprocess_exec(sys.executable, "-c", script, stderr=subprocess.PIPE)
    child = psutil.Process(int(await parent.stderr.readline()))
    parent.kill()

    async def is_gone():
        return child.as_dict(["status"])["status"] == psutil.STATUS_ZOMBIE

    with suppress(psutil.NoSuchProcess):
        try:
            await eventually(is_gone)
        finally:
            child.kill()
    await parent.wait()


async def test_a_collection_passes_over_what_outlived_the_last_until_a_whole_pass_is_due():
    class Cycle:
        def __init__(self):
            self.itself = self

    async with short_collections():
        old = Cycle()
        gc.collect()
        assert not any(one is old for one in gc.get_objects())
        young = weakref.ref(Cycle())
        gc.collect()
        assert young() is None
        unasked = weakref.ref(Cycle())
        gc.set_threshold(0)

        async def is_collected():
            return unasked() is None

        await eventually(is_collected)
    last = WholePass(time=0, blocks=100)
    quiet, busy = 0.01, 0.5
    asked = [(10, 110, quiet), (10, 130, quiet), (10, 900, busy), (9_000, 150, busy), (9_000, 210, busy)]
    assert [last.is_due_again(*one) for one in asked] == [False, True, False, False, True]


async def test_a_long_past_is_freed_over_many_turns_and_many_jobs_are_begun_few_at_once():
    history = History()
    history.records += [set() for _ in range(2_000)]
    alive = [weakref.ref(one) for one in history.records]
    free_gradually(history, history.records)
    del history
    left = []
    for _ in range(6):
        left.append(sum(one() is not None for one in alive))
        await asyncio.sleep(0)
    assert left == [2_000, 1_500, 1_000, 500, 0, 0]

    running, crowds = set(), []

    async def doubled(number):
        running.add(number)
        crowds.append(len(running))
        for _ in range(number % 3 + 1):
            await asyncio.sleep(0)
        running.remove(number)
        return 2 * number

    assert await few_at_once(doubled, range(50)) == list(range(0, 100, 2))
    assert max(crowds) <= 8
