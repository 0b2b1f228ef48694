"""Checks a tournament's own records: the chain, and every pairing, result and standing again."""

from dataclasses import dataclass, field

from referee.errors import BadInput, Refusal
from referee.log import chain
from referee.log.chain import BrokenChain, Head
from referee.log.envelope import Envelope, Fault
from referee.tournament.decide import RULES_VERSION, decide
from referee.tournament.state import DROPPED, State, evolve
from referee.v1.log_pb2 import ROLE_JUDGE, ROLE_ORGANISER, ROLE_PLAYER, ROLE_REFEREE
from referee.v1.tournament_pb2 import MatchReport, TournamentCommand, TournamentRecord

# Any other command is the organiser's alone.
_WHO_MAY = {
    "set_status": (ROLE_ORGANISER, ROLE_JUDGE),
    "enter_results": (ROLE_ORGANISER, ROLE_JUDGE),
    "report_matches": (ROLE_REFEREE,),
}
_DONT_FOLLOW = {
    "round_started": "holds pairings that don't follow from the results and the seed",
    "finished": "holds standings that don't follow from the results",
}


@dataclass
class TournamentLog:
    # As far as its first bad record.
    state: State = field(default_factory=State)
    fault: Fault | None = None
    # All that it was told of each match, with the record that says so.
    reports: dict[str, list[tuple[int, MatchReport]]] = field(default_factory=dict)
    swaps: int = 0


def check_log(envelope: Envelope) -> TournamentLog:
    """Raises BadInput only if the log needs a later referee."""
    log, head = TournamentLog(), Head()
    try:
        for stated_hash, data in envelope.records:
            record, head = chain.follow(head, data, stated_hash, TournamentRecord)
            _add(log, record)
            if log.state.setup.tournament_id != envelope.id:
                raise BrokenChain(head.seq, "doesn't belong to the tournament that the header names")
    except BrokenChain as broken:
        log.fault = Fault(f"The tournament's record {broken.seq} {broken.why}.", broken.seq)
    log.fault = log.fault or envelope.fault
    if log.fault is None and (envelope.refusals or not envelope.records):
        log.fault = Fault("A tournament's log has at least one record, and no refusals.")
    return log


def _add(log: TournamentLog, record: TournamentRecord) -> None:
    seq, version = record.link.seq, record.rules_version
    if version > RULES_VERSION:
        raise BadInput(f"This tournament was run under rules version {version}: it needs a later referee.")
    if not _is_permitted(record.command):
        raise BrokenChain(seq, "holds a command that its sender may not give")
    if objection := _objection(log.state, record):
        raise BrokenChain(seq, objection)
    try:
        log.state = evolve(log.state, record.events)
    except Exception as error:  # A forged record can hold anything.
        raise BrokenChain(seq, "can't be replayed") from error
    log.swaps += len(record.command.start_round.swaps)
    for event in record.events:
        if event.HasField("reported"):
            log.reports.setdefault(event.reported.match_id, []).append((seq, event.reported))


def _is_permitted(command: TournamentCommand) -> bool:
    if command.role == ROLE_PLAYER:
        return command.set_status.status == DROPPED
    return command.role in _WHO_MAY.get(command.WhichOneof("kind") or "", (ROLE_ORGANISER,))


def _objection(state: State, record: TournamentRecord) -> str:
    """What today's rules have against a record."""
    try:
        events = decide(state, record.command)
    except (Refusal, BadInput) as no:
        return f"holds a command that is not allowed: {str(no).removesuffix('.')}"
    except Exception:  # A forged record can hold anything.
        return "holds a command that the rules can't decide"
    if events == list(record.events):
        return ""
    kind = next((event.WhichOneof("kind") for event in record.events if event not in events), None)
    return _DONT_FOLLOW.get(kind or "", "holds events that don't follow from its command")
