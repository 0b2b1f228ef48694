"""More connections than a process has files for, and ones that say nothing."""

import asyncio
import json
import resource
import socket
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import psutil
import pytest

from referee import capacity
from referee_client import Connection, Referee, RefereeError
from referee_web.server import serving_console
from tests.clients.admin.operating import certificate_files, organiser_of
from tests.clients.web.by_http import AS_JSON, MATCHES, fetch
from tests.support import processes
from tests.support.service import eventually

# The client's greeting in HTTP/2, and its settings.
GREETING = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0"


async def test_a_crowd_is_refused_at_once_and_those_inside_play_on(tmp_path, monkeypatch):
    program = tmp_path / "limited"
    program.write_text(f'#!/bin/sh\nulimit -Sn 100; ulimit -Hn 400; exec {processes.REFEREE} "$@"', "utf-8")
    program.chmod(0o700)
    monkeypatch.setattr(processes, "REFEREE", str(program))
    with (
        processes.ServerProcess(tmp_path / "data", "--console-port", 0, cold=True) as server,
        ExitStack() as crowd,
    ):

        async def has_said(words):
            return words in server.log.read_text("utf-8")

        assert psutil.Process(server.process.pid).rlimit(resource.RLIMIT_NOFILE) == (400, 400)
        assert await has_said("allows 400 open files, so each port takes only 100 connections")
        console = server.ready["console"]
        async with organiser_of(server) as organiser:
            await organiser.server_info()
            for _ in range(250):
                crowd.enter_context(socket.create_connection(("127.0.0.1", server.port))).send(GREETING)
            for _ in range(100):
                inside = crowd.enter_context(socket.create_connection(("127.0.0.1", urlsplit(console).port)))
                inside.send(b"POST /text HTTP/1.1\r\nhost: x\r\ncontent-length: 9\r\n\r\n")

            late = Connection(server.address, first_patience=0)
            with pytest.raises(RefereeError, match=r"hung up at once.*--max-connections"):
                await Referee(late).server_info()
            await late.close()
            status, text, _ = await fetch(console, "/")
            assert (status, text[:43]) == (503, b"The console is full: it takes 100 connectio")
            assert (
                json.loads((await fetch(console, f"{MATCHES}ListGames", "{}", AS_JSON))[1])["code"]
                == "unavailable"
            )
            assert (await organiser.create_match("bash-and-smash", ["Ann", "Bo"])).match_id
            await eventually(lambda: has_said("The referee is refusing connections"))
            assert await has_said("The console is refusing connections")

        async def has_room():
            return (await fetch(console, f"{MATCHES}ListGames", "{}", AS_JSON))[0] == 200

        crowd.close()
        await eventually(has_room)
        async with organiser_of(server) as latecomer:
            await latecomer.server_info()


async def test_a_connection_that_asks_for_nothing_is_dropped(service, tmp_path, monkeypatch):
    monkeypatch.setattr(capacity, "SECONDS_TO_SPEAK", 0.2)
    files, ours = certificate_files(tmp_path / "tls"), service.organiser.connection
    async with (
        serving_console(ours, "127.0.0.1", 0) as plain,
        serving_console(ours, "127.0.0.1", 0, tls_files=files) as secure,
    ):
        referee = f"//{(await service.twin()).running.address}"
        for url, words in [(referee, b""), (plain, b""), (plain, b"GET / HT"), (secure, b"")]:
            reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
            writer.write(words)
            with suppress(ConnectionError):
                await asyncio.wait_for(reader.read(), 50)
            writer.close()
