"""The calls that can end a match or replace a result. Each can first be asked what it would do."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from hashlib import sha256
from typing import NamedTuple, Protocol

from referee.aside import aside, one_by_one
from referee.errors import BadInput, Refusal
from referee.locales.wording import phrase, say
from referee.match import officials, versions
from referee.match.state import MatchState
from referee.service.background.reconciler import Reconciler
from referee.service.logs.fingerprints import fingerprint
from referee.service.logs.tournament_log import TournamentLog
from referee.service.logs.tournaments import Tournaments
from referee.service.rpc import uploads
from referee.service.rpc.open_calls import OpenCalls
from referee.tournament import consequences, view
from referee.tournament.decide import decide
from referee.tournament.kind import TOURNAMENT
from referee.tournament.snapshot import Snapshot
from referee.tournament.state import State
from referee.v1 import log_pb2
from referee.v1 import tournament_service_pb2 as pb
from referee.v1.match_pb2 import Refused, Setup
from referee.v1.tournament_pb2 import MatchRuling, TableResult, TournamentRecord, Undoing
from referee.v1.tournament_pb2 import TournamentCommand as Command
from referee.v1.tournament_pb2 import TournamentEvent as Event

UndoRequest = pb.UndoRoundRequest | pb.ClearResultRequest | pb.ReplayTableRequest


class _Previewable(Protocol):
    dry_run: bool
    preview_id: str


class _Done(NamedTuple):
    record: TournamentRecord
    notes: list[str]
    preview_id: str
    # As it now is; after a dry run, unchanged.
    snapshot: Snapshot


class Undone(NamedTuple):
    """The fields that the responses to undoing share."""

    refused: Refused | None = None
    tournament: pb.Tournament | None = None
    notes: Sequence[str] = ()
    preview_id: str = ""


class TableChanges:
    """Each takes the start of a command, which says who asks."""

    def __init__(self, tournaments: Tournaments, reconciler: Reconciler, calls: OpenCalls) -> None:
        self._calls = calls
        self._tournaments = tournaments
        self._reconciler = reconciler

    async def set_status(
        self, log: TournamentLog, sender: Command, request: pb.SetPlayerStatusRequest
    ) -> pb.SetPlayerStatusResponse:
        def fill_in(state: State, command: Command) -> None:
            change = command.set_status
            change.player_id = view.directory(state).find(request.player).id
            change.status, change.reason, change.with_loss = request.status, request.reason, request.with_loss

        try:
            done = await self._do(log, sender, request, fill_in)
        except Refusal as refusal:
            return pb.SetPlayerStatusResponse(refused=refusal.as_data())
        state = done.snapshot.state
        player = view.player(state, state.players[done.record.command.set_status.player_id])
        return pb.SetPlayerStatusResponse(player=player, notes=done.notes, preview_id=done.preview_id)

    async def enter_results(
        self, log: TournamentLog, sender: Command, request: pb.EnterResultsRequest
    ) -> pb.EnterResultsResponse:
        if bool(request.file) == bool(request.results):
            raise BadInput(say("Send results, or a results file that isn't empty."))
        if request.seated and len(request.results) != 1:
            raise BadInput(say("`seated` goes with exactly one result."))
        reading = uploads.Reading()

        def fill_in(state: State, command: Command) -> None:
            for given in request.results:
                _check_seated(state, given.round, given.table, request.seated)
            command.enter_results.CopyFrom(Command.EnterResults())
            for entry in one_by_one(reading.results_of(state, request)):
                entry.result.reason = entry.result.reason or request.reason
                command.enter_results.results.append(entry)

        try:
            done = await self._do(log, sender, request, fill_in)
        except Refusal as refusal:
            return pb.EnterResultsResponse(problems=[pb.LineProblem(message=refusal.message)])
        except BadInput as error:
            return pb.EnterResultsResponse(
                problems=uploads.problems_of(error), notes=reading.sentences(), layout=reading.layout
            )
        response = pb.EnterResultsResponse(
            notes=[*done.notes, *reading.sentences()], layout=reading.layout, preview_id=done.preview_id
        )
        await aside(response.entered.extend, _entered(done.record))
        return response

    async def finish(
        self, log: TournamentLog, sender: Command, request: pb.FinishTournamentRequest
    ) -> pb.FinishTournamentResponse:
        def fill_in(_: State, command: Command) -> None:
            command.finish.CopyFrom(Command.Finish(early=request.early))

        try:
            done = await self._do(log, sender, request, fill_in)
        except Refusal as refusal:
            return pb.FinishTournamentResponse(refused=refusal.as_data())
        summary = await log.summary()
        return pb.FinishTournamentResponse(tournament=summary, notes=done.notes, preview_id=done.preview_id)

    async def undo(self, kind: str, log: TournamentLog, sender: Command, request: UndoRequest) -> Undone:
        """`kind` is one of `undoing.KINDS`."""

        def fill_in(state: State, command: Command) -> None:
            table = 0
            if not isinstance(request, pb.UndoRoundRequest):
                table = request.table
                _check_seated(state, request.round, table, request.seated)
            given = Undoing(round=request.round or len(state.rounds), table=table, reason=request.reason)
            getattr(command, kind).CopyFrom(given)

        try:
            done = await self._do(log, sender, request, fill_in)
        except Refusal as refusal:
            return Undone(refusal.as_data())
        return Undone(None, await log.summary(), done.notes, done.preview_id)

    async def has_ruled(self, match: Setup, ruling: log_pb2.Command) -> bool:
        """Whether this is a retry of `rule`."""
        log = await self._tournaments.find(match.tournament.tournament_id)
        return TOURNAMENT.request_key(TournamentRecord(command=_on_match(match, ruling))) in log.requests

    async def rule(self, match: Setup, ruling: log_pb2.Command) -> int:
        """A ruling that its match has left to the tournament. Raises Refusal.

        Returns its number among that match's orders, or 0 if the match had nothing to change.
        """
        log = await self._reconciler.current(match.tournament.tournament_id)
        command = _on_match(match, ruling)
        check = partial(_check_appeals, await self._appeals_against(log, command))
        record = await self._tournaments.submit(log, command, check=check)
        await self._reconciler.settle(log)
        orders = (event.ordered for event in record.events if event.ordered.match_id == match.match_id)
        return next((order.ruling.order for order in orders), 0)

    async def beyond_the_match(self, match: Setup, ruling: log_pb2.Command) -> list[str]:
        """What `rule` would do to other matches."""
        state = (await self._reconciler.current(match.tournament.tournament_id)).latest.state
        try:
            events = await aside(decide, state, _on_match(match, ruling))
        except (Refusal, BadInput):
            return []
        others = [event for event in events if event.ordered.match_id not in ("", match.match_id)]
        return await aside(consequences.of, state, others)

    async def _appeals_against(self, log: TournamentLog, sender: Command) -> list[MatchState]:
        """The matches that this sender must leave to the organiser."""
        appealed = await self._calls.under_appeal(log.latest) if sender.role == log_pb2.ROLE_JUDGE else []
        return [match for match in appealed if match.version not in versions.EVERY_RULING_COUNTS]

    async def _do(
        self,
        log: TournamentLog,
        sender: Command,
        request: _Previewable,
        fill_in: Callable[[State, Command], None],
    ) -> _Done:
        appealed = await self._appeals_against(log, sender)
        attempt = _Attempt(fill_in, appealed, request.preview_id)
        if request.dry_run:
            snapshot = log.latest
            record = await aside(attempt.rehearse, snapshot.state, sender)
        else:
            record = await self._tournaments.submit(log, sender, attempt.fill_in, attempt.check)
            if attempt.before is None:  # A retry, which gets the first answer.
                await aside(attempt.foresee, await log.state_before(record.link.seq), record.events)
            snapshot = await self._reconciler.settle(log)
        return _Done(record, attempt.notes, attempt.preview_id, snapshot)


class _Attempt:
    """A command on its way to the log. A race has it decided again, and what is kept is of the last try."""

    def __init__(
        self, fill_in: Callable[[State, Command], None], appealed: Sequence[MatchState], agreed_id: str
    ) -> None:
        self._fill_in, self._appealed, self._agreed_id = fill_in, appealed, agreed_id
        self.before: State | None = None
        self.notes: list[str] = []
        self.preview_id = ""

    def fill_in(self, state: State, command: Command) -> None:
        self.before = state
        self._fill_in(state, command)

    def check(self, events: Sequence[Event]) -> None:
        assert self.before is not None
        _check_appeals(self._appealed, events)
        self.foresee(self.before, events)
        if self._agreed_id not in ("", self.preview_id):
            why = phrase("t.stale_dry_run", "Something has changed since you were asked. Look again.")
            raise Refusal("T-2", why)

    def foresee(self, before: State, events: Sequence[Event]) -> None:
        self.notes, self.preview_id = consequences.preview(before, events)

    def rehearse(self, state: State, sender: Command) -> TournamentRecord:
        record = TournamentRecord(command=sender)
        self.fill_in(state, record.command)
        record.events.extend(one_by_one(decide(state, record.command)))
        self.check(record.events)
        return record


def _entered(record: TournamentRecord) -> Iterator[TableResult]:
    changed = {(one.settled.round, one.settled.table) for one in record.events}
    yield from (one for one in record.command.enter_results.results if (one.round, one.table) in changed)


def _check_seated(state: State, round_number: int, number: int, seen: Sequence[str]) -> None:
    """A round that is undone and paired again has the same numbers, with other players at them."""
    table = state.table(round_number or len(state.rounds), number)
    if seen and table and [table.a, table.b] != list(seen):
        why = phrase(
            "t.paired_again",
            "This round has been paired again, and other players sit at this table. Look again.",
        )
        raise Refusal("T-2", why)


def _check_appeals(appealed: Sequence[MatchState], events: Sequence[Event]) -> None:
    """The tournament's log knows of no call. An appeal that comes just after this stays open."""
    touched = {event.ordered.match_id for event in events}
    settled = {(event.settled.round, event.settled.table) for event in events}
    for match in appealed:
        place, is_void = match.setup.tournament, match.result is not None and match.result.void
        if match.setup.match_id in touched or ((place.round, place.table) in settled and not is_void):
            why = phrase(
                "t.under_appeal",
                "An appeal is open at table {table} of round {round}, so only the organiser can change it.",
                table=place.table,
                round=place.round,
            )
            raise Refusal("REF-8", why)


def _on_match(match: Setup, ruling: log_pb2.Command) -> Command:
    given = MatchRuling(match_id=match.match_id, ruling=ruling.ruling)
    # A judge may use one request id in several matches.
    asked = ruling.request_id and sha256(f"{match.match_id} {ruling.request_id}".encode()).hexdigest()
    return Command(**officials.sender(ruling), request_id=asked, request_hash=fingerprint(given), rule=given)
