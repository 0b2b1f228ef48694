"""`export`, `verify`, `replay` and `check`."""

from pathlib import Path
from typing import Annotated

import typer

from referee_cli.commands.lazy import answers, arguments, remote, say, terminal
from referee_cli.commands.options import (
    DEFAULT_SERVER,
    AsJson,
    AtSeq,
    Encoding,
    Eyes,
    MatchId,
    Server,
    StoredData,
    StoredRedis,
    Token,
    stored_folder,
)

PublicKeys = Annotated[
    list[str] | None,
    typer.Option("--public-key", metavar="KEY", help="The referee's key, which you know from elsewhere."),
]
ReceiptFiles = Annotated[
    list[Path] | None,
    typer.Option("--receipt", metavar="FILE", help="Kept receipts, or what `act --json` printed."),
]
OwnKeys = Annotated[
    list[str] | None,
    typer.Option(
        "--key", metavar="FILE|FINGERPRINT", help="Your own key, which must hold a seat or a place."
    ),
]


def export(
    match: MatchId,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", show_default="MATCH.jsonl", help="The file to write."),
    ] = None,
    story: Annotated[
        bool,
        typer.Option("--story", help="Only what your seat saw. You can have it while the event still runs."),
    ] = False,
    eyes: Annotated[
        str,
        typer.Option("--as", metavar="a|b", show_default=False, help="Whose story, if you are an official."),
    ] = "",
    data: StoredData = None,
    redis: StoredRedis = "",
    server: Server = DEFAULT_SERVER,
    token: Token = "",
    as_json: AsJson = False,
) -> None:
    """Save a match's evidence: one file that proves it."""
    if eyes and not story:
        raise typer.BadParameter(say("--as goes with --story: the evidence holds what everyone saw."))
    viewer = arguments.viewer_named(eyes)
    if data or redis:
        from referee import system
        from referee_admin.exporting import export_from_store, story_from_store

        stored = (stored_folder(data), redis, terminal.warn)
        file = system.run(
            story_from_store(match, viewer, *stored) if story else export_from_store(match, *stored)
        )
    elif story:
        file = remote.official(server, token, lambda referee: referee.export_story(match, viewer=viewer))
    else:
        file = remote.official(server, token, lambda referee: referee.export(match))
    output = output or Path(f"{match}.story.jsonl" if story else f"{match}.jsonl")
    advice = (
        say("Read it with: referee replay {output}", output=output)
        if story
        else say("Check it with: referee verify {output}", output=output)
    )
    answers.save(output, file, as_json, advice)


def verify(
    files: Annotated[list[Path], typer.Argument(metavar="FILE…", help="Evidence files, or folders of them.")],
    public_key: PublicKeys = None,
    receipt: ReceiptFiles = None,
    key: OwnKeys = None,
    workers: Annotated[
        int | None,
        typer.Option(min=1, max=256, metavar="N", show_default="every core", help="Processes to use."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check evidence offline: say what it proves and what it doesn't, or name the first record that fails."""
    from referee_cli.output import audits
    from referee_replay.verify.audit import audit_all, evidence_files, unless_receipts_stray
    from referee_replay.verify.sharing import all_cores
    from referee_replay.verify.trust import read_trust

    trust, files = read_trust(public_key or (), receipt or (), key or ()), evidence_files(files)
    each = audits.with_progress(audit_all(files, trust, workers or all_cores()), len(files))
    found = unless_receipts_stray(each, trust)
    raise typer.Exit(audits.show_audits(files, found, bool(public_key), as_json))


def replay(
    source: Annotated[
        str,
        typer.Argument(metavar="FILE|MATCH", help="Evidence, a bundle or a story; or a match on the server."),
    ],
    at: AtSeq = None,
    eyes: Eyes = "",
    explain: Annotated[
        bool,
        typer.Option(
            "--explain", help="What each player knew before the record, could do, and how long they took."
        ),
    ] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="OUT", help="Write the report, one page that works offline."),
    ] = None,
    transcript: Annotated[
        bool, typer.Option("--transcript", help="Print the match as text that `check` takes.")
    ] = False,
    one_match: Annotated[
        str,
        typer.Option(
            "--match", metavar="ID|ROUND.TABLE", show_default=False, help="Open this match of a bundle."
        ),
    ] = "",
    player: Annotated[
        str,
        typer.Option(metavar="NAME", show_default=False, help="Of a bundle, only what concerns this player."),
    ] = "",
    against: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Hold a story to its match's evidence, or to the bundle."),
    ] = None,
    public_key: PublicKeys = None,
    receipt: ReceiptFiles = None,
    key: OwnKeys = None,
    server: Server = DEFAULT_SERVER,
    token: Token = "",
    as_json: AsJson = False,
) -> None:
    """Show a match at any record, through anyone's eyes; or a tournament's history and standings."""
    from referee_cli.commands import sources
    from referee_cli.output.replay import Replay
    from referee_cli.output.tournament_replay import show_bundle
    from referee_replay import stories, tournaments
    from referee_replay.verify.sharing import all_cores
    from referee_replay.verify.trust import read_trust

    if transcript and explain:
        raise typer.BadParameter(say("Give --transcript or --explain, not both."))
    trust = read_trust(public_key or (), receipt or (), key or ())
    viewer, file = arguments.viewer_named(eyes), sources.file_named(source)
    is_bundle = file is not None and tournaments.holds_bundle(file)
    is_story = isinstance(file, bytes) and stories.is_story(file)
    for is_misplaced, why in (
        (one_match and not is_bundle, say("--match picks a match out of a tournament's bundle.")),
        (player and (one_match or not is_bundle), say("--player is for a whole tournament's bundle.")),
        (against and not is_story, say("--against is for a player's story.")),
        (
            is_bundle and not one_match and (explain or transcript),
            say("That is for one match: name it with --match."),
        ),
    ):
        if is_misplaced:
            raise typer.BadParameter(why)
    if file is None:
        match = Replay(*sources.review_from_server(source, viewer, trust, server, token), at)
    elif one_match:
        evidence = tournaments.match_in(file, one_match)
        match = Replay(
            *sources.review_of_file(evidence, viewer, tournaments.of_one_match(trust, evidence)), at
        )
    elif is_bundle or isinstance(file, Path):
        raise typer.Exit(
            show_bundle(
                tournaments.replay_bundle(file, trust, all_cores()), at, viewer, player, html, as_json
            )
        )
    elif is_story:
        match = Replay(*sources.review_of_story(file, against, viewer, trust), at)
    else:
        match = Replay(*sources.review_of_file(file, viewer, trust), at)
    if html:
        match.write_report(html, tournaments.name_in(file) if file and one_match else "")
    if transcript:
        match.print_transcript(as_json)
    elif explain:
        match.explain(as_json)
    elif html:
        match.tell_of_report(html, as_json)
    else:
        match.show(as_json)
    raise typer.Exit(match.exit_status())


def check(
    transcript: Annotated[Path, typer.Argument(help="A game, written down.")],
    encoding: Encoding = "",
    as_json: AsJson = False,
) -> None:
    """Judge a transcript offline. Edit a line to ask "what if"."""
    from referee_cli.commands import texts
    from referee_cli.output.replay import show_check
    from referee_replay.transcripts.checking import check_transcript

    history, refusal, line = check_transcript(
        texts.given(transcript, encoding),
        lambda name: texts.given(transcript.parent / name.replace("\\", "/"), encoding),
    )
    raise typer.Exit(show_check(history, refusal, line, as_json))
