"""An action's two forms: notation, and typed."""

from functools import lru_cache

from referee import limits
from referee.errors import BadInput
from referee.games.by_hand import by_hand_of
from referee.games.game import AnyGame
from referee.locales.wording import say, translated
from referee.text.typed import check_length, quoted, tidy
from referee.v1.match_pb2 import Action

CONCEDE = "concede"
HERE = "here"


def complete_action(game: AnyGame, sent: Action) -> Action:
    """Both forms, in their one spelling, from either. The message is shared: don't change it."""
    arm = sent.WhichOneof("typed")
    if arm is None:
        return read_action(game, sent.notation)
    if sent.notation and (written := read_action(game, sent.notation)) == sent:
        return written
    if arm not in (CONCEDE, HERE, game.field):
        raise BadInput(
            say("This is a match of {title}, but the action is another game's.", title=translated(game.title))
        )
    typed = read_action(game, arm if arm != game.field else game.spell(getattr(sent, arm)))
    if sent.notation and typed != written:
        raise BadInput(
            say(
                "The action's notation is {notation}, but its typed form is {typed}.",
                notation=quoted(sent.notation),
                typed=quoted(typed.notation),
            )
        )
    return typed


def is_as_stored(game: AnyGame, action: Action) -> bool:
    """A declaration is not parsed again: its tree stands, whatever a later grammar makes of its words."""
    by_hand, typed = by_hand_of(game), getattr(action, game.field)
    if by_hand is not None and by_hand.is_stored_declaration(typed):
        return action.notation == game.spell(typed)
    is_plain = bool(action.notation) and read_action(game, action.notation) == action
    return is_plain or complete_action(game, action) == action


@lru_cache(maxsize=4096)
def read_action(game: AnyGame, notation: str) -> Action:
    check_length(notation, limits.NOTATION_CHARACTERS, say("The action"))
    words = tidy(notation)
    if not words:
        raise BadInput(say("The action is empty: give its notation or its typed form."))
    if words.casefold() == CONCEDE:
        return Action(notation=CONCEDE, concede=Action.Concede())
    try:
        typed = game.parse(words)
    except BadInput:
        # A game from outside may have the word for a move of its own, which then does for both.
        if words.casefold() != HERE:
            raise
        return Action(notation=HERE, here=Action.Here())
    return Action(notation=game.spell(typed), **{game.field: typed})
