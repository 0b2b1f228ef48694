"""MatchService, with retries."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from itertools import zip_longest
from typing import TYPE_CHECKING, Self

from referee.v1 import match_service_pb2 as pb
from referee.v1.log_pb2 import Receipt
from referee.v1.match_pb2 import Action, TimeControl, View
from referee.v1.match_service_pb2_grpc import MatchServiceStub
from referee.v1.seat_pb2 import VIEWER_UNSPECIFIED, Viewer
from referee_client.caller import Caller, Keep
from referee_client.connection import DEFAULT_ADDRESS, Connection, new_request_id
from referee_client.entries import Entries
from referee_client.judging import Judging
from referee_client.keys import PlayerKey
from referee_client.library import Library
from referee_client.receipts import head_receipt
from referee_client.seat import Seat, as_action, with_words
from referee_client.signed_requests import own_part
from referee_client.signed_seat import claim_seat
from referee_client.single_action import act_once
from referee_client.staff import Staff
from referee_client.tournaments import Tournaments

if TYPE_CHECKING:
    from referee.v1.match_service_pb2_grpc import MatchServiceAsyncStub


class Referee:
    """A referee, as the holder of one token; without one, as a spectator. Use it with `async with`.

    A call whose outcome is unknown is sent again with the same request id, so it counts once.
    Any call may raise RefereeError.

    A player signs with `key`, by default this device's. `keep` is given every receipt that they get.
    `language`, "en" or "ja", is that of prompts, refusals, narration and errors.
    """

    def __init__(
        self,
        server: str | Connection = DEFAULT_ADDRESS,
        token: str = "",
        *,
        key: PlayerKey | None = None,
        keep: Keep | None = None,
        language: str | None = None,
    ) -> None:
        if language and not isinstance(server, str):
            raise ValueError("A language belongs to its connection: give it to Connection.")
        self._owns_connection = isinstance(server, str)
        self.connection = Connection(server, language=language) if isinstance(server, str) else server
        self.token = token
        self.key = key
        self.keep = keep
        self._stub: MatchServiceAsyncStub = MatchServiceStub(self.connection.channel)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._owns_connection:
            await self.connection.close()

    def with_token(self, token: str, *, key: PlayerKey | None = None, keep: Keep | None = None) -> "Referee":
        """Another caller on the same connection."""
        return Referee(self.connection, token, key=key, keep=keep)

    @property
    def _caller(self) -> Caller:
        return Caller(self.connection, self.token, self.key, self.keep)

    @property
    def judging(self) -> Judging:
        return Judging(self._caller)

    @property
    def tournaments(self) -> Tournaments:
        return Tournaments(self._caller)

    @property
    def entries(self) -> Entries:
        return Entries(self._caller)

    @property
    def staff(self) -> Staff:
        return Staff(self._caller)

    @property
    def library(self) -> Library:
        return Library(self.connection, self.token)

    async def create_match(
        self,
        game: str,
        names: Sequence[str],
        *,
        decks: Sequence[str] = (),
        options: Mapping[str, str] | None = None,
        cards: str = "",
        time_control: TimeControl | None = None,
        closed_to_spectators: bool = False,
        signed: bool = False,
        request_id: str = "",
    ) -> pb.CreateMatchResponse:
        request = pb.CreateMatchRequest(
            request_id=request_id or new_request_id(),
            game=game,
            players=[
                pb.CreateMatchRequest.Player(name=name, deck=deck) for name, deck in zip_longest(names, decks)
            ],
            options=options,
            cards=cards,
            time_control=time_control,
            closed_to_spectators=closed_to_spectators,
            signed=signed,
        )
        return await self.connection.call(self._stub.CreateMatch, request, self.token)

    async def start_practice(
        self, game: str, name: str = "", *, bot_name: str = "", deck: str = "", request_id: str = ""
    ) -> pb.StartPracticeResponse:
        """Needs no token, where the referee allows practice. The caller gets both seats' tokens."""
        request = pb.StartPracticeRequest(
            request_id=request_id or new_request_id(), game=game, name=name, bot_name=bot_name, deck=deck
        )
        return await self.connection.call(self._stub.StartPractice, request, self.token)

    async def view(
        self, match_id: str, *, at_seq: int = 0, viewer: Viewer.ValueType = VIEWER_UNSPECIFIED
    ) -> View:
        request = pb.GetViewRequest(match_id=match_id, at_seq=at_seq, viewer=viewer)
        return (await self.connection.call(self._stub.GetView, request, self.token)).view

    async def act(
        self,
        match_id: str,
        action: Action | str,
        *,
        prompt_id: str = "",
        request_id: str = "",
        claim: bool = True,
    ) -> pb.SubmitActionResponse:
        """One action. To play a whole match, `sit` is faster.

        In a signed match, it claims the seat if `claim` is set and a key was given. A choice that has to be
        committed is opened in the background, so keep the connection open.
        """
        action, caller = as_action(action), self._caller
        if not self.connection.is_plain(match_id):
            view = await caller.own_view(match_id)
            if own_part(view).seat:
                seat = await self.sit(match_id, claim=claim and self.key is not None)
                return await act_once(self.connection, seat, action, prompt_id, request_id)
            if view.seq and not view.HasField("signing") and not _may_yet_take_words(view):
                self.connection.note_plain(match_id)
            action = action if request_id else with_words(view, action)
        request = pb.SubmitActionRequest(
            match_id=match_id,
            request_id=request_id or new_request_id(),
            prompt_id=prompt_id,
            action=action,
        )
        response = await caller.call(self._stub.SubmitAction, request)
        caller.keep(response.accepted.receipt, response.refusal_receipt)
        return response

    async def claim(self, match_id: str) -> pb.ClaimSeatResponse:
        """Claims the token's seat, and in an event its place, even with a key that a judge has put out."""
        view = await self._caller.own_view(match_id)
        if own_part(view).seat:
            return await claim_seat(self._caller, view)
        # The referee will say what is wrong.
        request = pb.ClaimSeatRequest(match_id=match_id, public_key=self._caller.key.public_key)
        return await self._caller.call(self._stub.ClaimSeat, request)

    async def receipt(self, match_id: str) -> Receipt:
        """For a player: the referee's signed word on the result, or else on the log's head."""
        return await head_receipt(self._caller, match_id)

    async def sit(
        self,
        match_id: str,
        on_update: Callable[[pb.WatchResponse], None] | None = None,
        *,
        claim: bool = True,
        narrate: bool = False,
    ) -> Seat:
        """`async with await referee.sit(match_id) as seat`. `on_update` gets each later record, once.

        In a signed match it claims the seat, if that is free and `claim` is set.
        With `narrate`, each update has its `narration`.
        """
        async with AsyncExitStack() as on_failure:
            seat = await on_failure.enter_async_context(
                Seat(
                    self.connection,
                    self._stub,
                    self.token,
                    match_id,
                    on_update,
                    caller=self._caller,
                    narrate=narrate,
                )
            )
            await seat.begin(claim)
            on_failure.pop_all()
        return seat

    async def watch(
        self,
        match_id: str,
        after_seq: int = 0,
        *,
        viewer: Viewer.ValueType = VIEWER_UNSPECIFIED,
        narrate: bool = False,
    ) -> AsyncIterator[pb.WatchResponse]:
        """Each record after `after_seq` once, across any breaks, until the match is over.

        With `narrate`, each has its `narration`.
        """
        request = pb.WatchRequest(
            match_id=match_id,
            after_seq=after_seq,
            viewer=viewer,
            narrate=narrate,
            request_id=new_request_id(),
        )
        async for update in self.connection.follow(self._stub.Watch, lambda: request, self.token):
            request.after_seq = update.seq
            yield update

    async def export(self, match_id: str) -> bytes:
        """The evidence file."""
        parts = await self.connection.collect(
            self._stub.ExportMatch, pb.ExportMatchRequest(match_id=match_id), self.token
        )
        return b"".join(part.chunk for part in parts)

    async def export_story(self, match_id: str, *, viewer: Viewer.ValueType = VIEWER_UNSPECIFIED) -> bytes:
        """A finished match as one seat saw it, even while its event runs. An official names the seat."""
        request = pb.ExportStoryRequest(match_id=match_id, viewer=viewer)
        parts = await self.connection.collect(self._stub.ExportStory, request, self.token)
        return b"".join(part.chunk for part in parts)

    async def list_matches(self, page_size: int = 0, page_token: str = "") -> pb.ListMatchesResponse:
        request = pb.ListMatchesRequest(page_size=page_size, page_token=page_token)
        return await self.connection.call(self._stub.ListMatches, request, self.token)

    async def list_games(self) -> list[pb.GameInfo]:
        games: list[pb.GameInfo] = []
        request = pb.ListGamesRequest()
        while True:
            page = await self.connection.call(self._stub.ListGames, request, self.token)
            games += page.games
            if not page.next_page_token:
                return games
            request.page_token = page.next_page_token

    async def starter_decks(self, game: str) -> list[str]:
        """Two deck lists to try a game with; none if it is played without."""
        decks = [
            deck.list for info in await self.list_games() if info.id == game for deck in info.starter_decks
        ]
        return (decks * 2)[:2]

    async def server_info(self) -> pb.GetServerInfoResponse:
        return await self.connection.call(self._stub.GetServerInfo, pb.GetServerInfoRequest(), self.token)


def _may_yet_take_words(view: View) -> bool:
    """This seat or the other: both may share the connection."""
    is_early = view.prompt.takes_words or view.HasField("lobby") or not view.HasField("prompt")
    return bool(view.seed_hash) and is_early
