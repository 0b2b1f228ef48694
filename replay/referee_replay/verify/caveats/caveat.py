"""One caveat, and the words that all of them share."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from referee.games.seats import Seat, letter
from referee.locales.wording import listed, say, say_as, say_counted
from referee.match import officials
from referee.text.prose import joined, paragraph
from referee.text.typed import printable

# docs/auditors.md says what each means.
Code = Literal[
    "unsigned_actions",
    "actions_without_receipt",
    "key_replaced",
    "key_disputed",
    "key_not_in_event",
    "shuffle_not_committed",
    "commitment_voided",
    "choice_sent_in_clear",
    "refusal_not_logged",
    "refusal_missing",
    "effects_by_hand",
    "declaration_read_otherwise",
    "over_budget",
    "rewound",
    "ruling",
    "clock_ran_out",
    "result_by_hand",
    "result_overridden",
    "result_cleared",
    "table_replayed",
    "round_undone",
    "correction_not_counted",
    "result_not_counted",
    "lots_not_committed",
    "lots_without_words",
    "late_entry",
    "settings_edited",
    "player_edited",
    "applications_not_shown",
    "pairings_swapped",
    "status_by_hand",
    "ended_early",
    "deadline_moved",
    "staff_not_in_event",
    "tokens_read",
    "seed_read",
    "unfair_options",
    "older_rules",
    "unfinished",
    "story_unchecked",
    "story_overtaken",
    "story_reworded",
]


_MOST_NAMED = 20


class _Pair(NamedTuple):
    code: str
    message: str


class Caveat(_Pair):
    """It is public: a code keeps its meaning, and later releases add others.

    It unpacks as its code and its message. The message is whole, and the other fields repeat parts of it.
    """

    # In words; and the record, of that match or else of the tournament's log. 0 stands for all of it.
    place: str = ""
    match_id: str = ""
    seq: int = 0
    # On whose word it rests, and the reason that they gave, if any.
    author: str = ""
    reason: str = ""

    def as_dict(self) -> dict[str, str | int]:
        names = ("code", "message", "place", "match_id", "seq", "author", "reason")
        return {name: getattr(self, name) for name in names}


class Note(NamedTuple):
    """A caveat, before it is known which file it is found in."""

    code: Code
    text: str
    seq: int = 0
    # Empty for the operator.
    author: str = ""
    reason: str = ""

    def in_match(self, match_id: str, table: str = "") -> Caveat:
        record = say("Record {seq}", seq=self.seq) if self.seq else ""
        place = joined(filter(None, [table, record.lower()])) if table else record or say("The whole match")
        return self._placed(place, [table, record], match_id)

    def in_event(self) -> Caveat:
        record = say("The tournament's record {seq}", seq=self.seq) if self.seq else ""
        return self._placed(record or say("The whole event"), [record], "")

    def _placed(self, place: str, headings: Sequence[str], match_id: str) -> Caveat:
        text = paragraph(self.text, self.reason and say("The reason given: “{reason}”", reason=self.reason))
        for heading in filter(None, reversed(headings)):
            text = placed(heading, text)
        caveat = Caveat(self.code, printable(text))
        caveat.place, caveat.match_id, caveat.seq = printable(place), match_id, self.seq
        caveat.author, caveat.reason = printable(self.author or say("the operator")), printable(self.reason)
        return caveat


def placed(place: str, text: str) -> str:
    return say("{place}: {text}", place=place, text=text)


def records_named(seqs: Sequence[int]) -> str:
    return say_counted("record {seqs}", "records {seqs}", len(seqs), seqs=some(seqs))


def key_freed(fingerprint: str) -> str:
    """Of the key that held a seat or a place until it was freed, if one did."""
    held = say("It was held by {key}.", key=fingerprint) if fingerprint else say("It was held by no key.")
    return paragraph(held, say("Nothing proves that a later key is the same player's."))


def official(command: officials.Named) -> str:
    return officials.in_a_sentence(command.judge, command.post)


def player(names: Sequence[str], seat: Seat) -> str:
    return say("{name} ({seat})", name=names[seat - 1], seat=letter(seat))


def some(items: Sequence[object]) -> str:
    more = len(items) - _MOST_NAMED
    return listed(
        [*items[:_MOST_NAMED], say_as("in a list", "{count:,} more", count=more)] if more > 1 else items
    )
