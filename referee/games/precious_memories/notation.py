"""Actions as text."""

import re
from functools import lru_cache
from typing import NamedTuple

from referee.errors import BadInput
from referee.games.precious_memories import sentences
from referee.games.precious_memories.cards.ids import read_id
from referee.games.precious_memories.messages import Action
from referee.locales.wording import say
from referee.text.typed import printable, quoted, suggestion, tidy

MAX_WORDS = 200
MAX_CARDS = 70
_VERBS = {name.removeprefix("VERB_").lower(): verb for name, verb in Action.Verb.items() if verb}
_WORDS = {verb: word for word, verb in _VERBS.items()}
_FORMS = {
    "ready": "ready [WORDS]",
    "mulligan": "mulligan [CARD…]",
    "play": "play CARD [to main|support] [replace CARD] [on CARD] [pay CARD|point:CARD…]",
    "use": "use CARD [#N] [pay CARD|point:CARD…]",
    "approach": "approach CARD",
    "block": "block CARD",
    "choose": "choose [CARD…]",
    "option": "option N",
}
_REF = re.compile(r"(?:(mine|theirs):)?(?:(point|down):)?([^@]+)(?:@([^@]+))?", re.IGNORECASE)
_DECLARATION = re.compile(r"((?:(?:mine|theirs|point|down) ?: ?)*+[^: ]+) ?: ?(.*)", re.IGNORECASE)
_NUMBER = re.compile(r"#?([1-9][0-9]{0,2})")


class Ref(NamedTuple):
    card: str
    # "mine", "theirs" or "".
    side: str = ""
    # "point", "down" or "".
    face: str = ""
    host: str = ""

    def __str__(self) -> str:
        prefixes = "".join(f"{prefix}:" for prefix in (self.side, self.face) if prefix)
        return f"{prefixes}{self.card}@{self.host}" if self.host else prefixes + self.card


@lru_cache(4096)
def read_ref(word: str) -> Ref:
    found = _REF.fullmatch(word)
    card, host = (read_id(found[3]), read_id(found[4]) if found[4] else "") if found else (None, None)
    if found is None or card is None or host is None:
        raise BadInput(
            say("{word} is not a card: write its number, like 01-001 or K-ON/01-001.", word=quoted(word))
        )
    return Ref(card, (found[1] or "").lower(), (found[2] or "").lower(), host)


def parse(notation: str) -> Action:
    first, _, rest = tidy(notation).partition(" ")
    name = first.lower()
    if name not in _VERBS:
        advice = suggestion(name, _VERBS) or say(" The actions are: {actions}.", actions=", ".join(_VERBS))
        raise BadInput(say("Unknown action {first}.{advice}", first=quoted(first), advice=advice))
    action = Action(verb=_VERBS[name])
    if name == "ready":
        if len(rest) > MAX_WORDS or printable(rest) != rest:
            raise BadInput(
                say("The words after 'ready' are plain text, of at most {limit} characters.", limit=MAX_WORDS)
            )
        action.words = rest
        return action
    if name == "declare":
        if (found := _DECLARATION.fullmatch(rest)) is None:
            raise BadInput(
                say("Can't read {notation}: write declare CARD: SENTENCES", notation=quoted(notation))
            )
        action.card, action.sentences = str(read_ref(found[1].replace(" ", ""))), found[2]
        action.tree.CopyFrom(sentences.read(action.sentences))
        return action
    words = rest.replace(",", " ").replace(": ", ":").replace(" :", ":").replace("# ", "#").split()
    if len(words) > MAX_CARDS:
        raise BadInput(say("An action names at most {limit} cards.", limit=MAX_CARDS))
    if not _fill(action, name, words):
        raise BadInput(
            say("Can't read {notation}: write {form}", notation=quoted(notation), form=_FORMS.get(name, name))
        )
    return action


def _fill(action: Action, name: str, words: list[str]) -> bool:
    if name in ("mulligan", "choose"):
        action.cards.extend(str(read_ref(word)) for word in words)
        return True
    if name in ("play", "use", "approach", "block") and words:
        action.card = str(read_ref(words.pop(0)))
    if name in ("use", "option") and words and (number := _NUMBER.fullmatch(words[0])):
        action.number = 0 if (name, number[1]) == ("use", "1") else int(number[1])
        del words[0]
    if name in ("play", "use"):
        return bool(action.card) and _fill_clauses(action, name, words)
    return not words and (name not in _FORMS or bool(action.card or action.number))


def _fill_clauses(action: Action, name: str, words: list[str]) -> bool:
    """In any order."""
    clauses: dict[str, list[str]] = {}
    known = ("to", "replace", "on", "pay") if name == "play" else ("pay",)
    for word in words:
        if word.lower() in known and word.lower() not in clauses:
            clauses[word.lower()] = []
        elif clauses:
            clauses[next(reversed(clauses))].append(word)
        else:
            return False
    if any(not given or (given[1:] and clause != "pay") for clause, given in clauses.items()):
        return False
    area = clauses.pop("to", ["main"])[0].lower()
    action.to_support = area == "support"
    action.pay.extend(str(read_ref(word)) for word in clauses.pop("pay", ()))
    for clause, (word,) in clauses.items():
        setattr(action, clause, str(read_ref(word)))
    return area in ("main", "support")


def spell(action: Action) -> str:
    words = [_WORDS.get(action.verb, "?"), action.card, action.words]
    if action.number:
        words.append(f"#{action.number}" if action.verb == Action.VERB_USE else str(action.number))
    if action.to_support:
        words.append("to support")
    if action.replace:
        words += "replace", action.replace
    if action.on:
        words += "on", action.on
    if action.pay:
        words += "pay", *action.pay
    spelt = " ".join(filter(None, (*words, *action.cards)))
    return f"{spelt}: {action.sentences}" if action.sentences else spelt
