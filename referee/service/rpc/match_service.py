"""MatchService."""

import time
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from typing import cast

from grpc.aio import BaseError, InternalError

from referee import limits
from referee.aside import aside
from referee.errors import BadInput, Refusal
from referee.games.game import AnyGame
from referee.games.registry import GAMES
from referee.games.seats import JUDGE, SEATS, Seat, eyes_of, seat_of
from referee.locales.wording import phrase, say, translated
from referee.match import receipts, signed_play, views
from referee.match.kind import MATCH, MATCHES
from referee.match.practice import is_practice
from referee.match.rulebook import rules_of
from referee.match.state import MatchState, check_record
from referee.match.story import story_lines
from referee.service.auth.access import SERVER, Access, Caller, event_of
from referee.service.failures import UNREADABLE, Context, Exhausted, Forbidden, reporting_failures
from referee.service.hosting import metrics
from referee.service.logs.exports import export_log, in_chunks
from referee.service.logs.match_log import MatchLog
from referee.service.logs.matches import Matches, Verdict
from referee.service.pacing import few_at_once, here_or_aside
from referee.service.rpc import commands, paging
from referee.service.rpc.feed import Feeds
from referee.service.rpc.looks import find_match, log_look, open_match
from referee.service.rpc.practice import Practice
from referee.service.rpc.seat_stream import SeatStream
from referee.service.rpc.senders import sender_of
from referee.v1 import match_service_pb2 as pb
from referee.v1.log_pb2 import ROLE_PLAYER, Command
from referee.v1.match_pb2 import REFUSAL_CODE_ILLEGAL, View
from referee.v1.match_service_pb2_grpc import MatchServiceServicer
from referee.v1.staff_pb2 import StaffMember

_VERSION = version("referee")
_THE_TABLE = phrase("ref.look", "the table")


@reporting_failures
class MatchService(MatchServiceServicer):
    def __init__(self, matches: Matches, access: Access, feeds: Feeds, allows_practice: bool) -> None:
        self._matches = matches
        self._access = access
        self._feeds = feeds
        self._practice = Practice(matches, access.tokens, allows_practice)
        self._store = matches.cache.store

    async def CreateMatch(self, request: pb.CreateMatchRequest, context: Context) -> pb.CreateMatchResponse:
        (await self._access.caller(context)).as_organiser(SERVER)
        match_id = self._access.tokens.derive_id("match", request.request_id)
        match = (await self._matches.create(request, match_id)).latest
        response = pb.CreateMatchResponse(match_id=match_id)
        for seat in SEATS:
            response.seats.add(seat=seat, token=self._access.seat_token(match, seat))
        return response

    async def StartPractice(
        self, request: pb.StartPracticeRequest, context: Context
    ) -> pb.StartPracticeResponse:
        await self._access.caller(context)
        match_id = await self._practice.start(request, sender_of(context))
        match = (await self._matches.find(match_id)).latest
        own, bots = (self._access.seat_token(match, seat) for seat in SEATS)
        return pb.StartPracticeResponse(match_id=match_id, token=own, bot_token=bots)

    async def GetView(self, request: pb.GetViewRequest, context: Context) -> pb.GetViewResponse:
        caller = await self._access.caller(context)
        what = _THE_TABLE
        if request.at_seq:
            what = phrase("ref.look_back", "the table at record {seq}", seq=request.at_seq)
        log, viewer = await open_match(
            self._matches, caller, request.match_id, request.viewer, what, request.at_seq
        )
        if request.at_seq:
            then = (await log.history(request.at_seq)).state_at(request.at_seq)
            return pb.GetViewResponse(view=await here_or_aside(views.view, then, viewer))
        return pb.GetViewResponse(
            view=await self._feeds.shown.view(log, viewer, self._matches.shown_time(log))
        )

    async def SubmitAction(
        self, request: pb.SubmitActionRequest, context: Context
    ) -> pb.SubmitActionResponse:
        caller = await self._access.caller(context)
        log = await find_match(self._matches, caller, request.match_id)
        accepted, refused, receipt = await self._submit(caller, log, request)
        view = await self._view_for(log, caller.seat_in(log.latest))
        return pb.SubmitActionResponse(accepted=accepted, refused=refused, refusal_receipt=receipt, view=view)

    async def ClaimSeat(self, request: pb.ClaimSeatRequest, context: Context) -> pb.ClaimSeatResponse:
        caller = await self._access.caller(context)
        log = await find_match(self._matches, caller, request.match_id)
        seat, key = caller.as_player(log.latest), request.public_key
        signature = commands.signature_of(request.signature)
        command = Command(
            role=ROLE_PLAYER, seat=seat, request_id=request.request_id, claim=key, signature=signature
        )
        # A seat's own token can be minted for a tournament's match too, so the match says whose seat it is.
        table, tournaments, place = log.latest.setup.tournament, self._access.tournaments, None
        if tournaments and table.tournament_id:
            place = await tournaments.holder_of(table.tournament_id, table.player_ids[seat - 1])

        def check_holds_the_place(state: MatchState) -> None:
            if place is not None and state.signing is not None and place.key != key:
                signed_play.check_sender(state, command)
                place.check_open_to(key, "REF-13")
                raise Refusal("REF-13", phrase("ref.place_first", "Claim your place in the event first."))

        accepted, refused, receipt = await self._matches.submit(log, command, check_holds_the_place)
        signing = log.latest.signing
        if (
            refused
            and refused.code == REFUSAL_CODE_ILLEGAL
            and signing
            and signing.holders[seat - 1].key == key
        ):
            accepted, refused, receipt = pb.Accepted(seq=log.head.seq), None, None
        view = await self._view_for(log, seat)
        return pb.ClaimSeatResponse(accepted=accepted, refused=refused, refusal_receipt=receipt, view=view)

    async def GetReceipt(self, request: pb.GetReceiptRequest, context: Context) -> pb.GetReceiptResponse:
        caller = await self._access.caller(context)
        log = await self._matches.current(request.match_id)
        seat, sign = caller.as_player(log.latest), self._matches.signer.signed
        if not 0 < request.seq <= log.head.seq:
            await self._matches.settle(log)
        if not request.seq:
            return pb.GetReceiptResponse(receipt=sign(receipts.of_head(log.latest, log.head.hash, seat)))
        check_record(log.latest, request.seq)
        record, record_hash = await log.record_at(request.seq)
        if record.command.seat != seat and record.command.WhichOneof("kind") not in ("claim", "commitment"):
            raise Forbidden(say("Record {seq} is not yours, nor a claim or a commitment.", seq=request.seq))
        receipt = receipts.of_record(request.match_id, record.command, request.seq, record_hash)
        return pb.GetReceiptResponse(receipt=sign(receipt))

    async def Watch(self, request: pb.WatchRequest, context: Context) -> AsyncIterator[pb.WatchResponse]:
        caller = await self._access.caller(context)
        what = phrase("ref.look_on", "the match as it is played")
        log, viewer = await open_match(
            self._matches,
            caller,
            request.match_id,
            request.viewer,
            what,
            request.after_seq,
            request.request_id,
        )
        with self._feeds.open(log, caller, viewer, request) as feed:
            if request.from_now:
                yield await feed.skip_to(self._matches.shown_time(log))
            while not feed.is_finished:
                if feed.is_behind:
                    await self._access.confirm(caller)
                    yield cast(
                        pb.WatchResponse, await feed.next_shared()
                    )  # Admission sends bytes as they are.
                else:
                    await feed.changed()

    async def Play(self, requests: AsyncIterator[pb.PlayRequest], context: Context) -> None:  # type: ignore[override]
        """It writes its responses, since yielding each through every wrapper costs more."""
        caller = await self._access.caller(context)
        first = await anext(requests)
        if not first.HasField("join"):
            raise BadInput(say("The first message of Play is a join."))
        join = first.join
        caller.as_player((await find_match(self._matches, caller, join.match_id)).latest)
        log, viewer = await open_match(
            self._matches, caller, join.match_id, join.viewer, _THE_TABLE, join.after_seq
        )
        submit, confirm = partial(self._submit_on_stream, caller, log), partial(self._access.confirm, caller)
        # A client that has gone is no failure.
        with self._feeds.open(log, caller, viewer, join) as feed, suppress(BaseError, InternalError):
            if join.from_now:
                await context.write(pb.PlayResponse(update=await feed.skip_to(self._matches.shown_time(log))))
            await SeatStream(feed, context.read, context.write, submit, confirm).run()

    async def ExportMatch(
        self, request: pb.ExportMatchRequest, context: Context
    ) -> AsyncIterator[pb.ExportMatchResponse]:
        caller = await self._access.caller(context)
        log = await self._matches.find(request.match_id)
        await self._matches.settle(log)
        await self._access.check_export(caller, log.latest)
        await log_look(self._matches, caller, log, JUDGE, phrase("ref.look_at_evidence", "the evidence"))
        async for chunk in in_chunks(await export_log(self._store, log.name, self._matches.signer)):
            yield pb.ExportMatchResponse(chunk=chunk)

    async def ExportStory(
        self, request: pb.ExportStoryRequest, context: Context
    ) -> AsyncIterator[pb.ExportStoryResponse]:
        caller = await self._access.caller(context)
        log = await self._matches.find(request.match_id)
        await self._matches.settle(log)
        if not caller.is_official(event_of(log.latest)):
            caller.as_player(log.latest)
        if not (seat := seat_of(caller.viewer_of(log.latest, request.viewer))):
            raise BadInput(say("A story is told through one player's eyes: name seat a or b."))
        if log.latest.result is None:
            raise Forbidden(
                say("A match's story ends with its result, so it is given once the match is over.")
            )
        with self._feeds.admit(log.name, caller):
            head = log.head
            history = await log.history(head.seq, with_refusals=True)
            lines = await aside(list, story_lines(history, head, seat, self._matches.signer))
            async for chunk in in_chunks(lines):
                yield pb.ExportStoryResponse(chunk=chunk)

    async def ListMatches(self, request: pb.ListMatchesRequest, context: Context) -> pb.ListMatchesResponse:
        if own := (await self._access.caller(context)).as_official_somewhere():
            assert self._access.tournaments is not None
            ids = list(await self._access.tournaments.matches_of(own))[::-1]
            ids, token = paging.of_list(ids, request.page_size, request.page_token)
        else:
            logs, token = await paging.newest_first(
                self._store, MATCHES, request.page_size, request.page_token
            )
            ids = list(map(MATCH.id_of, logs))
        summaries = await few_at_once(self._summary, ids)
        return pb.ListMatchesResponse(matches=summaries, next_page_token=token)

    async def ListGames(self, request: pb.ListGamesRequest, context: Context) -> pb.ListGamesResponse:
        await self._access.caller(context)
        ids, token = paging.of_list(list(GAMES), request.page_size, request.page_token)
        return pb.ListGamesResponse(games=[_game_info(GAMES[one]) for one in ids], next_page_token=token)

    async def GetServerInfo(
        self, request: pb.GetServerInfoRequest, context: Context
    ) -> pb.GetServerInfoResponse:
        signer, caller = self._matches.signer, await self._access.caller(context)
        return pb.GetServerInfoResponse(
            version=_VERSION,
            public_key=signer.public_key,
            former_public_keys=[former.public_key for former in signer.former_keys],
            limits=limits.as_map(),
            role=caller.role,
            practice=self._practice.is_allowed,
            staff_of=caller.staff_of,
            staff=StaffMember(name=caller.judge, post=caller.post) if caller.staff_of else None,
        )

    async def _view_for(self, log: MatchLog, seat: Seat) -> View:
        return await here_or_aside(views.view, log.latest, eyes_of(seat), self._matches.shown_time(log))

    async def _submit(self, caller: Caller, log: MatchLog, request: pb.SubmitActionRequest) -> Verdict:
        state = log.latest
        command = await here_or_aside(
            commands.of_submit, state.heading.game, caller.as_player(state), request
        )
        began, seq_before = time.monotonic(), state.seq
        if seq_before >= limits.RECORDS_OF_PRACTICE and is_practice(state.setup.match_id):
            raise Exhausted(say("This practice game is as long as one may be. Start another."))
        verdict = await self._matches.submit(log, command)
        if verdict.accepted is None:
            metrics.refused_seconds.observe(time.monotonic() - began)
        elif verdict.accepted.seq > seq_before:
            metrics.accepted_seconds.observe(time.monotonic() - began)
            # The rules limit how many of these there can be, so a bot may play as fast as it likes.
            self._access.rates.give_back(caller.token)
        else:
            metrics.repeated_seconds.observe(time.monotonic() - began)
        return verdict

    async def _submit_on_stream(
        self, caller: Caller, log: MatchLog, request: pb.SubmitActionRequest
    ) -> Verdict:
        if not self._access.rates.take(caller.token):
            await self._access.rates.refuse()
        if request.match_id and request.match_id != log.latest.setup.match_id:
            raise BadInput(say("This stream has joined another match."))
        await self._access.confirm(caller)
        return await self._submit(caller, log, request)

    async def _summary(self, match_id: str) -> pb.MatchSummary:
        try:
            return views.summary((await self._matches.current(match_id)).latest)
        except UNREADABLE as error:
            return pb.MatchSummary(match_id=match_id, damage=str(error))


def _starter(game: AnyGame, name: str, text: str) -> pb.GameInfo.Deck:
    title, shown_list = game.shown_starter(name)
    return pb.GameInfo.Deck(name=name, list=text, title=title, shown_list=shown_list)


def _game_info(game: AnyGame) -> pb.GameInfo:
    return pb.GameInfo(
        id=game.id,
        title=translated(game.title),
        rules_version=game.rules_version,
        options=[
            pb.GameInfo.Option(name=name, help=translated(option.help), choices=option.choices)
            for name, option in game.options.items()
        ],
        rules=[pb.GameInfo.Rule(id=rule_id, **rule._asdict()) for rule_id, rule in rules_of(game).items()],
        starter_decks=[_starter(game, name, text) for name, text in game.starter_decks().items()],
        uses_library=game.uses_library(game.rules_version),
    )
