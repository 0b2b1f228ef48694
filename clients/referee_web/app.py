"""The routes that only the console's own pages use."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

import segno
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute

from referee.aside import aside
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

_EVIDENCE_MEGABYTES = 16
_LINK_CHARACTERS = 500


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


def _in_turn(work: Callable[[wire.Json], wire.Json], megabytes: int) -> Endpoint:
    """Anyone may ask for these, so they run one at a time, and off the loop that may carry the matches."""
    turn = asyncio.Lock()

    async def endpoint(request: Request) -> Response:
        body = await wire.read_body(request, megabytes)
        async with turn:
            return JSONResponse(await aside(work, body))

    return endpoint


def _text(body: wire.Json) -> wire.Json:
    """A deck list or a card set, however it was saved."""
    encoding = wire.text_in(body, "encoding")
    text, notes = text_of(wire.file_in(body, "file"), encoding)
    return {"text": text, **({"notes": list(notes)} if notes else {})}


def _qr_code(body: wire.Json) -> wire.Json:
    link = wire.text_in(body, "link")
    if len(link) > _LINK_CHARACTERS:
        raise TooLarge(say("A link in a QR code has at most {most} characters.", most=_LINK_CHARACTERS))
    return {"image": segno.make_qr(link, error="m").svg_data_uri(omitsize=True)}


async def _failure(_: Request, error: Exception) -> Response:
    status, body = wire.as_failure(error)
    return JSONResponse(body, status)
