"""TournamentService: who may make each call, and the calls that only read."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from functools import partial
from typing import Any

from google.protobuf.message import Message

from referee import limits
from referee.aside import aside
from referee.errors import BadInput
from referee.locales.wording import say
from referee.match import officials
from referee.service.auth.access import SERVER, Access, Caller
from referee.service.background.reconciler import Reconciler
from referee.service.failures import UNREADABLE, Context, Forbidden, reporting_failures
from referee.service.logs.fingerprints import fingerprint
from referee.service.logs.matches import Matches
from referee.service.logs.tournament_log import TournamentLog
from referee.service.logs.tournaments import Tournaments
from referee.service.rpc import formats, paging
from referee.service.rpc.audience import Audience, Serialised
from referee.service.rpc.bundles import bundle
from referee.service.rpc.commands import signature_of
from referee.service.rpc.event_watch import EventWatch, place_of
from referee.service.rpc.feed import Feeds
from referee.service.rpc.open_calls import OpenCalls
from referee.service.rpc.signed_events import SignedEvents
from referee.service.rpc.table_changes import TableChanges, Undone, UndoRequest
from referee.service.rpc.tournament_changes import Changes
from referee.tournament import answers
from referee.tournament.kind import TOURNAMENT, TOURNAMENTS
from referee.tournament.state import DROPPED
from referee.v1 import tournament_service_pb2 as pb
from referee.v1.tournament_pb2 import (
    SECRET_SEED,
    SECRET_TOKENS,
    OpenedWords,
    PlaceClaim,
    StatusChange,
    TournamentCommand,
)
from referee.v1.tournament_service_pb2_grpc import TournamentServiceServicer


@reporting_failures
class TournamentService(TournamentServiceServicer):
    def __init__(self, matches: Matches, access: Access, feeds: Feeds) -> None:
        self._matches = matches
        self._access = access
        self._feeds = feeds
        self.tournaments = access.tournaments = Tournaments(
            matches.cache, access.tokens, matches.clock, matches.libraries
        )
        # Whoever serves this runs `reconciler.run()` beside it.
        self.reconciler = Reconciler(self.tournaments, matches)
        self.signed = self._signed = SignedEvents(self.tournaments, matches)
        self._changes = Changes(self.tournaments, self.reconciler, self._signed)
        self.calls = OpenCalls(self.tournaments, matches)
        self.tables = TableChanges(self.tournaments, self.reconciler, self.calls)
        self._audience = Audience(self.reconciler, matches, self.calls)
        self._watch = EventWatch(matches.cache, self.reconciler, self._audience, access, feeds)

    async def CreateTournament(
        self, request: pb.CreateTournamentRequest, context: Context
    ) -> pb.CreateTournamentResponse:
        sender = await self._organisers_command(context, SERVER, request)
        log = await self.tournaments.create(sender, request.settings)
        return pb.CreateTournamentResponse(tournament=await log.summary())

    async def ListFormats(self, request: pb.ListFormatsRequest, context: Context) -> pb.ListFormatsResponse:
        await self._access.caller(context)
        return formats.on_offer()

    async def EditSettings(
        self, request: pb.EditSettingsRequest, context: Context
    ) -> pb.EditSettingsResponse:
        sender = await self._organisers_command(context, request.tournament_id, request)
        log = await self.reconciler.current(request.tournament_id)
        return await formats.edit_settings(self.tournaments, log, sender, request.edit)

    async def ListTournaments(
        self, request: pb.ListTournamentsRequest, context: Context
    ) -> pb.ListTournamentsResponse:
        if own := (await self._access.caller(context)).as_official_somewhere():
            ids, token = paging.of_list([own], request.page_size, request.page_token)
        else:
            store = self._matches.cache.store
            logs, token = await paging.newest_first(store, TOURNAMENTS, request.page_size, request.page_token)
            ids = list(map(TOURNAMENT.id_of, logs))
        response = pb.ListTournamentsResponse(next_page_token=token)
        for tournament_id in ids:
            try:
                snapshot = (await self.tournaments.find(tournament_id)).latest
                response.tournaments.append((await self._audience.prepared(snapshot)).summary)
            except UNREADABLE as error:
                response.tournaments.add(tournament_id=tournament_id, damage=str(error))
        return response

    async def GetTournament(
        self, request: pb.GetTournamentRequest, context: Context
    ) -> pb.GetTournamentResponse:
        caller = await self._access.caller(context)
        snapshot = await self._audience.latest(_named(request.tournament_id, caller))
        await self._audience.prepared(snapshot)
        if (place := place_of(caller, snapshot)) is not None and request.with_deck:
            place.deck = snapshot.state.players[caller.player_id].deck
        return pb.GetTournamentResponse(tournament=snapshot.summary, place=place)

    async def WatchTournament(
        self, request: pb.WatchTournamentRequest, context: Context
    ) -> AsyncIterator[pb.WatchTournamentResponse]:
        caller = await self._access.caller(context)
        log = await self._audience.current(_named(request.tournament_id, caller))
        async with aclosing(self._watch.updates(log, caller, request.skip_counts)) as updates:
            async for update in updates:
                yield update

    async def RegisterPlayers(
        self, request: pb.RegisterPlayersRequest, context: Context
    ) -> pb.RegisterPlayersResponse:
        sender = await self._organisers_command(context, request.tournament_id, request)
        return await self._changes.register(
            await self.tournaments.find(request.tournament_id), sender, request
        )

    async def ListPlayers(self, request: pb.ListPlayersRequest, context: Context) -> Serialised:
        caller = await self._access.caller(context)
        with_contacts = request.with_tokens or request.with_contacts
        if with_contacts:
            caller.as_organiser(request.tournament_id)
        needs_end = request.with_decks and not caller.is_official(request.tournament_id)
        if needs_end and not (await self._audience.current(request.tournament_id)).latest.state.over:
            raise Forbidden(say("Deck lists are secret until the tournament is over."))
        if not with_contacts:
            return await self._audience.players(request.tournament_id, request.with_decks)
        log = await self.reconciler.current(request.tournament_id)
        snapshot = log.latest
        if request.with_tokens:
            await self.tournaments.log_look(log, sender_of(caller, request, ""), SECRET_TOKENS)
        entries = (await self.tournaments.private_log(log)).entries

        def with_private_details() -> pb.ListPlayersResponse:
            response = answers.players(snapshot, request.with_decks)
            for shown, player in zip(response.players, snapshot.state.players.values(), strict=True):
                shown.contact = entries.contact_of(player)
                shown.token = self.tournaments.token_of(snapshot.state, player) if request.with_tokens else ""
            return response

        return await aside(with_private_details)

    async def SetPlayerStatus(
        self, request: pb.SetPlayerStatusRequest, context: Context
    ) -> pb.SetPlayerStatusResponse:
        caller = await self._access.caller(context)
        sender = sender_of(caller, request, request.request_id)
        tournament_id = request.tournament_id or caller.tournament_id
        is_entrant = bool(caller.tournament_id) and caller.tournament_id == tournament_id
        if not is_entrant:
            caller.as_official(tournament_id)
        log = await self.reconciler.current(tournament_id)
        if not is_entrant:
            return await self.tables.set_status(log, sender, request)
        named = (await self._audience.directory(log.latest)).find(request.player or caller.player_id)
        if named.id != caller.player_id or request.status != DROPPED or request.with_loss:
            raise Forbidden(say("A player may only drop themselves."))
        if request.dry_run:
            request.player = caller.player_id
            return await self.tables.set_status(log, sender, request)
        drop = StatusChange(player_id=caller.player_id, status=DROPPED, reason=request.reason)
        sender.MergeFrom(TournamentCommand(set_status=drop, signature=signature_of(request.signature)))
        refused, receipt = await self._signed.for_player(log, sender)
        player = None
        if not refused:
            player = (
                (await self._audience.prepared(await self.reconciler.settle(log)))
                .place(caller.player_id)
                .player
            )
        return pb.SetPlayerStatusResponse(refused=refused, player=player, receipt=receipt)

    async def ClaimPlace(self, request: pb.ClaimPlaceRequest, context: Context) -> pb.ClaimPlaceResponse:
        caller, log = await self._entrant(context)
        claim = PlaceClaim(
            player_id=caller.player_id, public_key=request.public_key, words_hash=request.words_hash
        )
        sender = sender_of(caller, request, request.request_id)
        sender.MergeFrom(TournamentCommand(claim=claim, signature=signature_of(request.signature)))
        refused, receipt = await self._signed.for_player(log, sender)
        return pb.ClaimPlaceResponse(
            refused=refused, player=(await log.place(caller.player_id)).player, receipt=receipt
        )

    async def OpenWords(self, request: pb.OpenWordsRequest, context: Context) -> pb.OpenWordsResponse:
        caller, log = await self._entrant(context)
        opened = OpenedWords(player_id=caller.player_id, words=request.words)
        sender = sender_of(caller, request, request.request_id)
        sender.MergeFrom(TournamentCommand(open_words=opened, signature=signature_of(request.signature)))
        refused, receipt = await self._signed.for_player(log, sender)
        return pb.OpenWordsResponse(refused=refused, receipt=receipt)

    async def GetEventReceipt(
        self, request: pb.GetEventReceiptRequest, context: Context
    ) -> pb.GetEventReceiptResponse:
        caller, log = await self._entrant(context)
        return pb.GetEventReceiptResponse(receipt=self._signed.head_for(log, caller.player_id))

    async def FreePlace(self, request: pb.FreePlaceRequest, context: Context) -> pb.FreePlaceResponse:
        caller = await self._access.caller(context)
        caller.as_official(request.tournament_id)
        log = await self.reconciler.current(request.tournament_id)
        return await self._changes.free_place(log, sender_of(caller, request, request.request_id), request)

    async def CloseEntries(
        self, request: pb.CloseEntriesRequest, context: Context
    ) -> pb.CloseEntriesResponse:
        sender = await self._organisers_command(context, request.tournament_id, request)
        return await self._changes.close_entries(await self.tournaments.find(request.tournament_id), sender)

    async def ReplacePlayerToken(
        self, request: pb.ReplacePlayerTokenRequest, context: Context
    ) -> pb.ReplacePlayerTokenResponse:
        sender = await self._organisers_command(context, request.tournament_id, request)
        log = await self.tournaments.find(request.tournament_id)
        return await self._changes.replace_token(log, sender, request)

    async def PreviewRound(
        self, request: pb.PreviewRoundRequest, context: Context
    ) -> pb.PreviewRoundResponse:
        sender = sender_of(await self._organiser(context, request.tournament_id), request, "")
        return await self._changes.preview(
            await self.reconciler.current(request.tournament_id), sender, request
        )

    async def MoveDeadline(
        self, request: pb.MoveDeadlineRequest, context: Context
    ) -> pb.MoveDeadlineResponse:
        sender = await self._organisers_command(context, request.tournament_id, request)
        return await self._changes.move_deadline(
            await self.reconciler.current(request.tournament_id), sender, request
        )

    async def StartRound(self, request: pb.StartRoundRequest, context: Context) -> pb.StartRoundResponse:
        sender = await self._organisers_command(context, request.tournament_id, request)
        return await self._changes.start_round(
            await self.reconciler.current(request.tournament_id), sender, request
        )

    async def GetRound(self, request: pb.GetRoundRequest, context: Context) -> Serialised:
        await self._access.caller(context)
        return await self._audience.round(request)

    async def EnterResults(
        self, request: pb.EnterResultsRequest, context: Context
    ) -> pb.EnterResultsResponse:
        caller = await self._access.caller(context)
        caller.as_official(request.tournament_id)
        log = await self.reconciler.current(request.tournament_id)
        return await self.tables.enter_results(log, await _sender(caller, request), request)

    async def UndoRound(self, request: pb.UndoRoundRequest, context: Context) -> pb.UndoRoundResponse:
        caller = await self._organiser(context, request.tournament_id)
        return pb.UndoRoundResponse(**(await self._undo("undo_round", caller, request))._asdict())

    async def ClearResult(self, request: pb.ClearResultRequest, context: Context) -> pb.ClearResultResponse:
        caller = await self._access.caller(context)
        caller.as_official(request.tournament_id)
        return pb.ClearResultResponse(**(await self._undo("clear_result", caller, request))._asdict())

    async def ReplayTable(self, request: pb.ReplayTableRequest, context: Context) -> pb.ReplayTableResponse:
        caller = await self._access.caller(context)
        caller.as_official(request.tournament_id)
        return pb.ReplayTableResponse(**(await self._undo("replay_table", caller, request))._asdict())

    async def _undo(self, kind: str, caller: Caller, request: UndoRequest) -> Undone:
        log = await self.reconciler.current(request.tournament_id)
        return await self.tables.undo(kind, log, sender_of(caller, request, request.request_id), request)

    async def GetStandings(self, request: pb.GetStandingsRequest, context: Context) -> Serialised:
        await self._access.caller(context)
        return await self._audience.standings(request)

    async def FinishTournament(
        self, request: pb.FinishTournamentRequest, context: Context
    ) -> pb.FinishTournamentResponse:
        sender = await self._organisers_command(context, request.tournament_id, request)
        return await self.tables.finish(await self.reconciler.current(request.tournament_id), sender, request)

    async def ExportSheet(self, request: pb.ExportSheetRequest, context: Context) -> Serialised:
        await self._access.caller(context)
        return await self._audience.sheet(request)

    async def ExportTournament(
        self, request: pb.ExportTournamentRequest, context: Context
    ) -> AsyncIterator[pb.ExportTournamentResponse]:
        caller = await self._access.caller(context)
        if not caller.tournament_id or caller.tournament_id != request.tournament_id:
            caller.as_official(request.tournament_id)
        log = await self.reconciler.current(request.tournament_id)
        if not (caller.is_official(request.tournament_id) or log.latest.state.over):
            raise Forbidden(
                say("The bundle holds the deck lists, so players get it once the tournament is over.")
            )
        with self._feeds.admit(log.name, caller):
            if not log.latest.state.over:
                await self.tournaments.log_look(log, sender_of(caller, request, ""), SECRET_SEED)
            async for chunk in bundle(self._matches, caller, log):
                yield pb.ExportTournamentResponse(chunk=chunk)

    async def _organiser(self, context: Context, event: str) -> Caller:
        caller = await self._access.caller(context)
        caller.as_organiser(event)
        return caller

    async def _organisers_command(self, context: Context, event: str, request: Any) -> TournamentCommand:
        return await _sender(await self._organiser(context, event), request)

    async def _entrant(self, context: Context) -> tuple[Caller, TournamentLog]:
        caller = await self._access.caller(context)
        caller.as_entrant()
        return caller, await self.tournaments.find(caller.tournament_id)


def sender_of(caller: Caller, request: Message, request_id: str) -> TournamentCommand:
    return TournamentCommand(
        **officials.sender(caller), request_id=request_id, request_hash=fingerprint(request)
    )


async def _sender(caller: Caller, request: Any) -> TournamentCommand:
    """A request with files in it is slow to hash."""
    work = partial(sender_of, caller, request, request.request_id)
    return await aside(work) if request.ByteSize() > limits.SMALL_MESSAGE_BYTES else work()


def _named(tournament_id: str, caller: Caller) -> str:
    if not (named := tournament_id or caller.tournament_id or caller.staff_of):
        raise BadInput(say("Name a tournament, or send the token of one of its players."))
    return named
