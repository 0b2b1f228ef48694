"""What holds for every request: who may send it, the headers of its answer, and how it is cut short."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from referee.games.registry import GAMES
from referee.locales.languages import accepted
from referee.locales.wording import say, speaking
from referee_replay.report import assets
from referee_web.addresses import Sites, origin_of
from referee_web.methods import PATH_PREFIX


def _headers() -> dict[str, str]:
    # A report opened from the console inherits this policy, so it names the reports' scripts and styles.
    scripts = (script for game in GAMES for script in assets.report_scripts(game))
    styles = (style for game in GAMES for style in assets.report_styles(game))
    policy = (
        "default-src 'none'",
        f"script-src 'self' {assets.policy_sources(scripts)}",
        f"style-src 'self' {assets.policy_sources(styles)}",
        "img-src 'self' data:",
        "connect-src 'self'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
        "require-trusted-types-for 'script'",
        "trusted-types timeline",
    )
    return {
        "content-security-policy": "; ".join(policy),
        "referrer-policy": "no-referrer",
        "x-content-type-options": "nosniff",
        "cross-origin-resource-policy": "same-origin",
    }


class Middleware:
    def __init__(self, app: ASGIApp, relay: ASGIApp, sites: Sites) -> None:
        self._app = app
        self._relay = relay
        self._origins = sites.origins
        self._public_origin = sites.public_url and origin_of(sites.public_url)
        self._relay_for_other_sites = CORSMiddleware(
            relay,
            allow_origins=sites.origins,
            allow_methods=["POST"],
            allow_headers=["*"],
            # A site on the internet may call a console on the hall's network.
            allow_private_network=True,
            expose_headers=["grpc-status", "grpc-message", "grpc-status-details-bin"],
            max_age=7200,
        )
        self._headers = _headers()
        self._under_way: set[asyncio.Timeout] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if deadline.expired():
                return  # The relay would say "canceled", which no client tries again after.
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(self._headers)
                headers.setdefault("cache-control", "no-store")
            await send(message)

        with speaking(accepted(Headers(scope=scope).get("accept-language", ""))):
            with suppress(TimeoutError):
                async with asyncio.timeout(None) as deadline:
                    self._under_way.add(deadline)
                    try:
                        await self._app_for(scope)(scope, receive, send_with_headers)
                    finally:
                        self._under_way.discard(deadline)
            if deadline.expired() and scope["type"] == "http":
                try:
                    await PlainTextResponse(say("The console is stopping."), 503)(scope, receive, send)
                except RuntimeError:
                    # Its answer had begun. The server cuts it off, and would log an error if we left first.
                    while (await receive())["type"] != "http.disconnect":
                        pass

    def close(self) -> None:
        for deadline in self._under_way:
            deadline.reschedule(0)

    def _app_for(self, scope: Scope) -> ASGIApp:
        headers, is_http = Headers(scope=scope), scope["type"] == "http"
        is_rpc = is_http and scope["path"].startswith(PATH_PREFIX)
        if is_rpc and headers.get("origin") in self._origins:
            return self._relay_for_other_sites
        if self._is_from_our_page(scope, headers):
            return self._relay if is_rpc else self._app
        refusal = say(
            "The console answers only its own pages. Its operator can admit another site with "
            "--allow-origin, or state the console's own address with --public-url."
        )
        return PlainTextResponse(refusal, 403) if is_http else WebSocketClose()

    def _is_from_our_page(self, scope: Scope, headers: Headers) -> bool:
        """Or from no page at all. No page can set the headers that are believed here."""
        origin = headers.get("origin")
        if origin is None or (origin and origin == self._public_origin):
            return True
        hosts = (headers.get("host"), headers.get("x-forwarded-host", "").partition(",")[0].strip() or None)
        try:
            page = urlsplit(origin)
            if page.netloc in hosts:
                return True
            name, _, port = page.netloc.rpartition(":")
        except ValueError:
            return False
        # nginx's `Host $host` drops the port.
        return (
            not self._public_origin
            and port.isdigit()
            and name in hosts
            and _may_be_port(port, scope, headers)
        )


def _may_be_port(port: str, scope: Scope, headers: Headers) -> bool:
    """Whether a request that names no port was sent to this one, and not by a neighbour on the same host."""
    if (scope.get("server") or ("", 0))[1] in (80, 443) and "x-forwarded-for" not in headers:
        return False
    if site := headers.get("sec-fetch-site"):
        return site == "same-origin"
    if forwarded := headers.get("x-forwarded-port"):
        return forwarded == port
    # A neighbour's page could send these types only with our leave, and a WebSocket carries no credentials.
    kind = headers.get("content-type", "").lower()
    return scope["type"] == "websocket" or (
        kind.startswith("application/") and "x-www-form-urlencoded" not in kind
    )
