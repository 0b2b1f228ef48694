"""How the store fails."""


class Unavailable(Exception):
    """Redis can't be reached, or refuses. A write that ends this way may or may not have happened."""


class NotRun(Unavailable):
    """Redis turned a command away before running it, and may soon take it, there or on another node."""


class BadAddress(Exception):
    """A Redis URL that can't be used."""


class Damaged(Exception):
    """A log's keys hold something that no append put there."""
