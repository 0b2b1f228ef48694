import asyncio
import signal
import socket

import pytest

from referee.v1.dispute_pb2 import RULING_KIND_NO_ACTION, RULING_KIND_REWIND
from referee.v1.judge_service_pb2 import CallJudgeRequest, RuleRequest
from tests.clients.node.lossy_link import lossy_link
from tests.clients.node.programs import Match, finish, needs_node, node, read_lines, started
from tests.support.processes import ServerProcess, referee

pytestmark = needs_node


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("game", ["bash-and-smash", "precious-memories"])
def test_it_plays_a_game_and_both_checkers_accept_its_receipts(server, tmp_path, game, signed):
    match = Match(server, tmp_path, game, signed=signed)
    key = server.ready["public_key"]
    with match.seated("a", "--public-key", key) as a, match.seated("b") as b:
        endings = [finish(a), finish(b)]

    for ran in endings:
        assert ran.status == 0, ran.err
        assert ran.out.endswith(f" wins: {match.view('a').result.reason}\n")
    match.assert_each_action_has_one_receipt("a", "b")
    assert read_lines(match.receipts("a"))[-1]["kind"] == "result"
    assert match.key("a").exists() == signed
    words = {record.command.action.precious_memories.words for record in match.records()} - {""}
    assert len(words) == (2 if game == "precious-memories" else 0)
    both = tmp_path / "both.jsonl"
    both.write_text(match.receipts("a").read_text() + match.receipts("b").read_text())
    arguments = [match.export(), "--public-key", key, "--receipt", both]
    assert referee("verify", *arguments).status == 0
    checked = node("verify.js", *arguments)
    assert checked.status == 0
    assert "refusals: 0" in checked.out
    assert f"Receipts that agree: {len(read_lines(both))}." in checked.out


def test_it_outlasts_a_kill_a_stop_and_a_change_of_key(redis_program, tmp_path):
    with ServerProcess(tmp_path / "data") as server:
        match = Match(server, tmp_path)
        first_key = server.ready["public_key"]
        with match.seated("a", "--patience", 200) as a:
            assert a.stdout.readline().startswith("2: ")
            for card, how in enumerate([signal.SIGKILL, signal.SIGTERM], 1):
                server.stop(how)
                if how == signal.SIGTERM:
                    assert referee("admin", "rotate-key", "--data", server.data).status == 0
                server.start()
                seq = match.act("b", f"hit {card}").accepted.seq
                assert a.stdout.readline().startswith(f"{seq + 1}: ")
            with match.seated("b") as b:
                assert (finish(a).status, finish(b).status) == (0, 0)

        match.assert_each_action_has_one_receipt("a")
        keys = {receipt["public_key"] for receipt in read_lines(match.receipts("a"))}
        assert keys - {first_key} == {server.ready["public_key"]}
        arguments = [match.export(), "--public-key", first_key, "--receipt", match.receipts("a")]
        assert referee("verify", *arguments).status == 0
        assert node("verify.js", *arguments).status == 0


@pytest.mark.parametrize("signed", [False, True])
async def test_a_request_whose_reply_is_lost_counts_once_and_gets_its_receipt(server, tmp_path, signed):
    match = Match(server, tmp_path, signed=signed)
    lost = []

    def lose_four(signature):
        if len(lost) == 4 or signature in lost:
            return signature
        lost.append(signature)
        return None

    async with lossy_link(server.port, lose_four) as address:
        with match.seated("a", "--server", address) as a, match.seated("b") as b:
            assert (await asyncio.to_thread(finish, a)).status == 0
            assert finish(b).status == 0

    assert len(lost) == 4
    assert set(lost) <= {receipt["signature"] for receipt in read_lines(match.receipts("a"))}
    match.assert_each_action_has_one_receipt("a")
    assert read_lines(match.export())[-1]["refusals"] == 0


async def test_it_stops_at_a_receipt_that_proves_nothing(server, tmp_path):
    match = Match(server, tmp_path)
    async with lossy_link(server.port, lambda signature: signature[::-1]) as address:
        with match.seated("a", "--server", address) as a, match.seated("b"):
            ran = await asyncio.to_thread(finish, a)
    assert ran.status == 1
    assert "doesn't prove" in ran.err


def test_it_joins_late_waits_for_the_judge_and_plays_on_after_a_rewind(server, tmp_path):
    match = Match(server, tmp_path)
    for seat, notation in [("a", "hit 1"), ("b", "hit 2")]:
        match.act(seat, notation)
    with match.seated("a") as a:
        assert a.stdout.readline().startswith("4: ")
        match.call("CallJudge", CallJudgeRequest(match_id=match.id, message="A slip"), "b")
        rewind = {"kind": RULING_KIND_REWIND, "to_seq": 1, "reason": "Again", "keep_call_open": True}
        for ruling in [rewind, {"kind": RULING_KIND_NO_ACTION, "reason": "Play on"}]:
            match.call("Rule", RuleRequest(match_id=match.id, ruling=ruling))
        assert a.stdout.readline().startswith("8: ")
        match.act("b", "concede")
        assert finish(a).status == 0
    assert read_lines(match.export())[-1]["refusals"] == 0


@pytest.mark.parametrize(
    ("argument", "status", "message"),
    [
        ("--token=wrong", 3, "token"),
        ("--token=", 2, "Give your seat's token"),
        ("--token={organiser}", 2, "not for a seat"),
        ("--public-key=" + "ab" * 32, 1, "not with the pinned key"),
        ("--public-key=abc", 2, "64 hex digits"),
    ],
)
def test_it_says_why_it_will_not_play(server, tmp_path, argument, status, message):
    match = Match(server, tmp_path)
    with match.seated("a", argument.format(**match.tokens)) as a:
        ran = finish(a)
    assert ran.status == status
    assert message in ran.err
    assert match.logged_actions("a") == []


def test_its_patience_ends(server, tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unanswered.getsockname()[1]}"
        with Match(server, tmp_path).seated("a", "--server", address, "--patience", "0.1") as a:
            ran = finish(a)
    assert ran.status == 3
    assert f"No answer from {address}" in ran.err


def test_it_plays_a_game_from_another_package(example_server, tmp_path):
    match = Match(example_server, tmp_path, "german-whist")
    with match.seated("a") as a, match.seated("b") as b:
        assert [" wins: 7 tricks to " in finish(seat).out for seat in (a, b)] == [True, True]


def test_a_reader_that_leaves_is_no_failure():
    with started("verify.js", "--help") as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)
