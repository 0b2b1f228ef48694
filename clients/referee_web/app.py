"""The routes that only the console's own pages use."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import lru_cache, partial

import segno
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute

from referee.aside import apart, aside
from referee.child import ChildEnded
from referee.errors import BadInput, TooLarge
from referee.files import text_of
from referee.locales.wording import say
from referee_client import Connection, RefereeError
from referee_web import wire
from referee_web.auditing import audit_upload
from referee_web.loading import load_library
from referee_web.pages import Pages
from referee_web.previewing import preview_sentences
from referee_web.streams import Streams

Endpoint = Callable[[Request], Awaitable[Response]]
_Work = Callable[[wire.Json], wire.Json]

_EVIDENCE_MEGABYTES = 16
_LINK_CHARACTERS = 500
# More is worth a process: JSON, base64 and patterns hold the GIL, and an audit's memory must come back.
_SMALL_BYTES = 512 * 1024


def build_app(connection: Connection, pages: Pages) -> Starlette:
    routes = [
        WebSocketRoute("/stream", Streams(connection).serve),
        Route("/audit", _in_turn(audit_upload, _EVIDENCE_MEGABYTES), methods=["POST"]),
        Route("/library", partial(load_library, connection), methods=["POST"]),
        Route("/text", _in_turn(_text, 2), methods=["POST"]),
        Route("/sentences", _in_turn(preview_sentences, 1), methods=["POST"]),
        Route("/qr", _in_turn(_qr_code, 1), methods=["POST"]),
        *pages.routes(),
    ]
    failures = {BadInput: _failure, RefereeError: _failure, ClientDisconnect: _failure}
    return Starlette(routes=routes, exception_handlers=failures)


def _in_turn(work: _Work, megabytes: int) -> Endpoint:
    """Anyone may ask for these, so they run one at a time, and off the loop that may carry the matches."""
    turn = asyncio.Lock()

    async def endpoint(request: Request) -> Response:
        data = await wire.read_bytes(request, megabytes, wire.in_base64(megabytes * wire.MEGABYTE))
        async with turn:
            try:
                answer = await (apart if len(data) > _SMALL_BYTES else aside)(_answer, work, data)
            except ChildEnded:
                raise TooLarge(
                    say("The console could not finish reading that. It may be too large.")
                ) from None
        return Response(answer, media_type=JSONResponse.media_type)

    return endpoint


def _answer(work: _Work, data: bytearray) -> bytes:
    return bytes(JSONResponse(work(wire.read_json(data))).body)


def _text(body: wire.Json) -> wire.Json:
    """A deck list or a card set, however it was saved."""
    encoding = wire.text_in(body, "encoding")
    text, notes = text_of(wire.file_in(body, "file"), encoding)
    return {"text": text, **({"notes": list(notes)} if notes else {})}


def _qr_code(body: wire.Json) -> wire.Json:
    link = wire.text_in(body, "link")
    if len(link) > _LINK_CHARACTERS:
        raise TooLarge(say("A link in a QR code has at most {most} characters.", most=_LINK_CHARACTERS))
    return {"image": _image_of(link)}


# Every viewer of an event's page asks for the same one.
@lru_cache(maxsize=64)
def _image_of(link: str) -> str:
    return segno.make_qr(link, error="m").svg_data_uri(omitsize=True)


async def _failure(_: Request, error: Exception) -> Response:
    status, body = wire.as_failure(error)
    return JSONResponse(body, status)
