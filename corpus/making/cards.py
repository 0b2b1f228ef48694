"""Cards, as rows of a card set."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from corpus.release import Release

COLOURS = ("red", "blue", "yellow", "green")


class Card(NamedTuple):
    series: str
    number: str
    name: str
    kind: str
    colour: str
    cost: str
    source: str
    ap: str
    dp: str
    traits: str
    effect: str
    reading: str = ""
    # False for a card that the release ships.
    is_own: bool = True

    @property
    def id(self) -> str:
        return f"{self.series}/{self.number}"

    @property
    def label(self) -> str:
        """Tells a shipped card from one that replaces it."""
        return f"own {self.id}" if self.is_own else self.id


def shipped(release: Release) -> list[Card]:
    """Those that can be played."""
    cards = []
    for card in release.ask("cards", "list")["cards"]:
        series, _, number = card["id"].partition("/")
        kind = card["kind"].removeprefix("KIND_").lower()
        cost, source, ap, dp = (str(card.get(name, "")) for name in ("cost", "source", "ap", "dp"))
        facts = series, number, card["name"], kind, card["colour"], cost or "0", source or "0", ap, dp
        traits = "/".join(card.get("traits", []) + card.get("trait_readings", []))
        cards.append(Card(*facts, traits, card.get("effect", ""), card.get("reading", ""), is_own=False))
    return [card for card in cards if not card.effect.startswith("Unsupported")]


def written() -> list[Card]:
    """Between them, their effects use every production of 1.0's grammar, and its odd spellings."""
    with Path(__file__).with_name("written.csv").open(encoding="utf-8", newline="") as file:
        return [Card(**row, is_own=True) for row in csv.DictReader(file)]


def as_set(cards: Iterable[Card]) -> str:
    rows = [card[:-1] for card in cards]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([Card._fields[:-1], *rows])
    return text.getvalue() if rows else ""


def accepted(release: Release, cards: list[Card], scratch: Path) -> list[Card]:
    """Those in which `referee cards check` finds no fault."""
    path = scratch / "cards.csv"
    while cards:
        path.write_text(as_set(cards), encoding="utf-8")
        faulty = {problem["line"] for problem in release.ask("cards", "check", path)["problems"]}
        sound, line = [], 2
        for card in cards:
            lines = range(line, line := line + 1 + card.effect.count("\n"))
            sound += [card] * faulty.isdisjoint(lines)
        if not faulty:
            break
        if sound == cards:
            raise RuntimeError(f"The release refuses the card set at lines {sorted(faulty)}.")
        cards = sound
    return cards
