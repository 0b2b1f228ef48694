"""The results that a tournament's figures count: those before its cut, or all if it is one bracket."""

from referee.long_calls import long_loop
from referee.tournament import lots
from referee.tournament.results import Played
from referee.tournament.standings import figures, order
from referee.tournament.standings.figures import Tallies, Tally
from referee.tournament.state import ACTIVE, State
from referee.v1.tournament_pb2 import TOURNAMENT_FORMAT_ELIMINATION


def rounds(state: State) -> int:
    is_one_bracket = state.settings.format == TOURNAMENT_FORMAT_ELIMINATION
    return len(state.rounds) if is_one_bracket else min(state.swiss_rounds, len(state.rounds))


def results(state: State, before_round: int | None = None) -> list[Played]:
    last = rounds(state) if before_round is None else min(rounds(state), before_round - 1)
    return [
        Played(table.round, table.a, table.b, table.result)
        for tables in long_loop(state.rounds[:last])
        for table in tables
        if table.result is not None and table.a
    ]


def tallies(state: State) -> dict[str, Tally]:
    """By id, in the order of the lot that breaks the last ties."""
    return figures.tally(lots.shuffled(state.lots_seed, "ties", state.players), results(state))


def active_by_rank(state: State, totals: Tallies) -> list[str]:
    ranked = order.ordered(totals, state.settings).players
    return [player for player in ranked if state.players[player].status == ACTIVE]
