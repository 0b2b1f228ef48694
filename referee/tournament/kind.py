"""A tournament as a kind of log."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from referee.errors import BadInput, CannotJudge
from referee.games.registry import logged_game
from referee.games.seats import NOBODY, SEATS
from referee.locales.wording import say
from referee.log.kinds import LogKind
from referee.match import officials
from referee.match.versions import Versions
from referee.statements import player_of
from referee.tournament import decide, league, penalties, signed_play, versions
from referee.tournament.badges import with_badges
from referee.tournament.snapshot import Snapshot
from referee.tournament.state import DROPPED, State, evolve, with_edited_pins, with_pins
from referee.v1.log_pb2 import ROLE_JUDGE, ROLE_ORGANISER, ROLE_PLAYER, ROLE_REFEREE
from referee.v1.tournament_pb2 import TournamentCommand, TournamentEvent, TournamentRecord

# Indexes, and their scores.
TOURNAMENTS = "tournaments"  # when it was created
OWING = "owing"  # the last record that may have left a match to create or to end
DUE = "due"  # when its latest round's deadline passes

# Any other command is the organiser's alone.
_WHO_MAY = {
    "set_status": (ROLE_ORGANISER, ROLE_JUDGE),
    "enter_results": (ROLE_ORGANISER, ROLE_JUDGE),
    "rule": (ROLE_ORGANISER, ROLE_JUDGE),
    "clear_result": (ROLE_ORGANISER, ROLE_JUDGE),
    "replay_table": (ROLE_ORGANISER, ROLE_JUDGE),
    "free_place": (ROLE_ORGANISER, ROLE_JUDGE),
    "look": (ROLE_ORGANISER, ROLE_JUDGE),
    "warn": (ROLE_ORGANISER, ROLE_JUDGE),
    "pass_deadline": (ROLE_REFEREE,),
    "report_matches": (ROLE_REFEREE,),
    "registration": (ROLE_ORGANISER, ROLE_REFEREE),
    "edit_player": (ROLE_ORGANISER, ROLE_PLAYER),
    "check_in": (ROLE_ORGANISER, ROLE_JUDGE, ROLE_PLAYER),
    "report_result": (ROLE_PLAYER,),
    "answer_report": (ROLE_PLAYER,),
    "claim": (ROLE_PLAYER,),
    "open_words": (ROLE_PLAYER,),
}


class _TournamentKind(LogKind[TournamentRecord, Snapshot]):
    name = "tournament"
    record_type = TournamentRecord
    indexes = (TOURNAMENTS, OWING, DUE)

    def _events(self, state: Snapshot | None, record: TournamentRecord, now: int) -> list[TournamentEvent]:
        if state is not None:
            signed_play.check_sender(state, record.command)
        return decide.decide(state.state if state else State(), record.command, now)

    def evolve(
        self, state: Snapshot | None, record: TournamentRecord, past: Sequence[Snapshot] = ()
    ) -> Snapshot:
        seq = record.link.seq
        before = state or Snapshot(State(), 0, record.link.time_ms, 0)
        after = with_pins(evolve(before.state, record.events), record.command.registration)
        after = with_edited_pins(after, record.command.edit_player, record.events)
        after = with_badges(before.state, after, record)
        owes = not after.settings.paper and any(map(_concerns_matches, record.events))
        given = penalties.after_record(before.penalties, before.state, record)
        snapshot = replace(
            before, state=after, seq=seq, owing_seq=seq if owes else before.owing_seq, penalties=given
        )
        if len(after.rounds) > len(before.state.rounds):
            started = {**before.started_ms, len(after.rounds): record.link.time_ms}
            snapshot = replace(snapshot, started_ms=started)
        return _with_what_is_signed(snapshot, record) if after.settings.signed else snapshot

    def with_hash(self, state: Snapshot, record_hash: bytes) -> Snapshot:
        return replace(state, hashes=(*state.hashes, record_hash)) if state.state.settings.signed else state

    def request_key(self, record: TournamentRecord) -> str:
        command = record.command
        sender = player_of(command) if command.role == ROLE_PLAYER else command.judge
        return command.request_id and f"{command.role}{command.post}{sender}\n{command.request_id}"

    def is_permitted(self, record: TournamentRecord) -> bool:
        command = record.command
        if not officials.fits_post(command):
            return False
        if command.role == ROLE_PLAYER and command.HasField("set_status"):
            return command.set_status.status == DROPPED
        return command.role in _WHO_MAY.get(command.WhichOneof("kind") or "", (ROLE_ORGANISER,))

    def scores(self, state: Snapshot) -> Mapping[str, int]:
        work = {OWING: state.owing_seq, DUE: league.due_at(state.state)}
        return {TOURNAMENTS: state.created_ms} | {index: score for index, score in work.items() if score}

    def check_judgeable(self, record: TournamentRecord) -> None:
        if record.link.seq > 1:
            return
        setup = record.command.begin
        if (version := record.rules_version) > versions.LATEST:
            raise CannotJudge(
                say(
                    "This tournament is under rules version {version}: it needs a later referee.",
                    version=version,
                )
            )
        if setup.settings.game and not setup.settings.paper:
            game = logged_game(setup.settings.game, setup.matches.game_package)
            Versions.of(setup.matches).check_known(game, say("Its matches are"))

    def check_stored(self, state: Snapshot | None, record: TournamentRecord) -> None:
        if record.rules_version != (version := version_for(state, record.command)):
            raise BadInput(
                say(
                    "It names rules version {rules_version}, but the event's is {version}.",
                    rules_version=record.rules_version,
                    version=version,
                )
            )
        if any(one.result.winner not in (NOBODY, *SEATS) for one in record.command.enter_results.results):
            raise BadInput(say("A result's winner is seat a or seat b."))
        setup = record.command.begin
        if setup.settings.signed and (setup.settings.paper or version in versions.WITHOUT_SIGNED_PLAY):
            raise BadInput(say("It is signed, but is on paper, or its rules version had no signed play."))
        if setup.settings.round_seconds and version in versions.WITHOUT_STAFF_OR_LEAGUES:
            raise BadInput(say("It is a league, but its rules version had none."))
        if setup.HasField("matches") and not setup.settings.paper:
            game, pinned = logged_game(setup.settings.game), setup.matches.options
            if set(pinned) != set(setup.settings.options) or any(
                game.is_unfair(*one) for one in pinned.items()
            ):
                raise BadInput(say("The options that it pins are not those of its settings, or are unfair."))

    def agrees(self, state: Snapshot | None, record: TournamentRecord, decided: Sequence[Any]) -> bool:
        """The words in which version 1 tells of a match's disqualification are not compared."""
        if record.command.HasField("report_matches"):
            for old, new in zip(record.events, decided, strict=False):
                if old.status_changed.reason and new.status_changed.reason:
                    old.status_changed.reason = new.status_changed.reason
        return super().agrees(state, record, decided)

    def id_begun_by(self, record: TournamentRecord) -> str:
        return record.command.begin.tournament_id


def version_for(state: Snapshot | None, command: TournamentCommand) -> int:
    """An event runs to its end under the rules that it began with."""
    return (state.state if state else State(command.begin)).version


def _with_what_is_signed(snapshot: Snapshot, record: TournamentRecord) -> Snapshot:
    """Notes the records that later signatures must have seen."""
    for event in record.events:
        new_deck = event.player_edited.deck and event.player_edited.player_id
        if player := event.status_changed.player_id or event.place_freed.player_id or new_deck:
            snapshot = replace(snapshot, changed_at={**snapshot.changed_at, player: snapshot.seq})
        elif event.HasField("entries_closed"):
            snapshot = replace(snapshot, closed_seq=snapshot.seq, closed_ms=record.link.time_ms)
    return snapshot


def _concerns_matches(event: TournamentEvent) -> bool:
    """A result that a match gave by ending leaves nothing to do; one that a judge gave may."""
    kinds = ("round_started", "replayed", "ordered", "status_changed", "finished", "deadline_passed")
    return event.WhichOneof("kind") in kinds or event.settled.by_hand or event.reported.corrected


TOURNAMENT = _TournamentKind()
