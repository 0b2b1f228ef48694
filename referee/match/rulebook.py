"""The referee's own rules, which hold in every game."""

from collections.abc import Mapping

from referee.games.game import AnyGame, Rule
from referee.locales.wording import Saying, translated

_SOURCE = Saying("referee").english

RULES = {
    "REF-1": Rule(_SOURCE, "A player may concede at any time."),
    "REF-2": Rule(_SOURCE, "An answer counts only for the decision that it was meant for."),
    "REF-3": Rule(_SOURCE, "Nothing is played once the match is over."),
    "REF-4": Rule(
        _SOURCE, "Play and all clocks stop while a judge call is open, or a judge has paused the match."
    ),
    "REF-5": Rule(_SOURCE, "A player who runs out of time loses. If both do at once, both lose."),
    "REF-6": Rule(_SOURCE, "Time in which the referee was out of service is charged to nobody."),
    "REF-7": Rule(_SOURCE, "A player may call a judge 3 times a match, one call at a time."),
    "REF-8": Rule(_SOURCE, "After a ruling, each player may appeal once a match. The organiser decides."),
    "REF-9": Rule(
        _SOURCE, "A judge may rule on a match, giving a reason. After the end, a result can be corrected."
    ),
    "REF-10": Rule(
        _SOURCE,
        "A judge may take the game and its clocks back to an earlier record. "
        "A tournament's match is reopened by way of its tournament.",
    ),
    "REF-11": Rule(_SOURCE, "A judge's look at a live match's secrets is logged."),
    "REF-12": Rule(_SOURCE, "A match that reaches 20,000 records is a draw."),
    "REF-13": Rule(
        _SOURCE,
        "In a signed match, only the key that has claimed a seat acts for it. A judge may free the seat.",
    ),
    "REF-14": Rule(
        _SOURCE,
        "In a signed match, players who are asked at once both commit to their choices, and then open them. "
        "Whoever opens an illegal choice loses.",
    ),
    "REF-15": Rule(
        _SOURCE,
        "In a league, a match starts once both players are there: each has said so within the show-up time. "
        "At the deadline, one that hasn't started is won by whoever is there, or else by the only one "
        "who came. Otherwise both lose.",
    ),
    "REF-16": Rule(
        _SOURCE,
        "An action that takes more work than its game allows is not carried out, and calls a judge. "
        "If that happens twice in one position, the judge must rewind, repair it, or give a result.",
    ),
}


def rules_of(game: AnyGame) -> Mapping[str, Rule]:
    """Every rule that a match of this game can cite, in the reader's language."""
    return {
        name: rule._replace(source=translated(rule.source), text=translated(rule.text))
        for name, rule in {**game.rules, **RULES}.items()
    }
