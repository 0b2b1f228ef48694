"""The players, each on a connection of their own, and the tables at which they act."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from random import Random
from uuid import uuid4

import grpc

from referee.v1.match_pb2 import Action, View
from referee.v1.match_service_pb2 import CreateMatchResponse, PlayRequest, SubmitActionRequest, WatchRequest
from referee.v1.match_service_pb2_grpc import MatchServiceStub
from referee.v1.tournament_service_pb2 import WatchTournamentRequest
from referee.v1.tournament_service_pb2_grpc import TournamentServiceStub
from referee_client.connection import credentials

_OPTIONS = (("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0), ("grpc.enable_channelz", 0))


class Seat:
    """One Play stream."""

    def __init__(self, channel: grpc.aio.Channel, token: str, match_id: str) -> None:
        self.channel = channel
        self.view = View()
        self._call = MatchServiceStub(channel).Play(metadata=credentials(token))
        self._verdict = ""
        self._heard = asyncio.Event()
        self._reading = asyncio.create_task(self._read(match_id))
        self._reading.add_done_callback(lambda _: self._heard.set())

    async def _read(self, match_id: str) -> None:
        await self._call.write(PlayRequest(join=WatchRequest(match_id=match_id, from_now=True)))
        async for response in self._call:
            if response.HasField("update"):
                self.view = response.update.view
            self._verdict = response.WhichOneof("verdict") or self._verdict
            self._heard.set()

    async def _until(self, condition: Callable[[], object]) -> None:
        while not condition():
            if self._reading.done():
                raise self._reading.exception() or RuntimeError("a seat's stream ended")
            self._heard.clear()
            await self._heard.wait()

    async def reach(self, seq: int) -> None:
        await self._until(lambda: self.view.seq >= seq)

    async def act(self, action: Action) -> None:
        self._verdict = ""
        await self._call.write(PlayRequest(submit=SubmitActionRequest(request_id=uuid4().hex, action=action)))
        await self._until(lambda: self._verdict)
        if self._verdict != "accepted":
            raise RuntimeError("an action was refused")

    def leave(self) -> None:
        self._reading.cancel()
        self._call.cancel()


class Table:
    """It acts on a fixed schedule and never rests: between its matches it plays a friendly."""

    def __init__(self, number: int, new_friendly: Callable[[], Awaitable[CreateMatchResponse]]) -> None:
        self.number = number
        # The latest round for which both players have sat down.
        self.round = 0
        self.concedes_after: float | None = None
        # When each action was due, and how long after that both seats had its update.
        self.actions: list[tuple[float, float]] = []
        # By round: when the action that ended the match was sent.
        self.results: dict[int, float] = {}
        self._new_friendly = new_friendly
        self._arrivals: defaultdict[int, dict[int, Seat]] = defaultdict(dict)
        self._seats: list[Seat] = []
        self._next_seats: list[Seat] = []
        self._friendly_seats: list[Seat] = []

    def seat(self, round_number: int, side: int, seat: Seat) -> None:
        come = self._arrivals[round_number]
        come[side] = seat
        if len(come) == 2:
            self.round, self._next_seats = round_number, [come[1], come[2]]
            del self._arrivals[round_number]

    async def play(self, due: float, interval: float) -> None:
        rng, counts_for = Random(self.number), 0
        try:
            while True:
                await asyncio.sleep(due - time.monotonic())
                if self._next_seats:
                    self._move_to(self._next_seats)
                    self._next_seats, counts_for = [], self.round
                sent = time.monotonic()
                concedes = self.concedes_after is not None and sent >= self.concedes_after
                view = await self._act(rng, concedes and bool(counts_for))
                self.actions.append((due, time.monotonic() - due))
                if concedes:
                    self.concedes_after = None
                if view.HasField("result"):
                    if counts_for:
                        self.results[counts_for], counts_for = sent, 0
                    if not self._friendly_seats:
                        await self.set_up_friendly()
                    self._move_to(self._friendly_seats)
                    self._friendly_seats = []
                due += interval
        finally:
            self._move_to([])

    async def _act(self, rng: Random, concedes: bool) -> View:
        seat = self._seats[rng.randrange(2) if concedes else self._seats[0].view.waiting_for[0] - 1]
        await seat.act(Action(notation="concede") if concedes else rng.choice(seat.view.prompt.legal))
        for either in self._seats:
            await either.reach(seat.view.seq)
        return seat.view

    async def set_up_friendly(self) -> None:
        made = await self._new_friendly()
        chairs = zip(self._seats or self._next_seats, made.seats, strict=True)
        self._friendly_seats = [Seat(old.channel, new.token, made.match_id) for old, new in chairs]
        for seat in self._friendly_seats:
            await seat.reach(1)

    def _move_to(self, seats: list[Seat]) -> None:
        for seat in self._seats:
            seat.leave()
        self._seats = seats


async def player(address: str, token: str, tables: list[Table], arrived: asyncio.Event) -> None:
    """Follows the event, and sits down at each match that it names."""
    async with grpc.aio.insecure_channel(address, _OPTIONS) as channel:
        watch, match_id = TournamentServiceStub(channel).WatchTournament, ""
        async for now in watch(WatchTournamentRequest(), metadata=credentials(token)):
            pairing = now.place.pairing
            if pairing.match_id != match_id:
                seat = Seat(channel, token, match_id := pairing.match_id)
                await seat.reach(1)
                tables[pairing.table - 1].seat(now.tournament.round, now.place.seat, seat)
                arrived.set()
    raise RuntimeError("a player's stream ended")
