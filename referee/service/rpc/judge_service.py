"""JudgeService."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from itertools import count

from referee.aside import aside
from referee.errors import BadInput, Refusal
from referee.games.seats import JUDGE, SPECTATOR, eyes_of
from referee.locales import sentences
from referee.locales.wording import phrase, say
from referee.log.holders import read_fingerprint
from referee.match import declarations, orders, views
from referee.match.kind import CALLS, MATCH
from referee.match.practice import is_practice
from referee.match.rulings import check_rewind
from referee.match.state import MatchState, check_record
from referee.service.auth.access import SERVER, Access, Caller, event_of
from referee.service.failures import Context, Forbidden, reporting_failures
from referee.service.logs.match_log import MatchLog
from referee.service.logs.matches import Matches
from referee.service.rpc.commands import signature_of
from referee.service.rpc.feed import Feeds
from referee.service.rpc.following import follow
from referee.service.rpc.looks import find_match, log_look, open_match
from referee.service.rpc.open_calls import Known, OpenCalls
from referee.service.rpc.shown import narrated
from referee.service.rpc.table_changes import TableChanges
from referee.v1 import judge_service_pb2 as pb
from referee.v1.dispute_pb2 import RULING_KIND_FREE_SEAT, Call
from referee.v1.judge_service_pb2_grpc import JudgeServiceServicer
from referee.v1.log_pb2 import ROLE_PLAYER, Command, Record
from referee.v1.match_pb2 import REFUSAL_CODE_ILLEGAL, Refused
from referee.v1.match_service_pb2 import Accepted, WatchRequest
from referee.v1.result_pb2 import Result

_CALLS_POLL_SECONDS = 0.3
# A penalty elsewhere, while a call waits, is shown after at most so many polls.
_POLLS_PER_PENALTIES = 15


class _WouldEnd(Exception):
    def __init__(self, result: Result) -> None:
        self.result = result


@reporting_failures
class JudgeService(JudgeServiceServicer):
    def __init__(
        self, matches: Matches, access: Access, feeds: Feeds, tables: TableChanges, calls: OpenCalls
    ) -> None:
        self._calls = calls
        self._tables = tables
        self._matches = matches
        self._access = access
        self._feeds = feeds

    async def AppointJudge(
        self, request: pb.AppointJudgeRequest, context: Context
    ) -> pb.AppointJudgeResponse:
        (await self._access.caller(context)).as_organiser(SERVER)
        badge = await self._access.judges.appoint(request.name, request.request_id, self._matches.clock())
        return pb.AppointJudgeResponse(name=request.name, token=self._access.judge_token(badge))

    async def RevokeJudge(self, request: pb.RevokeJudgeRequest, context: Context) -> pb.RevokeJudgeResponse:
        (await self._access.caller(context)).as_organiser(SERVER)
        await self._access.judges.revoke(request.name, request.request_id, self._matches.clock())
        return pb.RevokeJudgeResponse()

    async def ListJudges(self, request: pb.ListJudgesRequest, context: Context) -> pb.ListJudgesResponse:
        (await self._access.caller(context)).as_organiser(SERVER)
        return pb.ListJudgesResponse(names=(await self._access.judges.sitting()).values())

    async def CallJudge(self, request: pb.CallJudgeRequest, context: Context) -> pb.CallJudgeResponse:
        caller = await self._access.caller(context)
        log = await find_match(self._matches, caller, request.match_id)
        seat = caller.as_player(log.latest)
        if is_practice(request.match_id):
            raise Forbidden(say("No judge can be called to a practice game."))

        def check_refusal_exists(_: MatchState) -> None:
            if request.about_refusal > log.refusal_count(seat):
                raise BadInput(
                    say(
                        "There is no refusal {number}: you have {count}.",
                        number=request.about_refusal,
                        count=log.refusal_count(seat),
                    )
                )

        call = Call(
            message=request.message,
            about_seq=request.about_seq,
            about_refusal=request.about_refusal,
            appeal=request.appeal,
            without_key=request.without_key,
        )
        command = Command(
            role=ROLE_PLAYER,
            seat=seat,
            request_id=request.request_id,
            call=call,
            signature=signature_of(request.signature),
        )
        accepted, refused, receipt = await self._matches.submit(log, command, check_refusal_exists)
        return pb.CallJudgeResponse(
            accepted=accepted,
            refused=refused,
            refusal_receipt=receipt,
            view=views.view(log.latest, eyes_of(seat)),
        )

    async def ListCalls(self, request: pb.ListCallsRequest, context: Context) -> pb.ListCallsResponse:
        event = (await self._access.caller(context)).as_official_somewhere()
        return pb.ListCallsResponse(calls=await self._calls.listed(event, {}))

    async def WatchCalls(
        self, request: pb.WatchCallsRequest, context: Context
    ) -> AsyncIterator[pb.WatchCallsResponse]:
        caller = await self._access.caller(context)
        event, sent = caller.as_official_somewhere(), None
        known: Known = {}
        with self._feeds.admit(CALLS, caller):
            for poll in count():
                if poll % _POLLS_PER_PENALTIES == 0:
                    known.clear()
                if (calls := await self._calls.listed(event, known)) != sent:
                    yield pb.WatchCallsResponse(calls=(sent := calls))
                await asyncio.sleep(_CALLS_POLL_SECONDS)
                self._feeds.check_open()
                await self._access.confirm(caller)

    async def ReviewMatch(
        self, request: pb.ReviewMatchRequest, context: Context
    ) -> AsyncIterator[pb.ReviewMatchResponse]:
        caller = await self._access.caller(context)
        log, viewer = await open_match(
            self._matches,
            caller,
            request.match_id,
            request.viewer,
            phrase("ref.look_through", "the match so far"),
        )
        with self._feeds.admit(log.name, caller):
            seq = log.head.seq
            for response in (await log.history(seq, with_refusals=True)).review(viewer, up_to=seq):
                if request.narrate:
                    narrated(response.update)
                yield response

    async def FollowMatch(
        self, request: pb.FollowMatchRequest, context: Context
    ) -> AsyncIterator[pb.FollowMatchResponse]:
        caller = await self._access.caller(context)
        log = await self._officials_match(caller, request.match_id)
        viewer = caller.viewer_of(log.latest, request.viewer)
        await self._matches.settle(log)
        check_record(log.latest, request.from_seq)
        with self._feeds.open(log, caller, viewer, WatchRequest()) as feed:
            async with aclosing(follow(self._matches, self._access, caller, feed, viewer, request)) as stream:
                async for response in stream:
                    yield response

    async def GetMatchSummary(
        self, request: pb.GetMatchSummaryRequest, context: Context
    ) -> pb.GetMatchSummaryResponse:
        log = await self._officials_match(await self._access.caller(context), request.match_id)
        await self._matches.settle(log)
        return pb.GetMatchSummaryResponse(
            match=views.summary(log.latest), event_name=await self._calls.event_name(log.latest)
        )

    async def PreviewRewind(
        self, request: pb.PreviewRewindRequest, context: Context
    ) -> pb.PreviewRewindResponse:
        caller = await self._access.caller(context)
        log = await self._officials_match(caller, request.match_id)
        await self._matches.settle(log)
        if not request.to_seq:
            raise BadInput(say("Name the record to go back to. Records count from 1."))
        try:
            check_rewind(log.latest, request.to_seq)
        except Refusal as refusal:
            raise BadInput(f"{refusal.message} ({refusal.rule})") from None
        what = phrase("ref.look_since", "what the players have seen since record {seq}", seq=request.to_seq)
        await log_look(self._matches, caller, log, JUDGE, what)
        history = await log.history(log.head.seq)
        signing = history.latest.signing
        to_seq = signing.before_any_opening(request.to_seq) if signing else request.to_seq
        seq = history.latest.seq
        return await aside(lambda: pb.PreviewRewindResponse(seen=history.seen_since(to_seq), seq=seq))

    async def PreviewRuling(
        self, request: pb.PreviewRulingRequest, context: Context
    ) -> pb.PreviewRulingResponse:
        caller = await self._access.caller(context)
        caller.as_official_somewhere()
        match = (await self._matches.current(request.match_id)).latest
        command = caller.as_official(event_of(match))
        command.ruling.CopyFrom(request.ruling)
        if not (orders.takes_orders(match) and request.ruling.kind in orders.KINDS):
            return pb.PreviewRulingResponse()
        return pb.PreviewRulingResponse(notes=await self._tables.beyond_the_match(match.setup, command))

    async def Rule(self, request: pb.RuleRequest, context: Context) -> pb.RuleResponse:
        caller = await self._access.caller(context)
        caller.as_official_somewhere()
        log = await self._matches.find(request.match_id)
        command = caller.as_official(event_of(log.latest))
        command.request_id = request.request_id
        command.ruling.CopyFrom(request.ruling)
        command.ruling.DiscardUnknownFields()
        # A judge's words are their own.
        command.ruling.ClearField("reason_code")
        command.ruling.ClearField("order")
        if command.ruling.HasField("result"):
            command.ruling.result.ClearField("reason_code")
        command.ruling.fingerprint = read_fingerprint(command.ruling.fingerprint)
        await aside(declarations.read_sentences, log.latest.game, command.ruling)
        setup, tournaments = log.latest.setup, self._access.tournaments
        takes_orders = orders.takes_orders(log.latest)
        if (
            takes_orders
            and command.ruling.kind in orders.KINDS
            and await self._tables.has_ruled(setup, command)
        ):
            return await self._by_way_of_the_tournament(log, command)
        if (
            tournaments
            and setup.HasField("tournament")
            and request.ruling.HasField("result")
            and not takes_orders
        ):
            await tournaments.check_correction(setup.tournament, request.ruling.result)
        if tournaments and setup.HasField("tournament") and request.ruling.kind == RULING_KIND_FREE_SEAT:
            # The place first: a client claims both as soon as it sees the seat free.
            now = await self._matches.settle(log)
            with suppress(Refusal):
                MATCH.decide(log.latest, Record(command=command), now)
                await tournaments.free_place(setup.tournament, command)

        def check_as_foreseen(state: MatchState) -> None:
            if 0 < request.previewed_seq < state.last_action_seq:
                why = phrase(
                    "ref.stale_preview",
                    "A player has acted since the preview, and may have seen more. Preview again.",
                )
                raise Refusal("REF-10", why)
            if request.unless_it_ends:
                now = max(self._matches.outages.shown_time(log.name), state.time_ms)
                for event in MATCH.decide(state, Record(command=command), now):
                    if event.HasField("ended"):
                        raise _WouldEnd(sentences.filled(event.ended))

        try:
            accepted, refused, _ = await self._matches.submit(log, command, check_as_foreseen)
        except _WouldEnd as ending:
            why = say("That ruling would end the match, so it has to be confirmed.")
            refused = Refused(code=REFUSAL_CODE_ILLEGAL, rule="REF-9", message=why)
            return pb.RuleResponse(
                refused=refused, would_end=ending.result, view=views.view(log.latest, SPECTATOR)
            )
        if refused is not None and orders.is_for_the_tournament(refused):
            return await self._by_way_of_the_tournament(log, command)
        return pb.RuleResponse(accepted=accepted, refused=refused, view=views.view(log.latest, SPECTATOR))

    async def _officials_match(self, caller: Caller, match_id: str) -> MatchLog:
        caller.as_official_somewhere()
        log = await self._matches.find(match_id)
        caller.as_official(event_of(log.latest))
        return log

    async def _by_way_of_the_tournament(self, log: MatchLog, command: Command) -> pb.RuleResponse:
        try:
            order = await self._tables.rule(log.latest.setup, command)
        except Refusal as refusal:
            # An error is what a correction that comes too late has always been.
            if command.ruling.HasField("result"):
                raise BadInput(
                    say("The tournament can't take that result. {why}", why=refusal.message)
                ) from None
            return pb.RuleResponse(refused=refusal.as_data(), view=views.view(log.latest, SPECTATOR))
        await log.refresh()
        done = log.latest.disputes.orders
        seq = done[order - 1] if 0 < order <= len(done) else log.head.seq
        return pb.RuleResponse(accepted=Accepted(seq=seq), view=views.view(log.latest, SPECTATOR))
