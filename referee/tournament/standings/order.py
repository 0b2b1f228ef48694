"""Players in order: by points, then by each tiebreaker among those who are still level."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from itertools import groupby
from typing import NamedTuple

from referee.long_calls import long_loop
from referee.tournament.standings import figures, tiebreakers
from referee.tournament.standings.figures import Tallies
from referee.tournament.standings.tiebreakers import TIEBREAKERS, Field, Key
from referee.v1.tournament_pb2 import Standing, TournamentSettings

USUAL = TournamentSettings()


class Step(NamedTuple):
    """A tiebreaker at work."""

    name: str
    before: Field
    # Only of those who were level with someone.
    keys: Mapping[str, Key]


class Order(NamedTuple):
    # Best first. Those in a group are level on everything, and keep the order of the tallies.
    groups: list[list[str]]
    steps: list[Step]

    @property
    def players(self) -> list[str]:
        return [player for group in self.groups for player in group]


def ordered(tallies: Tallies, settings: TournamentSettings = USUAL) -> Order:
    groups, steps = _split(list(tallies), lambda player: (tallies[player].points,)), []
    for name in tiebreakers.chosen(settings):
        places: dict[str, int] = {}
        for group in groups:
            places |= dict.fromkeys(group, len(places) + 1)
        field = Field(tallies, settings.gw_floor, places)
        keys: dict[str, Key] = {}
        for group in groups:
            keys |= TIEBREAKERS[name].keys(group, field) if len(group) > 1 else {}
        groups = [part for group in long_loop(groups) for part in _split(group, keys.__getitem__)]
        steps.append(Step(name, field, keys))
    return Order(groups, steps)


def rank(tallies: Tallies, settings: TournamentSettings = USUAL) -> list[Standing]:
    order = ordered(tallies, settings)
    lines: list[Standing] = []
    for group in order.groups:
        for player in long_loop(group):
            own = tallies[player]
            line = Standing(
                rank=len(lines) + 1,
                player=player,
                points=own.points,
                omw=float(figures.omw(player, tallies)),
                gw=float(figures.gw(player, tallies, floored=settings.gw_floor)),
                ogw=float(figures.ogw(player, tallies)),
                wins=own.wins,
                losses=own.losses,
                draws=own.draws,
                game_points=own.game_points,
                games=own.games,
                tied=len(group) > 1,
            )
            if tiebreakers.chosen(settings) != tiebreakers.DEFAULT:
                line.figures.extend(figure(player, step) for step in order.steps)
            lines.append(line)
    return lines


def figure(player: str, step: Step) -> Standing.Figure:
    tiebreaker = TIEBREAKERS[step.name]
    shown = Standing.Figure(tiebreaker=step.name, heading=tiebreaker.heading.english)
    if tiebreaker.is_rate:
        shown.value = float(tiebreaker.keys([player], step.before)[player][0])
        shown.text = f"{shown.value:.2%}"
    elif key := step.keys.get(player):
        is_lead = step.name == "head-to-head"
        shown.value = value = int(key[0] if is_lead else -key[0])
        shown.text = f"{value:+}" if is_lead and value else str(value)
    return shown


def in_words(lines: Sequence[Standing]) -> list[Standing]:
    """With the figures' headings in the reader's language. `rank` gives them as a log holds them."""
    shown = [deepcopy(line) if line.figures else line for line in lines]
    for one in (one for line in shown for one in line.figures):
        one.heading = heading_of(one)
    return shown


def heading_of(figure: Standing.Figure) -> str:
    """A later server may have a tiebreaker that is unknown here."""
    known = TIEBREAKERS.get(figure.tiebreaker)
    return str(known.heading) if known else figure.heading


def _split(group: list[str], key: Callable[[str], Key]) -> list[list[str]]:
    if len(group) == 1:
        return [group]
    return [list(level) for _, level in groupby(sorted(group, key=key, reverse=True), key)]
