"""The service's answers, for a person to read."""

import time
from collections.abc import Iterator, Sequence

import typer

from referee.games.seats import SEATS, letter
from referee.locales.wording import Saying, listed, say, say_as
from referee.match.narration import narrate_result, told_over_budget
from referee.match.rulings import WORD_BY_KIND
from referee.text.prose import joined
from referee.text.typed import printable
from referee.v1.dispute_pb2 import Call
from referee.v1.judge_service_pb2 import CallJudgeResponse, OpenCall, PreviewRewindResponse, RuleResponse
from referee.v1.match_pb2 import STATUS_PAUSED, View
from referee.v1.match_service_pb2 import (
    ClaimSeatResponse,
    GameInfo,
    ListMatchesResponse,
    MatchSummary,
    SubmitActionResponse,
)
from referee.v1.staff_pb2 import Penalties
from referee_admin.outcome import COUNTED, Outcome
from referee_cli.output import terminal
from referee_cli.output.failures import NO
from referee_client.signed_requests import own_part
from referee_replay.terminal.screen import refusal_line, screen

_PENALTIES = {
    "warning": Saying("warning"),
    "round-loss": Saying("round loss"),
    "match-loss": Saying("match loss"),
    "double-loss": Saying("double loss"),
    "disqualification": Saying("disqualification"),
}


def show_view(view: View) -> None:
    terminal.show(screen(view))
    if view.HasField("signing"):
        keys = (
            f"{view.names[part.seat - 1]} {part.claim.fingerprint or say('none yet')}"
            for part in view.signing.players
        )
        terminal.tell(say("Keys: {keys}", keys=" · ".join(keys)), "dim")
    if view.HasField("prompt"):
        terminal.tell(f"{view.prompt.text} {', '.join(action.notation for action in view.prompt.legal)}")
    elif view.waiting_for:
        terminal.tell(
            say("Waiting for {names}.", names=listed([view.names[seat - 1] for seat in view.waiting_for])),
            "dim",
        )


def show_verdict(
    response: SubmitActionResponse | CallJudgeResponse | RuleResponse, as_json: bool, with_table: bool = False
) -> None:
    """Ends the command with status 1 after a refusal."""
    is_refused = response.HasField("refused")
    if as_json:
        terminal.print_json(response)
    elif is_refused:
        terminal.show(refusal_line(response.refused))
    else:
        terminal.tell(say("Accepted, as record {seq}.", seq=response.accepted.seq), "green")
        view = response.view
        if with_table:
            show_view(view)
        elif view.HasField("result"):
            terminal.tell(narrate_result(view.result, view.names).text)
        else:
            terminal.tell(
                say("The match is paused.") if view.status == STATUS_PAUSED else say("Play goes on.")
            )
    if is_refused:
        raise typer.Exit(NO)


def show_claim(response: ClaimSeatResponse, as_json: bool) -> None:
    """Ends the command with status 1 after a refusal."""
    if as_json:
        terminal.print_json(response)
    elif response.HasField("refused"):
        terminal.show(refusal_line(response.refused))
    else:
        part = own_part(response.view)
        name = response.view.names[part.seat - 1]
        terminal.tell(
            say(
                "Your key, {fingerprint}, holds the seat of {name}.",
                fingerprint=part.claim.fingerprint,
                name=name,
            ),
            "green",
        )
    if response.HasField("refused"):
        raise typer.Exit(NO)


def show_matches(page: ListMatchesResponse) -> None:
    if not page.matches:
        terminal.tell(say("There are no matches."))
        return
    table = terminal.table(
        say_as("a heading", "match"),
        say_as("a heading", "game"),
        say_as("who plays", "players"),
        say_as("a heading", "records"),
        say_as("a heading", "state"),
    )
    table.columns[0].min_width = len(page.matches[0].match_id)
    for match in page.matches:
        players = printable(say(" v ").join(match.names))
        table.add_row(match.match_id, match.game, players, str(match.seq), printable(_state(match)))
    terminal.show(table)
    if page.next_page_token:
        terminal.tell(
            say("For more, add --page-token {next_page_token}", next_page_token=page.next_page_token), "dim"
        )


def _state(match: MatchSummary) -> str:
    if match.HasField("result"):
        return narrate_result(match.result, match.names).text
    return match.damage or (say("paused") if match.status == STATUS_PAUSED else say("playing"))


def show_games(games: Sequence[GameInfo]) -> None:
    for game in games:
        terminal.tell(f"{game.id}: {game.title}", "bold")
        for option in game.options:
            terminal.tell(f"  --option {option.name}=…  {option.help}")
        for deck in game.starter_decks:
            terminal.tell("  --deck " + deck.name)


def show_calls(calls: Sequence[OpenCall]) -> None:
    if not calls:
        terminal.tell(say("No calls are open."))
    for open_call in calls:
        match, call = open_call.match, open_call.call
        minutes, seconds = divmod(max(0, round(time.time() - call.time_ms / 1000)), 60)
        waited = f"{minutes}:{seconds:02}"
        terminal.tell(
            say(
                "Match {match_id}, table {table}: record {seq}, waiting {waited}",
                match_id=match.match_id,
                table=match.tournament.table,
                seq=call.seq,
                waited=waited,
            )
            if match.tournament.table
            else say(
                "Match {match_id}: record {seq}, waiting {waited}",
                match_id=match.match_id,
                seq=call.seq,
                waited=waited,
            ),
            "bold",
        )
        (_show_objection if call.HasField("declaration") else _show_call)(call, match.names)
        for line in _penalty_lines(open_call.penalties):
            terminal.tell("  " + say("Before: {penalty}", penalty=line), "yellow")
        command = f"referee judge rule {match.match_id} RULING --call {call.seq}"
        terminal.tell("  " + say("Answer with: {command}", command=command), "dim")


def show_penalties(penalties: Penalties) -> None:
    for line in _penalty_lines(penalties):
        terminal.tell(line, "yellow")


def _penalty_lines(penalties: Penalties) -> Iterator[str]:
    for one in penalties.given:
        penalty = str(_PENALTIES.get(word := WORD_BY_KIND[one.kind], word))
        penalty = say("{penalty} (taken back)", penalty=penalty) if one.taken_back else penalty
        if one.round:
            yield say(
                "{player}, {penalty} in round {round}. {author}: “{reason}”",
                player=one.player,
                penalty=penalty,
                round=one.round,
                author=one.author,
                reason=one.reason,
            )
        else:
            yield say(
                "{player}, {penalty} before round 1. {author}: “{reason}”",
                player=one.player,
                penalty=penalty,
                author=one.author,
                reason=one.reason,
            )
    if matches := penalties.unread_match_ids:
        yield say("Any penalties in these matches can't be read: {matches}.", matches=joined(matches))


def _show_call(call: Call, names: Sequence[str]) -> None:
    if call.over_budget:
        terminal.tell("  " + told_over_budget(call, names))
        terminal.tell("  " + say("Rewind, repair the position, or give a result (REF-16)."))
        terminal.tell("  " + say("If a declaration is waiting, reject or replace it."))
        return
    who, about = f"{names[call.seat - 1]} ({letter(call.seat)})", ""
    if call.about_seq:
        about += say(" about record {about_seq}", about_seq=call.about_seq)
    if call.about_refusal:
        about += say(" about refusal {about_refusal}", about_refusal=call.about_refusal)
    if call.without_key:
        about += say(", without the seat's key")
    if call.appeal:
        terminal.tell(
            "  "
            + say(
                "{who} appeals to the organiser{about}: “{message}”",
                who=who,
                about=about,
                message=call.message,
            )
        )
    else:
        terminal.tell(
            "  " + say("{who} calls{about}: “{message}”", who=who, about=about, message=call.message)
        )


def _show_objection(call: Call, names: Sequence[str]) -> None:
    declared = call.declaration
    objector, declarer = (f"{names[seat - 1]} ({letter(seat)})" for seat in (call.seat, declared.seat))
    terminal.tell(
        "  "
        + say("{objector} doesn't agree to what {declarer} declares.", objector=objector, declarer=declarer)
    )
    for label, text in (
        (say("Card:"), f"{declared.card_name} ({declared.card})"),
        (say("Printed:"), " ".join(declared.printed.split()) or say("not in this match: read the card")),
        (say("Declared:"), declared.sentences),
    ):
        terminal.tell(f"  {terminal.padded(label, 9)} {text}")
    terminal.tell("  " + say("Rule with uphold, reject, or replace --sentences '…'."), "dim")


def show_disclosures(preview: PreviewRewindResponse, to_seq: int) -> None:
    for seat in SEATS:
        seen = [one for one in preview.seen if one.seat == seat]
        if seen:
            terminal.tell(
                say("Since record {to_seq}, seat {seat} has seen:", to_seq=to_seq, seat=letter(seat)), "bold"
            )
        else:
            terminal.tell(
                say(
                    "Since record {to_seq}, seat {seat} has seen nothing that was hidden.",
                    to_seq=to_seq,
                    seat=letter(seat),
                ),
                "bold",
            )
        for one in seen:
            terminal.tell(f"{one.seq:>4}  {one.text}")


def show_outcome(outcome: Outcome, heading: str, as_json: bool) -> int:
    """Returns the exit status."""
    if as_json:
        terminal.print_json({**outcome.counts, "problems": [{"message": one} for one in outcome.problems]})
    else:
        terminal.tell(heading, "bold")
        for name, count in outcome.counts.items():
            terminal.tell(f"  {terminal.padded(str(COUNTED.get(name, name)), 20)}{count:>10,}")
        for problem in outcome.problems:
            terminal.tell(f"✗ {problem}", "red")
    return NO if outcome.problems else 0
