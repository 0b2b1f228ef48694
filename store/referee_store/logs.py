"""The store: named logs, each a main stream and a side stream, and sorted indexes of them."""

import asyncio
from collections.abc import Mapping
from typing import NamedTuple

from referee_store import keys, scripts
from referee_store.errors import Damaged
from referee_store.redis.routing import Router
from referee_store.redis.topology import topology_of
from referee_store.strays import drop_strays

PAGE = 500


class Entry(NamedTuple):
    hash: bytes
    data: bytes


class Tip(NamedTuple):
    """How long a stream is, and its last entry's hash."""

    length: int = 0
    hash: bytes = b""


class Listed(NamedTuple):
    score: int
    log: str


class Store:
    """Every method may raise Unavailable. An answer is held until that many replicas have what it shows."""

    def __init__(self, url: str, replicas: int = 0) -> None:
        self.router = Router(topology_of(url), replicas)

    async def append(
        self,
        log: str,
        seen: tuple[Tip, Tip],
        entry: Entry,
        *,
        side: bool = False,
        indexes: Mapping[str, int | None] | None = None,
    ) -> bool:
        """Adds the entry if both streams still end as seen. A score of None takes the log off an index."""
        shard, indexes = keys.shard_of(log), indexes or {}
        command = (
            *("EVALSHA", scripts.APPEND.sha, 2 + len(indexes), *keys.stream_keys(log)),
            *[keys.index_key(shard, index) for index in indexes],
            *(*seen[0], *seen[1], 2 if side else 1, *entry, log),
            *["" if score is None else score for score in indexes.values()],
        )
        try:
            outcome = await self.router.send(shard, command, changed_log=log)
        except Damaged as damage:
            raise await self.explained(log, damage) from None
        if isinstance(outcome, list):
            self.router.damage.note(outcome)
        return bool(outcome)

    async def read(
        self, log: str, after: Tip, *, side: bool = False, count: int = PAGE
    ) -> list[Entry] | None:
        """Up to `count` entries after a tip; None if the stream no longer holds that tip."""
        overlap = 1 if after.length else 0
        entries = await self._range(log, side, after.length or 1, count + overlap)
        if overlap and (not entries or entries[0].hash != after.hash):
            return None
        return entries[overlap:]

    async def read_all(self, log: str, *, side: bool = False) -> list[Entry]:
        entries: list[Entry] = []
        while True:
            page = await self.read(log, Tip(len(entries), entries[-1].hash) if entries else Tip(), side=side)
            entries = [] if page is None else entries + page
            if page is not None and len(page) < PAGE:
                return entries

    async def entry(self, log: str, number: int, *, side: bool = False) -> Entry:
        entries = await self._range(log, side, number, 1)
        if not entries:
            raise Damaged(f"entry {number} is missing")
        return entries[0]

    async def length(self, log: str) -> int:
        length: int = await self.router.send(keys.shard_of(log), ("XLEN", keys.stream_keys(log)[0]))
        return length

    async def listed(
        self, index: str, limit: int, *, highest_first: bool = False, after: Listed | None = None
    ) -> list[Listed]:
        """A page of an index, in order of score and then of name. A damaged part of it lists nothing."""

        async def of_shard(shard: int) -> list[Listed]:
            first, last, order = ("+inf", "-inf", ("REV",)) if highest_first else ("-inf", "+inf", ())
            ranges: list[tuple[str | int, str | int, int]] = [(first, last, limit)]
            if after is not None:
                ranges = [(after.score, after.score, -1), (f"({after.score}", last, limit)]
            found, key = [], keys.index_key(shard, index)
            for start, stop, count in ranges:
                command = ("ZRANGE", key, start, stop, "BYSCORE", *order, "LIMIT", 0, count, "WITHSCORES")
                try:
                    flat = await self.router.send(shard, command)
                except Damaged:
                    self.router.damage.note([key])
                    return []
                scores = dict(zip(flat[::2], map(float, flat[1::2]), strict=True))
                unfit = [log for log, score in scores.items() if abs(score) > 2**53 or score % 1]
                if await drop_strays(self.router, shard, key, scores, unfit):
                    return await of_shard(shard)
                found += [Listed(int(score), log.decode()) for log, score in scores.items()]
            return found

        merged = [one for found in await asyncio.gather(*map(of_shard, range(keys.SHARDS))) for one in found]
        if after is not None:
            merged = [one for one in merged if (one < after if highest_first else one > after)]
        return sorted(merged, reverse=highest_first)[:limit]

    async def unindex(self, index: str, listed: Listed) -> None:
        """Takes a log off an index, unless its score has changed since it was listed."""
        shard = keys.shard_of(listed.log)
        command = ("EVALSHA", scripts.UNINDEX.sha, 1, keys.index_key(shard, index), listed.log, listed.score)
        await self.router.send(shard, command)

    async def ping(self) -> None:
        """Whether every primary would take a write: PING is answered even by a node that serves no data."""
        shards = {node: shard for shard, node in enumerate(await self.router.nodes())}.values()
        probe = ("EVALSHA", scripts.PROBE.sha, 1)
        await asyncio.gather(
            *(self.router.send(shard, (*probe, keys.shard_key(shard, "probe"))) for shard in shards)
        )

    async def close(self) -> None:
        await self.router.close()

    async def explained(self, log: str, damage: Damaged) -> Exception:
        """What to raise when a log's keys hold no stream."""
        return damage

    async def _range(self, log: str, side: bool, first: int, count: int) -> list[Entry]:
        command = ("XRANGE", keys.stream_keys(log)[side], f"{first}-0", "+", "COUNT", count)
        try:
            found = await self.router.send(keys.shard_of(log), command)
        except Damaged as damage:
            raise await self.explained(log, damage) from None
        for number, (entry_id, fields) in enumerate(found, first):
            if entry_id != b"%d-0" % number or fields[::2] != [b"hash", b"data"]:
                raise Damaged(f"entry {number} is missing or malformed")
        return [Entry(fields[1], fields[3]) for _, fields in found]
