"""The tiebreakers: what each means, and how it orders players who are level."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from referee.errors import BadInput
from referee.games.seats import A, B
from referee.locales.wording import Saying, say
from referee.long_calls import long_loop
from referee.text.prose import joined
from referee.text.typed import fold, quoted, suggestion
from referee.tournament.standings import figures
from referee.tournament.standings.figures import Tallies
from referee.v1.tournament_pb2 import TournamentSettings

DEFAULT = ("omw", "gw", "ogw")

# Higher is better. The first part is what standings show.
Key: TypeAlias = tuple[Fraction | float, ...]


class Field(NamedTuple):
    """An event as far as it has been ordered."""

    tallies: Tallies
    gw_floor: bool
    # From 1. Players who are level share a place.
    places: Mapping[str, int]


class Tiebreaker(NamedTuple):
    # A log's final standings hold its English, which therefore never changes.
    heading: Saying
    meaning: Saying
    # Of each of some players who are level so far.
    keys: Callable[[Sequence[str], Field], Mapping[str, Key]]
    is_rate: bool = False


def _rate(heading: Saying, meaning: Saying, rate: Callable[[str, Field], Fraction]) -> Tiebreaker:
    def keys(level: Sequence[str], field: Field) -> dict[str, Key]:
        # Floats are far quicker to compare, and never reverse an order. The fraction settles what they can't.
        return {player: (float(exact := rate(player, field)), exact) for player in long_loop(level)}

    return Tiebreaker(heading, meaning, keys, is_rate=True)


def _head_to_head(level: Sequence[str], field: Field) -> dict[str, Key]:
    among = set(level)
    by_lead: dict[int, list[str]] = {}
    for player in level:
        winners = [played.result.winner for played in field.tallies[player].rounds if played.b in among]
        by_lead.setdefault(winners.count(A) - winners.count(B), []).append(player)
    keys: dict[str, Key] = {}
    for lead, still_level in by_lead.items():
        again = _head_to_head(still_level, field) if len(by_lead) > 1 else {}
        keys |= {player: (lead, *again.get(player, ())) for player in still_level}
    return keys


def _opponent_ranks(level: Sequence[str], field: Field) -> dict[str, Key]:
    met = {player: field.tallies[player].opponents for player in level}
    return {
        player: tuple(sorted((-field.places[one] for one in met[player]), reverse=True)) for player in level
    }


TIEBREAKERS = {
    "omw": _rate(
        Saying("OMW"),
        Saying("the mean of the opponents' match-win rates, each at least 1/3"),
        lambda player, field: figures.omw(player, field.tallies),
    ),
    "gw": _rate(
        Saying("GW"),
        Saying("the player's own game-win rate"),
        lambda player, field: figures.gw(player, field.tallies, floored=field.gw_floor),
    ),
    "ogw": _rate(
        Saying("OGW"),
        Saying("the mean of the opponents' game-win rates, each at least 1/3"),
        lambda player, field: figures.ogw(player, field.tallies),
    ),
    "head-to-head": Tiebreaker(
        Saying("Head to head"),
        Saying("wins less losses against those who are level so far, and again among any who stay level"),
        _head_to_head,
    ),
    "opponent-ranks": Tiebreaker(
        Saying("Best opponent"),
        Saying(
            "who met the higher-ranked opponent, by the figures before this one; "
            "then the next best, and so on"
        ),
        _opponent_ranks,
    ),
}


def chosen(settings: TournamentSettings) -> tuple[str, ...]:
    return tuple(settings.tiebreakers) or DEFAULT


def read(typed: Iterable[str]) -> list[str]:
    """As settings store them. Points always come first, so they may be named there or not."""
    names = ["-".join(fold(name).replace("_", " ").split()) for name in typed]
    names = names[1:] if names[:1] == ["points"] and names[1:] else names
    for at, name in enumerate(names):
        if name not in TIEBREAKERS:
            hint, known = suggestion(name, TIEBREAKERS), joined(TIEBREAKERS)
            raise BadInput(
                say(
                    "Unknown tiebreaker {name}.{hint} After points come one or more of {known}.",
                    name=quoted(name),
                    hint=hint,
                    known=known,
                )
            )
        if name in names[:at]:
            raise BadInput(say("The tiebreaker {name} is given twice.", name=name))
    return names
