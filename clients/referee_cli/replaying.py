"""`referee replay`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from referee import limits
from referee.errors import BadInput
from referee.files import read_bytes
from referee.games.seats import JUDGE, SEATS, SPECTATOR, Viewer, letter, sees_secrets
from referee.log.ids import is_id
from referee.match.history import History
from referee.match.narration import narrate
from referee.v1.judge_service_pb2 import ReviewMatchResponse
from referee.v1.match_pb2 import STATUS_OVER
from referee.v1.seat_pb2 import Seat
from referee_cli.failures import NO
from referee_cli.output import listings, terminal
from referee_replay.situations import Situation, situation
from referee_replay.terminal.screen import screen, told, told_refusal
from referee_replay.transcripts.writing import write_transcript
from referee_replay.verify.match import Verification, verify_match
from referee_replay.verify.trust import Trust

if TYPE_CHECKING:
    from referee_client import Referee


class Replay:
    """One viewer's match. Without the right to its evidence, `verification` is None."""

    def __init__(
        self, review: Sequence[ReviewMatchResponse], verification: Verification | None, at: int | None
    ) -> None:
        if at is not None and at > len(review):
            fault = verification and verification.fault
            raise BadInput(
                fault.message
                if fault
                else f"There is no record {at}: the match has records 1 to {len(review)}."
            )
        self._review = review
        self._verification = verification
        self._seq = at or len(review)
        self._view = review[self._seq - 1].update.view

    @classmethod
    def open(cls, source: str, viewer: Viewer, at: int | None, trust: Trust, server: str, token: str) -> Self:
        if is_id(source) and not Path(source).exists():
            from referee_cli import remote

            fetched = remote.call(
                server, token, lambda referee: _fetch(referee, source, viewer), organiser=True
            )
            if isinstance(fetched, list):
                return cls(fetched, None, at)
        else:
            fetched = read_bytes(Path(source), limits.EVIDENCE_BYTES)
        verification = verify_match(fetched, trust)
        if verification.fault and not verification.history.records:
            terminal.warn(f"referee: this evidence does not verify. {verification.fault.message}")
            raise SystemExit(NO)
        return cls(list(verification.history.review(viewer or JUDGE)), verification, at)

    def exit_status(self) -> int:
        if self._verification is None or self._verification.fault is None:
            return 0
        terminal.warn(f"referee: this evidence does not verify. {self._verification.fault.message}")
        return NO

    def show(self, as_json: bool) -> None:
        steps = self._review[: self._seq]
        if as_json:
            timeline = [
                {"seq": step.update.seq, "text": sentence.text, "rule": sentence.rule}
                for step in steps
                for sentence in narrate(step.update)
            ]
            terminal.print_json({"view": self._view, "timeline": timeline})
            return
        show_timeline(steps)
        terminal.show("")
        listings.show_view(self._view)

    def write_report(self, path: Path) -> None:
        from referee_replay.report import render_report

        terminal.save(path, render_report(self._review, self._verification, self._seq).encode())

    def tell_of_report(self, path: Path, as_json: bool) -> None:
        if as_json:
            terminal.print_json({"view": self._view, "file": str(path)})
        else:
            terminal.say(f"Saved {path}. Open it in a browser.")

    def print_transcript(self, as_json: bool) -> None:
        if self._view.viewer != JUDGE:
            raise BadInput("A transcript holds every secret, so it needs the evidence and a judge's eyes.")
        text = write_transcript(self._history(), self._seq)
        if as_json:
            terminal.print_json({"view": self._view, "transcript": text})
        else:
            print(text, end="")

    def explain(self, as_json: bool) -> None:
        seats = [seat for seat in SEATS if sees_secrets(self._view.viewer, seat)]
        if not seats:
            raise BadInput("What a player knew is not for a spectator's eyes.")
        situations = [situation(self._history(), self._seq, seat) for seat in seats]
        if as_json:
            terminal.print_json({"view": self._view, "players": [_as_json(one) for one in situations]})
            return
        terminal.show(*told(self._review[self._seq - 1].update))
        for one in situations:
            _show_situation(one, self._seq)

    def _history(self) -> History:
        if self._verification is None:
            raise BadInput("That needs the match's evidence, which this token can't export yet.")
        return self._verification.history


def show_timeline(steps: Sequence[ReviewMatchResponse]) -> None:
    for step in steps:
        terminal.show(
            *told(step.update), *(told_refusal(refusal, step.update.view) for refusal in step.refusals)
        )


async def _fetch(referee: "Referee", match_id: str, viewer: Viewer) -> bytes | list[ReviewMatchResponse]:
    from referee_client import RefereeError

    try:
        # Exporting a live match is a logged look at its secrets, which a spectator's eyes don't need.
        if viewer != SPECTATOR or (await referee.view(match_id, viewer=viewer)).HasField("result"):
            return await referee.export(match_id)
    except RefereeError as error:
        if error.code.name not in ("PERMISSION_DENIED", "UNAUTHENTICATED"):
            raise
    return await referee.judging.review(match_id, viewer=viewer)


def _as_json(one: Situation) -> dict[str, Any]:
    return {**one._asdict(), "seat": Seat.Name(one.seat)}


def _show_situation(one: Situation, seq: int) -> None:
    name = one.view.names[one.seat - 1]
    terminal.show("")
    terminal.say(f"What {name} ({letter(one.seat)}) knew before record {seq}", "bold underline")
    terminal.show(screen(one.view))
    legal = [action.notation for action in one.view.prompt.legal]
    terminal.say(
        f"Could have done: {', '.join([*legal, 'concede'])}"
        if one.view.status != STATUS_OVER
        else "The match was over."
    )
    if one.deciding_ms is not None:
        seconds = f"{one.deciding_ms / 1000:.1f} s"
        terminal.say(
            f"Did: {one.action}, after {seconds}" if one.action else f"Had been deciding for {seconds}"
        )
