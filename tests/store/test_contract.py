"""What the store does, whatever Redis is behind it."""

import asyncio
from contextlib import aclosing

import pytest

from chaos.fleets import Layout, running_fleet
from referee_store import wholes
from referee_store.changes import changes
from referee_store.errors import Damaged, Unavailable
from referee_store.keys import SHARDS, shard_of, stream_keys
from referee_store.logs import PAGE, Entry, Listed, Tip
from referee_store.times import Times
from tests.store.writing import EMPTY, append, entries, entry, fill, log_in, opened, patiently, tip

LOG = "match:1"
# Slow to fail over, so that a busy machine doesn't look like a fault.
LAYOUTS = [Layout("single"), Layout("sentinel", 1, failover_ms=60_000), Layout("cluster", failover_ms=60_000)]


@pytest.fixture(scope="module", params=LAYOUTS, ids=lambda layout: layout.topology)
async def fleet(request, redis_program, tmp_path_factory):
    async with running_fleet(request.param, redis_program, tmp_path_factory.mktemp("fleet")) as running:
        yield running


@pytest.fixture
async def primaries(fleet):
    return [node for node in fleet.nodes if await node.is_primary()]


@pytest.fixture
async def store(fleet, primaries):
    for node in primaries:
        await node.ask("CONFIG", "SET", "maxmemory", 0)
        await node.ask("FLUSHALL")
    async with opened(fleet.url, fleet.layout.replicas) as store:
        await patiently(store.ping)
        yield store


@pytest.fixture
async def rival(fleet, store):
    """As another process would have it."""
    async with opened(fleet.url, fleet.layout.replicas) as store:
        await patiently(store.ping)
        yield store


async def test_what_is_appended_is_read_back_byte_for_byte(store, rival):
    await fill(store, LOG, 3)
    assert await rival.read_all(LOG) == entries(3)
    assert await rival.read(LOG, tip(1)) == entries(3)[1:]
    assert await rival.read(LOG, tip(3)) == []
    assert await rival.entry(LOG, 2) == entry(2)
    assert await rival.length(LOG) == 3


async def test_a_log_that_was_never_written_is_empty(store):
    assert await store.read_all(LOG) == []
    assert await store.length(LOG) == 0
    with pytest.raises(Damaged):
        await store.entry(LOG, 1)


async def test_every_shard_has_a_home_and_every_primary_a_share(store, primaries):
    logs = [log_in(shard) for shard in range(SHARDS)]
    await asyncio.gather(*(fill(store, log, 2) for log in logs))
    assert await asyncio.gather(*map(store.read_all, logs)) == [entries(2)] * SHARDS
    sizes = [await node.ask("DBSIZE") for node in primaries]
    assert sum(sizes) == SHARDS
    assert min(sizes) >= SHARDS / len(primaries) / 2


@pytest.mark.parametrize("seen", [Tip(), tip(1), tip(3), Tip(2, b"another hash")])
async def test_an_append_on_any_tip_but_the_last_changes_nothing(store, seen):
    await fill(store, LOG, 2)
    assert not await store.append(LOG, (seen, Tip()), entry(9), indexes={"open": 1})
    assert await store.read_all(LOG) == entries(2)
    assert await store.listed("open", 10) == []


async def test_of_racing_appends_exactly_one_wins(store, rival):
    racers = [Entry(b"%d" % number, b"") for number in range(20)]
    won = await asyncio.gather(
        *((store, rival)[at % 2].append(LOG, EMPTY, racer) for at, racer in enumerate(racers))
    )
    assert sum(won) == 1
    assert await store.read_all(LOG) == [racers[won.index(True)]]


async def test_the_side_stream_has_its_own_numbers_and_guards_the_main_one(store):
    await fill(store, LOG, 2)
    assert await store.append(LOG, (tip(2), Tip()), entry(1), side=True)
    assert not await append(store, LOG, 3)
    assert not await store.append(LOG, (tip(1), tip(1)), entry(2), side=True)
    assert await store.append(LOG, (tip(2), tip(1)), entry(3))
    assert (await store.read_all(LOG), await store.read_all(LOG, side=True)) == (entries(3), entries(1))


async def test_a_long_log_is_read_in_pages(store):
    await fill(store, LOG, 2 * PAGE)
    assert await store.read(LOG, Tip()) == entries(PAGE)
    assert await store.read_all(LOG) == entries(2 * PAGE)


@pytest.mark.parametrize("lost", [tip(3), Tip(2, b"another hash")])
async def test_a_reader_learns_that_its_tip_has_been_lost(store, lost):
    await fill(store, LOG, 2)
    assert await store.read(LOG, lost) is None


async def test_an_index_pages_through_all_shards_both_ways_with_ties(store):
    expected = sorted(Listed(number % 4, f"match:{number}") for number in range(30))
    await asyncio.gather(*(append(store, log, 1, indexes={"open": score}) for score, log in expected))
    for highest_first in (False, True):
        found = []
        while page := await store.listed("open", 7, highest_first=highest_first, after=(found or [None])[-1]):
            found += page
        assert found == sorted(expected, reverse=highest_first)


async def test_an_append_moves_its_log_within_an_index_and_off_it(store):
    await append(store, LOG, 1, indexes={"open": 1, "due": 5})
    await append(store, LOG, 2, indexes={"open": None, "due": 1_800_000_000_001})
    assert await store.listed("open", 10) == []
    await store.unindex("due", Listed(5, LOG))
    assert await store.listed("due", 10) == [Listed(1_800_000_000_001, LOG)]
    await store.unindex("due", Listed(1_800_000_000_001, LOG))
    assert await store.listed("due", 10) == []


async def test_a_pulse_finds_what_is_due_and_the_silences(store):
    async def pulse(now, known_until):
        return (await Times(store.router).pulse(shard_of(LOG), "due", now, 100, known_until))[:2]

    assert await pulse(900, 0) == ([], [])
    await append(store, LOG, 1, indexes={"due": 1_500})
    assert await pulse(1_000, 0) == ([], [(0, 1_000)])
    assert await pulse(1_100, 1_000) == ([], [])
    assert await pulse(1_500, 1_000) == ([LOG], [(1_100, 1_500)])


async def test_other_processes_appends_are_announced_from_every_shard(store, rival):
    logs = {log_in(shard) for shard in range(SHARDS)}
    async with aclosing(changes(store.router)) as heard:
        assert await anext(heard) is None
        await append(store, "match:ours", 1)
        await asyncio.gather(*(append(rival, log, 1) for log in logs))
        named = set()
        while not named >= logs:
            named.update(await anext(heard))
    assert named == logs


async def test_forgotten_scripts_are_loaded_again_unnoticed(store, primaries):
    await append(store, LOG, 1)
    for node in primaries:
        await node.ask("SCRIPT", "FLUSH")
    assert await append(store, LOG, 2)


async def test_a_full_redis_refuses_an_append_whole_and_still_reads(fleet, store):
    await append(store, LOG, 1)
    primary = await fleet.primary(shard_of(LOG))
    await primary.ask("CONFIG", "SET", "maxmemory", 1)
    with pytest.raises(Unavailable, match=r"refuses: .*maxmemory"):
        await append(store, LOG, 2, indexes={"open": 1})
    assert (await store.read_all(LOG), await store.listed("open", 10)) == (entries(1), [])
    await primary.ask("CONFIG", "SET", "maxmemory", 0)
    assert await append(store, LOG, 2)


@pytest.mark.parametrize(
    "harm", [("SET", "text"), ("XDEL", "2-0"), ("XADD", "4-0", "other", "fields")], ids=str
)
async def test_a_damaged_log_fails_alone(fleet, store, harm):
    await asyncio.gather(fill(store, LOG, 3), fill(store, "match:2", 3))
    await (await fleet.primary(shard_of(LOG))).ask(harm[0], stream_keys(LOG)[0], *harm[1:])
    damaged, whole = await asyncio.gather(
        store.read_all(LOG), store.read_all("match:2"), return_exceptions=True
    )
    assert isinstance(damaged, Damaged)
    assert whole == entries(3)


async def test_a_caller_who_gives_up_leaves_the_others_their_own_replies(store):
    await fill(store, LOG, 3)
    calls = [asyncio.create_task(store.entry(LOG, number)) for number in (1, 2, 3)]
    await asyncio.sleep(0)
    calls[0].cancel()
    assert await asyncio.gather(*calls[1:]) == entries(3)[1:]


async def test_a_lost_reply_is_reported_and_never_sent_again(fleet, store):
    primary = await fleet.primary(shard_of(LOG))
    with fleet.network.losing_replies(
        lambda link: primary.serves(link) and not primary.peers_by(link)
    ) as links:
        appending = asyncio.create_task(append(store, LOG, 1))
        while not (await primary.ask("XLEN", stream_keys(LOG)[0])):
            await asyncio.sleep(0.01)
        for link in links:
            link.close()
    with pytest.raises(Unavailable):
        await appending
    assert await patiently(lambda: store.read_all(LOG)) == entries(1)


async def whole(store):
    return [data async for data in wholes.read(store, "library", (await wholes.last(store, "library"))[0])]


async def test_a_log_is_replaced_whole_and_only_as_it_was_seen(store, rival):
    first, second = ([b"%s %d" % (word, number) for number in range(20)] for word in (b"first", b"second"))
    assert await whole(store) == []
    assert await wholes.replace(store, "library", Tip(), first)
    assert not await wholes.replace(rival, "library", Tip(), second)
    assert await whole(rival) == first

    seen, _ = await wholes.last(rival, "library")
    reading = wholes.read(rival, "library", seen)
    await anext(reading)
    assert await wholes.replace(store, "library", seen, second)
    with pytest.raises(wholes.Replaced):
        _ = [data async for data in reading]
    assert await whole(rival) == second
    assert await store.router.send(shard_of("library"), ("PTTL", stream_keys("library")[0])) == -1


async def test_a_writer_that_dies_leaves_the_whole_log_and_a_draft_that_expires(store, primaries):
    await wholes.replace(store, "library", Tip(), [b"old"])
    with pytest.raises(TypeError):
        await wholes.replace(
            store, "library", (await wholes.last(store, "library"))[0], [b"new"] * 20 + [None]
        )
    assert await whole(store) == [b"old"]
    (draft,) = [key for node in primaries for key in await node.ask("KEYS", "*draft*")]
    assert await store.router.send(shard_of("library"), ("PTTL", draft)) > 0
