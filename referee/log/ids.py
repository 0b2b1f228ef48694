"""What a match's or a tournament's id looks like."""

import re

_ID = re.compile(r"[0-9a-f]{24}")


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None
