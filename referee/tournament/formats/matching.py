"""The maximum-weight matching behind a Swiss round. It takes seconds for the largest field."""

from functools import lru_cache

from referee.long_calls import long_call
from referee.tournament import lots

LOT_BYTES = 6
# No more than these are matched within some milliseconds, whatever the round.
_QUICK_PLAYERS = 96

_Meetings = frozenset[tuple[int, int]]


def closest(
    order: tuple[str, ...], points: tuple[int, ...], met: tuple[frozenset[str], ...], seed: bytes
) -> _Meetings:
    """As many pairs as can be made, and of those the closest, by their places in `order`."""
    return (_closest if len(order) <= _QUICK_PLAYERS else _of_a_large_field)(order, points, met, seed)


# A round is previewed, previewed again with swaps, and then started.
@lru_cache(maxsize=2)
def _of_a_large_field(
    order: tuple[str, ...], points: tuple[int, ...], met: tuple[frozenset[str], ...], seed: bytes
) -> _Meetings:
    return long_call(_closest, order, points, met, seed)


def _closest(
    order: tuple[str, ...], points: tuple[int, ...], met: tuple[frozenset[str], ...], seed: bytes
) -> _Meetings:
    import rustworkx  # Slow to load, and no use in verifying a match.

    # Nobody need be paired further down the order than this. A pair with more than 4r players between them,
    # where r is the most opponents that anyone has had, can change partners with one of those at no cost:
    # only 2r of the pairs that those belong to are ruled out as rematches.
    reach = 4 * max(map(len, met)) + 1
    widest = (points[0] - points[-1]) ** 2 + 1
    # A lot for each possible pair leaves one best matching, so the library's own tie-breaks never count.
    above_all_lots = len(order) << 8 * LOT_BYTES
    graph: rustworkx.PyGraph[str, int] = rustworkx.PyGraph()
    graph.add_nodes_from(order)
    for high, player in enumerate(order):
        drawn = lots.draw(seed, f"pairs/{player}", reach * LOT_BYTES)
        for step, low in enumerate(range(high + 1, min(high + reach + 1, len(order)))):
            if order[low] not in met[high]:
                lot = int.from_bytes(drawn[step * LOT_BYTES : (step + 1) * LOT_BYTES])
                graph.add_edge(high, low, (widest - (points[high] - points[low]) ** 2) * above_all_lots + lot)
    return frozenset(rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int))
