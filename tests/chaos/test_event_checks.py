"""Each check of tournaments, tokens and the library fails on the breach that it is there for."""

import json
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from chaos.checks import Breach, of_answers
from chaos.event_checks import check_event, check_library, check_listed, check_tokens
from chaos.testimony import Answer, EventTestimony, Load
from corpus.envelopes import split
from referee.v1.library_pb2 import LibraryChange
from referee.v1.log_pb2 import Receipt
from referee_replay import replay_tournament

BUNDLE = (Path(__file__).parents[1] / "frozen/1.4/signed/tournament.jsonl").read_bytes()
HEADER = json.loads(BUNDLE.splitlines()[0])


def kinds(findings):
    return [finding.breach for finding in findings]


def test_an_event_is_held_to_its_bundle_and_its_matches():
    replay = replay_tournament(BUNDLE)
    honest = EventTestimony(HEADER["id"], rounds=replay.rounds(), standings=replay.standings(), bundle=BUNDLE)
    log, match = split(BUNDLE)
    results = {match: replay.match(match).view().result}

    def details(told=honest, bundle=BUNDLE, results=results):
        return check_event(told, bundle, results, HEADER["public_key"])

    assert details() == []
    assert kinds(details(bundle=None)) == kinds(details(bundle=split(BUNDLE)[log])) == [Breach.BUNDLE]
    assert kinds(details(replace(honest, bundle=split(BUNDLE)[log]))) == [Breach.BUNDLE]
    assert kinds(
        details(replace(honest, kept=[Receipt(kind="head", tournament_id=log, player_id="1", seq=1)]))
    ) == [Breach.BUNDLE]
    assert kinds(details(replace(honest, answers=[Answer("undo round", "lost")]))) == [Breach.REQUEST]

    other = deepcopy(results)
    other[match].winner = other[match].winner % 2 + 1
    assert kinds(details(results=other)) == [Breach.TWO_RESULTS] * 2
    told = deepcopy(honest)
    told.rounds[0].pairings[0].result.CopyFrom(other[match])
    assert kinds(details(told)) == [Breach.TWO_RESULTS]
    told = deepcopy(honest)
    told.standings[0].wins += 1
    assert kinds(details(told)) == [Breach.TWO_RESULTS] * 2


def test_a_request_counts_once_if_it_was_accepted_and_not_at_all_if_it_was_refused():
    log = [(1, "once"), (2, "twice"), (3, "twice"), (4, "late")]
    honest = [Answer("", "once"), Answer("", "never", refused_at=4), Answer("", "late", refused_at=3)]
    assert kinds(of_answers(honest, log)) == []
    broken = [Answer("", "twice"), Answer("", "never"), Answer("", "once", refused_at=1)]
    assert kinds(of_answers(broken, log)) == [Breach.REQUEST] * 3


def test_orphans_shared_tokens_and_lost_loads_are_found():
    assert kinds(check_listed({"both", "orphan"}, {"both", "missing"})) == [Breach.ORPHAN] * 2
    assert kinds(check_tokens({"own": {"Ann"}, "shared": {"Lucy", "Ned"}})) == [Breach.TOKEN]
    loads = [Load("A", LibraryChange(added=9)), Load("B", LibraryChange(added=1))]
    assert kinds(check_library(loads, {"a", "b"})) == []
    assert kinds(check_library([*loads, Load("C", LibraryChange())], {"b", "c"})) == [Breach.LIBRARY] * 2
