"""A match with invented by-hand cards, at Ann's first main phase."""

import re

from referee.games.seats import JUDGE, SEAT_BY_LETTER
from referee.match import views
from referee.match.rulings import KIND_BY_WORD
from referee.v1.dispute_pb2 import Ruling
from tests.support.matches import LocalMatch, match_request

PRINTED = "Once a turn, <b>wish</b> for a card."
# name: kind, colour, cost, source, AP, DP, traits, effect, title, printed
CARDS = {
    "witch": f'character,red,0,1,10,10,,By hand.,,"{PRINTED}"',
    "charm": "support,red,0,1,,,,By hand.,,",
    "spell": "event,red,0,1,,,,By hand. Break. [Main/own] [Interrupt/both].,,",
    "secret": "character,red,0,1,10,10,,By hand.,,",
    "kid": "character,red,0,1,10,10,,Active.,,",
    "平沢 唯": "character,red,0,1,10,10,,,,",
    "notes": "event,red,0,1,,,,[Main/own]: Draw 2 cards.,,",
    **{f"dud{n}": "character,green,9,1,10,10,,,," for n in range(15)},
}
IDS = {name: f"T/01-{number:03}" for number, name in enumerate(CARDS, 1)}
CARD_SET = "series,number,name,kind,colour,cost,source,ap,dp,traits,effect,title,printed\n" + "".join(
    f"T,{IDS[name][2:]},{name},{facts}\n" for name, facts in CARDS.items()
)
OPTIONS = {"shuffle": "false", "first": "a"}
OPENING = ("a: keep", "b: keep")


def deck(*top):
    """The first 7 are the first hand."""
    cards = [*top, *(f"dud{n}" for n in range(15) for _ in range(4))]
    return "".join(f"1 {IDS[card]}\n" for card in cards[:60])


def with_ids(line):
    return re.sub(r"(?<![\"\w])[a-z]+[0-9]*\b", lambda word: IDS.get(word[0], word[0]), line)


class Table(LocalMatch):
    def __init__(
        self, a=("witch", "spell", "charm", "kid"), b=("witch", "notes", "kid"), under=None, **fields
    ):
        request = match_request(
            "precious-memories", decks=(deck(*a), deck(*b)), cards=CARD_SET, options=OPTIONS, **fields
        )
        super().__init__(request, under=under)
        self.play(*OPENING)

    def play(self, *lines):
        return super().play(*map(with_ids, lines))

    def judge(self, word, sentences="", **fields):
        self.rule(Ruling(kind=KIND_BY_WORD[word], reason="As printed", sentences=sentences, **fields))
        return self

    def why_not(self, line):
        return self.refusal(SEAT_BY_LETTER[line[0]], with_ids(line[3:]))

    def pass_until(self, is_there):
        while not is_there(self.view):
            (seat,) = self.state.deciding
            legal = self.legal(seat)
            self.act(seat, "pass" if "pass" in legal else legal[0])
        return self

    def seen_by(self, viewer):
        return views.view(self.state, viewer)

    @property
    def view(self):
        return self.seen_by(JUDGE).precious_memories

    @property
    def hands(self):
        return tuple(player.hand_count for player in self.view.players)


def with_witch(**arguments):
    """Ann has her on the field, 7 cards in hand, and priority."""
    return Table(**arguments).play("a: play witch", "b: pass", "b: pass")
