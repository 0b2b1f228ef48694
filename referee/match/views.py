"""A match as one viewer may see it."""

from functools import cache, lru_cache

from referee.games.seats import SEATS, Seat, Viewer, seat_of, sees_secrets
from referee.locales import sentences
from referee.log.holders import Holder
from referee.match import versions, waiting
from referee.match.signing import Signing
from referee.match.state import MatchState
from referee.v1 import signed_pb2
from referee.v1.dispute_pb2 import Call
from referee.v1.log_pb2 import Record
from referee.v1.match_pb2 import Event, Lobby, Status, View
from referee.v1.match_service_pb2 import MatchSummary, WatchResponse


def view(state: MatchState, viewer: Viewer, now: int = 0) -> View:
    """Running clocks stand as at `now`, or by default as at the state's record."""
    shown = View()
    _fill_view(shown, state, viewer, now)
    return shown


def update(record: Record, state: MatchState, viewer: Viewer) -> WatchResponse:
    """`state` is the one after `record`."""
    shown = WatchResponse()
    fill_update(shown, record, state, viewer)
    return shown


def fill_update(shown: WatchResponse, record: Record, state: MatchState, viewer: Viewer) -> None:
    """In place, which spares a copy of the view when the update is part of a larger message."""
    shown.seq, shown.time_ms, game = state.seq, state.time_ms, state.game
    for event in record.events:
        kind = event.WhichOneof("kind")
        if kind == game.field:
            move = game.show(getattr(event, game.field), viewer)
            if move is not None:
                getattr(shown.events.add(), game.field).CopyFrom(move)
        elif kind == "called":
            shown.events.append(Event(called=shown_call(event.called, viewer)))
        elif kind != "versioned":
            shown.events.append(sentences.filled(event))
    _fill_view(shown.view, state, viewer, 0)


def set_clocks(shown: View, state: MatchState, now: int) -> None:
    """They are all of a view that changes between records."""
    if state.clocks is not None:
        deciding = state.deciding
        shown.clocks.CopyFrom(state.clocks.run(now if deciding else 0, deciding).shown(deciding))


def summary(state: MatchState) -> MatchSummary:
    setup = state.setup
    return MatchSummary(
        match_id=setup.match_id,
        game=setup.game,
        names=setup.names,
        status=state.status,
        seq=state.seq,
        result=state.result and sentences.filled(state.result),
        created_ms=state.heading.created_ms,
        tournament=setup.tournament if setup.HasField("tournament") else None,
        lobby=_lobby(state),
    )


def _lobby(state: MatchState) -> Lobby | None:
    return Lobby(came=state.lobby.came) if state.lobby is not None and state.result is None else None


def _fill_view(shown: View, state: MatchState, viewer: Viewer, now: int) -> None:
    game, deciding, seat = state.game, state.deciding, seat_of(viewer)
    shown.CopyFrom(state.heading.letterhead)
    shown.MergeFromString(_standing(state.status, viewer, state.waiting_for if state.lobby else deciding))
    shown.seq = state.seq
    getattr(shown, game.field).CopyFrom(game.view(state.play, viewer))
    if state.signing is not None:
        _fill_signing(shown.signing, state, state.signing, seat)
    if seat in deciding and not (state.signing and state.signing.pledges[seat - 1]):
        shown.prompt.CopyFrom(game.prompt(state.play, seat))
        shown.prompt.id = state.prompt_id(seat)
        if game.takes_words(state.play) and state.version not in versions.WITHOUT_SIGNED_PLAY:
            shown.prompt.takes_words = True
    if (lobby := _lobby(state)) is not None:
        shown.lobby.CopyFrom(lobby)
        if seat in state.waiting_for:
            shown.prompt.CopyFrom(waiting.prompt(state))
            shown.prompt.id = state.prompt_id(seat)
    if state.result is not None:
        shown.result.CopyFrom(sentences.filled(state.result))
    if state.clocks is not None:
        set_clocks(shown, state, now)
    if state.disputes.warned:
        shown.warnings.extend(state.disputes.warned)
    for call in state.disputes.open_calls:
        shown.open_calls.append(shown_call(call, viewer))


def _fill_signing(shown: signed_pb2.Signing, state: MatchState, signing: Signing, viewer: Seat) -> None:
    shown.MergeFromString(_claims(signing.holders, state.setup.tournament.tournament_id))
    shown.record_hash = signing.hashes[-1].hex()
    if state.lobby is not None or not signing.is_simultaneous(state.waiting_for):
        return
    shown.commit = True
    for player, pledge in zip(shown.players, signing.pledges, strict=True):
        if pledge is None:
            continue
        player.commitment.hash, player.commitment_seq = pledge.commitment.hash, pledge.seq
        if player.seat == viewer:
            player.commitment.memo = pledge.commitment.memo
            if viewer in state.deciding:
                shown.open_prompt_id, shown.opposing_seq = state.prompt_id(viewer), pledge.opposing_seq


@lru_cache(maxsize=4096)
def _claims(holders: tuple[Holder, Holder], tournament_id: str) -> bytes:
    shown = signed_pb2.Signing(tournament_id=tournament_id)
    for seat, holder in zip(SEATS, holders, strict=True):
        shown.players.add(seat=seat, claim=holder.shown())
    return shown.SerializeToString()


@cache
def _standing(status: Status.ValueType, viewer: Viewer, deciding: tuple[Seat, ...]) -> bytes:
    return View(status=status, viewer=viewer, waiting_for=deciding).SerializeToString()


def shown_call(call: Call, viewer: Viewer) -> Call:
    if call.HasField("declaration"):
        return sentences.fill(Call.FromString(call.SerializeToString()), keep_codes=False)
    if sees_secrets(viewer, call.seat):
        return call
    return Call(
        seq=call.seq, seat=call.seat, appeal=call.appeal, time_ms=call.time_ms, without_key=call.without_key
    )
