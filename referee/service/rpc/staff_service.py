"""StaffService."""

import secrets

from referee.aside import aside
from referee.errors import BadInput, Refusal
from referee.locales.wording import say
from referee.service.auth.access import Access, event_of
from referee.service.failures import Context, reporting_failures
from referee.service.logs.matches import Matches
from referee.service.logs.tournaments import Tournaments
from referee.service.pacing import paced
from referee.service.rpc.open_calls import OpenCalls
from referee.service.rpc.tournament_service import sender_of
from referee.tournament import view
from referee.tournament.state import State
from referee.v1 import staff_service_pb2 as pb
from referee.v1.staff_pb2 import StaffMember
from referee.v1.staff_service_pb2_grpc import StaffServiceServicer
from referee.v1.tournament_pb2 import PlayerWarning, TournamentCommand


@reporting_failures
class StaffService(StaffServiceServicer):
    def __init__(self, tournaments: Tournaments, matches: Matches, calls: OpenCalls, access: Access) -> None:
        self._tournaments = tournaments
        self._matches = matches
        self._calls = calls
        self._access = access

    async def AppointStaff(
        self, request: pb.AppointStaffRequest, context: Context
    ) -> pb.AppointStaffResponse:
        caller, event = await self._access.caller(context), request.tournament_id
        caller.as_organiser(event)
        command = sender_of(caller, request, request.request_id)
        command.appoint.CopyFrom(
            StaffMember(name=request.name, post=request.post, badge=secrets.token_hex(8))
        )
        try:
            record = await self._tournaments.submit(await self._tournaments.find(event), command)
        except Refusal as refusal:
            return pb.AppointStaffResponse(refused=refusal.as_data())
        member = record.command.appoint
        return pb.AppointStaffResponse(member=_shown(member), token=self._access.staff_token(event, member))

    async def RevokeStaff(self, request: pb.RevokeStaffRequest, context: Context) -> pb.RevokeStaffResponse:
        caller = await self._access.caller(context)
        caller.as_organiser(request.tournament_id)
        command = sender_of(caller, request, request.request_id)
        command.revoke = request.name
        try:
            await self._tournaments.submit(await self._tournaments.find(request.tournament_id), command)
        except Refusal as refusal:
            return pb.RevokeStaffResponse(refused=refusal.as_data())
        return pb.RevokeStaffResponse()

    async def ListStaff(self, request: pb.ListStaffRequest, context: Context) -> pb.ListStaffResponse:
        (await self._access.caller(context)).as_organiser(request.tournament_id)
        log = await self._tournaments.find(request.tournament_id)
        return pb.ListStaffResponse(staff=map(_shown, log.latest.state.staff))

    async def WarnPlayer(self, request: pb.WarnPlayerRequest, context: Context) -> pb.WarnPlayerResponse:
        caller = await self._access.caller(context)
        caller.as_official(request.tournament_id)
        log = await self._tournaments.find(request.tournament_id)

        def fill_in(state: State, command: TournamentCommand) -> None:
            player = view.directory(state).find(request.player)
            command.warn.CopyFrom(PlayerWarning(player_id=player.id, reason=request.reason))

        try:
            record = await self._tournaments.submit(
                log, sender_of(caller, request, request.request_id), fill_in
            )
        except Refusal as refusal:
            return pb.WarnPlayerResponse(refused=refusal.as_data())
        return pb.WarnPlayerResponse(
            penalties=await self._calls.penalties(log.latest, [record.command.warn.player_id])
        )

    async def ListPenalties(
        self, request: pb.ListPenaltiesRequest, context: Context
    ) -> pb.ListPenaltiesResponse:
        caller = await self._access.caller(context)
        caller.as_official_somewhere()
        if request.match_id:
            match = (await self._matches.find(request.match_id)).latest
            caller.as_official(event_of(match))
            if request.tournament_id or request.players:
                raise BadInput(say("Name a match, or else an event and its players."))
            return pb.ListPenaltiesResponse(penalties=await self._calls.penalties_at(match))
        caller.as_official(request.tournament_id)
        event = (await self._tournaments.find(request.tournament_id)).latest
        directory = await aside(view.directory, event.state)
        players = [directory.find(name).id async for name in paced(request.players)] or event.state.players
        return pb.ListPenaltiesResponse(penalties=await self._calls.penalties(event, players))


def _shown(member: StaffMember) -> StaffMember:
    return StaffMember(name=member.name, post=member.post)
