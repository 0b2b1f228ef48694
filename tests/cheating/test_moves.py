"""Forging, dropping, reordering and replaying a move."""

from unittest.mock import patch

import pytest

from referee.errors import Refusal
from referee.games.seats import A, B
from referee.match.actions import read_action
from referee.v1.dispute_pb2 import Call
from referee.v1.log_pb2 import ROLE_PLAYER, Command
from referee.v1.match_pb2 import Action
from referee.v1.match_service_pb2 import SubmitActionRequest
from referee.v1.match_service_pb2_grpc import MatchServiceStub
from referee_client import signed_requests as requests
from referee_replay import verify_evidence
from tests.cheating.victims import FALSE_KEY, as_first_entrant, as_seat, exported, signed_match
from tests.support.caveats import codes, with_code
from tests.support.forgery import Forgery, changed
from tests.support.tournaments import Cup


async def send(client, match_id, request):
    request.match_id = match_id
    stub = MatchServiceStub(client.connection.channel)
    return await client.connection.call(stub.SubmitAction, request, client.token)


def concession(key, view):
    return requests.action(key, view, Action(notation="concede"), "", "the request")


async def test_a_move_with_a_minted_token_is_refused_and_leaves_no_trace(service):
    match, _ = await signed_match(service)
    thief, view = as_seat(service, match.id, A), await match.a.view(match.id)
    for request in (SubmitActionRequest(action={"notation": "concede"}), concession(FALSE_KEY, view)):
        refused = (await send(thief, match.id, request)).refused
        assert (refused.rule, refused.number) == ("REF-13", 0)
    assert (await match.a.view(match.id)).seq == view.seq


async def test_a_signed_move_is_refused_in_another_match_and_seat_even_if_one_key_holds_them_all(service):
    (one, _), (two, _) = [await signed_match(service, claim=False) for _ in range(2)]
    seats = [(match.id, as_seat(service, match.id, seat)) for match in (one, two) for seat in (A, B)]
    for match_id, client in seats:
        await client.claim(match_id)
    request = concession(FALSE_KEY, await seats[0][1].view(one.id))
    answers = [await send(client, match_id, request) for match_id, client in reversed(seats)]
    assert [answer.refused.rule for answer in answers] == ["REF-13"] * 3 + [""]


@pytest.mark.parametrize("signature", ["none", "the operator's", "an earlier move's"])
def test_a_forged_move_is_caught_by_the_file_alone(bash, signature):
    seq = bash.seqs("action")[3]
    forgery = bash.forgery(up_to=seq)
    earlier = forgery.true[bash.seqs("action", A)[0] - 1]
    forged = {
        "none": forgery.unsigned(A, "concede", request_id="r"),
        "the operator's": forgery.signed(FALSE_KEY, A, "concede"),
        "an earlier move's": forgery.unsigned(
            A, "concede", request_id="r", signature=earlier.command.signature
        ),
    }[signature]
    audit = bash.audit(forgery.log(forged).evidence())
    assert (audit.seq, "REF-13" in audit.problem) == (seq + 1, True)


@pytest.mark.parametrize("where", ["both forms", "only the typed form", "beside the signed notation"])
def test_a_move_changed_under_its_signature_is_caught(memories, where):
    seq = memories.seqs("action", A)[-1]
    forgery = memories.forgery(up_to=seq - 1)
    forged = changed(forgery.true[seq - 1], action=read_action(forgery.state.game, "mulligan"))
    if where == "only the typed form":
        forged.action.notation = "keep"
    elif where == "beside the signed notation":
        forged.signature.notation = "keep"
    assert memories.audit(forgery.log(forged).evidence()).seq == seq


def test_a_record_dropped_from_the_middle_is_caught_by_the_next_signature(bash):
    forgery = (
        bash.forgery(up_to=bash.seqs("action")[1]).rule("warning", seat=B).choose(bash.keys, "hit 1", "hit 9")
    )
    warned = forgery.seq - 4
    cleaned = Forgery(forgery.evidence(), bash.signer, up_to=warned - 1)
    audit = bash.audit(cleaned.log(cleaned.true[warned]).evidence())
    assert (audit.seq, "not the one in this log" in audit.problem) == (warned, True)


def test_a_choice_of_both_players_dropped_whole_is_caught(bash):
    forgery = bash.forgery(up_to=3)
    later = forgery.true[bash.seqs("commitment")[2] - 1]
    # Notes fill the gap, so that the record which was signed on exists.
    while forgery.seq < later.link.seq - 1:
        forgery.rule("note")
    with patch("referee.match.decide._check_prompt"):
        forgery.log(later)
    assert "not the one in this log" in bash.audit(forgery.evidence()).problem


def test_moves_put_in_another_order_are_caught(bash):
    forgery = (
        bash.forgery(up_to=5).open(bash.keys[0], A).open(bash.keys[1], B).commit(bash.keys[0], A, "hit 1")
    )
    swapped = Forgery(forgery.evidence(), bash.signer, up_to=5)
    assert bash.audit(swapped.log(swapped.true[6]).evidence()).seq == 6


def test_a_dropped_tail_is_named_and_a_receipt_catches_it(bash):
    evidence = bash.forgery(up_to=bash.seqs("action")[-3]).evidence()
    assert codes(bash.audit(evidence)) == ["unfinished"]
    for seat in (A, B):
        assert "cut off" in bash.audit(evidence, receipts_of=seat).problem


def test_a_move_that_is_said_never_to_have_come_is_named_and_its_receipt_catches_it(bash):
    last = bash.seqs("action")[-1]
    forgery = bash.forgery(up_to=last - 1).run_out_the_clock()
    (caveat,) = with_code(bash.audit(forgery.evidence()), "clock_ran_out")
    assert (caveat.seq, caveat.author, "ran out of time" in caveat.message) == (last, "the operator", True)
    assert bash.audit(forgery.evidence(), receipts_of=forgery.true[last - 1].command.seat).seq == last


def test_a_choice_replayed_at_the_next_question_is_caught(bash):
    forgery = bash.forgery(up_to=7)
    first = forgery.true[3]
    with pytest.raises(Refusal, match="no longer open"):
        forgery.log(first)
    current = {"prompt_id": forgery.state.prompt_id(A), "request_id": "another"}
    again = changed(first, **current)
    again.signature.seen_seq, again.signature.seen_hash = 7, forgery.stored[-1][0].hex()
    assert "REF-13" in bash.audit(forgery.log(again).evidence()).problem


def test_a_concession_replayed_after_a_rewind_is_caught(bash):
    forgery = bash.forgery(up_to=7)
    conceded, held_back = (forgery.signed(bash.keys[0], A, "concede") for _ in range(2))
    rewound = forgery.log(conceded).rule("rewind", to_seq=7).evidence()
    for command, why in ((conceded, "second time"), (held_back, "too far back")):
        assert why in bash.audit(Forgery(rewound, bash.signer).log(command).evidence()).problem


def signed_call(bash, forgery):
    call = Command(role=ROLE_PLAYER, request_id="r", call=Call(message="Help"))
    requests.signature(bash.keys[0], forgery.view(A), call)
    return call


def test_a_signed_call_replayed_under_a_field_that_no_signature_covers_is_caught(bash):
    forgery = bash.forgery(up_to=7)
    call = signed_call(bash, forgery)
    assert bash.audit(forgery.log(call).rule("no-action").evidence()).verified
    call.judge = "anyone"
    with patch.object(forgery.kind, "is_permitted"):
        forgery.log(call)
    assert bash.audit(forgery.evidence()).seq == 10


def test_a_signed_call_dressed_up_as_an_objection_is_caught(bash):
    forgery = bash.forgery(up_to=7)
    call = signed_call(bash, forgery)
    call.call.declaration.sentences = "Anything"
    assert bash.audit(forgery.log(call).evidence()).seq == 8


async def test_a_move_forged_in_an_unsigned_match_is_named(service):
    match = await service.match()
    (kept, _) = await match.play("a: hit 6", "b: hit 3")
    await as_seat(service, match.id, A).act(match.id, "concede")
    evidence = (await exported(service, match, {})).evidence
    assert codes(verify_evidence(evidence)) == ["unsigned_actions"]
    audit = verify_evidence(evidence, receipts=[kept.accepted.receipt])
    assert [caveat.seq for caveat in with_code(audit, "actions_without_receipt")] == [4]


async def test_a_match_of_an_unsigned_event_played_in_a_players_absence_is_named_by_their_other_receipts(
    service,
):
    cup = await Cup.of(service, 2)
    kept = await cup.players["1"].tournaments.receipt()
    (pairing,) = await cup.start()
    await as_first_entrant(service, cup).act(pairing.match_id, "concede")
    audit = verify_evidence(await cup.tournaments.export(cup.id), receipts=[kept])
    assert [(one.match_id, one.seq) for one in with_code(audit, "actions_without_receipt")] == [
        (pairing.match_id, 2)
    ]
