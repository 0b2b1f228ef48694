"""LibraryService."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial

from referee import limits
from referee.aside import aside
from referee.errors import BadInput, TooLarge
from referee.games.game import AnyGame, Deck
from referee.games.library import MAX_FILE_BYTES, Library
from referee.games.registry import find_game
from referee.locales.wording import ENGLISH, language, say, translated
from referee.match import setups
from referee.service.auth.access import SERVER, Access
from referee.service.failures import Context, TryAgain, reporting_failures
from referee.service.library.libraries import Libraries, game_with_library
from referee.service.library.words import Search
from referee.service.logs.tournaments import Tournaments
from referee.service.pacing import paced
from referee.service.rpc import paging, uploads
from referee.text.typed import check_length
from referee.tournament import pins
from referee.tournament.files.decks import checked_deck
from referee.v1 import library_service_pb2 as pb
from referee.v1.library_pb2 import LibraryCard
from referee.v1.library_service_pb2_grpc import LibraryServiceServicer
from referee.v1.match_pb2 import Setup

_LARGEST_PAGE = 100


class _Turns:
    """For work that anyone may ask for. One piece is done at a time, with a rest as long after it."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        await self._lock.acquire()
        began = time.monotonic()
        try:
            yield
        finally:
            asyncio.get_running_loop().call_later(time.monotonic() - began, self._lock.release)


@reporting_failures
class LibraryService(LibraryServiceServicer):
    def __init__(self, libraries: Libraries, tournaments: Tournaments, access: Access) -> None:
        self._libraries = libraries
        self._tournaments = tournaments
        self._access = access
        self._turns = _Turns()

    async def LoadLibrary(
        self, requests: AsyncIterator[pb.LoadLibraryRequest], context: Context
    ) -> AsyncIterator[pb.LoadLibraryResponse]:
        (await self._access.caller(context)).as_organiser(SERVER)
        first = await anext(requests)
        if not first.HasField("begin"):
            raise BadInput(say("The first message of LoadLibrary is a begin."))
        begin, game = first.begin, game_with_library(first.begin.game)
        check_length(begin.request_id, limits.ID_CHARACTERS, say("The request id"))
        if begin.size > MAX_FILE_BYTES:
            raise TooLarge(
                say(
                    "The card set is larger than the limit of {megabytes} MB.",
                    megabytes=MAX_FILE_BYTES // 2**20,
                )
            )
        yield pb.LoadLibraryResponse()
        responses, notes = await self._libraries.load(game, begin, await _file(requests, begin.size))
        for stored in responses:
            response = pb.LoadLibraryResponse.FromString(stored)
            response.notes.extend(notes)
            notes = []
            yield response

    async def GetLibrary(self, request: pb.GetLibraryRequest, context: Context) -> pb.GetLibraryResponse:
        await self._access.caller(context)
        return pb.GetLibraryResponse(status=await self._libraries.status(game_with_library(request.game)))

    async def SearchLibrary(
        self, request: pb.SearchLibraryRequest, context: Context
    ) -> pb.SearchLibraryResponse:
        await self._access.caller(context)
        search, size = Search(request), min(paging.page_size(request.page_size), _LARGEST_PAGE)
        if len(request.page_token) > limits.ID_CHARACTERS:
            raise paging.bad_page_token()
        game = game_with_library(request.game)
        library = await self._libraries.current(game.id)
        found: list[LibraryCard] = []
        async with self._turns.take():
            async for cards in paced(library.search(search, request.page_token) if library else ()):
                found += cards
                if len(found) > size:
                    break
            page = found[:size]
            if library and language() != ENGLISH:
                page = await aside(_listed_again, game, library, page)
        return pb.SearchLibraryResponse(cards=page, next_page_token=found[size].id if found[size:] else "")

    async def CheckDeck(self, request: pb.CheckDeckRequest, context: Context) -> pb.CheckDeckResponse:
        caller = await self._access.caller(context)
        if request.tournament_id:
            if request.game or request.options:
                raise BadInput(
                    say("An event has its own game and options: give those or the event, not both.")
                )
            state = (await self._tournaments.find(request.tournament_id)).latest.state
            if not state.settings.game:
                raise BadInput(say("This event has no decks."))
            library = await self._tournaments.library_of(state)
            # What an event has pinned would tell of its secret decks.
            pinned = state.definitions if caller.is_official(request.tournament_id) else {}

            def read() -> pb.CheckDeckResponse:
                blank = pins.blank_match(state)
                return _verdict(
                    blank, partial(checked_deck, blank, state.settings.cards, request.deck, pinned, library)
                )

        else:
            game = find_game(request.game) if request.game else game_with_library("")
            library = await self._libraries.current(game.id)

            def read() -> pb.CheckDeckResponse:
                blank = setups.blank_setup(game, request.options, "", library=library)
                return _verdict(blank, partial(setups.pinned_deck, blank, "", request.deck, {}, library))

        async with self._turns.take():
            return await aside(read)


def _listed_again(game: AnyGame, library: Library, cards: Sequence[LibraryCard]) -> list[LibraryCard]:
    """A library stores what it lists in English."""
    return [game.list_card(card.id, library.definition(card.id), game.rules_version) for card in cards]


async def _file(requests: AsyncIterator[pb.LoadLibraryRequest], size: int) -> list[bytes]:
    chunks, received = [], 0
    while received < size:
        try:
            async with asyncio.timeout(limits.SECONDS_TO_SEND):
                request = await anext(requests, None)
        except TimeoutError:
            raise TryAgain(
                say("No more of the file arrived in {limit} seconds.", limit=limits.SECONDS_TO_SEND)
            ) from None
        if request is None or not request.chunk:
            break
        chunks.append(request.chunk)
        received += len(request.chunk)
    if received != size:
        raise BadInput(
            say(
                "The file was to have {size:,} bytes, and {received:,} arrived. Nothing has changed.",
                size=size,
                received=received,
            )
        )
    return chunks


def _verdict(blank: Setup, read: Callable[[], Deck]) -> pb.CheckDeckResponse:
    game = find_game(blank.game)
    if not game.starter_decks():
        raise BadInput(say("{title} is played without decks or card sets.", title=translated(game.title)))
    try:
        deck = read()
    except BadInput as error:
        return pb.CheckDeckResponse(problems=uploads.problems_of(error))
    response = pb.CheckDeckResponse()
    for card, count in Counter(deck.cards).items():
        shown = game.list_card(card, deck.definitions.get(card, b""), blank.rules_version)
        response.cards.add(count=count, card=shown)
    return response
