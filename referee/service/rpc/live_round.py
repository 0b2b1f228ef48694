"""A round as it looks from the floor: which tables still play, their time left, their open calls."""

from functools import partial
from statistics import median_low

from referee.games.seats import SPECTATOR
from referee.match import views
from referee.match.state import MatchState
from referee.service.failures import UNREADABLE, Unjudgeable
from referee.service.logs.matches import Matches
from referee.service.pacing import few_at_once
from referee.service.rpc.open_calls import OpenCalls
from referee.tournament.snapshot import Snapshot
from referee.v1.dispute_pb2 import Call
from referee.v1.match_pb2 import Clocks, Lobby, View
from referee.v1.tournament_service_pb2 import Pairing, TournamentRound


async def fill_in(shown: TournamentRound, matches: Matches, calls: OpenCalls, event: Snapshot) -> None:
    playing = [pairing for pairing in shown.pairings if not pairing.HasField("result")]
    here = [pairing for pairing in playing if pairing.match_id]
    await few_at_once(partial(_look, matches), here)
    appealed = {match.setup.match_id: match for match in await calls.under_appeal(event)}
    for pairing in shown.pairings if appealed else ():
        ended = [*pairing.earlier_match_ids, *[pairing.match_id] * pairing.HasField("result")]
        for match_id in filter(appealed.__contains__, ended):
            pairing.open_calls.extend(_calls_of(appealed[match_id]))
    if playing and not (event.state.over or shown.deadline_ms):
        left = await _time_left(matches, event, shown.round, playing)
        if left is not None:
            shown.clocks.CopyFrom(Clocks(as_of_ms=matches.clock(), running=True, match_left_ms=left))


async def _time_left(matches: Matches, event: Snapshot, number: int, playing: list[Pairing]) -> int | None:
    """On paper, from the round's start. Otherwise the middle table's, since a judge may extend any."""
    settings = event.state.settings
    if settings.paper and settings.time_control.match_seconds and number in event.started_ms:
        allowed = round(1000 * settings.time_control.match_seconds)
        started = event.started_ms[number]
        now = await matches.outages.time_in(f"round:{event.state.setup.tournament_id}:{number}", started)
        return max(0, min(allowed, started + allowed - now))
    running = (one.clocks for one in playing if one.clocks.running and one.clocks.HasField("match_left_ms"))
    left = [clocks.match_left_ms for clocks in running]
    return median_low(left) if left else None


async def _look(matches: Matches, pairing: Pairing) -> None:
    try:
        log = await matches.find(pairing.match_id)
        # One that has followers is kept level. Unlike a reading, the length doesn't hold the table's lock.
        if not log.followers and await log.store.length(log.name) != log.head.seq:
            await log.refresh()
    except Unjudgeable:
        return  # It is being played all the same, so it needs no result by hand.
    except UNREADABLE as error:
        pairing.damage = str(error)
        return
    # Not its whole view, which is a game's work.
    state, timed = log.latest, View()
    pairing.status = state.status
    pairing.open_calls.extend(_calls_of(state))
    if state.lobby is not None and state.result is None:
        pairing.lobby.CopyFrom(Lobby(came=state.lobby.came))
    elif state.clocks is not None:
        views.set_clocks(timed, state, matches.outages.shown_time(log.name))
        pairing.clocks.CopyFrom(timed.clocks)


def _calls_of(match: MatchState) -> list[Call]:
    return [views.shown_call(call, SPECTATOR) for call in match.disputes.open_calls]
