"""A match as one viewer may see it."""

from functools import lru_cache

from referee.games.game import AnyGame
from referee.games.packing import packer
from referee.games.seats import SEATS, Seat, Viewer, seat_of, sees_secrets
from referee.locales import sentences
from referee.locales.wording import language
from referee.log.holders import Holder
from referee.match import versions, waiting
from referee.match.signing import Signing
from referee.match.state import MatchState
from referee.v1 import signed_pb2
from referee.v1.dispute_pb2 import Call
from referee.v1.log_pb2 import Record
from referee.v1.match_pb2 import Event, Lobby, Prompt, Status, View
from referee.v1.match_service_pb2 import MatchSummary, WatchResponse

_in_events, _in_view = packer(WatchResponse, "events"), packer(WatchResponse, "view")
_in_prompt = packer(View, "prompt")
# Events this short come up again and again.
_COMMON_EVENT_BYTES = 64


def view(state: MatchState, viewer: Viewer, now: int = 0) -> View:
    """Running clocks stand as at `now`, or by default as at the state's record."""
    return View.FromString(packed_view(state, viewer, now))


def update(record: Record, state: MatchState, viewer: Viewer) -> WatchResponse:
    """`state` is the one after `record`."""
    return WatchResponse.FromString(packed_update(record, state, viewer))


def packed_update(record: Record, state: MatchState, viewer: Viewer) -> bytes:
    game, reader = state.heading.game, language()
    parts = [_when(state.seq, state.time_ms)]
    for event in record.events:
        stored = event.SerializeToString()
        is_common = len(stored) <= _COMMON_EVENT_BYTES
        parts.append(
            _common_event(game, stored, viewer, reader) if is_common else _event(game, event, viewer)
        )
    parts.append(_in_view(packed_view(state, viewer, 0)))
    return b"".join(parts)


@lru_cache(maxsize=16_384)
def _common_event(game: AnyGame, stored: bytes, viewer: Viewer, _language: str) -> bytes:
    return _event(game, Event.FromString(stored), viewer)


def _event(game: AnyGame, event: Event, viewer: Viewer) -> bytes:
    """An update with just this event, if it is for the viewer."""
    kind = event.WhichOneof("kind")
    if kind == game.field:
        move = game.show(getattr(event, kind), viewer)
        return b"" if move is None else _in_events(packer(Event, kind)(move.SerializeToString()))
    if kind == "versioned":
        return b""
    shown = Event(called=shown_call(event.called, viewer)) if kind == "called" else sentences.filled(event)
    return _in_events(shown.SerializeToString())


def packed_view(state: MatchState, viewer: Viewer, now: int) -> bytes:
    heading, signing, disputes = state.heading, state.signing, state.disputes
    game, deciding, seat = heading.game, state.deciding, seat_of(viewer)
    packed = (
        heading.letterhead
        + _standing(state.seq, state.status, viewer, state.waiting_for if state.lobby else deciding)
        + packer(View, game.field)(game.packed_view(state.play, viewer))
    )
    if seat in deciding and not (signing and signing.pledges[seat - 1]):
        takes_words = game.takes_words(state.play) and state.version not in versions.WITHOUT_SIGNED_PLAY
        question = game.packed_prompt(state.play, seat)
        packed += _in_prompt(question + _asked(state.prompt_id(seat), takes_words))
    if signing or state.clocks or state.lobby or state.result or disputes.warned or disputes.open_calls:
        packed += _around_the_game(state, viewer, now).SerializeToString()
    return packed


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


def _around_the_game(state: MatchState, viewer: Viewer, now: int) -> View:
    shown, seat = View(), seat_of(viewer)
    if state.signing is not None:
        _fill_signing(shown.signing, state, state.signing, seat)
    if (lobby := _lobby(state)) is not None:
        shown.lobby.CopyFrom(lobby)
        if seat in state.waiting_for:
            shown.prompt.CopyFrom(waiting.prompt(state))
            shown.prompt.id = state.prompt_id(seat)
    if state.result is not None:
        shown.result.CopyFrom(sentences.filled(state.result))
    set_clocks(shown, state, now)
    if state.disputes.warned:
        shown.warnings.extend(state.disputes.warned)
    for call in state.disputes.open_calls:
        shown.open_calls.append(shown_call(call, viewer))
    return shown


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


@lru_cache(maxsize=64)
def _when(seq: int, time_ms: int) -> bytes:
    return WatchResponse(seq=seq, time_ms=time_ms).SerializeToString()


@lru_cache(maxsize=4096)
def _asked(prompt_id: str, takes_words: bool) -> bytes:
    return Prompt(id=prompt_id, takes_words=takes_words).SerializeToString()


@lru_cache(maxsize=8192)
def _standing(seq: int, status: Status.ValueType, viewer: Viewer, deciding: tuple[Seat, ...]) -> bytes:
    return View(seq=seq, status=status, viewer=viewer, waiting_for=deciding).SerializeToString()


def shown_call(call: Call, viewer: Viewer) -> Call:
    if call.HasField("declaration"):
        return sentences.fill(Call.FromString(call.SerializeToString()), keep_codes=False)
    if sees_secrets(viewer, call.seat):
        return call
    return Call(
        seq=call.seq,
        seat=call.seat,
        appeal=call.appeal,
        time_ms=call.time_ms,
        without_key=call.without_key,
        over_budget=call.over_budget,
        needs_a_change=call.needs_a_change,
    )
