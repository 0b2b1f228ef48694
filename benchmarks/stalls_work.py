"""What `benchmarks.stalls` asks of a referee and its console."""

import asyncio
import base64
import json
import time
import urllib.request
from collections.abc import Awaitable
from random import Random
from typing import Any, NamedTuple, TypeVar

import uvloop
from google.protobuf.message import Message

from benchmarks import stalls_logs
from benchmarks.library import card_set
from benchmarks.servers import ORGANISER_TOKEN
from referee.games.seats import A, eyes_of
from referee.service.pacing import few_at_once
from referee.tournament import limits
from referee.v1 import tournament_pb2 as pb
from referee.v1 import tournament_service_pb2 as service
from referee.v1.dispute_pb2 import RULING_KIND_DOUBLE_LOSS, Ruling
from referee.v1.match_service_pb2 import CreateMatchRequest
from referee_client import Referee, RefereeError
from referee_store.logs import Store

T = TypeVar("T")

GAME = "precious-memories"
_CARDS_OF_A_MATCH = 1_000
_AUDIT_BYTES = 16 * 2**20


class Size(NamedTuple):
    players: int
    rounds: int
    cards: int
    records: int


class Span(NamedTuple):
    name: str
    began: float
    ended: float


class Asker:
    def __init__(self, size: Size, organiser: Referee, console: str, store: Store) -> None:
        self.spans: list[Span] = []
        self._size, self._organiser, self._console, self._store = size, organiser, console, store
        self._events = organiser.tournaments

    async def nothing(self) -> None:
        await asyncio.sleep(2)
        await self._timed("nothing", asyncio.sleep(2))

    async def first_uses(self) -> None:
        organiser = self._organiser
        creating = organiser.create_match(GAME, ["Ann", "Bo"], decks=await organiser.starter_decks(GAME))
        match = await self._timed("a process's first match of Precious Memories", creating)
        declaring = organiser.with_token(match.seats[0].token).act(
            match.match_id, "declare 01-001: カードを1枚引く。"
        )
        await self._timed("its first declaration in Japanese", declaring, refused=True)

    async def hall(self) -> None:
        size, events, timed = self._size, self._events, self._timed
        deck = (await self._organiser.starter_decks(GAME))[0]
        event = (await events.create(pb.TournamentSettings(name="Hall", game=GAME))).tournament_id
        roster = "name,deck\n" + "".join(f"選手その{at},{at}.txt\n" for at in range(size.players))
        decks = {f"{at}.txt": f"# {at}\n{deck}".encode() for at in range(size.players)}
        for name, dry_run in (("its dry run", True), ("for good", False)):
            registering = events.register(event, roster.encode("cp932"), deck_files=decks, dry_run=dry_run)
            players = (await timed(f"a roster of {size.players:,} with decks, {name}", registering)).players
        tokens = {player.id: player.token for player in players}
        await timed("previewing round 1", events.preview_round(event))
        started = await timed(f"starting {size.players // 2:,} tables", events.start_round(event))

        async def concede(pairing: service.Pairing) -> None:
            await self._organiser.with_token(tokens[pairing.id_b]).act(pairing.match_id, "concede")

        async def flood() -> None:
            await few_at_once(concede, [one for one in started.round.pairings if one.id_b])
            assert not (await events.get(event)).tournament.open_tables

        await timed("all their results at once", flood())
        await timed("pairing and starting round 2", events.start_round(event))
        await timed("undoing it", events.undo_round(event, "The wrong list."))
        await timed("finishing the event", events.finish(event, early=True))
        bundle = await timed("its bundle", events.export(event))
        await self._audit("the bundle", bundle)

    async def late_round(self) -> None:
        size, events, timed = self._size, self._events, self._timed
        event = await stalls_logs.late_event(self._store, size.players, size.rounds)
        await timed(f"a cold load of {size.players:,} players' {size.rounds - 1} rounds", events.get(event))
        await timed(f"pairing round {size.rounds}", events.preview_round(event))
        await timed("starting it", events.start_round(event))
        every_round = [await events.round(event, number) for number in range(1, size.rounds + 1)]
        rng = Random(0)
        rows = (
            f"{one.round},{table.id_a},{table.id_b},{rng.choice(('2-0', '1-2'))}\n"
            for one in every_round
            for table in one.pairings
        )
        file = ("round,player_a,player_b,result\n" + "".join(rows)).encode()
        name = f"a file of {size.rounds * (size.players // 2):,} results"
        await timed(f"{name}, its dry run", events.enter_results(event, file, dry_run=True))
        for how in ("for good", "sent again"):
            await timed(f"{name}, {how}", events.enter_results(event, file, request_id="file"))
        await timed("a sheet of all results", events.sheet(event, service.SHEET_KIND_RESULTS))
        await timed("the standings", events.standings(event))
        await timed("starting the cut", events.start_round(event))
        await timed("finishing that event", events.finish(event, early=True))

    async def formats(self) -> None:
        for name, chosen, players in (
            ("elimination", pb.TOURNAMENT_FORMAT_ELIMINATION, self._size.players),
            ("a round robin", pb.TOURNAMENT_FORMAT_ROUND_ROBIN, limits.ROUND_ROBIN_PLAYERS),
        ):
            settings = pb.TournamentSettings(name=name, paper=True, format=chosen)
            event = (await self._events.create(settings)).tournament_id
            await self._events.register(event, [pb.Entrant(name=f"Player {at}") for at in range(players)])
            await self._timed(f"pairing {name} of {players:,}", self._events.start_round(event))

    async def uploads(self) -> None:
        event = (await self._events.create(pb.TournamentSettings(name="Cup", paper=True))).tournament_id
        unsure = ("name\n" + "é a " * (limits.FILE_BYTES // 4 - 2)).encode("cp1252")
        await self._timed(
            "a 2 MB roster in no known encoding", self._events.register(event, unsure), refused=True
        )
        await self._timed("the same as text, in the console", self._post("text", file=unsure))

    async def cards(self) -> None:
        organiser, count = self._organiser, self._size.cards
        own, decks = card_set(_CARDS_OF_A_MATCH), await organiser.starter_decks(GAME)
        creating = organiser.create_match(GAME, ["Ann", "Bo"], decks=decks[:2], cards=own)
        await self._timed(f"a match with a set of {_CARDS_OF_A_MATCH:,} cards", creating)
        file = card_set(count).encode()
        await self._timed(f"loading a library of {count:,} cards", organiser.library.load(file))
        await self._timed("its first use", organiser.library.search(query="no-such-word"))

    async def long_match(self) -> None:
        organiser, records, timed = self._organiser, self._size.records, self._timed
        request = CreateMatchRequest(game=GAME)
        for name, deck in zip(("Ann", "Bo"), await organiser.starter_decks(GAME), strict=False):
            request.players.add(name=name, deck=deck)
        match = await stalls_logs.long_match(self._store, request, records - 1)
        await timed(f"a cold load of a match of {records:,} records", organiser.view(match))
        await timed("previewing a rewind to its start", organiser.judging.preview_rewind(match, 1))
        await organiser.judging.rule(match, Ruling(kind=RULING_KIND_DOUBLE_LOSS, reason="Enough."))
        await timed("its story", organiser.export_story(match, viewer=eyes_of(A)))
        await self._audit("its evidence", await timed("its evidence", organiser.export(match)))

    async def _audit(self, name: str, evidence: bytes) -> None:
        """Of as many lines as the console takes."""
        evidence = evidence[: evidence.rindex(b"\n", 0, _AUDIT_BYTES) + 1]
        what = f"auditing {len(evidence) / 2**20:.0f} MB of {name} in the console"
        await self._timed(what, self._post("audit", evidence=evidence))

    async def _post(self, route: str, **files: bytes) -> None:
        body = json.dumps({name: base64.b64encode(data).decode() for name, data in files.items()}).encode()
        request = urllib.request.Request(f"{self._console.rstrip('/')}/{route}", body)
        request.add_header("content-type", "application/json")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        await asyncio.to_thread(lambda: direct.open(request).read())

    async def _timed(self, name: str, work: Awaitable[T], *, refused: bool = False) -> T:
        began = time.monotonic()
        answer: Any = await work
        self.spans.append(Span(name, began, time.monotonic()))
        given = {field.name for field, _ in answer.ListFields()} if isinstance(answer, Message) else set()
        assert bool(given & {"refused", "problems"}) == refused, f"{name}: {str(answer)[:500]}"
        await asyncio.sleep(0.1)
        outcome: T = answer
        return outcome


PARTS = [name for name in vars(Asker) if not name.startswith("_")]


def ask(part: str, size: Size, address: str, console: str, redis_url: str) -> list[Span]:
    async def run() -> list[Span]:
        store = Store(redis_url)
        try:
            async with Referee(address, ORGANISER_TOKEN) as organiser:
                asker = Asker(size, organiser, console, store)
                await getattr(asker, part)()
                return asker.spans
        except RefereeError as error:
            raise RuntimeError(error.message) from error  # It can't be pickled.
        finally:
            await store.close()

    return uvloop.run(run())
