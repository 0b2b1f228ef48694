"""The fixed words of descriptions: sides, piles, features and references."""

from enum import Enum

from referee.games.precious_memories.messages import (
    DECK,
    DISCARD,
    EX_DECK,
    HAND,
    MAIN,
    POINTS,
    REMOVED,
    SUPPORT,
)

MANY = 1_000_000
PILES = {
    HAND: "hand",
    DECK: "deck",
    DISCARD: "discard",
    POINTS: "points",
    EX_DECK: "EX deck",
    REMOVED: "removed cards",
}
AREAS = {MAIN: "the main area", SUPPORT: "the support area"}


class Fixed(Enum):
    """A member's name is what logs hold, and its value is the grammar's spelling."""

    # Enum's own is written in Python, and the rules look these up all the time.
    __hash__ = object.__hash__


class Side(Fixed):
    YOUR = "your"
    # The acting player's.
    THEIR = "their"
    OPPOSING = "opposing"

    @property
    def owner(self) -> str:
        return "the opponent's" if self is Side.OPPOSING else self.value


class Feature(Fixed):
    OTHER = "other"
    READY = "ready"
    RESTED = "rested"
    FACE_UP = "face-up"
    FACE_DOWN = "face-down"
    APPROACHING = "approaching"
    BLOCKING = "blocking"
    ACTIVE = "active"
    NATURAL = "natural"
    NOT_IT = "except it"
    ENTERED = "that entered this turn"
    APPROACHED = "that approached this turn"
    FOUGHT = "that approached or blocked this turn"
    NOT_APPROACHED = "that didn't approach this turn"
    SCORED = "that dealt a point this turn"
    ARRIVED = "that came onto the field this turn"
    FIGHTING = "that is approaching or blocking"
    ON_THIS = "that is on this"
    COINED = "with any coin"
    NO_TEXT = "without text"
    APPROACHED_AGAIN = "that approached more than once this turn"
    # In the discard.
    FELL = "that was knocked out this turn"
    FIGHTS = "with AP and DP"
    NO_STATS = "without AP and DP"
    # In a count or a choice.
    DISTINCT = "of different names"
    FORCEFUL = "forceful"
    ENDURING = "enduring"
    COMBI = "combi"
    BREAK = "break"
    EX = "ex"

    @property
    def adjective(self) -> str:
        is_keyword = self.name in ("ACTIVE", "NATURAL", "FORCEFUL", "ENDURING", "COMBI", "BREAK")
        return "EX" if self is Feature.EX else self.value.title() if is_keyword else self.value


class Past(Fixed):
    PLAYED = "be played"
    ARRIVED = "arrive"
    ENTERED = "enter the field"
    APPROACHED = "make an approach"
    KNOCKED_OUT = "be knocked out"
    POINTED = "become points"
    POINTED_BY_APPROACH = "become points in an approach"
    BLOCKED = "make a block"
    LEFT = "depart"


class Reference(Fixed):
    THIS = "this"
    IT = "it"
    THEM = "them"
    REST = "the rest"
    ATTACKER = "the attacker"
    BLOCKER = "the blocker"
    HOST = "the attached character"
    # In what a change says of other cards: the character that has the change.
    ITSELF = "itself"
    CHOSEN = "the chosen cards"
    RESTED = "the rested cards"
    READIED = "the readied cards"
    DISCARDED = "the discarded cards"
    REVEALED = "the revealed cards"
    REMOVED = "the removed cards"
    FIELDED = "the cards put onto the field"
    TAKEN = "the cards put into hand"
    TURNED = "the turned cards"
    BEATEN = "the knocked-out cards"
    RETURNED = "the cards put into the deck"
    # To another area, to the points, or onto a character.
    MOVED = "the moved cards"


# They mean the cards of an earlier action.
EARLIER = (Reference.IT, Reference.THEM, Reference.REST)
# They mean the cards of the latest action whose verb `notes` them so.
NOTED = tuple(Reference)[tuple(Reference).index(Reference.CHOSEN) :]


def article(words: str) -> str:
    return "an" if words.lstrip('"<')[:1].lower() in tuple("aeio") else "a"


def spelt(measure: str) -> str:
    return measure.upper() if measure in ("ap", "dp") else measure


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
