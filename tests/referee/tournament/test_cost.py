"""What one event costs grows neither with the field nor with what has been undone."""

import sys
from random import Random

from referee.tournament import labels
from referee.tournament.state import Player, evolve
from referee.v1 import tournament_pb2 as pb
from tests.referee.tournament.event import Event, score


def calls_in(work):
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    try:
        work()
    finally:
        sys.setprofile(None)
    return len(calls)


def costs(players, undos):
    event = Event(players)
    namesake = pb.TournamentEvent(registered={"entrants": [{"id": "x", "name": "P1"}]})
    entry = calls_in(lambda: evolve(event.state, [namesake]))
    for _ in range(undos):
        event.start()
        stopped = event.table(players // 2).matches[0]
        undoing = calls_in(lambda: event.do(undo_round={"round": 1, "reason": "wrong list"}))
    event.start()
    late = pb.MatchReport(seq=2, result=score(2, 0))
    late.MergeFrom(stopped)
    late_report = calls_in(lambda: event.do(report_matches={"reports": [late]}))
    assert event.state.abandoned[-1].matches == (late,)
    result = calls_in(lambda: event.report(players // 2, score(2, 0)))
    return entry, undoing / players, late_report, result


def test_an_entry_an_undone_table_and_a_result_cost_the_same_in_any_event():
    small, large = costs(8, 1), costs(90, 6)
    assert max(more / few for few, more in zip(small, large, strict=True)) < 1.2


def test_labels_are_the_same_one_change_at_a_time_as_all_at_once():
    chance, players, meanings = Random(0), {}, {}
    for _ in range(300):
        name = chance.choice(["Ann", "ANN", "Bo", "Cy", "1", "2", "Ann (1)", "bye"])
        named = Player(chance.choice("12345"), name, "", 0)
        players, meanings = labels.with_named(players, meanings, [named], ["bye"])
        for who in players.values():
            others = [one for one in players.values() if one is not who]
            taken = [text.lower() for one in others for text in (one.name, one.id, f"{one.name} ({one.id})")]
            is_shared = who.name.lower() in ("bye", *taken)
            assert who.label == (f"{who.name} ({who.id})" if is_shared else who.name)
