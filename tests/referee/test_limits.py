from referee import limits
from referee.tournament import limits as of_events


def test_the_limits_that_verdicts_depend_on_are_as_released():
    """To change one, raise the rules version, and keep this value for the earlier ones."""
    assert (limits.RECORDS_OF_PLAY, limits.RECORDS_PER_MATCH, limits.RECORDS_KEPT_FOR_RULINGS) == (
        20_000,
        25_000,
        500,
    )
    assert (limits.NAME_CHARACTERS, limits.NOTATION_CHARACTERS, limits.REMARK_CHARACTERS) == (
        100,
        2_000,
        2_000,
    )
    assert (limits.CALLS_PER_PLAYER, limits.CLOCK_SECONDS) == (3, 7 * 24 * 3600)
    assert (of_events.PLAYERS, of_events.MATCHES_AT_A_TABLE) == (2048, 5)
