"""A logged match as a transcript that `check` takes to the same end."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise

from referee.games.seats import JUDGE, SEATS, letter
from referee.locales.wording import ENGLISH, speaking
from referee.match.declarations import SETTLING
from referee.match.history import History
from referee.match.narration import narrate
from referee.match.versions import Versions
from referee.text.decoding import lines
from referee.text.typed import printable
from referee.v1 import dispute_pb2 as kinds
from referee.v1.dispute_pb2 import Ruling
from referee.v1.log_pb2 import Record
from referee.v1.match_pb2 import STATUS_PAUSED
from referee_replay.transcripts.rulings import spell_ruling

_DECISIVE = (
    kinds.RULING_KIND_ROUND_LOSS,
    kinds.RULING_KIND_MATCH_LOSS,
    kinds.RULING_KIND_DOUBLE_LOSS,
    kinds.RULING_KIND_DISQUALIFICATION,
    kinds.RULING_KIND_AGREED_DRAW,
    kinds.RULING_KIND_CORRECT_RESULT,
    kinds.RULING_KIND_REPAIR,
    *SETTLING,
)


def write_transcript(history: History, up_to: int) -> str:
    """It holds every secret. What doesn't bear on the game, and what a rewind abandoned, are comments."""
    last = history.state_at(up_to)
    written = list(_header(history))
    standing, field = _standing(history, up_to), last.game.field
    # An objection's call is the only kind that a transcript has.
    is_called = False
    for seq, record in enumerate(history.records[1:up_to], 2):
        is_paused = is_called or seq not in standing
        if seq in standing and _has(record, field):
            is_called = _has(record, "called")
        step = _step(record, _has(record, field), is_called, history.state_at(seq - 1).result is None)
        if record.command.HasField("commitment"):
            continue
        if any(event.called.over_budget for event in record.events):
            step = ""  # It was not carried out.
        elif record.command.ruling.kind in SETTLING and not is_paused:
            # Only in a pause is a declaration settled.
            step = f"judge: pause\n{step}" + "\njudge: resume" * (history.state_at(seq).result is None)
        if not (step and record.command.HasField("action")) or _has(record, "forfeited"):
            with speaking(ENGLISH):  # The file is the same whoever asks for it.
                told = " ".join(sentence.text for sentence in narrate(history.update_at(seq, JUDGE)))
            written.append(f"# record {seq}: {printable(told)}")
        if step and (seq in standing or record.command.ruling.kind == kinds.RULING_KIND_WARNING):
            written.append(step)
        elif step:
            written += (f"# rewound: {line}" for line in step.splitlines())
    if last.status == STATUS_PAUSED and not is_called:
        written.append("judge: pause")
    return "\n".join(written) + "\n"


def _standing(history: History, up_to: int) -> set[int]:
    """The line of play, less each objection that a rewind left to be answered again."""
    line, field = history.line_of_play(up_to), history.latest.game.field
    plays = [history.records[seq - 1] for seq in line if _has(history.records[seq - 1], field)]
    return set(line) - {
        record.link.seq
        for record, following in pairwise(plays)
        if _has(record, "called") and following.command.HasField("action")
    }


def _has(record: Record, kind: str) -> bool:
    return any(event.WhichOneof("kind") == kind for event in record.events)


def _header(history: History) -> Iterator[str]:
    setup = history.records[0].command.begin
    with speaking(ENGLISH):
        decks, cards = history.latest.game.materials(setup)
    yield f"# match {printable(setup.match_id)}"
    yield f"game: {setup.game}"
    # Version 1 is known by the first line alone, so that release 1.0 can still read it.
    if (under := Versions.of(setup)) != (1, 1):
        yield f"rules: {under.game}.{under.referee}  # without this line and the first, the latest apply"
    for seat, name in zip(SEATS, setup.names, strict=True):
        yield f"name {letter(seat)}: {_value(name)}"
    for name, value in sorted(setup.options.items()):
        yield f"option: {_value(f'{name}={value}')}"
    if history.latest.game.has_passes:
        # Otherwise an edited line could be made legal by reading the passes before it as ends of turns.
        yield "passes: all  # without this line, passes of priority may be left out"
    if setup.seed:
        yield f"seed: {setup.seed.hex()}"
    for heading, text in (("cards", cards), ("deck a", decks[0]), ("deck b", decks[1])):
        if text:
            yield f"{heading}:"
            for line in lines(text.rstrip("\r\n")):
                yield f"| {line}" if printable(line) == line else f"|{json.dumps(line)}"


def _step(record: Record, changes_game: bool, is_called: bool, was_on: bool) -> str:
    command = record.command
    if _has(record, "forfeited"):
        return f"judge: match-loss {letter(command.seat)}"
    if _has(record, "came") or _has(record, "left"):
        return ""
    if command.HasField("action"):
        return f"{letter(command.seat)}: {_value(command.action.notation)}"
    if command.HasField("check_clocks") or command.HasField("deadline"):
        seats = record.events[0].timed_out.seats
        return f"clock: {'both' if len(seats) == 2 else letter(seats[0]) if seats else 'match'}"
    if command.ruling.kind == kinds.RULING_KIND_WARNING:
        return f"judge: {spell_ruling(command.ruling, keep_call_open=is_called)}"
    if command.ruling.order:
        return _order(command.ruling, was_on)
    if command.ruling.kind in _DECISIVE:
        return f"judge: {_value(spell_ruling(command.ruling))}"
    # It let a declaration lapse.
    return "judge: no-action" if changes_game and command.HasField("ruling") else ""


def _order(ruling: Ruling, was_on: bool) -> str:
    """A transcript has no tournament, so it has the rulings that come to the same. A void is a comment."""
    if not ruling.HasField("result") or ruling.result.void:
        return ""
    corrected = spell_ruling(Ruling(kind=kinds.RULING_KIND_CORRECT_RESULT, result=ruling.result))
    return "judge: double-loss\n" * was_on + f"judge: {corrected}"


def _value(text: str) -> str:
    is_plain = text == printable(text).strip() and not re.search(r'^"|(^|\s)[#＃](?!\d)', text)
    return text if is_plain else json.dumps(text)
