"""Connect and gRPC-Web on the console's port."""

import asyncio
import json
import threading
from dataclasses import replace
from urllib.parse import unquote, urlsplit

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from referee import limits
from referee.errors import BadInput
from referee.v1.library_service_pb2 import LoadLibraryRequest, LoadLibraryResponse
from referee.v1.match_service_pb2 import GetViewRequest, GetViewResponse, StartPracticeRequest
from referee_client import Connection
from referee_web import wire
from referee_web.addresses import Sites, read_sites
from referee_web.methods import METHODS, path_of
from referee_web.server import serving_console
from tests.clients.web.by_http import (
    AS_JSON,
    AS_ORGANISER,
    MATCHES,
    NEW_MATCH,
    fetch,
    framed,
    open_stream,
    unframed,
)
from tests.support.service import eventually

STREAM = {"content-type": "application/connect+json"}
AS_PROTO = {"content-type": "application/proto"}
GRPC_WEB = {"content-type": "application/grpc-web+proto"}


def bearing(player, headers):
    return {**headers, "authorization": f"Bearer {player.token}"}


async def test_every_rpc_is_answered_by_the_referee_but_play(console):
    statuses = {}
    for name, method in METHODS.items():
        headers = {**GRPC_WEB, "authorization": "Bearer wrong"}
        _, body, _ = await fetch(console, path_of(method), framed(b""), headers)
        statuses.setdefault(unframed(body)[-1].split()[1], []).append(name)
    assert statuses.pop(b"12") == ["Play"]
    assert list(statuses) == [b"16"]


async def test_a_view_comes_in_each_form_and_an_error_in_the_readers_language(service, console):
    match = await service.match()
    path, asked = f"{MATCHES}GetView", GetViewRequest(match_id=match.id).SerializeToString()

    async def view(form, body):
        return (await fetch(console, path, body, bearing(match.a, {"content-type": form})))[1]

    expected = await match.a.view(match.id)
    assert GetViewResponse.FromString(await view("application/proto", asked)).view == expected
    message, status = unframed(await view("application/grpc-web", framed(asked)))
    assert (GetViewResponse.FromString(message).view, status) == (expected, b"grpc-status: 0\r\n")
    usual = json.loads(await view("application/json", json.dumps({"matchId": match.id})))["view"]
    assert usual["matchId"] == match.id and "openCalls" not in usual
    ours = json.loads(await view("application/console+json", json.dumps({"match_id": match.id})))["view"]
    assert (ours["match_id"], ours["open_calls"]) == (match.id, [])

    japanese = {**GRPC_WEB, "accept-language": "ja-JP,en;q=0.5"}
    practice = StartPracticeRequest(game="bash-and-smash").SerializeToString()
    _, body, _ = await fetch(console, f"{MATCHES}StartPractice", framed(practice), japanese)
    assert "grpc-status: 7" in unquote(body[5:]) and "練習対戦" in unquote(body[5:])


async def test_a_bad_call_is_told_why_and_logs_nothing(console, caplog):
    too_large = json.dumps({"cards": "x" * limits.MESSAGE_BYTES})
    for body, headers, status, code, words in [
        ("{", {}, 400, "invalid_argument", "not valid JSON"),
        ('{"players": [' + "{}," * limits.MESSAGE_VALUES + "{}]}", {}, 429, "resource_exhausted", "values"),
        (json.dumps({"game": "chess", "cards": '",[{\\' * 60_000}), {}, 400, "invalid_argument", "chess"),
        ("[" * 40_000, {}, 400, "invalid_argument", "not valid JSON"),
        ('{"game": "\\ud800"}', {}, 400, "invalid_argument", "not valid JSON"),
        ("[]", {}, 400, "invalid_argument", "JSON object"),
        ('{"colour": 1}', {}, 400, "invalid_argument", "colour"),
        (b"\xff", AS_PROTO, 400, "invalid_argument", "CreateMatchRequest"),
        (b"\xff" * 100_000, AS_PROTO, 400, "invalid_argument", "not a message"),
        (b"\x1a\x00" * 100_000, AS_PROTO, 429, "resource_exhausted", "values"),
        ('{"game": "chess"}', {}, 400, "invalid_argument", "chess"),
        ("{}", {"authorization": "Basic abc"}, 401, "unauthenticated", "Bearer TOKEN"),
        ("{}", {"authorization": b"Bearer \xff"}, 401, "unauthenticated", "characters"),
        (too_large, {}, 429, "resource_exhausted", str(limits.MESSAGE_BYTES)),
    ]:
        answer = await fetch(console, f"{MATCHES}CreateMatch", body, AS_ORGANISER | headers)
        error = json.loads(answer[1])
        assert (answer[0], error["code"]) == (status, code) and words in error["message"]
    assert (await fetch(console, f"{MATCHES}Nothing", "{}", AS_JSON))[0] == 404
    assert (await fetch(console, f"{MATCHES}ListGames"))[0] == 405
    for form in ("text/plain", "application/grpc", "application/grpc-web-text"):
        assert (await fetch(console, f"{MATCHES}ListGames", "", {"content-type": form}))[0] == 415
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(console).port)
    writer.write(b"\x16\x03\x01 a phone that tries HTTPS first\r\n\r\n")
    assert b" 400 " in await reader.read()
    writer.close()
    assert not caplog.records


async def test_other_calls_are_answered_while_a_large_request_is_read(console, monkeypatch):
    begun, may_end, read_json = threading.Event(), threading.Event(), wire.read_json

    def slowly(data):
        if len(data) > 2:
            begun.set()
            assert may_end.wait(5)
        return read_json(data)

    monkeypatch.setattr(wire, "read_json", slowly)
    large = asyncio.create_task(fetch(console, f"{MATCHES}GetServerInfo", "{}" + " " * 10_000, AS_JSON))
    await asyncio.to_thread(begun.wait, 5)
    assert (await fetch(console, f"{MATCHES}GetServerInfo", "{}", AS_JSON))[0] == 200
    may_end.set()
    assert (await large)[0] == 200


async def test_one_address_has_only_its_share_of_the_practice_games(service, monkeypatch):
    monkeypatch.setattr(limits, "PRACTICE_MATCHES_PER_MINUTE", 4)
    monkeypatch.setattr(limits, "PRACTICE_MATCHES", 15)
    service.settings = replace(service.settings, practice=True)
    allowing = await service.twin()
    async with serving_console(allowing.organiser.connection, "127.0.0.1", 0) as console:

        async def start(hops):
            # As from a proxy on this machine.
            headers = {**AS_JSON, "x-forwarded-for": hops}
            answer = await fetch(console, f"{MATCHES}StartPractice", '{"game": "bash-and-smash"}', headers)
            return json.loads(answer[1]).get("message", "started")

        assert [await start("2001:db8::1"), await start("2001:db8::2")] == ["started"] * 2
        assert "in a minute" in await start("192.0.2.99, 2001:db8::3")
        assert await start("192.0.2.99") == "started"
        allowing.clock.now += 60_000
        assert await start("2001:db8::1") == "started"
        assert "Your network" in await start("2001:db8::1")
        assert await start("192.0.2.99") == await start("") == "started"


async def test_a_stream_ends_at_its_deadline_with_its_reader_or_with_the_match(service, console):
    match = await service.match()
    log = await service.running.matches.find(match.id)
    path, asked = f"{MATCHES}Watch", framed(json.dumps({"matchId": match.id}).encode())

    async def watchers_are(count):
        return len(log.followers) == count

    _, body, _ = await fetch(console, path, asked, {**STREAM, "connect-timeout-ms": "50"})
    assert json.loads(unframed(body)[-1])["error"]["code"] == "deadline_exceeded"
    await eventually(lambda: watchers_are(0))

    reader, writer = await open_stream(console, path, {"matchId": match.id}, match.a.token)
    await reader.readuntil(b"began")
    assert await watchers_are(1)
    writer.close()
    await eventually(lambda: watchers_are(0))

    await match.play("a: concede")
    *updates, status = map(json.loads, unframed((await fetch(console, path, asked, STREAM))[1]))
    assert ([update["seq"] for update in updates], status) == ([1, 2], {})


async def test_a_library_is_sent_in_one_request_and_a_refusal_is_not_lost_in_it(service, console):
    async def load(size, chunk, headers=AS_ORGANISER):
        requests = [LoadLibraryRequest(begin={"size": size}), *[LoadLibraryRequest(chunk=b"x" * chunk)] * 20]
        sent = framed(*(one.SerializeToString() for one in requests))
        form = {"content-type": "application/connect+proto"}
        _, body, _ = await fetch(console, "/referee.v1.LibraryService/LoadLibrary", sent, headers | form)
        *responses, status = unframed(body)
        return json.loads(status).get("error", {}).get("code") or responses

    go_ahead, outcome = await load(1_200_000, 60_000)
    assert go_ahead == b"" and LoadLibraryResponse.FromString(outcome).problems
    assert await load(1_200_000, 60_000, {}) == "unauthenticated"
    assert await load(100_000, 60_000) == "invalid_argument"
    assert await load(2_000_000, 60_000) == await load(100, 0) == "invalid_argument"
    assert await load(2_000_000, 100_000) == "resource_exhausted"


async def test_a_referee_that_is_down_is_unavailable(tmp_path):
    connection = Connection(f"unix:{tmp_path}/nobody")
    async with serving_console(connection, "127.0.0.1", 0) as console:
        status, body, _ = await fetch(console, f"{MATCHES}ListGames", "{}", AS_JSON)
    await connection.close()
    assert (status, json.loads(body)["code"]) == (503, "unavailable") and b"nobody" not in body


async def test_only_an_allowed_site_is_admitted_and_only_to_the_rpcs(service):
    allowed, path = "https://club.example", f"{MATCHES}CreateMatch"
    sites = read_sites("https://hall.example:8443", ["HTTPS://Club.example:443/"])
    async with serving_console(service.organiser.connection, "127.0.0.1", 0, sites=sites) as console:

        async def preflight(origin):
            asking = {
                "access-control-request-method": "POST",
                "access-control-request-headers": "authorization",
            }
            status, _, headers = await fetch(
                console, path, None, {"origin": origin, **asking}, method="OPTIONS"
            )
            return status, headers["access-control-allow-origin"], headers["access-control-allow-headers"]

        for other in ("https://other.example", "http://club.example", f"{allowed}:444", "null", ""):
            assert await preflight(other) == (403, None, None)
            assert (await fetch(console, path, NEW_MATCH, {**AS_ORGANISER, "origin": other}))[0] == 403
        assert not (await service.organiser.list_matches()).matches

        assert await preflight(allowed) == (200, allowed, "authorization")
        for headers, expected in ((AS_ORGANISER, 200), (AS_JSON, 401)):
            status, _, answer = await fetch(console, path, NEW_MATCH, {**headers, "origin": allowed})
            assert (status, answer["access-control-allow-origin"]) == (expected, allowed)
            assert "grpc-status" in answer["access-control-expose-headers"]
        assert (await fetch(console, "/qr", "{}", {"origin": allowed}))[0] == 403
        with pytest.raises(InvalidStatus, match="403"):
            await connect(f"{console.replace('http', 'ws')}stream", origin=allowed, proxy=None)

        # As from nginx with `Host $host`, which drops the port.
        for origin, expected in (("https://hall.example:8443", 200), ("https://hall.example:9000", 403)):
            proxied = {**AS_ORGANISER, "host": "hall.example", "origin": origin}
            assert (await fetch(console, path, NEW_MATCH, proxied))[0] == expected


def test_sites_are_read_as_a_browser_names_them():
    assert read_sites(
        "http://Hall.example:80/cards", ["http://[::1]:5173", "https://例え.example/"]
    ) == Sites("http://hall.example/cards/", ("http://[::1]:5173", "https://xn--r8jz45g.example"))
    bad = (
        "*",
        "null",
        "",
        "a.example",
        "https://*.example",
        "ftp://a",
        "http://a:x",
        "http://u@a",
        "http://a?b",
    )
    for url in bad:
        with pytest.raises(BadInput, match="--allow-origin takes one site's address"):
            read_sites("", [url])
    with pytest.raises(BadInput, match=r"no path\. Give https://a\.example$"):
        read_sites("", ["https://a.example/page"])
    with pytest.raises(BadInput, match="--public-url takes"):
        read_sites("hall:8080", [])
