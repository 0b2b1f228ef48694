"""The least that a referee could cost: gRPC, one synced and signed append, and a message to each seat.

It has no rules, tokens or views, but speaks enough of MatchService for the same load to drive it.
"""

import asyncio
import json
import secrets
import signal
import sys
from collections import defaultdict
from collections.abc import AsyncIterator
from hashlib import sha256
from pathlib import Path
from typing import Any

import grpc

from referee import system
from referee.games.seats import SEATS, A
from referee.log.signing import Signer
from referee.service.failures import Context
from referee.v1 import match_service_pb2 as pb
from referee.v1.log_pb2 import Receipt
from referee.v1.match_pb2 import Action, Prompt, View
from referee_admin.data_folder import open_store
from referee_store.logs import Entry, Store, Tip

# About as many as a BASH&SMASH! match has.
_ACTIONS = 48
_PROMPT = Prompt(legal=[Action(notation="pass")])


class Floor:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._signer = Signer(secrets.token_bytes(32))
        self._tips: dict[str, Tip] = {}
        self._seats: dict[str, list[asyncio.Queue[pb.PlayResponse]]] = defaultdict(list)

    async def ListGames(self, request: object, context: Context) -> pb.ListGamesResponse:
        return pb.ListGamesResponse()

    async def CreateMatch(self, request: pb.CreateMatchRequest, context: Context) -> pb.CreateMatchResponse:
        match_id = secrets.token_hex(12)
        await self._append(match_id, request.SerializeToString())
        return pb.CreateMatchResponse(
            match_id=match_id, seats=[pb.CreateMatchResponse.SeatToken(seat=seat) for seat in SEATS]
        )

    async def Play(self, requests: AsyncIterator[pb.PlayRequest], context: Context) -> None:
        join = (await context.read()).join
        outbox: asyncio.Queue[pb.PlayResponse] = asyncio.Queue()
        seats = self._seats[join.match_id]
        seats.append(outbox)
        outbox.put_nowait(pb.PlayResponse(update=self._update(join.match_id)))

        async def listen() -> None:
            while isinstance(request := await context.read(), pb.PlayRequest):
                tip = await self._append(join.match_id, request.SerializeToString())
                for seat in seats:
                    response = pb.PlayResponse(update=self._update(join.match_id))
                    if seat is outbox:
                        response.request_id = request.submit.request_id
                        response.accepted.receipt.CopyFrom(
                            self._signer.signed(
                                Receipt(
                                    match_id=join.match_id,
                                    seq=tip.length,
                                    record_hash=tip.hash.hex(),
                                    seat=A,
                                    action="pass",
                                )
                            )
                        )
                    seat.put_nowait(response)

        listener = asyncio.create_task(listen())
        try:
            while True:
                await context.write(await outbox.get())
        finally:
            listener.cancel()
            seats.remove(outbox)

    async def _append(self, match_id: str, data: bytes) -> Tip:
        tip, entry = self._tips.get(match_id, Tip()), Entry(sha256(data).digest(), data)
        assert await self._store.append(f"match:{match_id}", (tip, Tip()), entry)
        self._tips[match_id] = Tip(tip.length + 1, entry.hash)
        return self._tips[match_id]

    def _update(self, match_id: str) -> pb.WatchResponse:
        seq = self._tips[match_id].length
        waiting_for = [SEATS[seq % 2]] if seq <= _ACTIONS else []
        return pb.WatchResponse(
            seq=seq, view=View(match_id=match_id, seq=seq, waiting_for=waiting_for, prompt=_PROMPT)
        )


def _handlers(floor: Floor) -> Any:
    handlers = {}
    for name in ("ListGames", "CreateMatch", "Play"):
        kind: Any = (
            grpc.stream_stream_rpc_method_handler if name == "Play" else grpc.unary_unary_rpc_method_handler
        )
        request, response = getattr(pb, f"{name}Request"), getattr(pb, f"{name}Response")
        handlers[name] = kind(getattr(floor, name), request.FromString, response.SerializeToString)
    return grpc.method_handlers_generic_handler("referee.v1.MatchService", handlers)


async def serve(folder: Path) -> None:
    stop = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    async with open_store(folder) as store:
        server = grpc.aio.server(handlers=[_handlers(Floor(store))])
        port = server.add_insecure_port("127.0.0.1:0")
        await server.start()
        print(json.dumps({"port": port}), flush=True)
        await stop.wait()
        await server.stop(None)


if __name__ == "__main__":
    system.run(serve(Path(sys.argv[1])))
