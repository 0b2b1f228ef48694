"""What judges and the referee's clock did to a match, and the calls that its file can't back."""

from collections import Counter
from collections.abc import Container, Iterator

from referee.locales.sentences import filled
from referee.locales.wording import say
from referee.match.history import History
from referee.match.narration import deed_of, narrate_result
from referee.match.state import MatchState
from referee.text.prose import paragraph
from referee.v1.dispute_pb2 import RULING_KIND_FREE_SEAT
from referee.v1.log_pb2 import Record
from referee_replay.verify.caveats.caveat import Code, Note, key_freed, official, player


def notes(history: History, told: Container[int]) -> Iterator[Note]:
    """The rulings of the records in `told` have a caveat already."""
    refusals = Counter(refusal.command.seat for refusal in history.refusals)
    for before, record, after in zip(history.states, history.records[1:], history.states[1:], strict=False):
        command, seq = record.command, after.seq
        match command.WhichOneof("kind"):
            case "ruling":
                if seq not in told or after.result_seq == seq:
                    yield _ruling(before, record, after)
                yield from _voided(before, record, after)
            case "action" if record.events and record.events[0].called.over_budget:
                who = player(after.setup.names, command.seat)
                text = say(
                    "“{action}” by {who} took more work than the game allows, and was not carried out. "
                    "That it did may have told of hidden cards.",
                    action=record.events[0].called.message,
                    who=who,
                )
                yield Note("over_budget", text, seq, who)
            case "deadline":
                text = paragraph(
                    say("the round's deadline passed first, on the referee's word alone."), _outcome(after)
                )
                yield Note("clock_ran_out", text, seq)
            case "check_clocks" if before.lobby is None:
                text = paragraph(say("a clock ran out, on the referee's word alone."), _outcome(after))
                yield Note("clock_ran_out", text, seq)
            case "call" if command.call.without_key:
                who = say(
                    "someone with the token of {player}", player=player(after.setup.names, command.seat)
                )
                text = say(
                    "{who}, but without the seat's key, called a judge. The key may not be the player's.",
                    who=who,
                )
                yield Note("key_disputed", text, seq, who)
            case "call" if command.call.about_refusal > refusals[command.seat]:
                who = player(after.setup.names, command.seat)
                yield Note(
                    "refusal_missing",
                    say("{who} called about a refusal that is not in this file.", who=who),
                    seq,
                )


def _ruling(before: MatchState, record: Record, after: MatchState) -> Note:
    ruling, author = filled(record.events[0].ruled.ruling), official(record.command)
    said = [say("{who} {deed}.", who=author, deed=deed_of(ruling, after.setup.names))]
    code: Code = "ruling"
    if ruling.kind == RULING_KIND_FREE_SEAT and before.signing is not None:
        old = before.signing.holders[ruling.seat - 1].fingerprint
        code = "key_replaced"
        said.append(key_freed(old))
    elif before.result is not None and before.result_seq != after.result_seq:
        code = "result_overridden"
        was = narrate_result(before.result, after.setup.names).text
        said += [
            _outcome(after),
            say("That overrides the result of record {seq}: {result}", seq=before.result_seq, result=was),
        ]
    elif after.result_seq == after.seq:
        code = "result_by_hand"
        said.append(_outcome(after))
    elif ruling.to_seq:
        code = "rewound"
        said.append(say("What was seen in between can't be unseen."))
    return Note(code, paragraph(*said), after.seq, author, ruling.reason)


def _voided(before: MatchState, record: Record, after: MatchState) -> Iterator[Note]:
    """Once both are in, a client sends its choice: the operator may have it without logging it."""
    if before.signing is None or after.signing is None or after.result is not None:
        return
    if any(one and one.opposing_seq for one in before.signing.pledges) and not any(after.signing.pledges):
        author, opened = official(record.command), before.signing.half_open_since
        if opened:
            deed = say(
                "{author} voided the commitments after record {opened} had opened one.",
                author=author,
                opened=opened,
            )
        else:
            deed = say("{author} voided the commitments when both were due to be opened.", author=author)
        text = paragraph(deed, say("The operator may have known a choice by then."))
        yield Note("commitment_voided", text, after.seq, author, filled(record.command.ruling).reason)


def _outcome(state: MatchState) -> str:
    if state.result is None or state.result_seq != state.seq:
        return ""
    return narrate_result(state.result, state.setup.names).text
