"""Any game's table, from its view's term and its legal list. report/static/plain.js is its twin."""

from rich.columns import Columns
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from referee.games.plain import labelled, words
from referee.text.typed import fold, printable
from referee.v1.match_pb2 import View
from referee.v1.term_pb2 import Term


def draw(view: View) -> RenderableType:
    grid, shared = Table.grid(padding=(0, 2)), labelled(view.term, view.names)
    players = shared.get("players", [])
    sections = [("", shared)]
    if len(players) == 2 and all(isinstance(player, Term) for player in players):
        del shared["players"]
        sections += [(name, labelled(one, view.names)) for name, one in zip(view.names, players, strict=True)]
    for name, parts in sections:
        for label, values in parts.items():
            shown = Text(printable(" ".join(words(value, view.names) for value in values)))
            shown.highlight_regex(r"\w*[♥♦]\w*", "red")
            grid.add_row(Text(printable(name), "bold"), Text(printable(label), "dim"), shown)
            name = ""
    return grid


def menu(view: View) -> RenderableType:
    return Columns(
        Text.assemble((f"{number:>3}  ", "dim"), printable(action.notation))
        for number, action in enumerate(view.prompt.legal, 1)
    )


async def complete(view: View, typed: str, ask: object) -> str:
    numbered = {str(number): action.notation for number, action in enumerate(view.prompt.legal, 1)}
    return numbered.get(fold(typed), typed)
