"""The single-elimination cut."""

from collections.abc import Sequence

from referee.tournament.formats.swiss import Pair
from referee.tournament.state import ACTIVE, State


def first_round(seeds: Sequence[str]) -> list[Pair]:
    """A bracket in which the best two can meet only in the final. Empty places are byes for the best."""
    places = [0]
    while len(places) < len(seeds):
        places = [place for high in places for place in (high, 2 * len(places) - 1 - high)]
    players = [seeds[place] if place < len(seeds) else "" for place in places]
    return list(zip(players[0::2], players[1::2], strict=True))


def next_round(state: State) -> list[Pair]:
    """Neighbouring tables' winners meet, the better seed in seat a. Nothing, once the cut is played out."""
    through = [
        table.winner if table.winner and state.players[table.winner].status == ACTIVE else ""
        for table in state.rounds[-1]
    ]
    if len(through) == 1 or not any(through):
        return []
    by_seed = [*state.seeds, ""].index
    meetings = (sorted(through[at : at + 2], key=by_seed) for at in range(0, len(through), 2))
    return [(a, b) for a, b in meetings]


def title(tables: int) -> str:
    return {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}.get(tables, f"Top {2 * tables}")
