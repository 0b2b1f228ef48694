"""Forgeries of a bundle."""

from collections.abc import Callable
from random import Random

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from corpus.envelopes import Envelope
from corpus.forging.edits import Edit, backwards, other_seat, plus, without_last
from referee.v1 import log_pb2
from referee.v1.log_pb2 import Record
from referee.v1.tournament_pb2 import PLAYER_STATUS_ACTIVE, TournamentRecord

# Each alters the bundle's parts in place, the log being the first, and says whether it could.
Forgery = Callable[[list[bytes], Ed25519PrivateKey, Random], bool]

_LOG_EDITS = {
    "pairings": Edit("events.round_started.tables", backwards),
    "table's match": Edit("events.round_started.tables.match_id", lambda match_id: match_id[::-1]),
    "seeds of the cut": Edit("events.round_started.seeds", backwards),
    "swaps": Edit("command.start_round.swaps", without_last),
    "lots": Edit("command.begin.seed", lambda seed: seed[::-1]),
    "standings": Edit("events.finished.standings", backwards),
    "points": Edit("events.finished.standings.points", plus(3)),
    "tie-breaker": Edit("events.finished.standings.omw", lambda rate: rate / 2),
    "settled winner": Edit("events.settled.result.winner", other_seat),
    "entered winner": Edit("command.enter_results.results.result.winner", other_seat),
    "reported winner": Edit("command.report_matches.reports.result.winner", other_seat),
    "status": Edit("events.status_changed.status", lambda _: PLAYER_STATUS_ACTIVE),
    "replayed match": Edit("events.replayed.match_id", lambda match_id: match_id[::-1]),
    "entrants": Edit("events.registered.entrants", backwards),
    "organising player": Edit("command.role", {log_pb2.ROLE_ORGANISER: log_pb2.ROLE_PLAYER}.get),
    "reporting judge": Edit("command.role", {log_pb2.ROLE_REFEREE: log_pb2.ROLE_JUDGE}.get),
    "missing consequence": Edit("events", without_last),
}
# Each leaves a match that verifies by itself.
_MATCH_EDITS = {
    "player's name": Edit("command.begin.names", backwards),
    "table's number": Edit("command.begin.tournament.table", plus(1)),
    "table's spectators": Edit("command.begin.closed_to_spectators", lambda closed: not closed),
    "match's history": Edit("link.salt", lambda salt: salt[::-1]),
}


def _in_log(edit: Edit) -> Forgery:
    def forgery(parts: list[bytes], key: Ed25519PrivateKey, rng: Random) -> bool:
        log = Envelope.read(parts[0], TournamentRecord)
        is_altered = edit.apply(log.records, rng) is not None
        parts[0] = log.sealed(key)
        return is_altered

    return forgery


def _in_match(edit: Edit) -> Forgery:
    def forgery(parts: list[bytes], key: Ed25519PrivateKey, rng: Random) -> bool:
        if len(parts) < 2:
            return False
        at = rng.randrange(1, len(parts))
        match = Envelope.read(parts[at], Record)
        is_altered = edit.apply(match.records, rng) is not None
        parts[at] = match.sealed(key)
        return is_altered

    return forgery


def _registered_deck(parts: list[bytes], key: Ed25519PrivateKey, rng: Random) -> bool:
    """In the command and its event alike, so that only the match gives it away."""
    log = Envelope.read(parts[0], TournamentRecord)
    record = log.records[1]
    for entrants in (record.command.registration.entrants, record.events[0].registered.entrants):
        entrants[0].deck, entrants[1].deck = entrants[1].deck, entrants[0].deck
    if pinned := record.command.registration.pins.stock.decks:
        pinned[0].cards[:], pinned[1].cards[:] = list(pinned[1].cards), list(pinned[0].cards)
    parts[0] = log.sealed(key)
    return bool(entrants[0].deck)


def _another_key(parts: list[bytes], key: Ed25519PrivateKey, rng: Random) -> bool:
    stranger = Ed25519PrivateKey.from_private_bytes(rng.randbytes(32))
    parts[1:2] = [Envelope.read(part, Record).sealed(stranger) for part in parts[1:2]]
    return len(parts) > 1


def _rearranged(arrange: Callable[[list[bytes]], list[bytes]]) -> Forgery:
    def forgery(parts: list[bytes], key: Ed25519PrivateKey, rng: Random) -> bool:
        has_matches = len(parts) > 2
        parts[1:] = arrange(parts[1:])
        return has_matches

    return forgery


FORGERIES: dict[str, Forgery] = {
    **{name: _in_log(edit) for name, edit in _LOG_EDITS.items()},
    **{name: _in_match(edit) for name, edit in _MATCH_EDITS.items()},
    "registered deck": _registered_deck,
    "another key": _another_key,
    "missing match": _rearranged(without_last),
    "order of matches": _rearranged(backwards),
    "added match": _rearranged(lambda matches: matches + matches[:1]),
}
