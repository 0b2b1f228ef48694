"""The limits that GetServerInfo reports, and docs/protocol.md lists. Games and tournaments have more."""

MESSAGE_BYTES = 4 * 1024 * 1024
# Fields and entries, at any depth. The largest roster has far fewer.
MESSAGE_VALUES = 50_000
NAME_CHARACTERS = 100
ID_CHARACTERS = 128
NOTATION_CHARACTERS = 2_000
# A judge call's message, or a ruling's reason.
REMARK_CHARACTERS = 2_000
OPTION_CHARACTERS = 10_000
MEMO_BYTES = 4_096
CLOCK_SECONDS = 7 * 24 * 3600

# A match that gets this long is drawn (REF-12); judges have room beyond it.
RECORDS_OF_PLAY = 20_000
RECORDS_PER_MATCH = 25_000
RECORDS_KEPT_FOR_RULINGS = 500
LOGGED_REFUSALS_PER_SEAT = 200
CALLS_PER_PLAYER = 3
# With grants of extra time.
PENALTIES_PER_MATCH = 500
SPECTATORS_PER_MATCH = 1_000
STREAMS_PER_TOKEN_AND_MATCH = 32
PAGE_SIZE = 500
JUDGES = 1_000
# For StartPractice, over all processes. The first counts those that have not been archived.
PRACTICE_MATCHES = 500
PRACTICE_MATCHES_PER_MINUTE = 20
RECORDS_OF_PRACTICE = 2_000

# For each referee process. A caller is a token, or an address when there is no good token.
# Accepted actions, and the organiser's calls, don't count towards a rate.
CALLS_PER_SECOND_PER_TOKEN = 200
CALLS_PER_SECOND_PER_ADDRESS = 500
CALL_BURST = 2_000
OPEN_CALLS = 50_000
# So many of one caller's calls are read and answered at once, and so many may be waiting for that.
TURNS_PER_CALLER = 16
QUEUED_CALLS_PER_CALLER = 2_000
SECONDS_TO_SEND = 20
# No message on a stream is larger. On other calls a larger one counts as a call for each BYTES_PER_CALL
# and VALUES_PER_CALL, and is refused while those being answered would pass LARGE_MESSAGES_BYTES together.
SMALL_MESSAGE_BYTES = 64 * 1024
BYTES_PER_CALL = 16 * 1024
VALUES_PER_CALL = 100
LARGE_MESSAGES_BYTES = 128 * 1024 * 1024

EVIDENCE_BYTES = 256 * 1024 * 1024
TEXT_FILE_BYTES = 8 * 1024 * 1024


def as_map() -> dict[str, int]:
    return {name.lower(): value for name, value in globals().items() if name.isupper()}
