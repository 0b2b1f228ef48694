"""The pages' files, made cheap for a slow network.

The front page names its files under `v/VERSION/`, where a browser may keep them for good, joins its
styles, and lists a player's modules so that all are fetched at once. The version is a hash of them all.
"""

import asyncio
import gzip
import inspect
import json
import re
import time
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path, PurePosixPath
from urllib.parse import urljoin

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from referee.addresses import is_loopback
from referee.games.registry import GAMES
from referee.locales import catalogue
from referee.locales.languages import LANGUAGES, accepted
from referee.match import practice
from referee_replay.report import assets
from referee_web.methods import METHODS, path_of

_STATIC = Path(__file__).with_name("static")
_INDEX = "index.html"
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_FILE_IN_HTML = re.compile(r'\b(src|href)="(?=[\w/-]+\.\w+")')
_STYLE_LINK = re.compile(r'<link rel="stylesheet" href="([^"]+)">\n')
_IMPORT = re.compile(r'(?:from|^import) "(\.[^"]+)";', re.MULTILINE)
_FOR_GOOD = "max-age=31536000, immutable"
_FRESH_SECONDS = 1


class Pages:
    def __init__(self, public_url: str, network_url: str) -> None:
        """Links carry `public_url`; failing that, `network_url` if the console was opened at localhost."""
        self._public_url = public_url
        self._network_url = network_url
        self._read()

    def routes(self) -> list[Route]:
        return [
            Route("/words/{language}.json", _words),
            Route("/v/{version}/words/{language}.json", _words),
            Route("/v/{version}/{name:path}", self._file),
            Route("/{name:path}", self._file),
        ]

    def _read(self) -> None:
        self._stamps = _stamps()
        own = {
            path.relative_to(_STATIC).as_posix(): path.read_text("utf-8")
            for path in sorted(_STATIC.rglob("[!.]*"))
            if path.suffix in _TYPES
        }
        files = own | {"shared.js": assets.shared_script(), "shared.css": assets.shared_styles()}
        for game in GAMES:
            files |= {f"games/{game}/{name}": text for name, text in sorted(assets.game_files(game).items())}
        files["served.js"] = _served(self._public_url)
        version = _digest(json.dumps([files, self._network_url]))
        files["all.css"] = "".join(files[name] for name in _STYLE_LINK.findall(files[_INDEX]))
        modules = sorted(_imported("main.js", files, set()))
        links = [
            'rel="stylesheet" href="all.css"',
            *(f'rel="modulepreload" href="{name}"' for name in modules),
        ]
        head = "".join(f"<link {link}>\n" for link in links)
        index = _STYLE_LINK.sub("", files[_INDEX]).replace("</head>", f"{head}</head>")
        files[_INDEX] = _FILE_IN_HTML.sub(rf'\1="v/{version}/', index)
        self._files, self._version, self._read_at = files, version, time.monotonic()

    async def _file(self, request: Request) -> Response:
        name = request.path_params["name"] or _INDEX
        # So that an edit shows on a reload.
        if name == _INDEX and time.monotonic() - self._read_at > _FRESH_SECONDS:
            self._read_at = time.monotonic()
            if await asyncio.to_thread(_stamps) != self._stamps:
                self._read()
        text = self._files.get(name)
        if name == "served.js" and _is_local(request):
            text = _served(self._public_url or self._network_url)
        elif text is None and name.startswith("games/"):
            # The referee may have a game that the console lacks, which is then drawn plainly.
            text = assets.game_files("").get(PurePosixPath(name).name)
        if text is None:
            return Response(status_code=404)
        lasts = request.path_params.get("version") == self._version
        return _response(request, text, PurePosixPath(name).suffix, lasts)


def _stamps() -> dict[Path, int]:
    """When each file was last changed."""
    drawings = (Path(inspect.getfile(type(game))).with_name("drawing") for game in GAMES.values())
    files = (path for folder in (_STATIC, *drawings) for path in folder.rglob("[!.]*"))
    return {path: path.stat().st_mtime_ns for path in files if path.suffix in _TYPES}


def _imported(name: str, files: dict[str, str], found: set[str]) -> set[str]:
    """Adds a module, and all that it needs before it runs."""
    if name not in found:
        found.add(name)
        for path in _IMPORT.findall(files[name]):
            _imported(urljoin(name, path), files, found)
    return found


def _served(public_url: str) -> str:
    """A module with what only the server knows."""
    paths = {name: path_of(method).removeprefix("/") for name, method in METHODS.items()}
    facts = {
        "PUBLIC_URL": public_url,
        "RPC_PATHS": paths,
        "PRACTICE_PREFIX": practice.ID_PREFIX,
        "LANGUAGES": LANGUAGES,
    }
    return "".join(f"export const {name} = {json.dumps(value)};\n" for name, value in facts.items())


def _is_local(request: Request) -> bool:
    host = re.sub(r":\d+$", "", request.headers.get("host", ""))
    return is_loopback(host) or host in ("0.0.0.0", "[::]")


def _words(request: Request) -> Response:
    return _response(request, _words_in(accepted(request.path_params["language"])), ".json", lasts=False)


@cache
def _words_in(language: str) -> str:
    return json.dumps(catalogue.for_pages(language), ensure_ascii=False, separators=(",", ":"))


def _response(request: Request, text: str, suffix: str, lasts: bool) -> Response:
    tag = f'W/"{_digest(text)}"'
    headers = {"etag": tag, "cache-control": _FOR_GOOD if lasts else "no-cache", "vary": "accept-encoding"}
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(_zipped(text), 200, headers | {"content-encoding": "gzip"}, _TYPES[suffix])
    return Response(text, 200, headers, _TYPES[suffix])


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


@lru_cache(256)
def _zipped(text: str) -> bytes:
    return gzip.compress(text.encode(), 6, mtime=0)
