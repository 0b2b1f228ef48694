"""Positions in a few words, for the tests of single cards.

A number is a card of K-ON! part 1. After it: `r` rested, `n` new in this turn, `d` face down, `+175` an
attached card, and in an outcome `:30/20` where AP or DP is not as printed. It is a's main phase in turn 3.
"""

import re

from referee.errors import Refusal
from referee.games.precious_memories.cards.sets import catalogue
from referee.games.precious_memories.game import PreciousMemories
from referee.games.precious_memories.messages import MAIN, SUPPORT, Flow, Question, View
from referee.games.precious_memories.options import Settings
from referee.games.precious_memories.rules import approach, turn
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.state import Character, Side, State
from referee.games.seats import JUDGE, NOBODY, SEAT_BY_LETTER, A

GAME = PreciousMemories()
HEADER = "series,number,name,kind,colour,cost,source,ap,dp,traits,effect\n"
# One is put in hand for each play that costs anything and names no payment, and outcomes leave them out.
_COINS = "".join(
    f"COIN,{number},Coin,character,{colour},99,9,,,,\n"
    for number, colour in enumerate(("red", "blue", "yellow", "green"), 1)
)
_DECK = "93 98 74 46" + " 1" * 30
_NUMBER = re.compile(r"(?<!option )(?<!#)\b\d+\b")


def _id(number):
    return f"K-ON/01-{int(number):03}"


class Scene:
    def __init__(self, position, play="", cards=""):
        """`position` is like "a main 1 2r; b hand 3", and `play` like "approach 1; b: block 4"."""
        self.cards = {card.id: card.pinned({}) for card in catalogue(HEADER + _COINS + cards).values()}
        self.events = []
        self.refusal = None
        piles = {tuple(part.split()[:2]): part.split()[2:] for part in position.split(";") if part.strip()}
        lines = [(line[0], line[3:]) if line[1] == ":" else ("a", line) for line in play.split("; ") if line]
        self._serials = 0
        sides = {letter: self._side(letter, piles) for letter in "ab"}
        lines = [(letter, self._paid(sides[letter], action)) for letter, action in lines]
        settings = Settings(series_pays=False, shuffles=True, first=NOBODY)
        state = State(
            GAME.rules_version,
            self.cards,
            bytes(32),
            settings,
            (sides["a"], sides["b"]),
            Flow(),
            3,
            A,
            View.PHASE_MAIN,
        )
        state.serials = self._serials
        draft = Draft(state)
        approach.open_window(draft, Flow.STEP_MAIN)
        turn.advance(draft)
        self.state = GAME.evolve(state, draft.finish())
        for at, (letter, action) in enumerate(lines, 1):
            try:
                self._line(SEAT_BY_LETTER[letter], action)
            except Refusal as refusal:
                assert at == len(lines), f"{action}: {refusal.rule} {refusal}"
                self.refusal = refusal
                return
        self._fill_in(())

    def __getitem__(self, what):
        """Such as "a main"."""
        view = GAME.view(self.state, JUDGE)
        if what == "refused":
            return self.refusal.rule if self.refusal else "no"
        letter, pile = what.split()
        player = view.players[SEAT_BY_LETTER[letter] - 1]
        match pile:
            case "top":
                return self._describe(player.deck[:3])
            case "bottom":
                return self._describe(player.deck[-3:])
            case "deck":
                return str(player.deck_count)
            case "holds":
                return str(player.hand_count)
            case "saw":
                looks = [look for look in view.looks if look.seat == player.seat]
                return self._describe(View.Card(id=card) for look in looks for card in look.cards)
            case "prices":
                return " ".join(f"{int(price.card[-3:])}={price.cost}" for price in view.prices)
            case "offered":
                return self._describe(View.Card(id=one.place.card) for one in view.question.candidates)
            case "shuffles":
                return str(self.state.side(player.seat).shuffles)
        return self._describe(getattr(player, pile))

    def _describe(self, cards):
        words = []
        for card in cards:
            if card.id.startswith("K-ON"):
                printed = self.cards[card.id]
                changed = card.HasField("ap") and (card.ap, card.dp) != (printed.ap, printed.dp)
                attached = "".join(f"+{int(support.id[-3:])}" for support in card.attached)
                marks = "r" * card.rested + "d" * card.face_down
                words.append(f"{int(card.id[-3:])}{marks}{attached}" + f":{card.ap}/{card.dp}" * changed)
        return " ".join(words) or "-"

    def _side(self, letter, piles):
        def ids(pile, default=""):
            words = [*piles.get((letter, pile), []), *default.split()]
            return tuple(_id(word.rstrip("d")) for word in words)

        field = []
        for name, area in (("main", MAIN), ("support", SUPPORT)):
            for word in piles.get((letter, name), []):
                card, *supports = word.split("+")
                self._serials += 1
                attached = tuple((_id(support), SEAT_BY_LETTER[letter]) for support in supports)
                marks = ("arrived", "entered") if "n" in card else ()
                field.append(
                    Character(_id(card.rstrip("rn")), self._serials, area, "r" in card, attached, marks)
                )
        downs = [word.endswith("d") for word in piles.get((letter, "points"), [])]
        points = tuple(zip(ids("points"), downs, strict=True))
        return Side(ids("only") or ids("deck", _DECK), ids("hand"), tuple(field), points, ids("discard"))

    def _paid(self, side, action):
        action = _NUMBER.sub(lambda found: _id(found[0]), action)
        card = self.cards[action.split()[1]] if action.startswith("play") else None
        if card and card.cost and "pay" not in action:
            coin = next(
                one.id for one in self.cards.values() if one.series == "COIN" and one.colour == card.colour
            )
            side.hand += (coin,)
            return f"{action} pay {coin}"
        return action.removesuffix(" pay")

    def _line(self, seat, action):
        if action in ("end", "allow"):
            # Passes on until the turn is over, or the attacker has been let through.
            turn_now, passable = self.state.turn, (Question.KIND_PRIORITY, Question.KIND_ATTACKER)
            while self.state.turn == turn_now and (question := self.state.flow.question).kind in passable:
                self._act(question.seat, GAME.parse("pass"))
            if action == "allow":
                assert self.state.flow.question.kind == Question.KIND_BLOCKER
                self._act(seat, GAME.parse("pass"))
        else:
            self._fill_in([(seat, GAME.parse(action))])

    def _fill_in(self, ahead):
        for step in GAME.fill_in(self.state, ahead):
            self._act(*(step or ahead[0]))

    def _act(self, seat, action):
        events = GAME.decide(self.state, seat, action)
        self.events += events
        self.state = GAME.evolve(self.state, events)


def outcome(scene, expected):
    """The scene's side of each claim in a text such as "a main 1r; refused PM-8", and the claims."""
    claims = {"refused": "no"}
    for claim in expected.split("; "):
        words = claim.split()
        split = 1 if words[0] == "refused" else 2
        claims[" ".join(words[:split])] = " ".join(words[split:])
    return {what: scene[what] for what in claims}, claims
