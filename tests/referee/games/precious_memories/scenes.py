"""Positions in a few words, for the tests of single cards.

A number is a card of K-ON! part 1. After it: `r` rested, `n` new in this turn, `d` face down, `+175` an
attached card, and in an outcome `:30/20` where AP or DP is not as printed. It is a's main phase in turn 3.
An outcome also has `$1` for a cost that is not as printed, and `*2` for coins. Invented cards start at 200.
"""

import csv
import io
import re

from referee.errors import Refusal
from referee.games.precious_memories.cards.pool import Pool
from referee.games.precious_memories.cards.sets import catalogue
from referee.games.precious_memories.game import PreciousMemories
from referee.games.precious_memories.messages import MAIN, SUPPORT, Flow, Question, View
from referee.games.precious_memories.options import Settings
from referee.games.precious_memories.rules import approach, turn
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.state import Character, Side, State
from referee.games.precious_memories.versions import FIRST_CARD_POOL
from referee.games.seats import JUDGE, NOBODY, SEAT_BY_LETTER, A

GAME = PreciousMemories()
HEADER = "series,number,name,kind,colour,cost,source,ap,dp,traits,effect\n"
TITLED_HEADER = HEADER.replace("\n", ",title\n")
# One is put in hand for each play that costs anything and names no payment, and outcomes leave them out.
_COINS = "".join(
    f"COIN,{number},Coin,character,{colour},99,9,,,,\n"
    for number, colour in enumerate(("red", "blue", "yellow", "green"), 1)
)
_DECK = "93 98 74 46" + " 1" * 30
_NUMBER = re.compile(r"(?<!option )(?<!#)\b\d+\b")


def _id(number):
    return f"K-ON/01-{int(number):03}"


def invented(text, series="K-ON"):
    """Rows for cards such as "event cost=2 :: > Draw 1 card. && Active.", where `>` is "[Main/own]:"."""
    out = io.StringIO()
    for number, card in enumerate(text.split("&&"), 200):
        said, _, effect = card.rpartition("::")
        given = dict(word.split("=") if "=" in word else ("kind", word) for word in said.split())
        stats = 20 if given.get("kind", "character") == "character" else ""
        facts = {"name": "Own", "kind": "character", "colour": "red", "cost": 0, "source": 1}
        facts |= {"ap": stats, "dp": stats, "traits": "Maid"}
        facts["effect"] = re.sub(r"(^|(?<=[ {]))> ", "[Main/own]: ", effect.strip())
        csv.writer(out).writerow([series, f"01-{number}", *{**facts, "title": "", **given}.values()])
    return out.getvalue()


class Scene:
    def __init__(self, position, play="", cards="", version=GAME.rules_version, seed=bytes(32)):
        """`position` is like "a main 1 2r; b hand 3", and `play` like "approach 1; b: block 4"."""
        header = HEADER if version in FIRST_CARD_POOL else TITLED_HEADER
        cards = cards.replace(",\r\n", "\r\n") if version in FIRST_CARD_POOL else cards
        self.cards = {
            card.id: card.pinned({}) for card in catalogue(header + _COINS + cards, version).values()
        }
        self.events = []
        self.refusal = None
        piles = {tuple(part.split()[:2]): part.split()[2:] for part in position.split(";") if part.strip()}
        lines = [(line[0], line[3:]) if line[1] == ":" else ("a", line) for line in play.split("; ") if line]
        self._serials = 0
        sides = {letter: self._side(letter, piles) for letter in "ab"}
        lines = [(letter, self._paid(sides[letter], action)) for letter, action in lines]
        settings = Settings(series_pays=False, shuffles=True, first=NOBODY)
        state = State(
            version,
            Pool(self.cards),
            seed,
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
            case "coins":
                return " ".join(f"{coins.count} {coins.kind}" for coins in player.coins) or "-"
            case "asked":
                kind = view.question.kind if view.question.seat == player.seat else 0
                return Question.Kind.Name(kind).removeprefix("KIND_").lower() if kind else "-"
            case "options":
                return str(len(view.question.options))
            case "phases":
                began = (
                    one for one in self.events if one.HasField("phase_began") and one.seat == player.seat
                )
                return " ".join(View.Phase.Name(one.phase_began.phase)[6:].lower() for one in began)
            case "won":
                return "yes" if self.state.result and self.state.result.winner == player.seat else "no"
            case "shuffles":
                return str(self.state.side(player.seat).shuffles)
        return self._describe(getattr(player, pile))

    def told(self, viewer):
        view, shown = GAME.view(self.state, viewer), (GAME.show(event, viewer) for event in self.events)
        sentences = (GAME.narrate(event, view, viewer, ["Ann", "Bo"]) for event in shown if event is not None)
        return [sentence.text for sentence in sentences if sentence]

    def _describe(self, cards):
        words = []
        for card in cards:
            if card.id.startswith("K-ON"):
                printed = self.cards[card.id]
                changed = card.HasField("ap") and (card.ap, card.dp) != (printed.ap, printed.dp)
                attached = "".join(f"+{int(support.id[-3:])}" for support in card.attached)
                marks = "r" * card.rested + "d" * card.face_down
                more = f":{card.ap}/{card.dp}" * changed + f"${card.cost}" * card.HasField("cost")
                more += "".join(f"*{coins.count}" for coins in card.coins)
                words.append(f"{int(card.id[-3:])}{marks}{attached}{more}")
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
        piled = ids("only") or ids("deck", _DECK), ids("hand"), tuple(field), points, ids("discard")
        return Side(*piled, ex_deck=ids("ex_deck"), removed=ids("removed"))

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
