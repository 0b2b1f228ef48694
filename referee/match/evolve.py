"""Folds records into a state. Bookkeeping only: old logs depend on it for ever."""

from collections.abc import Sequence
from functools import reduce
from hashlib import sha256
from typing import Any

from referee.games.by_hand import Aside, by_hand_of
from referee.games.registry import find_game
from referee.games.seats import Seat, other, replaced
from referee.log.badges import badge_of
from referee.match import versions
from referee.match.clocks import Clocks
from referee.match.lobby import Lobby
from referee.match.signing import Signing
from referee.match.state import Deed, Disputes, Heading, MatchState
from referee.v1 import dispute_pb2 as kinds
from referee.v1.dispute_pb2 import Call
from referee.v1.log_pb2 import Record
from referee.v1.match_pb2 import Event, Setup, View

_STARTING_AGAIN = (kinds.RULING_KIND_REWIND, kinds.RULING_KIND_FREE_SEAT)
_PENALTIES = (
    kinds.RULING_KIND_WARNING,
    kinds.RULING_KIND_ROUND_LOSS,
    kinds.RULING_KIND_MATCH_LOSS,
    kinds.RULING_KIND_DOUBLE_LOSS,
    kinds.RULING_KIND_DISQUALIFICATION,
)


def evolve(
    state: MatchState | None,
    record: Record,
    past: Sequence[MatchState] = (),
    events: Sequence[Event] | None = None,
) -> MatchState:
    """`past` holds the states after records 1, 2 and so on. Only a rewind needs it, up to its target.

    `events` are the record's own, if they are at hand.
    """
    link, command = record.link, record.command
    seq, now = link.seq, link.time_ms
    if state is None:
        state = _before_the_start(command.begin, now, badge_of(record))
    game, still_asked = state.heading.game, state.waiting_for
    was_waiting = state.lobby is not None
    kind = command.WhichOneof("kind")
    if state.clocks is not None and kind != "outage":
        state = state._replace(clocks=state.clocks.run(now, state.deciding))

    moves = []
    field: Any = game.field
    for event in record.events[:] if events is None else events:
        if event.HasField(field):
            moves.append(getattr(event, field))
        else:
            state = _after(state, event, seq, now, past)
    play = game.evolve(state.play, moves) if moves else state.play

    answered: Sequence[Seat] = (command.seat,) if kind == "action" and not was_waiting else ()
    is_new_table = kind == "ruling" and bool(moves or command.ruling.kind in _STARTING_AGAIN)
    if is_new_table or was_waiting != (state.lobby is not None):
        # The table has changed under the players' hands, so their questions are new ones.
        still_asked = ()
    waiting_for = () if state.result is not None else tuple(game.waiting_for(play))
    if state.lobby is not None and state.result is None:
        waiting_for = state.lobby.absent
    asked_at = state.asked_at
    for seat in waiting_for:
        if seat in answered or seat not in still_asked:
            asked_at = replaced(asked_at, seat, seq)
    clocks = state.clocks
    if clocks is not None and (answered or (moves and kind == "ruling")):
        clocks = _renewed(clocks, state, play, answered)
    signing = state.signing and state.signing.after(record, is_new_table, waiting_for)
    if signing is not None and clocks is not None and kind == "commitment":
        clocks = _after_commitment(clocks, signing, command.seat)
    last_action_seq = seq if answered else state.last_action_seq
    return MatchState(
        state.heading, seq, now, play, waiting_for, asked_at, last_action_seq, clocks, state.disputes,
        state.result, state.ended_seq, state.result_seq, signing, state.lobby,
    )  # fmt: skip


def rewinds_to(record: Record) -> int:
    """The record that this one goes back to, or 0."""
    return record.events[0].ruled.ruling.to_seq if record.command.HasField("ruling") and record.events else 0


def _after_commitment(clocks: Clocks, signing: Signing, seat: Seat) -> Clocks:
    """Opening is no decision, so it has time of its own."""
    clocks = clocks.next_decision(seat)
    return clocks if signing.is_held_up(seat) else clocks.interrupted(seat).interrupted(other(seat))


def _renewed(clocks: Clocks, before: MatchState, play: Any, answered: Sequence[Seat]) -> Clocks:
    """After an action, or a ruling that changed the game. Declaring buys no time, and takes none away."""
    by_hand = by_hand_of(before.game)
    was, now = (by_hand.aside(before.play), by_hand.aside(play)) if by_hand else (Aside(), Aside())
    if not answered and not was.declarer:
        clocks = clocks.next_round()
    elif not answered:
        clocks = clocks.next_decision(other(was.declarer))
    elif answered[0] not in (was.declarer, now.declarer):
        clocks = clocks.next_decision(answered[0])
    return clocks.interrupted(now.interrupted) if now.interrupted else clocks


def _before_the_start(setup: Setup, now: int, badge: str) -> MatchState:
    game = find_game(setup.game)
    letterhead = View(
        match_id=setup.match_id,
        game=game.id,
        names=setup.names,
        flags=[
            f"{name}={value}" for name, value in sorted(setup.options.items()) if game.is_unfair(name, value)
        ],
        seed_hash=sha256(setup.seed).hexdigest() if setup.seed else "",
    )
    # Copied field by field: a part of a message keeps the whole of it in memory.
    private = ("seed", setup.WhichOneof("materials"))
    public = Setup(**{field.name: value for field, value in setup.ListFields() if field.name not in private})
    heading = Heading(game, public, now, letterhead.SerializeToString(), badge)
    clocks = Clocks.start(setup.time_control, now)
    play, signing = game.start(setup), Signing() if setup.signed else None
    lobby = Lobby() if setup.waits_for_both else None
    return MatchState(heading, 0, now, play, (), (0, 0), 0, clocks, Disputes(), None, 0, 0, signing, lobby)


def _after(state: MatchState, event: Event, seq: int, now: int, past: Sequence[MatchState]) -> MatchState:
    clocks, lobby = state.clocks, state.lobby
    match event.WhichOneof("kind"):
        case "ended":
            return state._replace(result=event.ended, ended_seq=state.ended_seq or seq, result_seq=seq)
        case "match_time_up" if clocks is not None:
            return state._replace(clocks=clocks._replace(match_left=None))
        case "outage" if clocks is not None:
            charged = clocks.run(event.outage.from_ms, state.deciding)
            return state._replace(clocks=charged.run(event.outage.to_ms, ()))
        case "called" if event.called.over_budget:
            open_calls = (*state.disputes.open_calls, event.called)
            disputes = state.disputes._replace(open_calls=open_calls, stopped_at=state.play)
            return state._replace(disputes=disputes)
        case "called":
            return state._replace(disputes=_after_call(state.disputes, event.called))
        case "ruled":
            state = state._replace(disputes=_remembering(state.disputes, event.ruled, seq, now))
            return _after_ruling(state, event.ruled, seq, past)
        case "came" if lobby is not None and clocks is not None:
            arrived = lobby.with_arrival(event.came.seat, now + clocks.control.show_up)
            return state._replace(lobby=None if event.came.starts else arrived)
        case "left" if lobby is not None:
            return state._replace(lobby=reduce(Lobby.without, event.left.seats, lobby))
        case None:
            raise ValueError("unknown event")
    return state


def _after_call(disputes: Disputes, call: Call) -> Disputes:
    disputes = disputes._replace(open_calls=(*disputes.open_calls, call))
    if call.HasField("declaration"):
        return disputes
    if call.without_key:
        return disputes._replace(called_without_key=(*disputes.called_without_key, call.seat))
    if call.appeal:
        return disputes._replace(appealed=(*disputes.appealed, call.seat))
    return disputes._replace(called=(*disputes.called, call.seat))


def _remembering(disputes: Disputes, ruled: Event.Ruled, seq: int, now: int) -> Disputes:
    ruling, penalties = ruled.ruling, disputes.penalties
    deed = Deed(seq, now, ruled.judge, ruled.post, ruling.kind, ruling.seat, ruling.reason)
    if ruling.to_seq:
        penalties = tuple(
            one._replace(rewound=True)
            if one.seq > ruling.to_seq and one.kind != kinds.RULING_KIND_WARNING
            else one
            for one in penalties
        )
    # An order's penalty is in its tournament's log.
    elif ruling.kind in _PENALTIES and not ruling.order:
        penalties = (*penalties, deed)
    # No judge could have been answering an appeal.
    is_answer = any(call.seq == ruled.answered_seq and not call.appeal for call in disputes.open_calls)
    return disputes._replace(penalties=penalties, answer=deed if is_answer else disputes.answer)


def _after_ruling(state: MatchState, ruled: Event.Ruled, seq: int, past: Sequence[MatchState]) -> MatchState:
    ruling, clocks = ruled.ruling, state.clocks
    is_kept = state.version not in versions.EXTRA_TIME_VANISHES
    open_calls = tuple(call for call in state.disputes.open_calls if call.seq != ruled.answered_seq)
    disputes = state.disputes._replace(open_calls=open_calls, has_ruling=True)
    if ruling.order:
        disputes = disputes._replace(orders=(*disputes.orders, seq))
    match ruling.kind:
        case kinds.RULING_KIND_WARNING:
            disputes = disputes._replace(warned=(*disputes.warned, ruling.seat))
        case kinds.RULING_KIND_PAUSE | kinds.RULING_KIND_RESUME:
            disputes = disputes._replace(paused=ruling.kind == kinds.RULING_KIND_PAUSE)
        case kinds.RULING_KIND_EXTRA_TIME if clocks is not None:
            grant = (ruling.seat, 1000 * ruling.seconds)
            clocks = clocks.extended(*grant, is_kept=is_kept)
            disputes = disputes._replace(extra_time=(*disputes.extra_time, grant) if is_kept else ())
        case kinds.RULING_KIND_REWIND | kinds.RULING_KIND_FREE_SEAT if ruling.to_seq:
            if was_over := state.ended_seq:
                disputes = disputes._replace(reopened=(*disputes.reopened, range(state.ended_seq, seq)))
            then = past[ruling.to_seq - 1]
            state = state._replace(play=then.play, result=None, ended_seq=0, result_seq=0)
            if clocks is not None and then.clocks is not None:
                clocks = then.clocks._replace(as_of=clocks.as_of)
                clocks = clocks.reopened() if ruling.order else clocks
                for grant in disputes.extra_time[len(then.disputes.extra_time) :]:
                    clocks = clocks.extended(*grant)
            if was_over and state.setup.waits_for_both:
                state = state._replace(lobby=Lobby(visits=state.lobby.visits) if state.lobby else Lobby())
    return state._replace(disputes=disputes, clocks=clocks)
