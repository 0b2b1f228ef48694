"""`standings` and `pair`."""

from pathlib import Path
from typing import Annotated

import typer

from referee_cli.commands.lazy import answers, tables
from referee_cli.commands.options import AsJson
from referee_cli.commands.tournament.options import ByName, CsvFile, Explain

_RESULTS = typer.Argument(
    metavar="RESULTS.csv", help="With the columns round, player_a, player_b, wins_a, wins_b, draws."
)


def standings(
    results: Annotated[Path, _RESULTS], explain: Explain = "", csv: CsvFile = None, as_json: AsJson = False
) -> None:
    """Rank the players of a results file, offline."""
    from referee.tournament.files import paper, sheets
    from referee_cli.commands.tournament import offline

    offline.check_not_an_input(csv, results)
    lines = paper.rank(offline.read_results(results), explain)
    if csv:
        answers.save(csv, sheets.of_standings(lines), as_json)
    else:
        answers.show_standings(lines, explain, as_json)


def pair(
    results: Annotated[Path | None, _RESULTS] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="Pair those of its players who have no result yet, too."),
    ] = None,
    add: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A late entry, or someone who missed a round.")
    ] = None,
    drop: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Someone who has left.")] = None,
    seed: Annotated[str, typer.Option(show_default=False, help="Any text: it decides the lots.")] = "",
    by_name: ByName = False,
    csv: CsvFile = None,
    as_json: AsJson = False,
) -> None:
    """Pair the next Swiss round of a results file, offline."""
    from referee_cli.commands.tournament import offline

    offline.check_not_an_input(csv, results, roster)
    paired = offline.next_round(results, roster, add or (), drop or (), seed, as_json)
    if csv:
        offline.save_round(paired, csv, by_name, as_json)
    elif answers.needs_words(paired, as_json):
        tables.show_round(paired, by_name)
