"""`judge …`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from referee_cli.commands.lazy import arguments, belongings, listings, remote, say, terminal
from referee_cli.commands.options import (
    DEFAULT_SERVER,
    LARGEST_SEQ,
    AsJson,
    AtSeq,
    Eyes,
    Fingerprint,
    KeyFile,
    MatchId,
    RequestId,
    Server,
    Token,
    command_group,
)

if TYPE_CHECKING:
    from referee.v1.dispute_pb2 import Ruling
    from referee.v1.judge_service_pb2 import RuleResponse
    from referee_client import Referee

app = command_group("Appoint judges, call one, and rule.")

Name = Annotated[str, typer.Argument(help="The judge's name, as rulings will show it.")]
Message = Annotated[
    list[str], typer.Argument(metavar="MESSAGE", help="Only you and the judges read it during the match.")
]
AboutRecord = Annotated[
    int, typer.Option("--about", metavar="SEQ", min=0, max=LARGEST_SEQ, show_default=False, help="A record.")
]
Reason = Annotated[str, typer.Option(help="Both players and spectators read it.")]
CallSeq = Annotated[
    int,
    typer.Option(
        "--call",
        metavar="SEQ",
        min=0,
        max=LARGEST_SEQ,
        show_default="the oldest",
        help="The call to answer. The ruling is refused if someone else has answered it.",
    ),
]
Yes = Annotated[bool, typer.Option("--yes", help="Confirm without being asked.")]
KeepCallOpen = Annotated[bool, typer.Option("--keep-call-open", help="Answer no call: more rulings follow.")]


@app.command(rich_help_panel="Organiser")
def appoint(
    name: Name,
    request_id: RequestId = "",
    server: Server = DEFAULT_SERVER,
    token: Token = "",
    as_json: AsJson = False,
) -> None:
    """Appoint a judge, and print their token."""
    appointed = remote.official(
        server, token, lambda referee: referee.judging.appoint(name, request_id=request_id)
    )
    if as_json:
        terminal.print_json(appointed)
    else:
        terminal.tell(say("{name} is a judge. Their token: {token}", name=name, token=appointed.token))


@app.command(rich_help_panel="Organiser")
def revoke(
    name: Name,
    request_id: RequestId = "",
    server: Server = DEFAULT_SERVER,
    token: Token = "",
    as_json: AsJson = False,
) -> None:
    """Revoke a judge's token. Their rulings stand."""
    remote.official(server, token, lambda referee: referee.judging.revoke(name, request_id=request_id))
    if as_json:
        terminal.print_json({"revoked": name})
    else:
        terminal.tell(say("{name} is no longer a judge.", name=name))


@app.command("list", rich_help_panel="Organiser")
def list_judges(server: Server = DEFAULT_SERVER, token: Token = "", as_json: AsJson = False) -> None:
    """List the judges."""
    names = remote.official(server, token, lambda referee: referee.judging.judges())
    if as_json:
        terminal.print_json({"names": names})
        return
    for name in names or [say("There are no judges.")]:
        terminal.tell(name)


@app.command(rich_help_panel="Player")
def call(
    match: MatchId,
    message: Message,
    about: AboutRecord = 0,
    refusal: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=0,
            max=LARGEST_SEQ,
            show_default=False,
            help="One of your refusals, by its number.",
        ),
    ] = 0,
    appeal: Annotated[
        bool, typer.Option("--appeal", help="Appeal to the organiser against a ruling: once a match.")
    ] = False,
    key: KeyFile = None,
    request_id: RequestId = "",
    server: Server = DEFAULT_SERVER,
    token: Token = "",
    as_json: AsJson = False,
) -> None:
    """Call a judge, or appeal. The match pauses until the answer."""
    response = remote.call(
        server,
        token,
        lambda referee: referee.judging.call(
            match,
            " ".join(message),
            about_seq=about,
            about_refusal=refusal,
            appeal=appeal,
            request_id=request_id,
        ),
        belongings.key_given(key),
    )
    if response.view.HasField("signing"):
        belongings.keep_in_own_file(
            response.accepted.receipt if response.HasField("accepted") else response.refusal_receipt
        )
    listings.show_verdict(response, as_json)


@app.command(rich_help_panel="Judge")
def calls(
    follow: Annotated[bool, typer.Option("--follow", help="Keep showing calls as they come.")] = False,
    server: Server = DEFAULT_SERVER,
    token: Token = "",
    as_json: AsJson = False,
) -> None:
    """Show the open calls, oldest first."""

    async def show(referee: "Referee") -> None:
        async for open_calls in referee.judging.watch_calls():
            if as_json:
                terminal.print_json({"calls": open_calls})
            else:
                listings.show_calls(open_calls)
            if not follow:
                return

    remote.official(server, token, show)


@app.command(rich_help_panel="Judge")
def look(
    match: MatchId,
    at: AtSeq = None,
    eyes: Eyes = "",
    server: Server = DEFAULT_SERVER,
    token: Token = "",
    as_json: AsJson = False,
) -> None:
    """Show a match's timeline, refusals and table. At a live match, the look is logged."""
    from referee_cli.output.replay import Replay

    viewer = arguments.viewer_named(eyes)
    review = remote.official(server, token, lambda referee: referee.judging.review(match, viewer=viewer))
    Replay(review, None, at).show(as_json)


@app.command(rich_help_panel="Judge")
def rule(
    match: MatchId,
    ruling: Annotated[
        str,
        typer.Argument(
            help="no-action, note, warning, extra-time, pause, resume, round-loss, match-loss, double-loss, "
            "disqualification, agreed-draw, correct-result, repair or free-seat; on a declaration, uphold, "
            "reject or replace."
        ),
    ],
    reason: Reason,
    seat: Annotated[
        str,
        typer.Option(
            metavar="a|b", show_default=False, help="Who is warned, loses, gets time, repairs or is freed."
        ),
    ] = "",
    seconds: Annotated[
        int,
        typer.Option(
            min=0, max=LARGEST_SEQ, show_default=False, help="Extra time; without --seat, for the match."
        ),
    ] = 0,
    result: Annotated[
        str,
        typer.Option(show_default=False, help="a, b, draw or double-loss, perhaps with a score: 'b 1-2'."),
    ] = "",
    sentences: Annotated[
        str, typer.Option(show_default=False, help="For replace and repair, in the effect language.")
    ] = "",
    card: Annotated[str, typer.Option(show_default=False, help="A repair's 'this'.")] = "",
    fingerprint: Fingerprint = "",
    yes: Yes = False,
    call: CallSeq = 0,
    keep_call_open: KeepCallOpen = False,
    request_id: RequestId = "",
    server: Server = DEFAULT_SERVER,
    token: Token = "",
    as_json: AsJson = False,
) -> None:
    """Give a ruling. It answers the open call. At a terminal, one that ends a match asks first."""
    from referee.v1.dispute_pb2 import Ruling
    from referee_replay.transcripts.rulings import read_result

    given = Ruling(
        kind=arguments.ruling_named(ruling),
        reason=reason,
        seat=arguments.seat_named(seat),
        seconds=seconds,
        result=read_result(result) if result else None,
        sentences=sentences,
        card=card,
        fingerprint=fingerprint,
        call_seq=call,
        keep_call_open=keep_call_open,
    )
    notes = _said_first(server, token, match, given)
    question = _question(given) or (say("Go ahead?") if notes else "")
    may_ask = not (yes or as_json) and sys.stdin.isatty()

    def send(unless_it_ends: bool) -> "RuleResponse":
        return remote.official(
            server,
            token,
            lambda referee: referee.judging.rule(
                match, given, unless_it_ends=unless_it_ends, request_id=request_id
            ),
        )

    if question and may_ask:
        _confirm(question)
    # A card's effect may end the match too, which only the referee can tell.
    response = send(unless_it_ends=may_ask and not question)
    if response.HasField("would_end"):
        terminal.warn(response.would_end.reason)
        _confirm(say("That ruling ends the match. Go ahead?"))
        response = send(unless_it_ends=False)
    listings.show_verdict(response, as_json)


@app.command(rich_help_panel="Judge")
def rewind(
    match: MatchId,
    to: Annotated[
        int, typer.Argument(metavar="SEQ", min=1, max=LARGEST_SEQ, help="The last record that stands.")
    ],
    reason: Reason,
    yes: Yes = False,
    call: CallSeq = 0,
    keep_call_open: KeepCallOpen = False,
    request_id: RequestId = "",
    server: Server = DEFAULT_SERVER,
    token: Token = "",
    as_json: AsJson = False,
) -> None:
    """Take a match back to an earlier record, after showing what the players have seen since."""
    from referee.v1.dispute_pb2 import RULING_KIND_REWIND, Ruling

    preview = remote.official(server, token, lambda referee: referee.judging.preview_rewind(match, to))
    if not as_json:
        listings.show_disclosures(preview, to)
    given = Ruling(
        kind=RULING_KIND_REWIND, reason=reason, to_seq=to, call_seq=call, keep_call_open=keep_call_open
    )
    _said_first(server, token, match, given)
    if not yes and (as_json or not terminal.confirms(say("Go back to record {to}?", to=to))):
        if as_json:
            terminal.print_json({"seen": list(preview.seen), "seq": preview.seq})
        terminal.warn(say("Nothing was rewound. --yes confirms without asking."))
        raise typer.Exit(1)
    response = remote.official(
        server,
        token,
        lambda referee: referee.judging.rule(match, given, previewed_seq=preview.seq, request_id=request_id),
    )
    listings.show_verdict(response, as_json)


def _confirm(question: str) -> None:
    if not terminal.confirms(question):
        terminal.warn(say("Nothing was changed."))
        raise typer.Exit(1)


def _question(ruling: "Ruling") -> str:
    """For a ruling that may end its match. Nothing for any other, or if it lacks its seat and is refused."""
    from referee.games.seats import letter
    from referee.v1 import dispute_pb2 as kinds

    questions = {
        kinds.RULING_KIND_DOUBLE_LOSS: say("End the match, with a loss for both players?"),
        kinds.RULING_KIND_AGREED_DRAW: say("End the match as a draw?"),
        kinds.RULING_KIND_CORRECT_RESULT: say("Give the match this result?"),
    }
    if ruling.seat:
        seat = letter(ruling.seat)
        questions |= {
            kinds.RULING_KIND_ROUND_LOSS: say(
                "Give seat {seat} a round loss, which may end the match?", seat=seat
            ),
            kinds.RULING_KIND_MATCH_LOSS: say("End the match, with a loss for seat {seat}?", seat=seat),
            kinds.RULING_KIND_DISQUALIFICATION: say("Disqualify the player in seat {seat}?", seat=seat),
        }
    return questions.get(ruling.kind, "")


def _said_first(server: str, token: str, match: str, ruling: "Ruling") -> list[str]:
    """What it would do to other matches."""
    from referee.match.orders import KINDS

    if ruling.kind not in KINDS:
        return []
    notes = remote.official(server, token, lambda referee: referee.judging.preview_ruling(match, ruling))
    for note in notes:
        terminal.warn(note)
    return notes
