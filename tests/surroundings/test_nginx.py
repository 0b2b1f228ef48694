"""Behind a real nginx: the shipped configuration, and one that does all it can to hinder."""

import asyncio
import json
import os
import shutil
import socket
import ssl
import subprocess
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from referee_client import Connection, Referee
from referee_web.server import serving_console
from tests.clients.admin.operating import certificate_files, free_port
from tests.clients.web.by_http import AS_JSON, MATCHES, fetch, framed
from tests.support.service import eventually

SHIPPED = (Path(__file__).parents[2] / "deploy/nginx.conf").read_text("utf-8")
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
pytestmark = pytest.mark.skipif(not NGINX, reason="it needs nginx")


class Front:
    def __init__(self, folder):
        self.certificate, self.key = certificate_files(folder)
        self.port, self.log = free_port(), folder / "error.log"
        self.origin, self.address = f"https://127.0.0.1:{self.port}", f"tls://127.0.0.1:{self.port}"
        self.tls = ssl.create_default_context(cafile=self.certificate)
        self.tls.verify_flags = 0

    def connection(self, **patience):
        return Connection(self.address, ca=self.certificate.read_bytes(), **patience)

    async def is_up(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True

    async def post(self, path, origin, headers=AS_JSON, body="{}"):
        return await fetch(self.origin, path, body, {**headers, "origin": origin}, self.tls)

    def socket(self, origin):
        return connect(f"wss://127.0.0.1:{self.port}/stream", ssl=self.tls, origin=origin, proxy=None)


@asynccontextmanager
async def behind_nginx(service, folder, changes=None):
    front = Front(folder)
    async with serving_console(service.organiser.connection, "127.0.0.1", 0) as console:
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        text = SHIPPED
        for old, new in {
            "127.0.0.1:50051": service.running.address,
            "127.0.0.1:8080": urlsplit(console).netloc,
            "listen 443": f"listen 127.0.0.1:{front.port}",
            "/etc/referee/chain.pem": front.certificate,
            "/etc/referee/key.pem": front.key,
            "/run/nginx.pid": folder / "nginx.pid",
            "/var/log/nginx/error.log": front.log,
            "\nhttp {": "\nhttp {" + "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds),
            **(changes or {}),
        }.items():
            assert text.count(old) == 1, old
            text = text.replace(old, str(new))
        (folder / "nginx.conf").write_text(text, "utf-8")
        command = [NGINX, "-c", folder / "nginx.conf", "-e", front.log, "-g", "daemon off;"]
        with subprocess.Popen(command) as nginx:
            try:
                while not await front.is_up():
                    assert nginx.poll() is None, front.log.read_text("utf-8")
                    await asyncio.sleep(0.01)
                yield front
            finally:
                nginx.terminate()


async def next_data(stream):
    while "data" not in (message := json.loads(await stream.recv())):
        assert "error" not in message
    return message["data"]


async def test_the_shipped_configuration_carries_every_protocol_on_one_port(service, tmp_path):
    match = await service.match()
    async with behind_nginx(service, tmp_path / "nginx") as front, AsyncExitStack() as stack:
        stack.push_async_callback((connection := front.connection(first_patience=30)).close)
        page = await stack.enter_async_context(front.socket(front.origin))
        await page.send(json.dumps({"stream": "match", "request": {"match_id": match.id}}))
        await next_data(page)
        async with await Referee(connection, match.a.token).sit(match.id) as seat:
            assert (await seat.act("hit 6")).accepted
        assert (await next_data(page))["views"]
        # Past nginx's usual limit on a request's size, the answer is still the referee's.
        big = await front.post(f"{MATCHES}ListGames", front.origin, body="{}" + " " * 2**21)
        assert big[0] == 200 and b"bash-and-smash" in big[1]

        assert (await fetch(front.origin, "/", tls=front.tls))[0] == 200
        as_web = {"content-type": "application/grpc-web+proto"}
        assert (
            b"grpc-status: 0"
            in (await front.post(f"{MATCHES}ListGames", front.origin, as_web, framed(b"")))[1]
        )
        assert (await front.post(f"{MATCHES}ListGames", "https://127.0.0.1:1"))[0] == 403
        with pytest.raises(InvalidStatus):
            await front.socket("https://127.0.0.1:1")


async def test_more_streams_than_nginx_carries_and_a_host_header_without_its_port(service, tmp_path):
    usual = {"http2_max_concurrent_streams 1024;": "", "Host $http_host": "Host $host"}
    match = await service.match()
    async with behind_nginx(service, tmp_path / "nginx", usual) as front, AsyncExitStack() as stack:
        stack.push_async_callback((connection := front.connection(first_patience=30)).close)
        watches = [
            await stack.enter_async_context(aclosing(Referee(connection).watch(match.id))) for _ in range(270)
        ]
        async with asyncio.timeout(100):
            assert {update.seq for update in await asyncio.gather(*map(anext, watches))} == {1}
            await match._replace(a=Referee(connection, match.a.token)).play("a: hit 6")
            assert {update.seq for update in await asyncio.gather(*map(anext, watches))} == {2}

        await stack.enter_async_context(front.socket(front.origin))
        neighbour = "https://127.0.0.1:1"
        for origin, headers, status in [
            (front.origin, AS_JSON, 200),
            (front.origin, {**AS_JSON, "sec-fetch-site": "same-origin"}, 200),
            (f"https://elsewhere.example:{front.port}", AS_JSON, 403),
            (neighbour, {**AS_JSON, "sec-fetch-site": "same-site"}, 403),
            (neighbour, {**AS_JSON, "x-forwarded-port": str(front.port)}, 403),
            (neighbour, {"content-type": "text/plain"}, 403),
        ]:
            assert (await front.post(f"{MATCHES}ListGames", origin, headers))[0] == status, (origin, headers)
        # Without this leave, a browser sends no JSON for the neighbour.
        asking = {"origin": neighbour, "access-control-request-method": "POST"}
        assert (await fetch(front.origin, f"{MATCHES}ListGames", None, asking, front.tls, "OPTIONS"))[
            0
        ] == 403


async def test_quiet_streams_outlast_a_proxy_that_keeps_cutting_them(service, tmp_path, monkeypatch):
    cutting = {
        "grpc_read_timeout 1h": "grpc_read_timeout 700ms",
        "client_body_timeout 1h": "client_body_timeout 700ms",
        "access_log off": f"access_log {tmp_path}/ended.log",
        # However slow the machine is.
        "location / {": "location /grpc.health. { grpc_read_timeout 1h; grpc_pass referee; } location / {",
        "keepalive_requests 100000": "keepalive_requests 3",  # GOAWAY.
    }
    match = await service.match()
    async with behind_nginx(service, tmp_path / "nginx", cutting) as front, AsyncExitStack() as stack:

        async def has_cut_both():
            log = (tmp_path / "ended.log").read_text("utf-8")
            assert not watching.done(), watching.result()
            assert not seated.done(), seated.result()
            return min(log.count("/Watch HTTP"), log.count("/Play HTTP")) >= 4

        # Less patience than three cuts take.
        stack.push_async_callback((connection := front.connection(patience=1, first_patience=1)).close)
        await eventually(connection.is_serving)
        watch = await stack.enter_async_context(aclosing(Referee(connection).watch(match.id, after_seq=1)))
        watching = asyncio.ensure_future(anext(watch))
        seat = await stack.enter_async_context(await Referee(connection, match.a.token).sit(match.id))
        calls = await stack.enter_async_context(
            aclosing(Referee(connection, service.organiser.token).judging.watch_calls())
        )
        assert await anext(calls) == []
        called = asyncio.ensure_future(anext(calls))
        seated = asyncio.ensure_future(seat.reach(2))
        await eventually(has_cut_both)
        connection.patience = 60
        assert (await seat.act("hit 6")).accepted
        assert (await watching).seq == (await seated).seq == 2
        await match.a.judging.call(match.id, "Help")
        assert len(await called) == 1
