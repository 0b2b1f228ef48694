"""The log, the chores and the drain."""

import asyncio
import json
import logging
from contextlib import AsyncExitStack

from referee.service.auth.tokens import Tokens
from referee.service.background import chores
from referee.service.hosting.json_log import logging_json
from referee.service.hosting.metrics import REGISTRY
from referee.service.hosting.server import serving
from referee_client import Connection, Referee
from referee_store.logs import Store
from tests.support.service import eventually


def test_a_secret_in_an_exception_never_reaches_the_log(capfd):
    tokens = Tokens(bytes(32), "my own (token)")
    secrets = [
        tokens.mint("seat", "0" * 24, "a"),
        tokens.mint("player", "0" * 24, "1", "0"),
        "my own (token)",
    ]
    with logging_json(["my own (token)"]):
        try:
            raise ExceptionGroup("", [KeyError(*secrets, "redis://me:hunter2@host:1", "Bearer mistyped")])
        except ExceptionGroup:
            logging.getLogger("referee").exception("Two\nlines", extra={"facts": {"fact": secrets[0]}})
    [line] = map(json.loads, capfd.readouterr().err.splitlines())
    assert (line["level"], line["message"], line["fact"]) == ("error", "Two\nlines", "***")
    assert line["error"] == "KeyError: ('***', '***', '***', 'redis://***@host:1', 'Bearer ***"


async def test_a_chore_that_fails_is_reported_and_begun_again(monkeypatch, caplog):
    monkeypatch.setattr(chores, "_PAUSE_SECONDS", 0)
    before, begun_again = REGISTRY.get_sample_value("referee_chore_failures_total"), asyncio.Event()

    async def chore():
        if not caplog.records:
            raise OSError("a surprise")
        begun_again.set()
        await asyncio.Future()

    async with chores.doing({"sweeping": chore}):
        await begun_again.wait()
    [record] = caplog.records
    assert (record.facts, str(record.exc_info[1])) == ({"chore": "sweeping"}, "a surprise")
    assert REGISTRY.get_sample_value("referee_chore_failures_total") == before + 1


async def test_a_drain_answers_the_actions_under_way_with_no_retry(service, monkeypatch):
    match, store = await service.match(), Store(service.redis_url)
    append, writing, may_go_on = store.append, [], asyncio.Event()

    async def slow_append(*arguments, **keywords):
        writing.append(arguments[0])
        await may_go_on.wait()
        return await append(*arguments, **keywords)

    async def both_are_writing():
        return len(writing) == 2

    monkeypatch.setattr(store, "append", slow_append)
    other = await service.match()
    async with AsyncExitStack() as stack:
        stack.push_async_callback(store.close)
        server = await stack.enter_async_context(AsyncExitStack())
        running = await server.enter_async_context(serving(store, service.settings))
        connection = Connection(running.address, patience=0, first_patience=0)
        stack.push_async_callback(connection.close)
        seat = await stack.enter_async_context(await Referee(connection, match.a.token).sit(match.id))
        actions = asyncio.gather(seat.act("hit 6"), Referee(connection, other.a.token).act(other.id, "hit 6"))
        await eventually(both_are_writing)

        draining = asyncio.create_task(server.aclose())
        port = int(running.address.rpartition(":")[2])

        async def has_stopped_listening():
            try:
                (await asyncio.open_connection("127.0.0.1", port))[1].close()
            except ConnectionError:
                return True

        await eventually(has_stopped_listening)
        assert not draining.done()
        may_go_on.set()
        assert [verdict.accepted.seq for verdict in await actions] == [2, 2]
        await draining
