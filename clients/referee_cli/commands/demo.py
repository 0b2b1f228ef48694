"""`demo`."""

from pathlib import Path
from typing import Annotated

import typer

from referee_cli.commands.lazy import terminal
from referee_cli.commands.options import AsJson


def demo(
    game: Annotated[str, typer.Option(show_default="every game", help="The game to show.")] = "",
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to leave the evidence.")] = Path(
        "demo-evidence"
    ),
    as_json: AsJson = False,
) -> None:
    """Play, dispute, verify and replay a match; then see an operator fail to cheat at a signed one."""
    from referee import system
    from referee.games.registry import GAMES, find_game
    from referee_cli.commands.demos.match import demonstrate

    system.need_unix()
    games = [find_game(game)] if game else list(GAMES.values())
    out.mkdir(parents=True, exist_ok=True)
    terminal.out.quiet = as_json
    shown = system.run(demonstrate(games, out))
    if as_json:
        terminal.print_json(shown)
