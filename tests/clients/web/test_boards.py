"""The public page's stream, and the relay, under a crowd. What is counted is work, never time."""

import asyncio
import gzip
import json
from contextlib import AsyncExitStack, aclosing
from urllib.parse import urlsplit

from playwright.async_api import expect
from websockets.asyncio.client import connect

from benchmarks.hall.viewers import files_of_page
from referee.service.hosting import metrics
from referee_web import answers, boards, sockets, wire
from tests.clients.web.by_http import AS_JSON, fetch
from tests.clients.web.clicking import link
from tests.clients.web.test_server import next_message, stream_url
from tests.support.tournaments import Cup


def calls_of(rpc):
    return metrics.calls.labels(rpc, "OK")._value.get()


def patched(rows, parts):
    return [row for part in parts for row in (rows[part[0] :][: part[1]] if type(part) is list else [part])]


def changed_lists(message):
    data = json.loads(message)["data"]
    return [name for name in ("standings", "pairings") if any(type(part) is dict for part in data[name])]


async def test_viewers_share_one_reader_and_get_only_what_changed(service, console, monkeypatch):
    monkeypatch.setattr(boards, "_ASK_SECONDS", 0.02)
    monkeypatch.setattr(boards, "_BETWEEN_EDITIONS_SECONDS", 0.02)
    cup = await Cup.of(service, 40)
    pairings = await cup.start()
    read_before, deflated_before = calls_of("GetStandings"), sockets._deflated.cache_info().misses

    async with AsyncExitStack() as stack:

        async def viewer(event=cup.id, **options):
            stream = await stack.enter_async_context(connect(stream_url(console), proxy=None, **options))
            await stream.send(json.dumps({"stream": "board", "request": {"tournament_id": event}}))
            return stream

        viewers = [await viewer() for _ in range(9)] + [await viewer(compression=None)]
        for stream in viewers:
            assert "age_ms" in (await next_message(stream))["data"]
            whole = (await next_message(stream))["data"]
        await cup.concede(pairings[7])
        for stream in viewers:
            change = (await next_message(stream))["data"]
        assert calls_of("GetStandings") - read_before == 2
        assert sockets._deflated.cache_info().misses - deflated_before == 2
        assert [part for part in change["pairings"] if type(part) is list] == [[0, 7], [8, 12]]
        lines = [wire.as_json(line) | {"rank": 0} for line in await cup.tournaments.standings(cup.id)]
        assert patched(whole["standings"], change["standings"]) == lines
        assert sum(type(part) is dict for part in change["standings"]) < 10
        assert (await next_message(await viewer("0" * 24)))["error"]["code"] == "NOT_FOUND"

    # One who stops reading holds nobody up, and then gets the latest whole.
    follow = boards.Boards(service.organiser.connection).follow
    async with aclosing(follow(cup.id)) as slow, aclosing(follow(cup.id)) as quick:
        for stream in (slow, quick) * 2:
            await anext(stream)
        for pairing in pairings[:2]:
            await cup.concede(pairing)
            await anext(quick)
        await anext(slow)
        assert json.loads(await anext(slow))["data"]["standings"][2]["wins"] == 1

        # In a large event a result comes first, and the standings follow with no further record.
        monkeypatch.setattr(boards, "_PLAYERS_RANKED_A_SECOND", 0.01)
        await cup.concede(pairings[2])
        assert changed_lists(await anext(quick)) == ["pairings"]
        monkeypatch.setattr(boards, "_PLAYERS_RANKED_A_SECOND", 200)
        assert changed_lists(await anext(quick)) == ["standings"]


async def test_a_large_answer_is_encoded_and_compressed_once(service, console, monkeypatch):
    cup, encoded, as_json = await Cup.of(service, 200), [], answers.JsonCodec._prepare
    monkeypatch.setattr(answers.JsonCodec, "_prepare", lambda *given: encoded.append(1) or as_json(*given))
    zipped_before = answers._zipped.cache_info().misses
    path, body = "/referee.v1.TournamentService/GetStandings", json.dumps({"tournamentId": cup.id})
    headers = AS_JSON | {"accept-encoding": "gzip"}
    for _, answer, _ in await asyncio.gather(*(fetch(console, path, body, headers) for _ in range(6))):
        assert len(json.loads(gzip.decompress(answer))["standings"]) == 200
    assert (len(encoded), answers._zipped.cache_info().misses - zipped_before) == (1, 1)
    assert (await fetch(console, path, body, headers | {"authorization": "Bearer wrong"}))[0] == 401


async def test_the_page_follows_results_and_asks_for_what_the_benchmarks_viewers_do(service, console, visit):
    cup = await Cup.of(service, 6)
    *_, last = await cup.start()
    page, asked = await visit("about:blank"), set()
    page.on("request", lambda request: asked.add(urlsplit(request.url).path))
    await page.goto(link(console, "board", event=cup.id))
    await expect(page.locator("img.qr[src]")).to_be_visible()
    await cup.concede(last)
    await expect(page.locator(".standings tbody tr").first).to_contain_text(f"1{last.player_a}3")
    await expect(page.locator(".standings tbody tr").last).to_contain_text("6P")
    await expect(page.locator(".by-name .table-ending")).to_have_count(2)
    assert {path for path in asked if path.startswith("/")} == {*await files_of_page(console), "/qr"}
