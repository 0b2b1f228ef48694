"""The warnings about an operator's own Redis."""

import pytest

from chaos.fleets import Layout, running_fleet
from referee_store.durability import risks
from referee_store.errors import Unavailable
from tests.store.writing import opened


async def warnings_of(url, replicas=0):
    async with opened(url, replicas) as store:
        return await risks(store.router)


@pytest.fixture
async def fleet(redis_program, tmp_path):
    async with running_fleet(Layout("single"), redis_program, tmp_path) as running:
        yield running


@pytest.mark.parametrize(
    ("setting", "value", "loss"),
    [
        ("appendonly", "no", "a crash loses every action"),
        ("appendfsync", "everysec", "a power cut loses"),
        ("no-appendfsync-on-rewrite", "yes", "a power cut then loses"),
        ("aof-load-truncated", "yes", "a second restart can lose"),
        ("maxmemory-policy", "allkeys-lru", "whole matches are lost"),
    ],
)
async def test_a_risky_setting_is_named_with_what_it_loses(fleet, setting, value, loss):
    assert await warnings_of(fleet.url) == []
    await fleet.nodes[0].ask("CONFIG", "SET", setting, value)
    [warning] = await warnings_of(fleet.url)
    assert f"{setting} {value}" in warning
    assert loss in warning


@pytest.mark.parametrize(
    ("denied", "said"), [("-config", "CONFIG GET"), ("-info", "INFO"), ("resetchannels", "referee:changes")]
)
async def test_what_may_not_be_seen_or_done_is_said(fleet, denied, said):
    await fleet.nodes[0].ask("ACL", "SETUSER", "default", denied)
    [warning] = await warnings_of(fleet.url)
    assert said in warning


async def test_the_replicas_are_held_against_the_number_waited_for(redis_program, tmp_path):
    async with running_fleet(Layout("single", replicas=2), redis_program, tmp_path) as fleet:
        [[none], [some], every, [more]] = [await warnings_of(fleet.url, awaited) for awaited in range(4)]
        [replica] = await warnings_of(f"redis://{fleet.nodes[1].address}")
    assert "--wait-replicas" in none
    assert "has 2 replicas, and answers wait for 1" in some
    assert every == []
    assert "has 2 of the 3 replicas" in more
    assert "is a replica" in replica


async def test_a_redis_that_is_away_is_an_error_and_no_warning(fleet):
    fleet.nodes[0].kill()
    with pytest.raises(Unavailable, match="can't be reached"):
        await warnings_of(fleet.url)
