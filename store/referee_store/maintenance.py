"""Work on whole logs, for an operator: finding them, taking them out, putting them back, indexing them.

A log that is taken out leaves a marker, a string, in place of its main stream. Every append and read then
fails, so nothing can begin another log under that name.
"""

from collections.abc import AsyncGenerator, Collection, Mapping, Sequence
from contextlib import aclosing, suppress
from itertools import product
from typing import NamedTuple

from referee_store import keys
from referee_store.errors import Damaged
from referee_store.logs import Entry, Store, Tip
from referee_store.redis.batching import Command
from referee_store.steadiness import steady

_SCAN_COUNT = 2_000
_MARK = b"archived "

# For each script, KEYS: main stream, side stream, indexes. ARGV: the log, each stream's length and last hash.
_PRELUDE = """#!lua
local function ends_as_seen()
    for stream = 1, 2 do
        local last = redis.call('XREVRANGE', KEYS[stream], '+', '-', 'COUNT', 1)[1] or {'0-0', {'', ''}}
        if last[1] ~= ARGV[2 * stream] .. '-0' or last[2][2] ~= ARGV[2 * stream + 1] then return false end
    end
    return true
end
local function set_scores()
    for index = 3, #KEYS do
        if ARGV[index + 3] == '' then
            redis.call('ZREM', KEYS[index], ARGV[1])
        else
            redis.call('ZADD', KEYS[index], ARGV[index + 3], ARGV[1])
        end
    end
end
-- An index of the wrong type fails the script here, before anything is written.
for index = 3, #KEYS do redis.call('ZCARD', KEYS[index]) end
local kind, rest = redis.call('TYPE', KEYS[1]).ok, #KEYS + 4
"""

# Then: the marker, when it expires, and how many of the indexes keep the log in.
_TAKE_OUT = f"""{_PRELUDE}
if kind == 'string' or not ends_as_seen() then return 0 end
for index = 3, 2 + ARGV[rest + 2] do
    if redis.call('ZSCORE', KEYS[index], ARGV[1]) then return 0 end
end
redis.call('SET', KEYS[1], ARGV[rest])
if ARGV[rest + 1] ~= '0' then redis.call('PEXPIREAT', KEYS[1], ARGV[rest + 1]) end
redis.call('DEL', KEYS[2])
set_scores()
return 1
"""

# Then: the marker that may stand there, and each entry's hash and data.
_PUT = f"""{_PRELUDE}
if kind == 'stream' then return ends_as_seen() and 0 or -1 end
if kind ~= 'none' and redis.call('GET', KEYS[1]) ~= ARGV[rest] then return -1 end
redis.call('DEL', KEYS[1], KEYS[2])
for stream = 1, 2 do
    for number = 1, tonumber(ARGV[2 * stream]) do
        redis.call('XADD', KEYS[stream], number .. '-0', 'hash', ARGV[rest + 1], 'data', ARGV[rest + 2])
        rest = rest + 2
    end
end
set_scores()
return 1
"""

# Only the main stream decides a score.
_INDEX = f"""{_PRELUDE}
local last = kind == 'stream' and redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
if (last and last[2][2] or '') ~= ARGV[3] then return 0 end
set_scores()
return 1
"""

Scores = Mapping[str, int | None]


class WholeLog(NamedTuple):
    name: str
    main: Sequence[Entry]
    side: Sequence[Entry]

    @property
    def tips(self) -> tuple[Tip, Tip]:
        main, side = (Tip(len(one), one[-1].hash) if one else Tip() for one in (self.main, self.side))
        return main, side


class Marker(NamedTuple):
    """Its text says which log was here, and where it went."""

    text: str
    # 0 for never.
    expires_ms: int = 0


class Occupied(Exception):
    """Another log, or another's marker, has that name."""


async def log_names(store: Store, kind: str = "", *, with_markers: bool = True) -> list[str]:
    """Every log that exists throughout the call. Raises Unavailable if one might have been missed."""
    async with steady(store) as nodes:
        return sorted({name async for name in _scan(store, nodes, kind, with_markers)})


async def has_logs(store: Store) -> bool:
    async with steady(store) as nodes, aclosing(_scan(store, nodes, "", True)) as names:
        return await anext(names, None) is not None


async def indexed_names(store: Store, indexes: Collection[str]) -> set[str]:
    """Passes over whatever is wrong with an index."""
    names: set[str] = set()
    for shard, index in product(range(keys.SHARDS), indexes):
        with suppress(Damaged):
            members = await store.router.send(shard, ("ZRANGE", keys.index_key(shard, index), 0, -1))
            names.update(filter(_is_log_name, (one.decode(errors="replace") for one in members)))
    return names


async def read_whole(store: Store, log: str) -> WholeLog:
    """The side stream is read first, so that it never speaks of an entry that the main one lacks."""
    side = await store.read_all(log, side=True)
    return WholeLog(log, await store.read_all(log), side)


async def marker_of(store: Store, log: str) -> Marker | None:
    shard, key = keys.shard_of(log), keys.stream_keys(log)[0]
    try:
        stored = await store.router.send(shard, ("GET", key))
    except Damaged:
        return None
    if stored is None or not stored.startswith(_MARK):
        return None
    expires_ms = await store.router.send(shard, ("PEXPIRETIME", key))
    return Marker(stored.removeprefix(_MARK).decode(errors="replace"), max(0, expires_ms))


async def put_marker(store: Store, log: str, marker: Marker) -> None:
    """Unless the name is taken."""
    command: Command = ("SET", keys.stream_keys(log)[0], _MARK + marker.text.encode(), "NX")
    if marker.expires_ms:
        command += ("PXAT", marker.expires_ms)
    await store.router.send(keys.shard_of(log), command)


async def take_out(
    store: Store, log: WholeLog, marker: Marker, *, unlist: Collection[str], unless_listed: Collection[str]
) -> bool:
    """False, with nothing changed, if the log has grown or one of the indexes `unless_listed` has it."""
    scores = dict.fromkeys([*unless_listed, *unlist])
    more = (_MARK + marker.text.encode(), marker.expires_ms, len(unless_listed))
    return bool(await _run(store, _TAKE_OUT, log.name, log.tips, scores, more))


async def put(store: Store, log: WholeLog, scores: Scores, instead_of: str = "") -> bool:
    """Writes a whole log in one step, where there is nothing or this marker. False if it is there already."""
    words = [word for entry in (*log.main, *log.side) for word in entry]
    outcome = await _run(store, _PUT, log.name, log.tips, scores, (_MARK + instead_of.encode(), *words))
    if outcome < 0:
        raise Occupied(log.name)
    return bool(outcome)


async def set_scores(store: Store, log: str, seen: Tip, scores: Scores) -> bool:
    """False if the log no longer ends as seen. An empty tip stands for a log that is not there."""
    return bool(await _run(store, _INDEX, log, (seen, Tip()), scores, ()))


async def clear_for_indexing(store: Store, indexes: Collection[str]) -> set[str]:
    """Removes what no append could have put in the indexes. Returns the logs that they list."""
    listed: set[str] = set()
    for shard in range(keys.SHARDS):
        for key in (keys.index_key(shard, index) for index in indexes):
            try:
                members = await store.router.send(shard, ("ZRANGE", key, 0, -1))
            except Damaged:
                await store.router.send(shard, ("DEL", key))
                continue
            for member in members:
                log = member.decode(errors="replace")
                if _is_log_name(log) and keys.shard_of(log) == shard:
                    listed.add(log)
                else:
                    await store.router.send(shard, ("ZREM", key, member))
    return listed


async def _run(
    store: Store, script: str, log: str, tips: tuple[Tip, Tip], scores: Scores, more: Sequence[bytes | int]
) -> int:
    shard = keys.shard_of(log)
    command = (
        *("EVAL", script, 2 + len(scores), *keys.stream_keys(log)),
        *[keys.index_key(shard, index) for index in scores],
        *(log, *tips[0], *tips[1]),
        *["" if score is None else score for score in scores.values()],
        *more,
    )
    outcome: int = await store.router.send(shard, command, changed_log=log)
    return outcome


async def _scan(
    store: Store, nodes: Collection[str], kind: str, with_markers: bool
) -> AsyncGenerator[str, None]:
    options: Command = ("MATCH", f"referee:{{*}}:{kind}*:records", "COUNT", _SCAN_COUNT)
    if not with_markers:
        options += ("TYPE", "stream")
    for node in nodes:
        cursor = b"0"
        while True:
            cursor, found = await store.router.connection(node).send(("SCAN", cursor, *options))
            for key in found:
                name = key.decode(errors="replace").partition("}:")[2].removesuffix(":records")
                if _is_log_name(name) and key == keys.stream_keys(name)[0].encode():
                    yield name
            if cursor == b"0":
                break


def _is_log_name(name: str) -> bool:
    try:
        keys.stream_keys(name)
    except ValueError:
        return False
    return True
