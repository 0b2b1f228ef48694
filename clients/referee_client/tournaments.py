"""TournamentService, with retries. Reach it as `Referee.tournaments`."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import grpc

from referee.v1 import tournament_service_pb2 as pb
from referee.v1.file_pb2 import FileOptions
from referee.v1.log_pb2 import Receipt
from referee.v1.signed_pb2 import Signature
from referee.v1.tournament_pb2 import (
    PLAYER_STATUS_DROPPED,
    Entrant,
    PlayerStatus,
    SettingsEdit,
    Standing,
    StatusChange,
    Swap,
    TableResult,
    TournamentCommand,
    TournamentSettings,
)
from referee.v1.tournament_service_pb2_grpc import TournamentServiceStub
from referee_client import signed_place
from referee_client.caller import Caller
from referee_client.connection import RefereeError, new_request_id

if TYPE_CHECKING:
    from referee.v1.tournament_service_pb2_grpc import TournamentServiceAsyncStub


class Tournaments:
    """Look at the `refused` and `problems` of a response that has them: with either, nothing changed.

    A call with `dry_run` only says, in `notes`, what it would end, discard or replace. Given that answer's
    `preview_id`, it is refused if it would now do anything else.
    """

    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._connection = caller.connection
        self._token = caller.token
        self._own_seq = 0
        self._stub: TournamentServiceAsyncStub = TournamentServiceStub(caller.connection.channel)

    async def create(self, settings: TournamentSettings, *, request_id: str = "") -> pb.Tournament:
        request = pb.CreateTournamentRequest(request_id=request_id or new_request_id(), settings=settings)
        return (await self._caller.call(self._stub.CreateTournament, request)).tournament

    async def formats(self) -> pb.ListFormatsResponse:
        """The tiebreakers and the presets that settings can name."""
        return await self._caller.call(self._stub.ListFormats, pb.ListFormatsRequest())

    async def edit(
        self,
        tournament_id: str,
        settings: TournamentSettings,
        reason: str,
        *,
        fields: Sequence[str] = (),
        request_id: str = "",
    ) -> pb.EditSettingsResponse:
        """Changes the settings that are set; or those that `fields` names, which can clear one."""
        request = pb.EditSettingsRequest(
            tournament_id=tournament_id,
            request_id=request_id or new_request_id(),
            edit=SettingsEdit(settings=settings, fields=fields, reason=reason),
        )
        return await self._caller.call(self._stub.EditSettings, request)

    async def page(self, page_size: int = 0, page_token: str = "") -> pb.ListTournamentsResponse:
        request = pb.ListTournamentsRequest(page_size=page_size, page_token=page_token)
        return await self._caller.call(self._stub.ListTournaments, request)

    async def get(self, tournament_id: str = "", *, with_deck: bool = False) -> pb.GetTournamentResponse:
        """A player needs no id, and is told their `place`."""
        request = pb.GetTournamentRequest(tournament_id=tournament_id, with_deck=with_deck)
        return await self._caller.call(self._stub.GetTournament, request)

    def watch(self, tournament_id: str = "") -> AsyncIterator[pb.WatchTournamentResponse]:
        """As `get`, now and whenever it changes, until the event is over."""
        request = pb.WatchTournamentRequest(tournament_id=tournament_id)
        return self._connection.follow_changes(self._stub.WatchTournament, request, self._token)

    async def my_matches(
        self, on_shut_out: Callable[[str], None] | None = None
    ) -> AsyncIterator[pb.WatchTournamentResponse]:
        """For a player: an update for each match that they have to play, until the event is over.

        In a signed event it claims their place and opens their words. If another key holds the place it tells
        `on_shut_out` and goes on; without one it raises RefereeError, as PERMISSION_DENIED.
        """
        last, last_why = ("", 0), ""
        async for update in self.watch():
            if update.tournament.seq < self._own_seq:
                continue  # It doesn't show yet what this player has just done.
            if (why := await self._attend(update)) and why != last_why:
                if on_shut_out is None:
                    raise RefereeError(grpc.StatusCode.PERMISSION_DENIED, why)
                on_shut_out(why)
            last_why = why
            pairing = update.place.pairing
            if (
                pairing.match_id
                and (pairing.match_id, pairing.reopened) != last
                and not pairing.HasField("result")
            ):
                last = pairing.match_id, pairing.reopened
                yield update

    async def claim(self) -> pb.ClaimPlaceResponse:
        """For a player in a signed event: claims their place, even with a key that a judge has put out."""
        request = signed_place.claim(self._caller.key, await self.get())
        response = await self._caller.call(self._stub.ClaimPlace, request)
        self._caller.keep(response.receipt)
        self._own_seq = max(self._own_seq, response.receipt.seq)
        return response

    async def receipt(self) -> Receipt:
        """For a player: the referee's signed word on the log's head."""
        receipt = (await self._caller.call(self._stub.GetEventReceipt, pb.GetEventReceiptRequest())).receipt
        self._caller.keep(receipt)
        return receipt

    async def _attend(self, now: pb.WatchTournamentResponse) -> str:
        """Does what the event needs of its player. Returns why their key is shut out, if it is."""
        caller, place, is_over = self._caller, now.place, now.tournament.stage == pb.STAGE_OVER
        if is_over and place.HasField("player") and caller.keeper is not None:
            with suppress(RefereeError):  # It can be asked for at any later time.
                await self.receipt()
        if not place.player.HasField("claim") or is_over:
            return ""
        if why := caller.why_shut_out(place.player.claim, is_place=True):
            return why
        if not place.player.claim.fingerprint:
            await self.claim()
        elif place.open_words:
            closed = (await caller.call(self._stub.GetEventReceipt, pb.GetEventReceiptRequest())).receipt
            # Otherwise the lots have been drawn in the meantime.
            if closed.detail == "entries-closed":
                event_id = now.tournament.tournament_id
                expected = Receipt(kind="head", tournament_id=event_id, player_id=place.player.id)
                await caller.keep_before_opening(closed, expected)
                opened = await caller.call(self._stub.OpenWords, signed_place.opening(caller.key, closed))
                caller.keep(opened.receipt)
                self._own_seq = max(self._own_seq, opened.receipt.seq)
        return ""

    async def register(
        self,
        tournament_id: str,
        roster: bytes | Sequence[Entrant],
        *,
        deck_files: Mapping[str, bytes] | None = None,
        dry_run: bool = False,
        file_options: FileOptions | None = None,
        request_id: str = "",
    ) -> pb.RegisterPlayersResponse:
        """`roster` is the bytes of a CSV file or a workbook, or the players themselves."""
        request = pb.RegisterPlayersRequest(
            tournament_id=tournament_id,
            request_id=request_id or new_request_id(),
            roster=roster if isinstance(roster, bytes) else b"",
            entrants=() if isinstance(roster, bytes) else roster,
            deck_files=deck_files,
            dry_run=dry_run,
            file_options=file_options,
        )
        return await self._caller.call(self._stub.RegisterPlayers, request)

    async def players(
        self,
        tournament_id: str,
        *,
        with_tokens: bool = False,
        with_decks: bool = False,
        with_contacts: bool = False,
    ) -> list[pb.TournamentPlayer]:
        request = pb.ListPlayersRequest(
            tournament_id=tournament_id,
            with_tokens=with_tokens,
            with_decks=with_decks,
            with_contacts=with_contacts,
        )
        return list((await self._caller.call(self._stub.ListPlayers, request)).players)

    async def set_status(
        self,
        tournament_id: str,
        player: str,
        status: PlayerStatus.ValueType,
        *,
        reason: str = "",
        with_loss: bool = False,
        dry_run: bool = False,
        preview_id: str = "",
        request_id: str = "",
    ) -> pb.SetPlayerStatusResponse:
        """`with_loss` makes a drop lose its open table, and a readmission take such a loss back."""
        request = pb.SetPlayerStatusRequest(
            tournament_id=tournament_id,
            request_id=request_id or new_request_id(),
            player=player,
            status=status,
            with_loss=with_loss,
            dry_run=dry_run,
            preview_id=preview_id,
            reason=reason,
        )
        if status == PLAYER_STATUS_DROPPED and await self._caller.is_player():
            await self._sign_drop(request)
        response = await self._caller.call(self._stub.SetPlayerStatus, request)
        self._caller.keep(response.receipt)
        return response

    async def _sign_drop(self, request: pb.SetPlayerStatusRequest) -> None:
        dropped = TournamentCommand(
            request_id=request.request_id, set_status=StatusChange(reason=request.reason)
        )
        request.MergeFrom(
            pb.SetPlayerStatusRequest(signature=await self.signature(dropped, request.tournament_id))
        )

    async def signature(self, command: TournamentCommand, tournament_id: str = "") -> Signature | None:
        """A player's, on a command of theirs. None unless the event is signed."""
        caller, now = self._caller, await self.get(tournament_id)
        if not now.place.player.HasField("claim"):
            return None
        if caller.given_key is not None and caller.may_claim(now.place.player.claim):
            await self.claim()
            now = await self.get(tournament_id)
        return signed_place.signature(caller.key, now, command)

    async def free_place(
        self, tournament_id: str, player: str, reason: str, *, fingerprint: str = "", request_id: str = ""
    ) -> pb.FreePlaceResponse:
        """A new key may claim it, and their seat if they are playing: with `fingerprint`, only that one."""
        request = pb.FreePlaceRequest(
            tournament_id=tournament_id,
            request_id=request_id or new_request_id(),
            player=player,
            reason=reason,
            fingerprint=fingerprint,
        )
        return await self._caller.call(self._stub.FreePlace, request)

    async def close_entries(self, tournament_id: str, *, request_id: str = "") -> pb.CloseEntriesResponse:
        """In a signed event: asks the players for their words. The first round does it too."""
        request = pb.CloseEntriesRequest(
            tournament_id=tournament_id, request_id=request_id or new_request_id()
        )
        return await self._caller.call(self._stub.CloseEntries, request)

    async def replace_token(
        self, tournament_id: str, player: str, *, request_id: str = ""
    ) -> pb.TournamentPlayer:
        request = pb.ReplacePlayerTokenRequest(
            tournament_id=tournament_id, request_id=request_id or new_request_id(), player=player
        )
        return (await self._caller.call(self._stub.ReplacePlayerToken, request)).player

    async def preview_round(
        self, tournament_id: str, *, swaps: Sequence[Swap] = (), cut: bool = False
    ) -> pb.PreviewRoundResponse:
        request = pb.PreviewRoundRequest(tournament_id=tournament_id, swaps=swaps, cut=cut)
        return await self._caller.call(self._stub.PreviewRound, request)

    async def start_round(
        self,
        tournament_id: str,
        *,
        swaps: Sequence[Swap] = (),
        cut: bool = False,
        preview_id: str = "",
        request_id: str = "",
    ) -> pb.StartRoundResponse:
        request = pb.StartRoundRequest(
            tournament_id=tournament_id,
            request_id=request_id or new_request_id(),
            swaps=swaps,
            cut=cut,
            preview_id=preview_id,
        )
        return await self._caller.call(self._stub.StartRound, request)

    async def round(self, tournament_id: str, number: int = 0) -> pb.TournamentRound:
        request = pb.GetRoundRequest(tournament_id=tournament_id, round=number)
        return (await self._caller.call(self._stub.GetRound, request)).round

    async def enter_results(
        self,
        tournament_id: str,
        results: bytes | Sequence[TableResult],
        *,
        reason: str = "",
        dry_run: bool = False,
        preview_id: str = "",
        seated: Sequence[str] = (),
        file_options: FileOptions | None = None,
        request_id: str = "",
    ) -> pb.EnterResultsResponse:
        """`results` is a results file's bytes, or the results themselves.

        With one result, `seated` is the ids of its players, seat a first: it is refused if others sit there.
        """
        request = pb.EnterResultsRequest(
            tournament_id=tournament_id,
            request_id=request_id or new_request_id(),
            file=results if isinstance(results, bytes) else b"",
            results=() if isinstance(results, bytes) else results,
            reason=reason,
            dry_run=dry_run,
            preview_id=preview_id,
            seated=seated,
            file_options=file_options,
        )
        return await self._caller.call(self._stub.EnterResults, request)

    async def move_deadline(
        self,
        tournament_id: str,
        deadline_ms: int,
        reason: str,
        *,
        round_number: int = 0,
        request_id: str = "",
    ) -> pb.MoveDeadlineResponse:
        """Of a league's latest round."""
        request = pb.MoveDeadlineRequest(
            tournament_id=tournament_id,
            request_id=request_id or new_request_id(),
            deadline_ms=deadline_ms,
            reason=reason,
            round=round_number,
        )
        return await self._caller.call(self._stub.MoveDeadline, request)

    async def undo_round(
        self,
        tournament_id: str,
        reason: str,
        *,
        round_number: int = 0,
        dry_run: bool = False,
        preview_id: str = "",
        request_id: str = "",
    ) -> pb.UndoRoundResponse:
        """Takes back the latest round, so that it can be paired again."""
        request = pb.UndoRoundRequest(
            tournament_id=tournament_id,
            request_id=request_id or new_request_id(),
            reason=reason,
            round=round_number,
            dry_run=dry_run,
            preview_id=preview_id,
        )
        return await self._caller.call(self._stub.UndoRound, request)

    async def clear_result(
        self,
        tournament_id: str,
        table: int,
        reason: str,
        *,
        round_number: int = 0,
        dry_run: bool = False,
        preview_id: str = "",
        seated: Sequence[str] = (),
        request_id: str = "",
    ) -> pb.ClearResultResponse:
        """Takes back a result by hand, or else reopens the match. `seated` is as in `enter_results`."""
        request = pb.ClearResultRequest(
            tournament_id=tournament_id,
            request_id=request_id or new_request_id(),
            reason=reason,
            round=round_number,
            table=table,
            dry_run=dry_run,
            preview_id=preview_id,
            seated=seated,
        )
        return await self._caller.call(self._stub.ClearResult, request)

    async def replay_table(
        self,
        tournament_id: str,
        table: int,
        reason: str,
        *,
        round_number: int = 0,
        dry_run: bool = False,
        preview_id: str = "",
        seated: Sequence[str] = (),
        request_id: str = "",
    ) -> pb.ReplayTableResponse:
        """Sets the table's matches aside, and gives it a new one. `seated` is as in `enter_results`."""
        request = pb.ReplayTableRequest(
            tournament_id=tournament_id,
            request_id=request_id or new_request_id(),
            reason=reason,
            round=round_number,
            table=table,
            dry_run=dry_run,
            preview_id=preview_id,
            seated=seated,
        )
        return await self._caller.call(self._stub.ReplayTable, request)

    async def standings(self, tournament_id: str, *, explain: str = "") -> list[Standing]:
        request = pb.GetStandingsRequest(tournament_id=tournament_id, explain=explain)
        return list((await self._caller.call(self._stub.GetStandings, request)).standings)

    async def standings_with_bracket(self, tournament_id: str) -> pb.GetStandingsResponse:
        """With who makes the cut and, once it is drawn, every round up to the final."""
        request = pb.GetStandingsRequest(tournament_id=tournament_id, with_bracket=True)
        return await self._caller.call(self._stub.GetStandings, request)

    async def finish(
        self,
        tournament_id: str,
        *,
        early: bool = False,
        dry_run: bool = False,
        preview_id: str = "",
        request_id: str = "",
    ) -> pb.FinishTournamentResponse:
        request = pb.FinishTournamentRequest(
            tournament_id=tournament_id,
            request_id=request_id or new_request_id(),
            early=early,
            dry_run=dry_run,
            preview_id=preview_id,
        )
        return await self._caller.call(self._stub.FinishTournament, request)

    async def sheet(self, tournament_id: str, kind: pb.SheetKind.ValueType, round_number: int = 0) -> bytes:
        return (await self.sheet_with_notes(tournament_id, kind, round_number)).csv

    async def sheet_with_notes(
        self, tournament_id: str, kind: pb.SheetKind.ValueType, round_number: int = 0
    ) -> pb.ExportSheetResponse:
        request = pb.ExportSheetRequest(tournament_id=tournament_id, kind=kind, round=round_number)
        return await self._caller.call(self._stub.ExportSheet, request)

    async def export(self, tournament_id: str) -> bytes:
        """The bundle."""
        request = pb.ExportTournamentRequest(tournament_id=tournament_id)
        parts = await self._connection.collect(self._stub.ExportTournament, request, self._token)
        return b"".join(part.chunk for part in parts)
