"""The tournaments that a trial runs, in turn."""

from typing import Any, NamedTuple

from referee.v1 import tournament_pb2 as pb
from referee.v1.match_pb2 import TimeControl


class Plan(NamedTuple):
    players: int
    settings: pb.TournamentSettings


def _plan(name: str, players: int, game: str = "bash-and-smash", **settings: Any) -> Plan:
    return Plan(players, pb.TournamentSettings(name=name, game=game, **settings))


_SHORT = {"max_rounds": "1"}
_CLOCKS = TimeControl(move_seconds=900, match_seconds=3000, show_up_seconds=900)

# Those that release 1.0 has too.
OLD_PLANS = (
    _plan("Swiss and a cut", 9, swiss_rounds=2, cut=4, time_control=_CLOCKS),
    _plan("On paper", 11, game="", paper=True, swiss_rounds=3, cut=2),
    _plan("Decks", 4, game="precious-memories", swiss_rounds=1),
)
PLANS = (
    _plan("Signed", 5, swiss_rounds=2, signed=True, options=_SHORT),
    _plan("Series", 6, format=pb.TOURNAMENT_FORMAT_ELIMINATION, best_of=3, options=_SHORT),
    _plan("League", 4, format=pb.TOURNAMENT_FORMAT_ROUND_ROBIN, round_seconds=7 * 86_400),
    _plan("Signed series", 4, swiss_rounds=1, cut=2, cut_best_of=3, signed=True, options=_SHORT),
    _plan("Two lives", 7, swiss_rounds=3, max_losses=2, options=_SHORT, time_control=_CLOCKS),
    *OLD_PLANS,
)
# It has a round on the old processes, and one more after each has been replaced.
ACROSS_THE_UPGRADE = _plan("Across the upgrade", 16, swiss_rounds=4, cut=4, time_control=_CLOCKS)
