"""The versions of the tournament rules, and how the released ones differ.

Any change in what `decide` returns, through pairing, standings or `limits` too, needs a new one.
"""

from referee.match.versions import Versions

LATEST = 4

# Each difference, and the versions that have it.
# Record 1 has `began`, and records hold English where later ones hold codes: release 1.0 can serve the event.
SENTENCES_IN_LOG = range(1, 2)
# Nothing is pinned. What follows stands in for the pins, and each match reads its decks from their text.
UNPINNED = range(1, 2)
# No event is signed, and reading its tokens or its seed is no record.
WITHOUT_SIGNED_PLAY = range(1, 3)
# Swiss and a cut, with settings and entries that are final. Players do nothing but play and drop.
ONE_FORMAT = range(1, 4)
# Swiss pairs each round with no thought for the next.
NO_LOOK_AHEAD = range(1, 4)
# Whoever heads the standings with a point wins, even by a bye or with tables unplayed.
LEADER_WINS = range(1, 4)
# A match and its table each have a result, and the later ruling counts. Nothing can be undone.
TWO_RESULTS = range(1, 4)
# A log may hold an e-mail address as a player's name or id.
ADDRESSES_AS_NAMES = range(1, 4)
# A release that may be serving the event too knows a retried registration only by its plain hash.
PLAIN_REQUEST_HASHES = range(1, 4)
# It has no staff, warnings or deadlines of its own.
WITHOUT_STAFF_OR_LEAGUES = range(1, 4)

UNPINNED_MATCHES = Versions(1, 1)
UNPINNED_BYE_WORDS = ("bye", "(bye)", "-", "不戦勝")
# Release 1.0 knows by these very words that a ruling disqualified a player, so they are never reworded.
BY_RULING = "by a ruling at table {table} of round {round}"
