"""A tournament's standings: its figures, then what its stages and disqualifications make of them."""

from copy import deepcopy
from typing import NamedTuple

from referee.games.seats import A
from referee.locales.wording import say
from referee.long_calls import long_loop
from referee.tournament import versions
from referee.tournament.stages import plan
from referee.tournament.standings import counted, order, working
from referee.tournament.standings.figures import WIN, Tallies
from referee.tournament.state import ACTIVE, DISQUALIFIED, State
from referee.v1.tournament_pb2 import Standing


def table_of_standings(state: State) -> list[Standing]:
    """Whoever left before playing is not listed, and the disqualified come last."""
    seated = {player for table in state.tables() for player in (table.a, table.b)}
    out = plan.out(state)
    lines = []
    for line in long_loop(order.rank(counted.tallies(state), state.settings)):
        player = state.players[line.player]
        if player.status == ACTIVE or player.id in seated:
            line.player, line.player_id, line.status = player.label, player.id, player.status
            line.out = player.id in out
            lines.append(line)
    for stage in plan.begun(state):
        stage.rank(state, lines)
    lines.sort(key=lambda line: line.status == DISQUALIFIED)
    for place, line in enumerate(lines, 1):
        line.rank = place
    return lines


class Workings(NamedTuple):
    """What every player's explanation draws on."""

    lines: list[Standing]
    tallies: Tallies
    ranked: order.Order


def workings(state: State, lines: list[Standing]) -> Workings:
    tallies = counted.tallies(state)
    return Workings(lines, tallies, order.ordered(tallies, state.settings))


def explained(state: State, player_id: str, known: Workings | None = None) -> list[Standing]:
    """One player's line, with its rounds and its working; or nothing, if they are not listed."""
    lines, tallies, ranked = known or workings(state, table_of_standings(state))
    line = next((deepcopy(line) for line in lines if line.player_id == player_id), None)
    if line is None:
        return []
    rivals = [
        other.player_id for other in working.neighbours(lines, line) if not (_placed(line) or _placed(other))
    ]
    working.explain(line, player_id, rivals, tallies, state.settings, state.label, ranked)
    line.working.extend(filter(None, [_placed(line)]))
    return order.in_words([line])


def winner(state: State) -> str:
    """An id, or "" if the event has no winner, or none yet."""
    if not state.over or not state.rounds:
        return ""
    if state.seeds:
        final, *others = state.rounds[-1]
        if others or not final.winner:
            return ""
    best, *rest = table_of_standings(state)
    if best.status == DISQUALIFIED:
        return ""
    if state.seeds:
        return best.player_id
    has_won = best.points > 0 if state.version in versions.LEADER_WINS else _has_won(state, best, rest)
    return best.player_id if has_won else ""


def is_by_lot(state: State, winner_id: str) -> bool:
    """Whether only the lot put the winner before someone else who could have won."""
    if not winner_id or state.seeds:
        return False
    groups = order.ordered(counted.tallies(state), state.settings).groups
    level = next(group for group in groups if winner_id in group)
    return sum(state.players[player].status != DISQUALIFIED for player in level) > 1


def _has_won(state: State, best: Standing, rest: list[Standing]) -> bool:
    """The leader must have beaten someone and, if tables were left unplayed, be beyond anyone's reach."""
    if not any(
        played.b and played.result.winner == A for played in counted.tallies(state)[best.player_id].rounds
    ):
        return False
    unplayed = [player for table in state.open_tables() for player in (table.a, table.b)]
    rivals = (line for line in rest if line.status != DISQUALIFIED)
    return not unplayed or all(
        line.points + WIN * unplayed.count(line.player_id) < best.points for line in rivals
    )


def _placed(line: Standing) -> str:
    """What counts before the figures, if anything does."""
    if line.status == DISQUALIFIED:
        return say("The disqualified come last, whatever their figures.")
    return say("In the bracket, players are ranked first by how far they got.") if line.seed else ""
