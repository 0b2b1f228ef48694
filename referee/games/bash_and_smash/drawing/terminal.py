"""The BASH&SMASH! table."""

import re

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from referee.games.seats import A
from referee.text.typed import fold, printable
from referee.v1.bash_and_smash_pb2 import BashAndSmashAction, BashAndSmashView
from referee.v1.match_pb2 import View


def draw(view: View) -> RenderableType:
    game = view.bash_and_smash
    latest = game.rounds[-1]
    notes = [f"Round {len(game.rounds)}{' (the last)' if game.last_round else ''}"]
    notes += [f"round {n} ended {past.score_a}–{past.score_b}" for n, past in enumerate(game.rounds[:-1], 1)][
        -4:
    ]
    if game.rush_cards:
        notes.append(f"RUSH, {game.rush_cards} cards so far")
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        title=" · ".join(notes),
        title_justify="left",
        title_style="bold",
        header_style="dim",
    )
    for heading in ("", "won", "score", "played", "hand", "Parries"):
        table.add_column(heading, justify="right" if heading in ("won", "score", "Parries") else "left")
    for player, name, score in zip(game.players, view.names, (latest.score_a, latest.score_b), strict=True):
        table.add_row(
            Text(printable(name), "bold"),
            str(player.rounds_won),
            Text(str(score), "bold"),
            _played(game, player),
            _hand(player),
            str(player.parries_left),
        )
    return table


def menu(view: View) -> RenderableType:
    may_parry = any(action.bash_and_smash.parry for action in view.prompt.legal)
    card = view.prompt.legal[0].bash_and_smash.card
    return Text(
        f"Type {card} to Hit with the {card}" + (f", p{card} to Parry with it." if may_parry else "."), "dim"
    )


async def complete(view: View, typed: str, ask: object) -> str:
    short = re.fullmatch(r"([hp]?) ?([0-9]+)", fold(typed))
    return f"{'parry' if short[1] == 'p' else 'hit'} {short[2]}" if short else typed


def _played(game: BashAndSmashView, player: BashAndSmashView.Player) -> Text:
    """A scoring card is starred, and `+` joins the cards of a Rush."""
    played = Text()
    for clash in game.clashes:
        scored = clash.scorer == player.seat
        card = _card(clash.a if player.seat == A else clash.b)
        width = max(len(_card(clash.a)), len(_card(clash.b)))
        played.append(card.rjust(width), "bold green" if scored else "")
        played.append("+" if clash.rush else "* " if scored else "  " if clash.scorer else " ")
    if player.has_chosen:
        played.append(f"[{_card(player.choice) if player.HasField('choice') else '?'}]", "yellow")
    return played


def _card(play: BashAndSmashAction) -> str:
    return f"P{play.card or '?'}" if play.parry else str(play.card)


def _hand(player: BashAndSmashView.Player) -> str:
    cards = " ".join(map(str, player.unseen))
    if not player.hand_count:
        return ""
    return cards if len(player.unseen) == player.hand_count else f"{player.hand_count} of {cards}"
