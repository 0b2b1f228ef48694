"""Each check fails on the breach that it is there for."""

from dataclasses import replace
from random import Random

import pytest

from chaos import testimony as told
from chaos.checks import Breach, check_match
from referee.v1.log_pb2 import ROLE_REFEREE, Command
from referee.v1.match_pb2 import Refused, TimeControl
from referee.v1.seat_pb2 import VIEWER_SPECTATOR
from tests.support.matches import MATCH_ID, SIGNER, LocalMatch, match_request


def play(moves=None, request=None):
    """A match, and an honest account of it."""
    match, testimony, rng = LocalMatch(request), told.Testimony(MATCH_ID), Random(1)
    while match.state.result is None and len(testimony.receipts) != moves:
        seat, request_id = rng.choice(match.state.deciding), f"request {match.state.seq + 1}"
        ids = {"request_id": request_id, "prompt_id": match.state.prompt_id(seat)}
        match.submit(match.command(seat, rng.choice(match.legal(seat)), **ids))
        testimony.receipts[request_id] = [match.receipt(match.state.seq)]
    see = testimony.witness(VIEWER_SPECTATOR, 0, stays_to_the_end=moves is None)
    for state in match.history.states:
        see(match.history.update_at(state.seq, VIEWER_SPECTATOR))
    return match, testimony


def breaches(match, testimony, public_key=SIGNER.public_key):
    return {finding.breach for finding in check_match(testimony, match.evidence(), public_key).findings}


def test_an_honest_match_has_no_finding():
    assert breaches(*play()) == set()


def test_a_log_cut_short_has_lost_its_receipt_and_what_was_seen():
    match, testimony = play()
    match.stored.pop()
    assert breaches(match, testimony) == {Breach.LOST_RECEIPT, Breach.LOST_SIGHTING, Breach.UNVERIFIED}


def test_a_receipt_for_a_record_that_was_replaced_is_lost():
    match, testimony = play()
    testimony.receipts["request 3"][0].record_hash = "0" * 64
    assert Breach.LOST_RECEIPT in breaches(match, testimony)


def test_a_signed_receipt_or_a_ruling_that_the_log_lacks_is_lost():
    match, testimony = play()
    assert breaches(match, replace(testimony, rulings=[told.Answer("ruling", "why")])) == {Breach.REQUEST}
    testimony.kept.append(match.receipt(3))
    assert breaches(match, testimony) == set()
    testimony.kept[0].seq += 1
    assert Breach.LOST_RECEIPT in breaches(match, testimony)


def test_an_action_in_the_log_twice_is_found():
    match, testimony = play(moves=3)
    match.append(match.history.records[-1].command, [])
    assert Breach.REPEATED in breaches(match, testimony)


def test_an_action_that_nobody_was_told_of_is_found():
    match, testimony = play()
    del testimony.receipts["request 3"]
    assert breaches(match, testimony) == {Breach.REPEATED}


def test_two_verdicts_on_one_request_are_found():
    match, testimony = play()
    testimony.receipts["request 3"] += testimony.receipts["request 4"]
    assert breaches(match, testimony) == {Breach.TWO_VERDICTS}


def test_a_refusal_that_is_not_in_the_log_is_found():
    match, testimony = play()
    testimony.refusals["another request"] = [Refused(number=1)]
    assert breaches(match, testimony) == {Breach.TWO_VERDICTS}


@pytest.mark.parametrize(
    "spoil",
    [lambda seen: seen.pop(0), lambda seen: seen.pop(3), list.pop, lambda seen: seen.insert(3, seen[3])],
    ids=["no start", "a gap", "no end", "a repeat"],
)
def test_a_stream_that_is_not_whole_is_found(spoil):
    match, testimony = play()
    spoil(testimony.witnesses[0].sightings)
    assert breaches(match, testimony) == {Breach.GAP_OR_REPEAT}


def test_a_stream_that_showed_another_record_is_found():
    match, testimony = play()
    seen = testimony.witnesses[0].sightings
    seen[3] = seen[3]._replace(digest=seen[4].digest)
    assert breaches(match, testimony) == {Breach.LOST_SIGHTING}


def test_a_deadline_must_fire_once_and_not_early():
    match, testimony = play(moves=2, request=match_request(time_control=TimeControl(move_seconds=1)))
    testimony.is_left_to_time_out = True
    assert breaches(match, testimony) == {Breach.DEADLINE, Breach.UNVERIFIED}
    match.now += 1_000
    match.submit(Command(role=ROLE_REFEREE, check_clocks=Command.CheckClocks()))
    assert breaches(match, testimony) == set()
    assert breaches(match, replace(testimony, seconds_at_most=1.0)) == set()
    assert breaches(match, replace(testimony, seconds_at_most=0.5)) == {Breach.EARLY}
    assert breaches(match, replace(testimony, is_left_to_time_out=False)) == {Breach.DEADLINE, Breach.EARLY}
    match.append(match.history.records[-1].command, match.history.records[-1].events)
    assert Breach.DEADLINE in breaches(match, testimony)


def test_a_match_under_another_key_does_not_verify():
    assert breaches(*play(), public_key="0" * 64) == {Breach.UNVERIFIED}
