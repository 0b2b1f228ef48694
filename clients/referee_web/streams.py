"""Streams to a page. Each is a WebSocket, since a browser keeps only six HTTP connections to a host."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from hashlib import sha256

import grpc
from cryptography.hazmat.primitives.asymmetric import ec
from google.protobuf.message_factory import GetMessageClass
from starlette.websockets import WebSocket, WebSocketDisconnect

from referee.errors import BadInput
from referee.locales.languages import accepted
from referee.locales.wording import say, speaking
from referee.statements import CURVE
from referee.text.typed import quoted
from referee.v1.judge_service_pb2 import FollowMatchRequest
from referee.v1.match_service_pb2 import WatchRequest
from referee.v1.tournament_service_pb2 import GetTournamentRequest
from referee_client import Connection, PlayerKey, Referee, RefereeError
from referee_client.bots import best_bot, play_seat
from referee_web import wire
from referee_web.boards import Boards
from referee_web.following import follow_look, follow_match
from referee_web.methods import METHODS, stub_of

_OPENING_SECONDS = 10
# A page that hears nothing for a few of these takes its connection for dead.
_BEAT_SECONDS = 3
# Each of their messages stands by itself, so a broken stream is simply opened again.
_WATCHES = {"WatchCalls", "WatchTournament"}
_REACHABLE = (grpc.ChannelConnectivity.READY, grpc.ChannelConnectivity.IDLE)

# Bytes are a whole message that many get, which is encoded already.
Sent = wire.Json | bytes


class Streams:
    """A page sends {stream, token, request} once. It gets {data} or a beat until {error} or {end}."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._boards = Boards(connection)

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect, TimeoutError):
            opening = await asyncio.wait_for(socket.receive(), _OPENING_SECONDS)
            if opening["type"] == "websocket.receive":
                # A page can't set a WebSocket's headers.
                with speaking(accepted(socket.query_params.get("language", ""))):
                    await self._relay(self._messages(opening.get("text") or ""), socket)

    async def _relay(self, messages: AsyncGenerator[Sent], socket: WebSocket) -> None:
        leaving = asyncio.ensure_future(socket.receive())
        coming = asyncio.ensure_future(anext(messages, None))
        try:
            while True:
                either = [coming, leaving]
                await asyncio.wait(either, timeout=_BEAT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
                if leaving.done():
                    return None
                if not coming.done():
                    await socket.send_json(self._beat())
                elif message := coming.result():
                    await (
                        socket.send_bytes(message)
                        if isinstance(message, bytes)
                        else socket.send_json(message)
                    )
                    coming = asyncio.ensure_future(anext(messages, None))
                else:
                    return await socket.close()
        finally:
            coming.cancel()
            leaving.cancel()
            if coming.done():
                await messages.aclose()

    def _beat(self) -> wire.Json:
        # After a proxy's GOAWAY the channel is idle, and its streams live on.
        state = self._connection.channel.get_state(try_to_connect=True)
        return {} if state in _REACHABLE else {"is_cut_off": True}

    async def _messages(self, opening: str) -> AsyncGenerator[Sent]:
        try:
            async with aclosing(self._stream(wire.read_json(opening.encode()))) as stream:
                async for data in stream:
                    yield data if isinstance(data, bytes) else {"data": data}
            yield {"end": True}
        except (BadInput, RefereeError) as error:
            yield wire.as_failure(error)[1]

    async def _stream(self, opening: wire.Json) -> AsyncGenerator[Sent]:
        name, token = wire.text_in(opening, "stream"), wire.text_in(opening, "token")
        fields, referee = opening.get("request", {}), Referee(self._connection, token)
        if name == "bot":
            # It plays for as long as the page is open, so the console keeps nothing.
            bot = referee.with_token(token, key=_bot_key(token))
            await play_seat(bot, wire.as_message(fields, WatchRequest()).match_id, best_bot)
            return
        stream: AsyncGenerator[Sent]
        if name == "board":
            stream = self._boards.follow(wire.as_message(fields, GetTournamentRequest()).tournament_id)
        elif name == "match":
            stream = follow_match(referee, wire.as_message(fields, WatchRequest()))
        elif name == "look":
            stream = follow_look(referee, wire.as_message(fields, FollowMatchRequest()))
        else:
            stream = self._watch(name, fields, token)
        async with aclosing(stream):
            async for data in stream:
                yield data

    async def _watch(self, name: str, fields: object, token: str) -> AsyncGenerator[wire.Json]:
        if name not in _WATCHES:
            raise RefereeError(
                grpc.StatusCode.NOT_FOUND, say("The console has no {name} here.", name=quoted(name))
            )
        request = wire.as_message(fields, GetMessageClass(METHODS[name].input_type)())
        stub = stub_of(METHODS[name], self._connection.channel)
        async for response in self._connection.follow(stub, lambda: request, token):
            yield wire.as_json(response)


def _bot_key(token: str) -> PlayerKey:
    """The same after a restart, and at any console. It is no more secret than the token."""
    digest = sha256(f"referee-practice-bot-v1\n{token}".encode()).digest()
    # 31 bytes are below the curve's order.
    return PlayerKey(ec.derive_private_key(1 + int.from_bytes(digest[:31]), CURVE))
