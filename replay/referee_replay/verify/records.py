"""Checks the records of any kind of log: the chain, and every command decided again."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from referee.errors import BadInput, CannotJudge, Refusal
from referee.locales.wording import Saying, say
from referee.log import chain
from referee.log.chain import BrokenChain, Head
from referee.log.envelope import Envelope, Fault
from referee.log.kinds import LogKind, State
from referee.text.prose import as_clause
from referee.text.typed import quoted
from referee.v1.log_pb2 import Record
from referee.v1.tournament_pb2 import TournamentRecord

Decided = TypeVar("Decided", Record, TournamentRecord)

_DONT_FOLLOW = {
    "round_started": Saying("holds pairings that don't follow from the results and the seed"),
    "finished": Saying("holds standings that don't follow from the results"),
}


def decided_again(
    kind: LogKind[Decided, State], envelope: Envelope, past: Sequence[State] = ()
) -> Iterator[tuple[Decided, State]]:
    """Each sound record, with the events as decided now, and the state after it.

    Raises BrokenChain at the first that isn't, or CannotJudge. The caller keeps `past` up to date.
    """
    head, requests = Head(), set()
    state: State | None = None
    for stated_hash, data in envelope.records:
        record, head = chain.follow(head, data, stated_hash, kind.record_type)
        kind.check_judgeable(record)
        if head.seq == 1 and not (envelope.id and kind.id_begun_by(record) == envelope.id):
            if isinstance(record, Record):
                raise BrokenChain(1, say("doesn't begin the match that the header names"))
            raise BrokenChain(1, say("doesn't begin the tournament that the header names"))
        if (request := kind.request_key(record)) and request in requests:
            raise BrokenChain(head.seq, say("applies a request for the second time"))
        requests.add(request)
        events = _events(kind, state, record)
        if not kind.agrees(state, record, events):
            odd = next((event.WhichOneof("kind") for event in record.events if event not in events), None)
            why = str(_DONT_FOLLOW.get(odd or "") or say("holds events that don't follow from its command"))
            raise BrokenChain(head.seq, why)
        try:
            state = kind.with_hash(kind.evolve_agreed(state, record, past, events), head.hash)
        except Exception as error:  # A forged record can hold anything.
            raise BrokenChain(head.seq, say("can't be replayed")) from error
        yield record, state


def fault_at(broken: BrokenChain) -> Fault:
    """Of a match's record, or a story's."""
    return Fault(say("Record {seq} {why}.", seq=broken.seq, why=broken.why), broken.seq)


def _events(kind: LogKind[Decided, State], state: State | None, record: Decided) -> Sequence[Any]:
    try:
        kind.check_stored(state, record)
        return kind.decide(state, record, record.link.time_ms)
    except CannotJudge:
        raise
    except Refusal as refusal:
        move = record.command.action.notation if isinstance(record, Record) else ""
        rule, fault = refusal.rule, as_clause(refusal.message)
        if move:
            why = say(
                "holds an illegal move, {move}. {rule}: {fault}", move=quoted(move), rule=rule, fault=fault
            )
        else:
            why = say("holds an illegal command. {rule}: {fault}", rule=rule, fault=fault)
    except BadInput as error:
        why = say("holds a command that is not valid: {fault}", fault=as_clause(str(error)))
    except Exception:  # A forged record can hold anything.
        why = say("holds a command that the rules can't decide")
    raise BrokenChain(record.link.seq, why)
