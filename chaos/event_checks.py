"""Holds what the clients were told about tournaments, tokens and the library against what Redis has."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from chaos.checks import Breach, Finding, of_answers
from chaos.testimony import EventTestimony, Load
from referee.tournament import versions
from referee.tournament.snapshot import Snapshot
from referee.v1.result_pb2 import Result
from referee.v1.tournament_pb2 import Standing
from referee_replay.tournaments import replay_bundle
from referee_replay.verify.trust import Trust


def check_event(
    told: EventTestimony, bundle: bytes | None, results: Mapping[str, Result | None], public_key: str
) -> list[Finding]:
    """`bundle` is put together from the logs, and `results` are what each match's own log ends with."""
    found = [Finding(Breach.FAILURE, failure) for failure in told.failures]
    if bundle is None:
        found += [Finding(Breach.BUNDLE, "its log has gone"), *of_answers(told.answers, [])]
    else:
        replayed = replay_bundle(bundle, Trust([public_key], told.kept), 1)
        records, latest = replayed.history.records, replayed.history.latest
        found += of_answers(told.answers, [(one.link.seq, one.command.request_id) for one in records])
        if any(record.command.pass_deadline for record in records):
            found.append(Finding(Breach.EARLY, "a round's deadline passed"))
        if replayed.found.fault is not None:
            found.append(Finding(Breach.BUNDLE, replayed.found.fault.message))
        elif not (latest.state.over and told.bundle):
            waiting = [one.match_id for table in latest.state.open_tables() for one in table.fixtures]
            found.append(Finding(Breach.BUNDLE, f"it stands unfinished, waiting for {waiting}"))
        else:
            found += (Finding(Breach.TWO_RESULTS, one) for one in _disagreements(told, latest, results))
            if _records_in(told.bundle) != _records_in(bundle):
                found.append(Finding(Breach.BUNDLE, "the bundle that was exported has other records"))
    return [Finding(breach, f"event {told.tournament_id}: {detail}") for breach, detail in found]


def check_listed(listed: Set[str], expected: Set[str]) -> Iterator[Finding]:
    for name in sorted(listed - expected):
        yield Finding(Breach.ORPHAN, f"{name} is there, but nobody created it and no table has it")
    for name in sorted(expected - listed):
        yield Finding(Breach.ORPHAN, f"{name} was created, or is at a table, but is not listed")


def check_tokens(holders: Mapping[str, Set[str]]) -> Iterator[Finding]:
    for names in holders.values():
        if len(names) > 1:
            yield Finding(Breach.TOKEN, f"one token went to {' and '.join(sorted(names))}")


def check_library(loads: Sequence[Load], card_ids: Set[str]) -> Iterator[Finding]:
    for number, (new_card, change) in enumerate(loads):
        if new_card.casefold() not in card_ids:
            yield Finding(Breach.LIBRARY, f"{new_card} was loaded, and is not in the library")
        if number and change.added != 1:
            yield Finding(Breach.LIBRARY, f"the load of {new_card} added {change.added} cards")


def _disagreements(
    told: EventTestimony, latest: Snapshot, results: Mapping[str, Result | None]
) -> Iterator[str]:
    state = latest.state
    # Under the earlier rules, a result by hand leaves its match as it was.
    binds_matches = state.version not in versions.TWO_RESULTS
    shown = {(one.round, table.table): table for one in told.rounds for table in one.pairings}
    wins = Counter[str]()
    for table in state.tables():
        where, pairing = (
            f"round {table.round}, table {table.number}",
            shown.pop((table.round, table.number), None),
        )
        if pairing is None or _gist(pairing.result) != _gist(table.result) or pairing.id_a != table.a:
            yield f"{where} was shown otherwise than the bundle has it"
        if not (state.swiss_rounds and state.in_cut(table.round)):
            wins[table.winner] += 1
        if table.fixtures and table.result and (binds_matches or not table.by_hand):
            own = (results.get(fixture.match_id) for fixture in table.fixtures)
            winners = [int(result.winner) for result in own if result and not result.void]
            leader = max((1, 2), key=winners.count) if winners.count(1) != winners.count(2) else 0
            # A series that is forfeited or entered by hand need not have been played out.
            is_cut_short = state.best_of(table.round) > 1 and (table.by_hand or table.forfeited)
            if leader != table.result.winner and not is_cut_short and (winners or not table.by_hand):
                yield f"{where} was won by seat {table.result.winner}, but its matches by {winners}"
    if shown:
        yield f"the tables {sorted(shown)} were shown, and the bundle lacks them"
    for _, fixture in state.fixtures():
        if binds_matches and _gist(results.get(fixture.match_id)) != _gist(fixture.result):
            yield f"match {fixture.match_id} has another result than its table has for it"
    if _lines(told.standings) != _lines(latest.standings):
        yield "the standings were shown otherwise than the bundle has them"
    for line in told.standings:
        if line.wins != wins[line.player_id]:
            yield f"player {line.player_id} stands with {line.wins} wins, and had {wins[line.player_id]}"


def _gist(result: Result | None) -> tuple[object, ...] | None:
    return result and (result.winner, result.double_loss, result.void, result.score.SerializeToString())


def _lines(standings: Iterable[Standing]) -> list[tuple[object, ...]]:
    return [(one.rank, one.player_id, one.points, one.wins, one.losses, one.draws) for one in standings]


def _records_in(bundle: bytes) -> list[bytes]:
    return [line for line in bundle.splitlines() if line.startswith(b'{"type":"record"')]
