"""The games' rules: one interface (`game`), one folder a game, and a `registry` of those installed. Pure.

The names here are public, and are all that the rules of a game from another package need import.
"""

from referee.errors import BadInput, Problem, Refusal
from referee.games.game import Deck, Game, Materials, Option, Rule, Sentence
from referee.games.seats import SEATS, A, B, Seat, Viewer, other, replaced, sees_secrets
from referee.games.shuffle import shuffled
from referee.games.steps import OverBudget, budget, spend
from referee.locales.wording import phrase, say, say_counted
from referee.terms import Node
from referee.text.typed import printable, quoted
from referee.v1.match_pb2 import REFUSAL_CODE_NOT_YOUR_TURN as NOT_YOUR_TURN
from referee.v1.match_pb2 import Prompt, Setup
from referee.v1.result_pb2 import Result, Score
from referee.v1.term_pb2 import Term

__all__ = [
    "NOT_YOUR_TURN", "SEATS", "A", "B", "BadInput", "Deck", "Game", "Materials", "Node", "Option",
    "OverBudget", "Problem", "Prompt", "Refusal", "Result", "Rule", "Score", "Seat", "Sentence", "Setup",
    "Term", "Viewer", "budget", "other", "phrase", "printable", "quoted", "replaced", "say", "say_counted",
    "sees_secrets", "shuffled", "spend",
]  # fmt: skip
