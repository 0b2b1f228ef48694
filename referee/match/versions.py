"""The versions of the referee's own rules, which hold in every game, and how the released ones differ.

Any change in what `decide` returns, through `limits` too, needs a new one.
"""

from collections.abc import Sequence
from typing import NamedTuple

from google.protobuf.message import Message

from referee.errors import CannotJudge, Refusal
from referee.games.game import AnyGame
from referee.games.registry import outside_package
from referee.locales import sentences
from referee.locales.wording import ENGLISH, Saying, say, speaking
from referee.v1.log_pb2 import Record, RefusalRecord
from referee.v1.match_pb2 import Refused, Setup

LATEST = 4
_THIS_MATCH_IS = Saying("This match is")

# Each difference, and the versions that have it.
# Records hold English where later ones hold codes. A match that goes on is still readable by release 1.0.
SENTENCES_IN_LOG = range(1, 2)
# No match is signed, and no prompt says that it takes words.
WITHOUT_SIGNED_PLAY = range(1, 3)
# A judge changes a finished tournament match's result in the match alone, and it can't be reopened.
# A corrected score has checks of its own.
TWO_RESULTS = range(1, 4)
# No event's own staff rule, and no match waits for its players.
WITHOUT_STAFF_OR_LEAGUES = range(1, 4)
# Not coming is running out of time like any other, and match time ends a match as if both had come.
NO_SHOW_IS_A_TIME_OUT = range(1, 4)
# Extra time is lost to a rewind to before it, and with the first decision if it was given for that.
EXTRA_TIME_VANISHES = range(1, 4)
# A second judge's answer to a call counts, and so does a judge's result under an open appeal.
EVERY_RULING_COUNTS = range(1, 4)


class Versions(NamedTuple):
    """The rules that a match is played under, from its first record to its last."""

    game: int
    referee: int

    @classmethod
    def of(cls, setup: Setup) -> "Versions":
        return cls(setup.rules_version, setup.referee_version or 1)

    def check_known(self, game: AnyGame, what: object = _THIS_MATCH_IS) -> None:
        if self.referee > LATEST:
            raise CannotJudge(
                say(
                    "{what} under version {version} of the referee's own rules: it needs a later referee.",
                    what=what,
                    version=self.referee,
                )
            )
        if self.game > game.rules_version:
            package = outside_package(game)
            later = say("release of {package}", package=package) if package else say("referee")
            raise CannotJudge(
                say(
                    "{what} under rules version {version}: it needs a later {later}.",
                    what=what,
                    version=self.game,
                    later=later,
                )
            )


def ready_to_log(setup: Setup, record: Record | RefusalRecord) -> None:
    """Gives a new record, in place, the form that its match's records have."""
    if Versions.of(setup).referee in SENTENCES_IN_LOG:
        with speaking(ENGLISH):
            sentences.fill(record, keep_codes=False)
    elif isinstance(record, RefusalRecord):
        sentences.empty(record.refused)


def are_same_events(setup: Setup, stored: Sequence[Message], decided: Sequence[Message]) -> bool:
    """Sentences are never compared: `stored` is given the decided codes in their place."""
    if stored[:] == decided:
        return True
    if len(stored) != len(decided):
        return False
    for old, coded in zip(stored, decided, strict=True):
        if old != coded:
            if Versions.of(setup).referee in SENTENCES_IN_LOG:
                sentences.take_codes(old, coded)
            if old != coded:
                return False
    return True


def is_same_refusal(setup: Setup, stored: Refused, decided: Refusal) -> bool:
    """As `are_same_events`."""
    coded = Refused(code=decided.code, rule=decided.rule, message_code=decided.why.term, number=stored.number)
    return are_same_events(setup, [stored], [coded])
