"""Short transcripts on made-up cards, each of which does one thing."""

from referee.games.seats import JUDGE
from referee.match import views
from referee_replay.transcripts.checking import check_transcript
from tests.referee.games.precious_memories.scenes import HEADER

# name: kind, colour, cost, source, AP, DP, effect
CARDS = {
    **{f"kid{n}": "character,red,0,1,10,10,," for n in range(1, 7)},
    "big": "character,red,0,1,30,30,,",
    "zero": "character,red,0,1,0,0,,",
    "helper": "character,red,0,1,,,,",
    "dear": "character,blue,3,2,20,20,,",
    "blue": "character,blue,0,1,10,10,,",
    "red": "character,red,0,2,10,10,,",
    "fast": "character,red,0,1,20,20,,Active.",
    "hat": "support,red,0,1,,,,The attached character gets +10/+0.",
    "pin": "support,red,0,1,,,,",
    "scribe": "character,red,0,1,10,10,,[Main/own] [cost 0]: Draw 1 card.",
    "boxer": "character,red,0,1,10,10,,[Approach/both] [cost 1 red]: This gets +10/+10. "
    "[Main/own] [cost 1]: Draw 1 card.",
    "greeter": 'character,red,0,1,10,10,,"When this enters, draw 1 card."',
    "once": 'character,red,0,1,10,10,,"When another character enters, this gets +10/+0."',
    "always": 'character,red,0,1,10,10,,"Every time your other character enters, this gets +10/+0."',
    "mourner": 'character,red,0,1,10,10,,"When this is discarded, draw 1 card."',
    "owl": 'character,red,0,1,10,10,,"At the end of each turn, draw 1 card."',
    "lark": 'character,red,0,1,10,10,,"At the end of each turn, discard the top card of your deck."',
    "gloater": 'character,red,0,1,10,10,,"Active. When this deals a point, this gets +10/+10."',
    "looper": 'character,red,0,1,10,10,,"Every time this is rested, ready this, then rest this."',
    "notes": "event,red,0,1,,,,[Main/own]: Draw 2 cards.",
    "heckle": "event,red,0,1,,,,[Main/opponent]: Draw 1 card.",
    "pump": "event,red,0,1,,,,[Approach/both]: 1 of your characters gets +10/+10.",
    "wake": "event,red,0,1,,,,[Approach/own]: Ready 1 of your characters.",
    "nap": "event,red,0,1,,,,[Main/own]: Rest 1 of your characters.",
    "bounce": "event,red,0,1,,,,[Main/both] [Approach/both] [Interrupt/both]: "
    "Return 1 opposing character to hand.",
    "nope": "event,red,0,1,,,,[Interrupt/both]: Negate the answered card.",
    "hush": "event,red,0,1,,,,[Interrupt/both]: Negate the answered ability.",
    "sneak": "event,red,0,1,,,,[Main/own]: Put 1 character from your hand onto the field.",
    "gift": "event,red,9,1,,,,Break. [Main/own]: Draw 3 cards.",
    "six": "event,red,0,1,,,,[Main/own]: The opponent takes 6 points.",
    "ouch": "event,red,0,1,,,,[Main/own]: You take 2 points.",
    "binge": "event,red,0,1,,,,[Main/own]: Draw 52 cards. The opponent takes 7 points.",
    "feast": "event,red,0,1,,,,[Main/own]: Each player draws 60 cards.",
    **{f"dud{n}": "character,green,9,1,10,10,," for n in range(15)},
}
NUMBERS = {name: f"01-{number:03}" for number, name in enumerate(CARDS, 1)}
NAMES = {f"T/{number}": name for name, number in NUMBERS.items()}
CARD_SET = HEADER + "".join(f"T,{NUMBERS[name]},{name},{facts}\n" for name, facts in CARDS.items())


def deck(top):
    """The cards named, in order. `/` ends the first hand; duds fill that, and the rest."""
    hand, _, rest = (part.split() for part in top.partition("/"))
    duds = [f"dud{n}" for n in range(15) for _ in range(4)]
    cards = hand + duds[: 7 - len(hand)] + rest
    return "".join(f"| 1 T/{NUMBERS[card]}\n" for card in (cards + duds[7 - len(hand) :])[:60])


class Game:
    def __init__(self, a, b, *lines, options=("shuffle=false", "first=a"), start=("a: keep", "b: keep")):
        steps = [
            " ".join(":".join(NUMBERS.get(part, part) for part in word.split(":")) for word in line.split())
            for line in (*start, *lines)
        ]
        text = "\n".join(
            [
                "game: precious-memories",
                *(f"option: {option}" for option in options),
                "cards:\n" + "".join(f"| {row}\n" for row in CARD_SET.splitlines()),
                f"deck a:\n{deck(a)}deck b:\n{deck(b)}",
                *steps,
            ]
        )
        checked = check_transcript(text)
        if checked.refusal:
            assert checked.line == text.count("\n") + 1, (
                f"{text.split(chr(10))[checked.line - 1]}: {checked.refusal}"
            )
        self.refused = checked.refusal and checked.refusal.rule
        self.state = checked.history.latest
        self.result = self.state.result
        self.view = self.seen_by(JUDGE)
        self.a, self.b = self.view.players

    def seen_by(self, viewer):
        return views.view(self.state, viewer).precious_memories


def judge(*arguments, **keywords):
    game = Game(*arguments, **keywords)
    assert not game.refused
    return game


def refused(*arguments, **keywords):
    """The rule that the last line breaks."""
    return Game(*arguments, **keywords).refused


def names(cards):
    return [NAMES[card.id] for card in cards if "dud" not in NAMES[card.id]]


def end(seat, discards=0):
    """Ends a turn. Each deck's first duds are in its first hand."""
    return [f"{seat}: pass", *[f"{seat}: choose{' dud0' * discards}"] * bool(discards)]
