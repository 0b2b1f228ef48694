"""How the released versions of the rules differ. A match is played, verified and shown under its own."""

LATEST = 4

# Each difference, and the versions that have it.
# Logs hold effects as text, which is read again, with the phrases of cards/data/version-1 alone.
# Two triggers that are spelt differently are different.
EFFECTS_AS_TEXT = range(1, 2)
# Logs pin no readings, and events no cards: they are those of cards/data/version-1, which never changes.
CARDS_OF_VERSION_1 = range(1, 2)
# "At the end of this turn, …" loses all that stands before its first full-width comma.
DELAY_CUT_AT_WIDE_COMMA = range(1, 2)
# The result of a judge's game loss cites no rule.
GAME_LOSS_WITHOUT_RULE = range(1, 2)
# Outside the end phase each player orders their own triggers, the turn player first.
OWN_TRIGGER_ORDER = range(1, 3)
# "If you did" looks past a duty or a delayed action, to the action before it.
DID_NEEDS_CARDS = range(1, 3)
# Once an effect has moved its own card, "this" means nothing.
THIS_STAYS_BEHIND = range(1, 3)
# Whoever puts a character into a full main area chooses the one to discard, even if it is the opponent's.
MOVER_MAKES_ROOM = range(1, 3)
# Taking all the cards of a kind "among them" leaves no "rest".
REST_NEEDS_A_CHOICE = range(1, 3)
# A negated card doesn't become "it".
NEGATING_NAMES_NOTHING = range(1, 3)
# No card is purple, an EX card or played by hand, none has a title, and none has a keyword off the field.
FIRST_CARD_POOL = range(1, 3)
# A continuous ability that gives a trait or a keyword doesn't see the keywords that cards print.
KEYWORDS_COME_LATE = range(1, 3)
# A card is told by its name and number, though another series may have the same.
BARE_NUMBERS = range(1, 3)
# An action may take any number of steps, and a list of offers is never cut short.
WITHOUT_BUDGET = range(1, 4)
# Any chain of over 100 triggers is taken for a loop.
LONG_CHAIN_IS_A_LOOP = range(1, 4)

# Under EFFECTS_AS_TEXT, what stands for these lines of the grammar, however a card spells them.
BOONS_AS_TEXT = {
    "trait": "gains <{}>",
    "active": "has Active",
    "natural": "has Natural {}",
    "free_entry": "has Free entry",
    "plain": "{}",
}
