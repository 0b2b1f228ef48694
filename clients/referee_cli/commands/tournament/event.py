"""`tournament …`: the event as a whole. Its players and rounds have a file each."""

from pathlib import Path
from typing import Annotated

import typer

from referee_cli.commands import options as shared
from referee_cli.commands.lazy import answers, arguments, confirming, remote, say, say_counted, terminal
from referee_cli.commands.options import DEFAULT_SERVER, LARGEST_SEQ, AsJson, RequestId, Server, Token
from referee_cli.commands.tournament import (
    formats,
    league,
    leaving,
    own_part,
    players,
    rounds,
    seats,
    sign_up,
    staff,
    undoing,
)
from referee_cli.commands.tournament.options import DryRun, Event, Yes

app = shared.command_group(
    "Run a tournament: Swiss, round robin or elimination. Try `referee tournament demo`."
)

Cut = Annotated[
    int, typer.Option(metavar="N", min=0, max=LARGEST_SEQ, help="How many go on to single elimination.")
]


def demo(
    game: Annotated[str, typer.Option(help="The game to play.")] = "bash-and-smash",
    bots: Annotated[int, typer.Option("--players", min=2, max=1024, help="How many bots.")] = 32,
    cut: Cut = 8,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to leave the bundle.")] = Path(
        "demo-evidence"
    ),
    as_json: AsJson = False,
) -> None:
    """Have bots play a whole event, with nothing else running, and verify its bundle."""
    from referee import system
    from referee.games.registry import find_game
    from referee_cli.commands.demos.tournament import demonstrate

    system.need_unix()
    found = find_game(game)
    out.mkdir(parents=True, exist_ok=True)
    terminal.out.quiet = as_json
    shown = system.run(demonstrate(found, bots, cut, out / f"{found.id}-tournament.jsonl"))
    if as_json:
        terminal.print_json(shown)


def create(
    name: Annotated[str, typer.Argument(help="The event's name.")],
    game: Annotated[str, typer.Option(show_default=False, help="`referee match games` lists them.")] = "",
    swiss_rounds: Annotated[
        int,
        typer.Option(
            "--rounds",
            metavar="N",
            min=0,
            max=LARGEST_SEQ,
            show_default="to suit the field",
            help="Swiss rounds.",
        ),
    ] = 0,
    cut: Cut = 0,
    pairing: formats.Format = None,
    max_losses: formats.MaxLosses = None,
    draws_per_loss: formats.DrawsPerLoss = None,
    tiebreakers: formats.Tiebreakers = None,
    gw_floor: formats.GwFloor = False,
    preset: formats.Preset = "",
    best_of: formats.BestOf = None,
    cut_best_of: formats.CutBestOf = None,
    round_days: league.RoundDays = None,
    paper: Annotated[bool, typer.Option("--paper", help="Create no matches: results come by hand.")] = False,
    cards: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Cards to add to the built-in set.")
    ] = None,
    encoding: shared.Encoding = "",
    option: shared.GameOptions = None,
    move_seconds: shared.MoveSeconds = 0,
    bank_seconds: shared.BankSeconds = 0,
    match_seconds: shared.MatchSeconds = 0,
    show_up_seconds: Annotated[
        float, typer.Option(min=0, show_default="600", help="Time for a first decision: a no-show loses.")
    ] = 0,
    closed: Annotated[bool, typer.Option("--closed", help="Allow no spectators at the matches.")] = False,
    signed: shared.Signed = False,
    request_id: RequestId = "",
    server: Server = DEFAULT_SERVER,
    token: Token = "",
    as_json: AsJson = False,
) -> None:
    """Create a tournament."""
    from referee.v1.match_pb2 import TimeControl
    from referee.v1.tournament_pb2 import TournamentSettings
    from referee_cli.commands import texts

    settings = TournamentSettings(
        name=name,
        game=game,
        options=arguments.options_given(option),
        cards=texts.card_set(cards, encoding) if cards else "",
        time_control=TimeControl(
            move_seconds=move_seconds,
            bank_seconds=bank_seconds,
            match_seconds=match_seconds,
            show_up_seconds=show_up_seconds,
        ),
        swiss_rounds=swiss_rounds,
        cut=cut,
        best_of=best_of or 0,
        cut_best_of=cut_best_of or 0,
        round_seconds=league.round_seconds(round_days) or 0,
        paper=paper,
        closed_to_spectators=closed,
        signed=signed,
    )
    settings.MergeFrom(formats.given(pairing, max_losses, draws_per_loss, tiebreakers, gw_floor, preset))
    created = remote.official(
        server, token, lambda referee: referee.tournaments.create(settings, request_id=request_id)
    )
    if answers.needs_words(created, as_json):
        answers.show_status(created)


def list_tournaments(
    limit: Annotated[int, typer.Option(min=1, max=500, help="How many to list.")] = 50,
    page_token: Annotated[str, typer.Option(show_default=False, help="Go on from an earlier list.")] = "",
    server: Server = DEFAULT_SERVER,
    token: Token = "",
    as_json: AsJson = False,
) -> None:
    """List the tournaments, newest first."""
    page = remote.official(server, token, lambda referee: referee.tournaments.page(limit, page_token))
    if as_json:
        terminal.print_json({"tournaments": list(page.tournaments), "next_page_token": page.next_page_token})
    else:
        answers.show_list(page)


def status(
    event: Annotated[
        str, typer.Argument(metavar="[TOURNAMENT]", help="A player's token will do instead.")
    ] = "",
    server: Server = DEFAULT_SERVER,
    token: Token = "",
    as_json: AsJson = False,
) -> None:
    """Show where the event stands; to a player, their table and match too."""
    response = remote.call(server, token, lambda referee: referee.tournaments.get(event))
    if answers.needs_words(response, as_json):
        answers.show_status(response.tournament, response.place)


def finish(
    event: Event,
    early: Annotated[
        bool, typer.Option("--early", help="Though rounds or results are still to come.")
    ] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
    request_id: RequestId = "",
    server: Server = DEFAULT_SERVER,
    token: Token = "",
    as_json: AsJson = False,
) -> None:
    """End the event. Its decks and evidence stop being secret."""
    response = confirming.Asking(server, token, as_json, dry_run, yes).change(
        lambda tournaments, how: tournaments.finish(event, early=early, request_id=request_id, **how)
    )
    if answers.needs_words(response, as_json, response.refused):
        answers.show_status(response.tournament)


def export(
    event: Event,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", show_default="TOURNAMENT.jsonl", help="The file to write."
        ),
    ] = None,
    data: shared.StoredData = None,
    redis: shared.StoredRedis = "",
    server: Server = DEFAULT_SERVER,
    token: Token = "",
    as_json: AsJson = False,
) -> None:
    """Save the bundle: one file that proves the event and all its matches."""
    if data or redis:
        from referee import system
        from referee_admin.exporting import bundle_from_store

        bundle = system.run(bundle_from_store(event, shared.stored_folder(data), redis, terminal.warn))
    else:
        bundle = remote.official(server, token, lambda referee: referee.tournaments.export(event))
    output = output or Path(f"{event}.jsonl")
    answers.save(output, bundle, as_json, say("Check it with: referee verify {output}", output=output))


def unpack(
    bundle: Annotated[Path, typer.Argument(metavar="BUNDLE", help="What `export` saved.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put MATCH.jsonl for each match.")],
    as_json: AsJson = False,
) -> None:
    """Take each match's evidence out of a bundle, as a file of its own. Offline."""
    from referee.files import write_whole
    from referee_replay.verify.bundle_file import bundle_lines, matches_in

    files = []
    for match_id, evidence in matches_in(bundle_lines(bundle)):
        folder.mkdir(parents=True, exist_ok=True)
        files.append(folder / f"{match_id}.jsonl")
        write_whole(files[-1], evidence)
    if as_json:
        terminal.print_json({"files": list(map(str, files))})
    else:
        terminal.tell(
            say_counted(
                "Saved {count:,} match in {folder}.",
                "Saved {count:,} matches in {folder}.",
                len(files),
                folder=folder,
            )
        )


app.command(rich_help_panel="Event")(demo)
app.command(rich_help_panel="Event")(create)
app.command("list", rich_help_panel="Event")(list_tournaments)
for _panel, _commands in {
    "Event": (formats.edit, status, finish, export, unpack),
    "Players": (
        *(players.register, players.add, players.players, players.new_token, players.free_place),
        *(leaving.drop, leaving.disqualify, leaving.readmit),
    ),
    "Entries": (
        *(sign_up.edit_player, sign_up.open_sign_up, sign_up.close_sign_up, sign_up.applications),
        *(sign_up.approve, sign_up.reject, sign_up.open_check_in),
    ),
    "For players": (
        *(own_part.sign_up, own_part.application, own_part.deck, own_part.check_in),
        *(own_part.report, own_part.confirm, own_part.dispute),
    ),
    "Rounds": (
        *(rounds.close_entries, rounds.preview, rounds.start, rounds.pairings, rounds.standings),
        *(rounds.result, rounds.import_results, rounds.export_results, league.move_deadline),
    ),
    "Staff": (staff.appoint, staff.revoke, staff.staff, staff.warn, staff.penalties),
    "Undoing": (undoing.undo_round, undoing.clear_result, undoing.replay_table),
    "With a player's token": (seats.play, seats.bot, seats.claim),
}.items():
    for _command in _commands:
        app.command(rich_help_panel=_panel)(_command)
