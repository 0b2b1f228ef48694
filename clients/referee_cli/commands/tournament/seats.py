"""`tournament play` and `tournament bot`."""

from typing import Annotated

import typer

from referee_cli.commands.lazy import remote, terminal
from referee_cli.commands.options import DEFAULT_SERVER, AsJson, Server, Token


def play(
    auto_pass: Annotated[bool, typer.Option(help="Pass for you when there is nothing else to do.")] = True,
    server: Server = DEFAULT_SERVER,
    token: Token = "",
) -> None:
    """Play each of your matches at the terminal, as its round starts."""
    from referee_cli.commands.interactive.attending import attend

    command = ["play", "--auto-pass" if auto_pass else "--no-auto-pass"]
    remote.call(server, token, lambda player: attend(player, command))


def bot(server: Server = DEFAULT_SERVER, token: Token = "", as_json: AsJson = False) -> None:
    """Have a bot play each of your matches."""
    from referee_cli.commands.interactive.attending import attend

    terminal.out.quiet = as_json
    last = remote.call(server, token, lambda player: attend(player, ["bot"]))
    if as_json:
        terminal.print_json(last)
