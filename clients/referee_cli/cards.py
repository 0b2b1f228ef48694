"""`referee cards` and `referee deck`."""

import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from rich.text import Text

from referee.errors import BadInput, Problem, TooLarge
from referee.files import read_text
from referee.games.precious_memories import options
from referee.games.precious_memories.cards import decks, sets
from referee.games.precious_memories.cards.card import Card
from referee.games.precious_memories.drawing.terminal import full_name, price, small_print
from referee.games.precious_memories.game import PreciousMemories
from referee.match.setups import read_options
from referee.text.typed import fold, quoted, suggestion
from referee_cli.output import terminal
from referee_cli.output.failures import NO


def check_set(path: Path, as_json: bool) -> int:
    """Returns the exit status."""
    text = read_text(path)
    return _report(path, lambda: len(sets.read_set(text)), "is a sound card set", as_json)


def check_deck(path: Path, own: Path | None, given: Mapping[str, str], as_json: bool) -> int:
    """Returns the exit status."""
    text, cards = read_text(path), _catalogue(own)
    rules = options.deck_format(read_options(PreciousMemories(), given), cards)
    return _report(path, lambda: len(decks.read_deck(text, cards, rules)), "is a legal deck", as_json)


def list_cards(words: Sequence[str], own: Path | None, as_csv: bool, as_json: bool) -> None:
    found = [card for card in _catalogue(own).values() if all(_mentions(card, word) for word in words)]
    if as_json:
        terminal.print_json({"cards": [card.shown() for card in found]})
    elif as_csv:
        sys.stdout.buffer.write(sets.write_set(found).encode("utf-8-sig"))
    elif found:
        table = terminal.table("card", "kind", "cost/source", "AP/DP", "traits and effect")
        for card in found:
            shown = card.shown()
            table.add_row(full_name(shown), card.kind, price(shown), _stats(card), small_print(shown))
        terminal.show(table)
    else:
        terminal.say("No card fits.")


def show_card(typed: str, own: Path | None, as_json: bool) -> None:
    card = decks.find_card(typed, _catalogue(own))
    shown = card.shown()
    if as_json:
        terminal.print_json({"card": shown})
        return
    facts = f"{card.series} · {card.colour} {card.kind} · cost {card.cost} · source {card.source}"
    terminal.show(full_name(shown), Text(facts + (f" · AP/DP {_stats(card)}" if card.fights else "")))
    terminal.show(*filter(None, [small_print(shown)]))


def print_starter(name: str, as_json: bool) -> None:
    starters = decks.starter_decks()
    if name and fold(name) not in starters:
        advice = suggestion(fold(name), starters)
        raise BadInput(f"Unknown starter deck {quoted(name)}.{advice} They are: {', '.join(starters)}.")
    if as_json:
        terminal.print_json(
            {"decks": {one: text for one, text in starters.items() if fold(name) in ("", one)}}
        )
    else:
        print(starters[fold(name)].rstrip() if name else "\n".join(starters))


def _report(path: Path, count_cards: Callable[[], int], verdict: str, as_json: bool) -> int:
    problems: Sequence[Problem] = ()
    count = 0
    try:
        count = count_cards()
    except BadInput as error:
        if isinstance(error, TooLarge) or not error.problems:
            raise BadInput(f"{path}: {error.summary}", [Problem(0, error.summary)] * as_json) from None
        problems = error.problems
    if as_json:
        counted = {} if problems else {"cards": count}
        terminal.print_json({"problems": [problem._asdict() for problem in problems], **counted})
    elif problems:
        for problem in problems:
            terminal.say(f"{path}: {problem}")
    else:
        terminal.say(f"{path} {verdict}, of {count} card{'s' * (count != 1)}.", "green")
    return NO if problems else 0


def _catalogue(own: Path | None) -> Mapping[str, Card]:
    return sets.catalogue(read_text(own) if own else "")


def _mentions(card: Card, word: str) -> bool:
    it = card.shown()
    facts = (it.id, it.name, it.reading, card.kind, it.effect, *it.traits, *it.trait_readings)
    if fold(word) in sets.COLOUR_WORDS:
        return sets.COLOUR_WORDS[fold(word)] == card.colour
    return any(fold(word).replace(" ", "") in fold(fact).replace(" ", "") for fact in facts)


def _stats(card: Card) -> str:
    return f"{card.ap}/{card.dp}" if card.fights else ""
