"""JudgeService, with retries. Reach it as `Referee.judging`."""

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from referee.v1 import dispute_pb2 as kinds
from referee.v1 import judge_service_pb2 as pb
from referee.v1.dispute_pb2 import Call, Ruling
from referee.v1.judge_service_pb2_grpc import JudgeServiceStub
from referee.v1.log_pb2 import Command
from referee.v1.match_pb2 import REFUSAL_CODE_STALE_SIGNATURE, View
from referee.v1.seat_pb2 import VIEWER_UNSPECIFIED, Seat, Viewer
from referee_client.caller import Caller
from referee_client.connection import new_request_id
from referee_client.signed_requests import own_part, signature

if TYPE_CHECKING:
    from referee.v1.judge_service_pb2_grpc import JudgeServiceAsyncStub


class Judging:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._connection = caller.connection
        self._token = caller.token
        self._stub: JudgeServiceAsyncStub = JudgeServiceStub(caller.connection.channel)

    async def appoint(self, name: str, *, request_id: str = "") -> pb.AppointJudgeResponse:
        request = pb.AppointJudgeRequest(request_id=request_id or new_request_id(), name=name)
        return await self._caller.call(self._stub.AppointJudge, request)

    async def revoke(self, name: str, *, request_id: str = "") -> None:
        request = pb.RevokeJudgeRequest(request_id=request_id or new_request_id(), name=name)
        await self._caller.call(self._stub.RevokeJudge, request)

    async def judges(self) -> list[str]:
        return list((await self._caller.call(self._stub.ListJudges, pb.ListJudgesRequest())).names)

    async def call(
        self,
        match_id: str,
        message: str,
        *,
        about_seq: int = 0,
        about_refusal: int = 0,
        appeal: bool = False,
        request_id: str = "",
    ) -> pb.CallJudgeResponse:
        """In a signed match it is signed; or, if this key doesn't hold the seat, marked as not."""
        request = pb.CallJudgeRequest(
            match_id=match_id,
            request_id=request_id or new_request_id(),
            message=message,
            about_seq=about_seq,
            about_refusal=about_refusal,
            appeal=appeal,
        )
        view = View() if self._connection.is_plain(match_id) else await self._caller.own_view(match_id)
        response = await self._call(request, view)
        if response.refused.code == REFUSAL_CODE_STALE_SIGNATURE:
            response = await self._call(request, response.view)
        self._caller.keep(response.accepted.receipt, response.refusal_receipt)
        return response

    async def _call(self, request: pb.CallJudgeRequest, view: View) -> pb.CallJudgeResponse:
        part = own_part(view)
        request.ClearField("signature")
        request.without_key = bool(part.seat) and part.claim.fingerprint != self._caller.key.fingerprint
        if part.seat and not request.without_key:
            call = Call(
                message=request.message,
                about_seq=request.about_seq,
                about_refusal=request.about_refusal,
                appeal=request.appeal,
            )
            command = Command(request_id=request.request_id, call=call)
            request.signature.CopyFrom(signature(self._caller.key, view, command))
        return await self._caller.call(self._stub.CallJudge, request)

    async def open_calls(self) -> list[pb.OpenCall]:
        return list((await self._caller.call(self._stub.ListCalls, pb.ListCallsRequest())).calls)

    async def watch_calls(self) -> AsyncIterator[list[pb.OpenCall]]:
        """The open calls, oldest first, now and whenever they change."""
        async for response in self._connection.follow_changes(
            self._stub.WatchCalls, pb.WatchCallsRequest(), self._token
        ):
            yield list(response.calls)

    async def review(
        self, match_id: str, *, viewer: Viewer.ValueType = VIEWER_UNSPECIFIED
    ) -> list[pb.ReviewMatchResponse]:
        request = pb.ReviewMatchRequest(match_id=match_id, viewer=viewer)
        return await self._connection.collect(self._stub.ReviewMatch, request, self._token)

    async def preview_rewind(self, match_id: str, to_seq: int) -> pb.PreviewRewindResponse:
        request = pb.PreviewRewindRequest(match_id=match_id, to_seq=to_seq)
        return await self._caller.call(self._stub.PreviewRewind, request)

    async def preview_ruling(self, match_id: str, ruling: Ruling) -> list[str]:
        """What it would do to the tournament's other matches, such as the rest of a series."""
        request = pb.PreviewRulingRequest(match_id=match_id, ruling=ruling)
        return list((await self._caller.call(self._stub.PreviewRuling, request)).notes)

    async def rule(
        self,
        match_id: str,
        ruling: Ruling,
        *,
        previewed_seq: int = 0,
        unless_it_ends: bool = False,
        request_id: str = "",
    ) -> pb.RuleResponse:
        """With `unless_it_ends`, one that would end the match is refused, and `would_end` says how."""
        request = pb.RuleRequest(
            match_id=match_id,
            request_id=request_id or new_request_id(),
            ruling=ruling,
            previewed_seq=previewed_seq,
            unless_it_ends=unless_it_ends,
        )
        return await self._caller.call(self._stub.Rule, request)

    async def uphold(
        self, match_id: str, reason: str, *, call_seq: int = 0, request_id: str = ""
    ) -> pb.RuleResponse:
        """The waiting declaration runs. With `call_seq`, only if that call is still open."""
        ruling = Ruling(kind=kinds.RULING_KIND_UPHOLD, reason=reason, call_seq=call_seq)
        return await self.rule(match_id, ruling, request_id=request_id)

    async def reject(
        self, match_id: str, reason: str, *, call_seq: int = 0, request_id: str = ""
    ) -> pb.RuleResponse:
        ruling = Ruling(kind=kinds.RULING_KIND_REJECT, reason=reason, call_seq=call_seq)
        return await self.rule(match_id, ruling, request_id=request_id)

    async def replace(
        self, match_id: str, sentences: str, reason: str, *, call_seq: int = 0, request_id: str = ""
    ) -> pb.RuleResponse:
        """These run in the place of the waiting declaration."""
        ruling = Ruling(kind=kinds.RULING_KIND_REPLACE, reason=reason, sentences=sentences, call_seq=call_seq)
        return await self.rule(match_id, ruling, request_id=request_id)

    async def repair(
        self,
        match_id: str,
        seat: Seat.ValueType,
        sentences: str,
        reason: str,
        *,
        card: str = "",
        request_id: str = "",
    ) -> pb.RuleResponse:
        """The sentences run now, as if `seat` said them for `card`."""
        ruling = Ruling(
            kind=kinds.RULING_KIND_REPAIR, reason=reason, seat=seat, sentences=sentences, card=card
        )
        return await self.rule(match_id, ruling, request_id=request_id)

    async def free_seat(
        self, match_id: str, seat: Seat.ValueType, reason: str, *, fingerprint: str = "", request_id: str = ""
    ) -> pb.RuleResponse:
        """A new key may claim it: with `fingerprint`, only that one."""
        ruling = Ruling(kind=kinds.RULING_KIND_FREE_SEAT, reason=reason, seat=seat, fingerprint=fingerprint)
        return await self.rule(match_id, ruling, request_id=request_id)
