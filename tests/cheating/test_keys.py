"""Swapping a key."""

import pytest

from referee.games.seats import A, B
from referee.v1.log_pb2 import ROLE_ORGANISER
from referee.v1.match_pb2 import REFUSAL_CODE_OTHER_KEY
from referee.v1.tournament_pb2 import FreedPlace, TournamentCommand
from referee_replay import verify_evidence
from tests.cheating.victims import (
    FALSE_KEY,
    Played,
    as_first_entrant,
    as_seat,
    exported,
    signed_cup,
    signed_match,
)
from tests.support.caveats import codes, with_code
from tests.support.forgery import Forgery, changed


async def test_a_claimed_seat_takes_no_other_key(service):
    match, _ = await signed_match(service)
    assert (await as_seat(service, match.id, A).claim(match.id)).refused.code == REFUSAL_CODE_OTHER_KEY


async def test_a_seat_claimed_first_is_told_to_its_player_and_caught_by_their_key(service):
    match, players = await signed_match(service, claim=False)
    thief = as_seat(service, match.id, A)
    await thief.claim(match.id)
    assert FALSE_KEY.fingerprint in (await match.a.claim(match.id)).refused.message
    await match.a.judging.call(match.id, "That is not my key")
    await thief.act(match.id, "concede")
    played = await exported(service, match, players)

    assert codes(played.audit(played.evidence)) == ["key_disputed"]
    assert "ever held by your key" in played.audit(played.evidence, key_of=A).problem
    with_receipts = played.audit(played.evidence, receipts_of=A)
    assert {"actions_without_receipt", "refusal_not_logged"} <= set(codes(with_receipts))


def test_a_whole_match_played_in_a_players_name_is_clean_until_they_give_their_key_or_a_receipt(bash):
    forgery = bash.forgery(up_to=1).claim(FALSE_KEY, A).claim(bash.keys[1], B)
    evidence = forgery.log(forgery.signed(FALSE_KEY, A, "concede")).evidence()
    audit = bash.audit(evidence)
    assert codes(audit) == []
    assert any(FALSE_KEY.fingerprint in ground for ground in audit.proved)
    assert any("Whose a key is" in limit for limit in audit.limits)
    assert not bash.audit(evidence, key_of=A).verified
    assert bash.audit(evidence, receipts_of=A).seq == 2
    both = [key.fingerprint for key in bash.keys]
    assert both[0] in verify_evidence(evidence, player_keys=both).problem


def test_a_claim_rewritten_afterwards_is_caught_by_the_opponents_signature(bash):
    forgery = bash.forgery(up_to=1).claim(FALSE_KEY, A)
    assert bash.audit(forgery.log(forgery.true[2]).evidence()).seq == 3


def test_a_key_put_into_a_claim_that_it_did_not_sign_is_caught(bash):
    forgery = bash.forgery(up_to=1).claim(FALSE_KEY, A)
    framed = Forgery(forgery.evidence(), bash.signer, up_to=1)
    framed.log(changed(framed.true[1], claim=bash.keys[0].public_key))
    assert bash.audit(framed.evidence(), key_of=A).seq == 2


def test_a_seat_freed_for_the_operators_key_is_named_with_each_move_that_it_made(bash):
    forgery = bash.forgery(up_to=7).rule("free-seat", seat=A).claim(FALSE_KEY, A)
    evidence = forgery.log(forgery.signed(FALSE_KEY, A, "concede")).evidence()
    (caveat,) = bash.audit(evidence).caveats
    assert (caveat.code, caveat.seq, caveat.author, caveat.reason) == (
        "key_replaced",
        8,
        "judge Jo",
        "I say so",
    )
    (caveat,) = with_code(bash.audit(evidence, key_of=A), "actions_without_receipt")
    assert (caveat.seq, FALSE_KEY.fingerprint in caveat.message) == (10, True)


async def test_in_an_event_a_seat_takes_only_the_key_of_its_place(service):
    cup, _ = await signed_cup(service, 2)
    (pairing,) = await cup.start()
    await cup.players[pairing.id_a].tournaments.claim()
    response = await as_seat(service, pairing.match_id, A).claim(pairing.match_id)
    assert response.refused.code == REFUSAL_CODE_OTHER_KEY


async def test_a_place_claimed_first_is_caught_by_its_players_key(service):
    cup, players = await signed_cup(service, 2)
    await as_first_entrant(service, cup).tournaments.claim()
    assert (await cup.players["1"].tournaments.claim()).refused.code == REFUSAL_CODE_OTHER_KEY
    played = Played(await cup.tournaments.export(cup.id), service.settings.keys.signer, players)
    assert played.audit(played.evidence, receipts_of="1").verified
    assert "No place was ever held by your key" in played.audit(played.evidence, key_of="1").problem


def first_match_with(cup, forgery, key):
    match_id, evidence = next(iter(forgery.matches.items()))
    match = Forgery(evidence, cup.signer, up_to=1).claim(key, A)
    forgery.matches[match_id] = match.evidence()
    return forgery.bundle()


@pytest.mark.parametrize("whose", ["the operator's", "the opponent's"])
def test_a_seat_with_another_key_than_its_place_is_caught_in_the_bundle(cup, whose):
    forgery = cup.forgery(up_to=cup.seqs("start_round")[0])
    opponent = cup.players[forgery.state.state.rounds[0][0].b].key
    audit = cup.audit(first_match_with(cup, forgery, FALSE_KEY if whose == "the operator's" else opponent))
    assert (audit.seq, "did not hold their place" in audit.problem) == (2, True)


def test_a_lost_phones_key_that_plays_a_later_round_is_caught(cup):
    started = cup.seqs("start_round")[0]
    victim = cup.forgery(up_to=started).state.state.rounds[0][0].a
    forgery = cup.forgery(up_to=started - 1)
    freed = TournamentCommand(role=ROLE_ORGANISER, free_place=FreedPlace(player_id=victim, reason="Lost"))
    forgery.log(freed, forgery.true[started - 1])
    for match_id, evidence in forgery.matches.items():
        forgery.matches[match_id] = Forgery(evidence, cup.signer, up_to=1).evidence()
    # While the event runs, the key may have claimed the place again since the log was read.
    running = cup.audit(first_match_with(cup, forgery, cup.players[victim].key))
    assert [caveat.seq for caveat in with_code(running, "key_not_in_event")] == [2]
    assert [caveat.reason for caveat in with_code(running, "key_replaced")] == ["Lost"]
    assert not any("Every move" in ground for ground in running.proved)
    forgery.log(TournamentCommand(role=ROLE_ORGANISER, finish={"early": True}))
    assert "did not hold their place" in cup.audit(forgery.bundle()).problem
