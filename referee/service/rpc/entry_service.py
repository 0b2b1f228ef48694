"""EntryService: who may make each call, and the commands that follow from them."""

from referee.aside import aside
from referee.errors import BadInput, Refusal
from referee.files import text_of
from referee.locales.wording import say
from referee.service.auth.access import Access, Caller
from referee.service.failures import Context, Forbidden, reporting_failures
from referee.service.logs.tournament_log import TournamentLog
from referee.service.logs.tournaments import Tournaments
from referee.service.rpc import senders, uploads
from referee.service.rpc.applications import Applications
from referee.service.rpc.commands import signature_of
from referee.service.rpc.signed_events import SignedEvents
from referee.service.rpc.tournament_service import sender_of
from referee.tournament import view
from referee.tournament.entry import edits, forms, rules
from referee.tournament.state import State
from referee.v1 import entry_service_pb2 as pb
from referee.v1.entry_pb2 import Arrival, ReportAnswer, ResultReport
from referee.v1.entry_service_pb2_grpc import EntryServiceServicer
from referee.v1.tournament_pb2 import PlayerEdit
from referee.v1.tournament_pb2 import TournamentCommand as Command
from referee.v1.tournament_service_pb2 import Pairing

_PER_MINUTE = 120


@reporting_failures
class EntryService(EntryServiceServicer):
    def __init__(self, tournaments: Tournaments, signed: SignedEvents, access: Access) -> None:
        self._tournaments = tournaments
        self._signed = signed
        self._access = access
        self._applications = Applications(tournaments, access.tokens)

    async def EditPlayer(self, request: pb.EditPlayerRequest, context: Context) -> pb.EditPlayerResponse:
        caller, log = await self._organiser(context, request.tournament_id)
        library = await self._tournaments.library_of(log.latest.state)
        entries = (await self._tournaments.private_log(log)).entries
        notes: list[str] = []

        def fill_in(state: State, command: Command) -> None:
            rules.check_offered(state, "T-13")
            player, edit = view.directory(state).find(request.player), command.edit_player
            edit.player_id, edit.reason, notes[:] = player.id, request.reason, []
            if request.name:
                named = forms.new_name(state, player, request.name, entries.contact_of(player))
                edit.name = named.entrant.name
                notes.extend(named.notes)
            if request.deck or request.deck_file:
                edits.check_deck_may_change(state, player, by_player=False)
                checked = forms.new_deck(
                    state, request.deck, request.deck_file, library, text_of, entries.contact_of(player)
                )
                edit.MergeFrom(PlayerEdit(deck=checked.entrant.deck, pins=checked.pins))
                notes.extend(checked.notes)

        try:
            sender = sender_of(caller, request, request.request_id)
            record = await self._tournaments.submit(log, sender, fill_in)
        except Refusal as refusal:
            return pb.EditPlayerResponse(refused=refusal.as_data())
        except BadInput as error:
            return pb.EditPlayerResponse(problems=uploads.problems_of(error))
        player = (await log.place(record.command.edit_player.player_id)).player
        return pb.EditPlayerResponse(
            player=player, notes=notes if record.events else [say("nothing was new")]
        )

    async def SetSignUp(self, request: pb.SetSignUpRequest, context: Context) -> pb.SetSignUpResponse:
        caller, log = await self._organiser(context, request.tournament_id)

        def fill_in(state: State, command: Command) -> None:
            terms = command.set_sign_up
            terms.CopyFrom(state.sign_up)
            if not terms.link_number:
                terms.per_minute = _PER_MINUTE
            terms.link_number += request.new_link or not terms.link_number
            for field, value in request.ListFields():
                if field.name in terms.DESCRIPTOR.fields_by_name:
                    setattr(terms, field.name, value)

        try:
            await self._tournaments.submit(log, sender_of(caller, request, request.request_id), fill_in)
        except Refusal as refusal:
            return pb.SetSignUpResponse(refused=refusal.as_data())
        state = log.latest.state
        return pb.SetSignUpResponse(terms=state.sign_up, link=self._applications.link_of(state))

    async def ListApplications(
        self, request: pb.ListApplicationsRequest, context: Context
    ) -> pb.ListApplicationsResponse:
        _, log = await self._organiser(context, request.tournament_id)
        return await self._applications.listed(log)

    async def DecideApplication(
        self, request: pb.DecideApplicationRequest, context: Context
    ) -> pb.DecideApplicationResponse:
        caller, log = await self._organiser(context, request.tournament_id)
        try:
            decided = await self._applications.decide(log, sender_of(caller, request, ""), request)
        except Refusal as refusal:
            return pb.DecideApplicationResponse(refused=refusal.as_data())
        except BadInput as error:
            return pb.DecideApplicationResponse(problems=uploads.problems_of(error))
        return pb.DecideApplicationResponse(application=decided)

    async def GetSignUp(self, request: pb.GetSignUpRequest, context: Context) -> pb.GetSignUpResponse:
        await self._access.caller(context)
        return await self._applications.get(request)

    async def SignUp(self, request: pb.SignUpRequest, context: Context) -> pb.SignUpResponse:
        await self._access.caller(context)
        return await self._applications.apply(request, senders.sender_of(context))

    async def ChangeDeck(self, request: pb.ChangeDeckRequest, context: Context) -> pb.ChangeDeckResponse:
        try:
            if not request.ticket:
                return await self._change_deck(*await self._entrant(context), request)
            await self._access.caller(context)
            return await self._applications.change_deck(request)
        except Refusal as refusal:
            return pb.ChangeDeckResponse(refused=refusal.as_data())
        except BadInput as error:
            return pb.ChangeDeckResponse(problems=uploads.problems_of(error))

    async def SetCheckIn(self, request: pb.SetCheckInRequest, context: Context) -> pb.SetCheckInResponse:
        caller, log = await self._organiser(context, request.tournament_id)
        sender = sender_of(caller, request, request.request_id)
        sender.set_check_in = request.open
        try:
            await self._tournaments.submit(log, sender)
        except Refusal as refusal:
            return pb.SetCheckInResponse(refused=refusal.as_data())
        return pb.SetCheckInResponse(tournament=await log.summary())

    async def CheckIn(self, request: pb.CheckInRequest, context: Context) -> pb.CheckInResponse:
        caller = await self._access.caller(context)
        tournament_id = request.tournament_id or caller.tournament_id
        is_entrant = bool(caller.player_id) and caller.tournament_id == tournament_id
        if not is_entrant:
            caller.as_official(tournament_id)
        log, sender = (
            await self._tournaments.find(tournament_id),
            sender_of(caller, request, request.request_id),
        )
        snapshot, player_id = log.latest, request.player or caller.player_id
        if request.player or not is_entrant:
            player_id = await aside(lambda: snapshot.directory.find(player_id).id)
        if is_entrant and player_id != caller.player_id:
            raise Forbidden(say("A player may only check themselves in."))
        sender.MergeFrom(Command(check_in=Arrival(player_id=player_id)))
        refused = receipt = None
        if is_entrant:
            sender.MergeFrom(Command(signature=signature_of(request.signature)))
            refused, receipt = await self._signed.for_player(log, sender)
        else:
            try:
                await self._tournaments.submit(log, sender)
            except Refusal as refusal:
                refused = refusal.as_data()
        return pb.CheckInResponse(
            refused=refused, player=(await log.place(player_id)).player, receipt=receipt
        )

    async def ReportResult(
        self, request: pb.ReportResultRequest, context: Context
    ) -> pb.ReportResultResponse:
        caller, log = await self._entrant(context)
        report = ResultReport(
            player_id=caller.player_id,
            opponent_id=request.opponent_id,
            round=request.round,
            table=request.table,
            result=request.result,
        )
        sender = sender_of(caller, request, request.request_id)
        sender.report_result.CopyFrom(report)
        sender.DiscardUnknownFields()
        refused, receipt = await self._signed.for_player(log, sender)
        return pb.ReportResultResponse(refused=refused, pairing=await _table_of(caller, log), receipt=receipt)

    async def AnswerReport(
        self, request: pb.AnswerReportRequest, context: Context
    ) -> pb.AnswerReportResponse:
        caller, log = await self._entrant(context)
        sender = sender_of(caller, request, request.request_id)
        answer = ReportAnswer(player_id=caller.player_id, number=request.number, confirms=request.confirm)
        sender.answer_report.CopyFrom(answer)
        refused, receipt = await self._signed.for_player(log, sender)
        return pb.AnswerReportResponse(refused=refused, pairing=await _table_of(caller, log), receipt=receipt)

    async def _change_deck(
        self, caller: Caller, log: TournamentLog, request: pb.ChangeDeckRequest
    ) -> pb.ChangeDeckResponse:
        entries = (await self._tournaments.private_log(log)).entries
        contact = entries.contact_of(log.latest.state.players[caller.player_id])
        checked = await self._applications.checked_deck(log, request, contact)
        response = pb.ChangeDeckResponse(deck=checked.entrant.deck, notes=checked.notes)
        if request.dry_run:
            return response
        library = await self._tournaments.library_of(log.latest.state)

        def pin(state: State, command: Command) -> None:
            # Another deck may have defined some of its cards since it was checked.
            pins = forms.new_deck(state, response.deck, b"", library).pins
            command.edit_player.MergeFrom(PlayerEdit(pins=pins))

        sender = sender_of(caller, request, request.request_id)
        edit = PlayerEdit(player_id=caller.player_id, deck=response.deck)
        sender.MergeFrom(Command(edit_player=edit, signature=signature_of(request.signature)))
        refused, receipt = await self._signed.for_player(log, sender, pin)
        if refused:
            return pb.ChangeDeckResponse(refused=refused, receipt=receipt)
        response.MergeFrom(pb.ChangeDeckResponse(receipt=receipt))
        return response

    async def _organiser(self, context: Context, tournament_id: str) -> tuple[Caller, TournamentLog]:
        caller = await self._access.caller(context)
        caller.as_organiser(tournament_id)
        return caller, await self._tournaments.find(tournament_id)

    async def _entrant(self, context: Context) -> tuple[Caller, TournamentLog]:
        caller = await self._access.caller(context)
        caller.as_entrant()
        return caller, await self._tournaments.find(caller.tournament_id)


async def _table_of(caller: Caller, log: TournamentLog) -> Pairing | None:
    place = await log.place(caller.player_id)
    return place.pairing if place.HasField("pairing") else None
