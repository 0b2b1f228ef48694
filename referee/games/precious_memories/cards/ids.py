"""Card ids as people type them."""

import re
from functools import lru_cache

from referee.text.typed import tidy

BUILT_IN_SERIES = "K-ON"
MAX_LENGTH = 60
# What Japanese input and word processors put for a hyphen.
_DASH = re.compile(r"[‐‑‒–—―−]|(?<=[0-9A-Za-z])ー")
_ID = re.compile(r"(?:([^\s/:@#,;、\"]+)/)?((?:[A-Za-z0-9]+[-_.])*[A-Za-z]*[0-9]+)[A-Za-z]?")


def read_id(text: str) -> str | None:
    """`SERIES/NUMBER` or `NUMBER`, less any letter that marks a printing (PM-2); None for other text."""
    return _read_id(text) if len(text) <= MAX_LENGTH else None


@lru_cache(4096)
def _read_id(text: str) -> str | None:
    found = _ID.fullmatch(_DASH.sub("-", tidy(text)))
    if found is None or not found[0].isprintable() or len(found[0]) > MAX_LENGTH:
        return None
    series, number = found[1], found[2].upper()
    if series and series.upper() == BUILT_IN_SERIES:
        series = BUILT_IN_SERIES
    return f"{series}/{number}" if series else number


@lru_cache(8192)
def means(typed: str, card_id: str) -> bool:
    """Whether what `read_id` returned could stand for a card's id."""
    if "/" in typed:
        return typed == card_id or typed.casefold() == card_id.casefold()
    return card_id.endswith(f"/{typed}")
