"""Swiss pairing, by maximum-weight matching."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeAlias

from referee.errors import Refusal
from referee.locales.wording import Phrase, phrase
from referee.text.typed import quoted
from referee.tournament import limits, lots
from referee.tournament.formats import matching
from referee.tournament.formats.lookahead import LookAhead
from referee.tournament.standings.figures import Tally

# The second is "" for a bye.
Pair: TypeAlias = tuple[str, str]


def pair(
    ranked: Sequence[str],
    tallies: Mapping[str, Tally],
    seed: bytes,
    label: Callable[[str], str] = str,
    later: int = 0,
) -> list[Pair]:
    """Pairs `ranked`, who come best first, with no rematch and no second bye, or raises Refusal.

    The bye goes to the lowest player without whom the rest can be paired. The rest are paired so that the
    sum of the squared gaps in points is least. Tables come best first, and the bye last.

    In a small field, only those pairings count that leave `later` more rounds, or as many as any does.
    """
    if len(ranked) < 2:
        raise Refusal("T-3", phrase("t.too_few_players", "A round needs at least two players."))
    order = sorted(lots.shuffled(seed, "order", ranked), key=lambda player: -tallies[player].points)
    byes = [player for player in reversed(ranked) if not tallies[player].had_bye] if len(ranked) % 2 else [""]
    for bye in byes:
        rest = [player for player in order if player != bye]
        pairs = _match(rest, tallies, seed)
        if 2 * len(pairs) == len(rest):
            pairs += [(bye, "")] if bye else []
            return (
                _with_room(pairs, order, byes, tallies, seed, later) if looks_ahead(ranked, later) else pairs
            )
    why = _obstacle(order, tallies, seed, label)
    raise Refusal("T-3", phrase("t.no_pairing", "No legal pairing exists: {why}.", why=why))


def looks_ahead(players: Sequence[str], later: int) -> bool:
    return later > 0 and len(players) <= limits.LOOK_AHEAD_PLAYERS


def rounds_after(pairs: Sequence[Pair], tallies: Mapping[str, Tally], at_most: int) -> int:
    """How many more rounds a small field could be paired for."""
    chairs = [player for pair in pairs for player in pair]
    seated = [(at, at + 1) for at in range(0, len(chairs), 2)]
    return _look_ahead(chairs, tallies).rounds_after(seated, at_most)


def _look_ahead(chairs: Sequence[str], tallies: Mapping[str, Tally]) -> LookAhead:
    """To have the bye is to meet ""."""
    met = {(player, other) for player in chairs if player for other in tallies[player].opponents}
    met |= {(player, "") for player in chairs if player and tallies[player].had_bye}
    met |= {(other, player) for player, other in met}
    return LookAhead(len(chairs), lambda one, other: (chairs[one], chairs[other]) not in met)


def _with_room(
    best: list[Pair],
    order: Sequence[str],
    byes: Sequence[str],
    tallies: Mapping[str, Tally],
    seed: bytes,
    later: int,
) -> list[Pair]:
    chairs = [*order, ""] if len(order) % 2 else order
    ahead = _look_ahead(chairs, tallies)
    later = ahead.rounds_after([], later + 1) - 1
    if ahead.rounds_after([(chairs.index(a), chairs.index(b)) for a, b in best], later) == later:
        return best
    points = [tallies[player].points for player in order]
    above_all_lots = len(order) << 8 * matching.LOT_BYTES
    above_all_gaps = len(order) * ((points[0] - points[-1]) ** 2 + 1) * above_all_lots

    def cost(high: int, low: int) -> int:
        if not chairs[low]:
            return byes.index(order[high]) * above_all_gaps
        lot = int.from_bytes(lots.draw(seed, f"pairs/{order[high]}/{order[low]}", matching.LOT_BYTES))
        return (points[high] - points[low]) ** 2 * above_all_lots + lot

    matched = ahead.cheapest(cost, later)
    bye = [(order[high], "") for high, low in matched if not chairs[low]]
    return _seated([ends for ends in matched if chairs[ends[1]]], order, points, seed) + bye


def _match(order: Sequence[str], tallies: Mapping[str, Tally], seed: bytes) -> list[Pair]:
    points = tuple(tallies[player].points for player in order)
    met = tuple(frozenset(tallies[player].opponents) for player in order)
    return _seated(matching.closest(tuple(order), points, met, seed), order, points, seed)


def _seated(
    meetings: Iterable[tuple[int, int]], order: Sequence[str], points: Sequence[int], seed: bytes
) -> list[Pair]:
    matched = sorted(map(sorted, meetings))
    matched.sort(key=lambda ends: (-points[ends[0]], -points[ends[1]]))
    seated = (lots.shuffled(seed, "seats", (order[high], order[low])) for high, low in matched)
    return [(a, b) for a, b in seated]


def _obstacle(
    order: Sequence[str], tallies: Mapping[str, Tally], seed: bytes, label: Callable[[str], str]
) -> Phrase:
    odd = len(order) % 2 == 1
    if odd and all(tallies[player].had_bye for player in order):
        return phrase("t.all_had_byes", "one player must sit out, and everyone has had a bye")
    stuck = [player for player in order if {player, *tallies[player].opponents} >= set(order)]
    if len(stuck) == len(order):
        return phrase("t.all_met", "everyone has played everyone else")
    if len(stuck) > odd or any(tallies[player].had_bye for player in stuck):
        who = ", ".join(quoted(label(player)) for player in stuck)
        why = phrase("t.some_met_all", "{who} have played everyone else", who=who)
        if len(stuck) == 1:
            why = phrase("t.one_met_all", "{who} has played everyone else", who=who)
        return phrase("t.no_bye_left", "{why}, and there is no bye to give", why=why) if odd else why
    seated = {player for pair in _match(order, tallies, seed) for player in pair}
    left = ", ".join(quoted(label(player)) for player in order if player not in seated)
    if len(seated) == len(order) - odd:
        return phrase(
            "t.only_second_byes",
            "every way to avoid a rematch leaves out someone who has had a bye, such as {left}",
            left=left,
        )
    return phrase(
        "t.tables_unfilled",
        "only {filled} of {tables} tables can be filled without a rematch, "
        "which leaves out {left}, for instance",
        filled=len(seated) // 2,
        tables=len(order) // 2,
        left=left,
    )
