"""Lots: all that a tournament leaves to chance is drawn from its seed, the same way on any machine."""

import hashlib
from collections.abc import Iterable

from referee.long_calls import long_loop


def draw(seed: bytes, purpose: str, size: int = 16) -> bytes:
    return hashlib.shake_256(seed + purpose.encode()).digest(size)


def mixed(seed: bytes, words: Iterable[bytes]) -> bytes:
    """The seed of a signed event's lots."""
    return hashlib.sha256(seed + b"".join(words)).digest()


def shuffled(seed: bytes, purpose: str, players: Iterable[str]) -> list[str]:
    drawn = {player: draw(seed, f"{purpose}/{player}") for player in long_loop(players)}
    return sorted(drawn, key=drawn.__getitem__)


def match_id(seed: bytes, round_number: int, table: int, attempt: int = 1) -> str:
    """Known before the match exists, so that whoever creates it creates the same one."""
    return draw(seed, f"match/{round_number}/{table}/{attempt}", 12).hex()


def next_match_id(seed: bytes, matches_so_far: int) -> str:
    """As `match_id`, where a round or a table can be played again."""
    return draw(seed, f"match/{matches_so_far + 1}", 12).hex()
