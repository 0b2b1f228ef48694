"""The command line's entry point."""

import io
import os
import sys
from contextlib import ExitStack
from typing import Annotated

import typer

from referee_cli import command_line, language
from referee_cli.commands import (
    acting,
    admin,
    bench,
    cards,
    console,
    demo,
    evidence,
    judge,
    keys,
    library,
    matches,
    paper,
    seats,
    serve,
)
from referee_cli.commands.options import command_group
from referee_cli.commands.tournament import event

app = command_group(
    "A referee for two-player card games whose verdicts anyone can check. Start with `referee demo`."
)

for _panel, _commands in {
    "Run": (demo.demo, serve.serve, console.console, bench.bench),
    "Play": (seats.play, seats.bot, acting.act, matches.view, matches.watch, keys.claim, keys.key),
    "Organise": (paper.standings, paper.pair),
    "Audit": (evidence.export, evidence.verify, evidence.replay, evidence.check),
}.items():
    for _command in _commands:
        app.command(rich_help_panel=_panel)(_command)
app.command("open", rich_help_panel="Play")(keys.open_choice)
app.add_typer(matches.app, name="match", rich_help_panel="Organise")
app.add_typer(event.app, name="tournament", rich_help_panel="Organise")
app.add_typer(judge.app, name="judge", rich_help_panel="Organise")
app.add_typer(cards.cards_app, name="cards", rich_help_panel="Organise")
app.add_typer(library.app, name="library", rich_help_panel="Organise")
app.add_typer(cards.deck_app, name="deck", rich_help_panel="Organise")
app.add_typer(admin.app, name="admin", rich_help_panel="Run")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"referee {version('referee')}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
    # Only for the help: `command_line` has taken it, wherever it stood.
    lang: Annotated[
        str,
        typer.Option(
            metavar="en|ja",
            show_default="the locale's",
            help="The language, before or after any command; or set REFEREE_LANG. JSON follows only --lang.",
        ),
    ] = "",
) -> None:
    pass


def quieten_grpc() -> None:
    """Before it is loaded."""
    # gRPC's own log lines repeat, less clearly, the errors that we report.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    # Nothing here uses gRPC after a fork, and its fork handlers can stall starting a child process.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")


def main() -> None:
    quieten_grpc()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name or a sentence that the terminal's encoding lacks must not end the command.
            stream.reconfigure(errors="backslashreplace")
    line = command_line.read(app, sys.argv[1:])
    with ExitStack() as speaking:
        try:
            reader = language.chosen(line.language, line.as_json, os.environ, sys.stdout.encoding)
            speaking.enter_context(language.spoken(reader))
            if reader != language.ENGLISH:
                from referee_cli import helping

                sys.exit(helping.run(line.root, line.arguments))
            line.root.main(line.arguments, "referee")
        except Exception as error:
            from referee_cli.output.failures import report

            sys.exit(report(error, line.as_json))
        finally:
            # It is slow to load, and has no notes unless it was.
            if terminal := sys.modules.get("referee_cli.output.terminal"):
                terminal.tell_notes()
