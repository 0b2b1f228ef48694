"""Each game's library as Redis has it now, and how it is replaced."""

import asyncio
import logging
import re
from collections.abc import Sequence
from zlib import crc32

from google.protobuf.message import DecodeError

from referee.aside import apart
from referee.child import ChildEnded
from referee.errors import BadInput
from referee.games.game import AnyGame
from referee.games.registry import GAMES, find_game
from referee.locales.wording import say, translated
from referee.service.clock import Clock
from referee.service.failures import DamagedLog, Failure, RequestIdReused, TryAgain, Unjudgeable
from referee.service.library.compiler import Compiled, compiled
from referee.service.library.contents import Contents
from referee.v1.library_pb2 import LibraryPart, LibraryStatus
from referee.v1.library_service_pb2 import LoadLibraryRequest, LoadLibraryResponse
from referee_store import wholes
from referee_store.errors import Damaged
from referee_store.logs import Store, Tip

logger = logging.getLogger(__name__)

# It begins the names of the libraries' logs.
KIND = "library"

_LOADS_REMEMBERED = 20
_MOST_RACES = 20


def game_with_library(typed: str) -> AnyGame:
    """The game that a request names, or the only one that it could mean. Raises BadInput."""
    if typed:
        game = find_game(typed)
        if not game.uses_library(game.rules_version):
            raise BadInput(say("{title} has no card library.", title=translated(game.title)))
        return game
    games = [game for game in GAMES.values() if game.uses_library(game.rules_version)]
    if len(games) != 1:
        raise BadInput(
            say("Name the game whose library you mean: {games}.", games=", ".join(game.id for game in games))
        )
    return games[0]


def log_name(game: AnyGame) -> str:
    """A log's name can't hold a hyphen, so the checksum keeps apart ids that differ only in those."""
    return f"{KIND}:{re.sub('-', '', game.id)}{crc32(game.id.encode()):08x}"


class Libraries:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._held: dict[str, Contents] = {}
        self._reading = asyncio.Lock()
        # A compiler takes a core, and much memory.
        self._loading = asyncio.Lock()

    async def current(self, game_id: str) -> Contents | None:
        """None if there is none. One round trip, unless it has changed."""
        game = find_game(game_id) if game_id else None
        if game is None or not game.uses_library(game.rules_version):
            return None
        for _ in range(_MOST_RACES):
            try:
                return await self._current(game)
            except wholes.Replaced:
                continue
            except (Damaged, DecodeError) as damage:
                raise _damaged(game, damage) from None
        raise _busy()

    async def status(self, game: AnyGame) -> LibraryStatus:
        try:
            status = _summary(game, (await wholes.last(self._store, log_name(game)))[1]).status
        except (Damaged, DecodeError) as damage:
            raise _damaged(game, damage) from None
        status.game = game.id
        return status

    async def load(
        self, game: AnyGame, begin: LoadLibraryRequest.Begin, chunks: list[bytes]
    ) -> tuple[Sequence[bytes], Sequence[str]]:
        """The responses, serialised: the file's problems, or what it changed. And notes. Raises TooLarge."""
        async with self._loading:
            for _ in range(_MOST_RACES):
                try:
                    found = await self._put(game, begin, chunks)
                except wholes.Replaced:
                    continue
                return found.problems or [found.response], found.notes
        raise _busy()

    async def _current(self, game: AnyGame) -> Contents | None:
        tip, last = await wholes.last(self._store, log_name(game))
        if not self._holds(game, tip):
            async with self._reading:
                if not self._holds(game, tip):
                    _summary(game, last)
                    contents = Contents(tip.hash)
                    async for part in wholes.read(self._store, log_name(game), tip):
                        contents.add(part)
                    self._held[game.id] = contents
        return self._held[game.id] if tip.length else None

    def _holds(self, game: AnyGame, tip: Tip) -> bool:
        return game.id in self._held and self._held[game.id].last_hash == tip.hash

    async def _put(self, game: AnyGame, begin: LoadLibraryRequest.Begin, chunks: list[bytes]) -> Compiled:
        """Raises Replaced if another load got there first."""
        name = log_name(game)
        tip, last = await wholes.last(self._store, name)
        try:
            parts = [part async for part in wholes.read(self._store, name, tip)]
        except Damaged as damage:
            if not begin.replace:
                raise _damaged(game, damage) from None
            parts, last = [], b""
        before = _summary(game, last)
        earlier = next((one for one in before.loads if one.request_id == begin.request_id != ""), None)
        try:
            found = await apart(
                compiled, game.id, begin.SerializeToString(), chunks, None if earlier else parts
            )
        except ChildEnded as ended:
            raise Failure(
                say("The card compiler ended with status {status}. Nothing has changed.", status=ended.status)
            ) from None
        if found.problems:
            return found
        if earlier is not None:
            if earlier.request_hash != found.request_hash:
                raise RequestIdReused
            response = LoadLibraryResponse(change=earlier.change, status=before.status)
            return found._replace(response=response.SerializeToString())
        response = LoadLibraryResponse.FromString(found.response)
        status = response.status
        status.game, status.loaded_ms = game.id, self._clock()
        load = LibraryPart.Load(
            request_id=begin.request_id, request_hash=found.request_hash, change=response.change
        )
        loads = [*before.loads, load][-_LOADS_REMEMBERED:]
        summary = LibraryPart.Summary(status=status, rules_version=game.rules_version, loads=loads)
        if not await wholes.replace(
            self._store, name, tip, [*found.parts, LibraryPart(summary=summary).SerializeToString()]
        ):
            raise wholes.Replaced
        logger.info("A card library was loaded", extra={"facts": {"game": game.id, "cards": status.cards}})
        return found._replace(response=response.SerializeToString())


def _summary(game: AnyGame, data: bytes) -> LibraryPart.Summary:
    summary = LibraryPart.FromString(data).summary
    if summary.rules_version > game.rules_version:
        raise Unjudgeable(
            say(
                "The card library is under rules version {rules_version}: it needs a later referee.",
                rules_version=summary.rules_version,
            )
        )
    return summary


def _damaged(game: AnyGame, damage: Exception) -> DamagedLog:
    logger.error("The card library of %s is damaged: %s", game.id, damage)
    return DamagedLog(
        say(
            "The card library of {title} is damaged: {damage}. Load it again with `referee "
            "library load --replace`.",
            title=translated(game.title),
            damage=damage,
        )
    )


def _busy() -> TryAgain:
    return TryAgain(say("The card library keeps being replaced. Try again."))
