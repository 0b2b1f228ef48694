"""What the store's tests write, and how they wait out a fault."""

import asyncio
from contextlib import asynccontextmanager
from itertools import count

from referee_store.errors import Unavailable
from referee_store.keys import shard_of
from referee_store.logs import Entry, Store, Tip

EMPTY = (Tip(), Tip())


def entry(number):
    return Entry(b"hash %d" % number, b"data %d \r\n\x00\xff" % number)


def entries(length):
    return [entry(number) for number in range(1, length + 1)]


def tip(length):
    return Tip(length, entry(length).hash) if length else Tip()


def log_in(shard):
    return next(log for log in map("match:{}".format, count()) if shard_of(log) == shard)


async def append(store, log, number, **keywords):
    return await store.append(log, (tip(number - 1), Tip()), entry(number), **keywords)


async def fill(store, log, length):
    # Commands run in the order sent.
    assert all(await asyncio.gather(*(append(store, log, number) for number in range(1, length + 1))))


async def patiently(call):
    """Tries until Redis answers. The test's timeout bounds it."""
    while True:
        try:
            return await call()
        except Unavailable:
            await asyncio.sleep(0.05)


@asynccontextmanager
async def opened(url, replicas=0):
    store = Store(url, replicas)
    try:
        yield store
    finally:
        await store.close()
