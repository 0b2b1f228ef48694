"""What the next round is."""

import hashlib
from dataclasses import replace

from referee.errors import Refusal
from referee.locales.wording import phrase
from referee.long_calls import long_loop
from referee.tournament import league, lots, series, versions
from referee.tournament.stages import plan
from referee.tournament.stages.bracket import Bracket
from referee.tournament.stages.stage import Stage
from referee.tournament.state import State
from referee.v1.tournament_pb2 import TournamentCommand, TournamentEvent

RoundStarted = TournamentEvent.RoundStarted


def rounds_remain(state: State) -> bool:
    """Once every table has its result."""
    return plan.due(state) is not None


def check_tables_done(state: State) -> None:
    if waiting := state.open_tables():
        first = waiting[0]
        why = phrase(
            "t.table_open",
            "Table {table} of round {round} has no result yet.",
            table=first.number,
            round=first.round,
        )
        if len(waiting) > 1:
            why = phrase(
                "t.tables_open", "{first} In all, {count} tables are open.", first=why, count=len(waiting)
            )
        raise Refusal("T-2", why)


def next_round(state: State, start: TournamentCommand.StartRound, now: int = 0) -> RoundStarted:
    check_tables_done(state)
    number = len(state.rounds) + 1
    started = RoundStarted(round=number, swiss_rounds=plan.rounds_before_cut(state))
    started.deadline_ms = league.deadline_from(state, now)
    pairs = _stage(state, to_cut=start.cut).pair(state, start.swaps, started)
    for a, b in long_loop(pairs):
        started.tables.add(player_a=a, player_b=b)
    _name_matches(state, started)
    seeded = replace(state, swiss_rounds=started.swiss_rounds, seeds=tuple(started.seeds) or state.seeds)
    if seeded.best_of(number):
        started.bye_wins = series.scoring(seeded, number).to_win
    return started


def _name_matches(state: State, started: RoundStarted) -> None:
    played = (one for one in enumerate(started.tables, 1) if one[1].player_b and not state.settings.paper)
    for so_far, (number, table) in enumerate(long_loop(played), state.match_count):
        if state.version in versions.TWO_RESULTS:
            table.match_id = lots.match_id(state.setup.seed, started.round, number)
        else:
            table.match_id = lots.next_match_id(state.setup.seed, so_far)


def preview_id(started: RoundStarted) -> str:
    pairs = [(table.player_a, table.player_b) for table in started.tables]
    return hashlib.sha256(ascii((started.round, list(started.seeds), pairs)).encode()).hexdigest()[:12]


def _stage(state: State, *, to_cut: bool) -> Stage:
    """The one to ask for a round. It may refuse."""
    listed = plan.stages(state.settings)
    if isinstance(listed[-1], Bracket):
        return listed[-1] if to_cut or state.seeds or listed[0].is_done(state) else listed[0]
    if listed[0].is_done(state):
        why = phrase("t.played_out", "This event has no cut, and its rounds are played: finish it.")
        raise Refusal("T-4", why)
    if to_cut:
        raise Refusal("T-4", phrase("t.no_cut", "This event has no cut."))
    return listed[0]
