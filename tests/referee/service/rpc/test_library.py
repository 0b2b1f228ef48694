"""The server's card library, through gRPC."""

import asyncio
import signal

import grpc
import psutil
import pytest

from referee.aside import apart
from referee.games.library import MAX_FILE_BYTES
from referee.games.registry import find_game
from referee.log.envelope import lines_of
from referee.service.library import libraries, packing
from referee.service.library.libraries import log_name
from referee.v1.library_pb2 import LibraryChange
from referee.v1.library_service_pb2 import LoadLibraryRequest
from referee.v1.tournament_pb2 import Entrant
from referee_client.connection import credentials
from referee_replay.transcripts.reading import read_transcript
from referee_replay.transcripts.writing import write_transcript
from referee_replay.verify.bundle import verify_bundle
from referee_replay.verify.match import verify_match
from referee_replay.verify.trust import Trust
from referee_store.errors import Unavailable
from referee_store.keys import stream_keys
from tests.support.library import GAME, HEADER, MOON, SET, STAR, deck, row, series
from tests.support.service import eventually, failure_of, running_service
from tests.support.tournaments import Cup
from tests.support.workbooks import xlsx

MIXED = (
    "series: MOON\n" + deck().replace("01-014", "STAR/01-014").replace("01-015", "P-001") + "EX\n2 EX-001\n"
)
KEY = stream_keys(log_name(find_game(GAME)))[0]


@pytest.fixture(scope="module")
async def loaded(redis_program, tmp_path_factory):
    """A referee whose library no test changes."""
    async with running_service(redis_program, tmp_path_factory.mktemp("loaded")) as service:
        assert (await service.organiser.library.load(SET.encode("cp932"))).change.added == 46
        yield service


async def ids(service, *query, **fields):
    return [card.id for card in (await service.client().library.search(*query, **fields)).cards]


async def pinned(service, match_id):
    history = verify_match(await service.organiser.export(match_id), Trust()).history
    return {card.id: card for card in history.records[0].command.begin.precious_memories.cards}


async def test_another_process_has_the_library_and_a_match_needs_no_cards(loaded):
    twin = await loaded.twin()
    status = await twin.client().library.status()
    assert (status.game, status.cards, status.series) == (GAME, 46, 2)
    assert dict(status.judged) == {"automatic": 45, "by-hand": 1}

    match = await twin.match(GAME, decks=[MIXED, deck()], options={"banned": "STAR/01-020"})
    await match.play("a: concede")
    verified = verify_match(await twin.organiser.export(match.id), Trust())
    assert verified.fault is None
    setup = verified.history.records[0].command.begin
    stock = setup.precious_memories
    assert {card.id for card in stock.cards} == {*stock.decks[0].cards, *stock.decks[1].cards}
    assert {"STAR/01-014", "MOON/P-001", "MOON/EX-001", "K-ON/01-001"} < {card.id for card in stock.cards}

    again = read_transcript(write_transcript(verified.history, 2), str).setup
    assert (again.precious_memories, again.options) == (stock, setup.options)


@pytest.mark.parametrize(
    "asked",
    [
        {"query": "踊る ＭＯＯＮ"},
        {"id": "moon/p"},
        {"name": "魔"},
        {"text": "みんな"},
        {"text": "by hand"},
        {"trait": "night", "title": "moonclub"},
        {"colour": "紫", "series": "moon", "kind": "キャラクター"},
        {"judged": "by-hand"},
        {"judged": "By hand"},
    ],
)
async def test_a_card_is_found_by_each_of_its_fields(loaded, asked):
    (card,) = (await loaded.client().library.search(**asked)).cards
    assert (card.id, card.judged, card.printed) == ("MOON/P-001", "by-hand", "月の下で、みんなが踊る。")


@pytest.mark.parametrize(
    "asked", [{"series": "moo"}, {"name": "night"}, {"query": "魔女 star"}, {"trait": "魔法\x1fnight"}]
)
async def test_a_search_keeps_to_its_field_and_to_one_card(loaded, asked):
    assert await ids(loaded, **asked) == []


async def test_an_unknown_way_of_judging_is_refused_by_name(loaded):
    assert await failure_of(loaded.client().library.search(judged="manual")) == (
        "INVALID_ARGUMENT",
        "No card is judged 'manual'. The ways are: automatic, by-hand, unsupported.",
    )


@pytest.mark.parametrize(
    "raw",
    [
        xlsx(A="setAbbr,number,name,usageCost\nMOON,01-001,花,1"),
        '{"number": "01-001", "name": "花", "ap": "10"}\n',
        "setAbbr,number,name,usageCost\nMOON,01-001,花,1\n",
        "作品,番号,名前,種類,色,コスト,ソース,AP,DP,特徴,テキスト\nMOON,01-001,花,イベント,赤,1,1,,,,踊る。\n",
    ],
    ids=["workbook", "json", "headings", "printed"],
)
async def test_raw_data_gets_one_message_that_names_the_import(service, raw):
    (problem,) = (await service.organiser.library.load(raw)).problems
    assert "`referee cards import" in problem.message


async def test_a_search_is_paged_and_bounded(loaded):
    library, token, found = loaded.client().library, "", []
    for _ in range(6):
        page = await library.search("girl", page_size=8, page_token=token)
        found, token = found + [card.id for card in page.cards], page.next_page_token
    assert (len(found), found, token) == (45, sorted(set(found)), "")
    assert (await failure_of(library.search("a" * 201)))[0] == "RESOURCE_EXHAUSTED"
    assert await failure_of(library.search(game="bash-and-smash")) == (
        "INVALID_ARGUMENT",
        "BASH&SMASH! has no card library.",
    )


async def test_anyone_checks_a_deck_for_a_match_or_for_an_event(loaded):
    library = loaded.client().library
    verdict = await library.check_deck(MIXED)
    assert not verdict.problems
    assert [(one.count, one.card.id, one.card.judged) for one in verdict.cards[-2:]] == [
        (4, "MOON/P-001", "by-hand"),
        (2, "MOON/EX-001", "automatic"),
    ]
    (problem,) = (await library.check_deck(MIXED, options={"series": "single"})).problems
    assert (problem.line, problem.message[:30]) == (15, "STAR/01-014 is not of the work")

    cup = await Cup.of(loaded, 0, game=GAME, options={"by-hand": "refuse"}, cards=HEADER + row("OWN", "1"))
    (problem,) = (await library.check_deck(MIXED, tournament_id=cup.id)).problems
    (refused,) = (await cup.tournaments.register(cup.id, [Entrant(name="Ann", deck=MIXED)])).problems
    assert "played by hand" in problem.message
    assert refused.message.endswith(problem.message)
    assert not (await library.check_deck(MIXED.replace("P-001", "OWN/1"), tournament_id=cup.id)).problems


async def test_a_faulty_set_changes_nothing_and_each_bad_line_is_named(loaded):
    before = await loaded.redis.dump(KEY)
    # Past the limit of one message, and with more problems than one holds.
    text = HEADER + STAR + series("BAD", 600, colour="pink") + " " * 5_000_000
    problems = (await loaded.organiser.library.load(text, replace=True)).problems
    assert [problem.line for problem in problems] == list(range(22, 622))
    assert problems[0].message.startswith("unknown colour 'pink'")
    assert await loaded.redis.dump(KEY) == before


@pytest.mark.parametrize(
    ("size", "chunks", "failure"),
    [
        (len(SET), [HEADER.encode()], "INVALID_ARGUMENT The file was to have"),
        (MAX_FILE_BYTES + 1, [], "RESOURCE_EXHAUSTED The card set is larger than the limit of 64 MB."),
    ],
)
async def test_a_file_that_is_cut_short_or_too_large_is_refused(loaded, size, chunks, failure):
    requests = [LoadLibraryRequest(begin=LoadLibraryRequest.Begin(size=size, replace=True))]
    requests += [LoadLibraryRequest(chunk=chunk) for chunk in chunks]
    method = loaded.organiser.connection.channel.stream_stream("/referee.v1.LibraryService/LoadLibrary")
    call = method(metadata=credentials(loaded.organiser.token))
    with pytest.raises(grpc.aio.AioRpcError) as raised:
        for request in requests:
            await call.write(request.SerializeToString())
            if request.HasField("begin"):
                await call.read()
        await call.done_writing()
        await call.read()
    assert f"{raised.value.code().name} {raised.value.details()}".startswith(failure)
    assert (await loaded.client().library.status()).cards == 46


async def test_only_the_organiser_loads(loaded):
    assert (await failure_of(loaded.client().library.load(SET)))[0] == "UNAUTHENTICATED"
    assert (await failure_of((await loaded.judge()).library.load(SET * 100)))[0] == "PERMISSION_DENIED"


async def test_loading_again_changes_new_decks_and_nothing_that_is_pinned(service):
    library, twin = service.organiser.library, await service.twin()
    await library.load(HEADER + MOON + STAR, request_id="first")
    decks = ["series: MOON\n" + deck(), deck("STAR/")]
    match = await twin.match(GAME, decks=decks, request_id="match")
    cup = await Cup.of(twin, 2, game=GAME, deck=decks[0])

    dearer = row("moon", "01-001", cost=5) + row("MOON", "01-002", title="Moon Club") + row("SUN", "01-001")
    assert (await library.load(HEADER + dearer)).change == LibraryChange(added=1, changed=2)
    # A retry counts once.
    assert (await library.load(HEADER + MOON + STAR, request_id="first")).change == LibraryChange(added=40)
    assert (await pinned(twin, (await twin.match(GAME, decks=decks)).id))["moon/01-001"].cost == 5
    assert (await twin.match(GAME, decks=decks, request_id="match")).id == match.id
    late = await cup.tournaments.register(cup.id, [Entrant(name=name, deck=decks[0]) for name in "XY"])
    assert len(late.players) == 2

    replaced = await library.load(HEADER + row("SUN", "01-001"), replace=True)
    assert replaced.change == LibraryChange(unchanged=1, removed=40)
    assert await ids(twin) == ["SUN/01-001"]
    assert "unknown card" in (await failure_of(twin.match(GAME, decks=decks)))[1]
    # Only an official learns what the event's decks hold.
    assert not (await library.check_deck(decks[0], tournament_id=cup.id)).problems
    unlisted = await service.client().library.check_deck(deck("MOON/"), tournament_id=cup.id)
    assert len(unlisted.problems) == 15
    assert (await twin.match(GAME, decks=decks, request_id="match")).id == match.id
    assert (await failure_of(twin.match(GAME, decks=decks[::-1], request_id="match")))[0] == "ALREADY_EXISTS"
    for match_id in [match.id, *(pairing.match_id for pairing in await cup.start())]:
        assert (await pinned(service, match_id))["MOON/01-001"].cost == 1
    await match.at(service).play("a: ready", "b: ready")
    assert verify_bundle(lines_of(await cup.tournaments.export(cup.id)), Trust()).fault is None


async def test_two_loads_at_once_both_count(service, monkeypatch):
    both, merges = asyncio.Barrier(2), []

    async def merge_in_step(*call):
        merges.append(call)
        if len(merges) <= 2:
            await both.wait()
        return await apart(*call)

    monkeypatch.setattr(libraries, "apart", merge_in_step)
    twin = await service.twin()
    await asyncio.gather(
        service.organiser.library.load(HEADER + MOON), twin.organiser.library.load(HEADER + STAR)
    )
    assert (len(merges), len(await ids(service))) == (3, 40)
    assert await service.redis.keys("*library*") == [KEY.encode()]


async def test_a_compiler_that_dies_changes_nothing(service, monkeypatch):
    monkeypatch.setattr(libraries, "apart", lambda *_: apart(signal.raise_signal, signal.SIGKILL))
    assert await failure_of(service.organiser.library.load(SET)) == (
        "INTERNAL",
        "The card compiler ended with status -9. Nothing has changed.",
    )
    assert (await service.client().library.status()).cards == 0


async def test_a_load_is_sent_again_while_its_outcome_is_unknown_but_not_for_ever(service, monkeypatch):
    ids = []

    async def fail(game, begin, chunks):
        ids.append(begin.request_id)
        raise Unavailable("Redis is full.")

    monkeypatch.setattr(service.running.matches.libraries, "load", fail)
    assert await failure_of(service.organiser.library.load(SET)) == ("UNAVAILABLE", "Redis is full.")
    assert ids == ids[:1] * 4


async def test_a_load_whose_client_has_gone_leaves_no_process(service, monkeypatch):
    others = set(psutil.Process().children())

    async def is_running():
        return bool(set(psutil.Process().children()) - others)

    async def has_ended():
        return not await is_running()

    monkeypatch.setattr(libraries, "apart", lambda *_: apart(signal.pause))
    loading = asyncio.create_task(service.organiser.library.load(SET))
    await eventually(is_running)
    loading.cancel()
    await eventually(has_ended)


async def test_a_damaged_library_says_so_and_can_be_replaced(loaded, service):
    await service.redis.restore(KEY, 0, await loaded.redis.dump(KEY))
    await service.redis.xdel(KEY, "2-0")
    status, message = await failure_of(service.match(GAME))
    assert (status, "library load --replace" in message) == ("DATA_LOSS", True)
    await service.match("bash-and-smash")
    await service.organiser.library.load(HEADER + STAR, replace=True)
    assert len(await ids(service)) == 20


def test_a_library_holds_no_more_than_its_limit(monkeypatch):
    monkeypatch.setattr(packing, "MAX_CARDS", 39)
    moon, star = (packing.stock_of(find_game(GAME).read_library(HEADER + text)) for text in (MOON, STAR))
    assert len(packing.merged(moon, star, replace=True)[0]) == 20
    with pytest.raises(packing.TooLarge, match="would hold 40 cards, and the limit is 39"):
        packing.merged(moon, star, replace=False)
