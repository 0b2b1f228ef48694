"""Judges, calls, rulings and rewinds."""

from random import Random

import pytest

from referee.games.registry import GAMES
from referee.games.seats import JUDGE, NOBODY, SPECTATOR, A, B, eyes_of
from referee.match import views
from referee.match.rulings import KIND_BY_WORD
from referee.v1.dispute_pb2 import Ruling
from referee.v1.match_pb2 import STATUS_PAUSED, STATUS_PLAYING
from referee.v1.result_pb2 import Result, Score
from referee_client.bots import best_bot
from referee_replay.transcripts.checking import check_transcript
from referee_replay.transcripts.writing import write_transcript
from referee_replay.verify.match import verify_match
from tests.support.service import failure_of
from tests.support.tournaments import Cup


def rule(judge, match, word, previewed_seq=0, request_id="", **fields):
    ruling = Ruling(kind=KIND_BY_WORD[word], **{"reason": "Because", **fields})
    return judge.judging.rule(match.id, ruling, previewed_seq=previewed_seq, request_id=request_id)


async def verified(service, match):
    """The match's history. Its evidence verifies, and its transcript checks to the same end."""
    found = verify_match(await service.organiser.export(match.id))
    assert found.fault is None
    state = found.history.latest
    checked = check_transcript(write_transcript(found.history, state.seq)).history.latest
    assert (checked.play, checked.result, checked.status) == (state.play, state.result, state.status)
    assert checked.disputes.warned == state.disputes.warned
    return found.history


async def play_on(match, moves):
    rng = Random(0)
    for _ in range(moves):
        seat = match[(await match.spectator.view(match.id)).waiting_for[0]]
        assert (await seat.act(match.id, best_bot(await seat.view(match.id), rng))).HasField("accepted")


async def test_a_revoked_judge_is_shut_out_of_every_process_and_stream(service):
    match, judge = await service.match(), await service.judge("Jo")
    elsewhere = (await service.twin()).client(judge.token)
    watching = elsewhere.watch(match.id, 1)
    await anext(watching)
    await service.organiser.judging.revoke("Jo")
    await match.play("a: hit 6")
    assert await failure_of(rule(elsewhere, match, "note")) == (
        "UNAUTHENTICATED",
        "This judge's token has been revoked.",
    )
    assert (await failure_of(anext(watching)))[0] == "UNAUTHENTICATED"
    assert (await service.judge("Jo")).token != judge.token
    assert (await failure_of(judge.list_matches()))[0] == "UNAUTHENTICATED"


async def test_appointments_are_safe_to_retry_and_names_are_unique(service):
    judging = service.organiser.judging
    assert await judging.appoint("山田", request_id="r") == await judging.appoint("山田", request_id="r")
    assert (await failure_of(judging.appoint("Jo", request_id="r")))[0] == "ALREADY_EXISTS"
    assert (await failure_of(judging.appoint("山田")))[0] == "ALREADY_EXISTS"
    assert (await failure_of(judging.revoke("Jo")))[0] == "NOT_FOUND"
    assert await judging.judges() == ["山田"]


async def test_every_way_to_a_live_matchs_secrets_is_logged(service):
    match, judge = await service.match(), await service.judge()
    await match.play("a: hit 6")
    ways = [
        lambda: judge.view(match.id),
        lambda: judge.view(match.id, at_seq=2, viewer=eyes_of(A)),
        lambda: anext(judge.watch(match.id)),
        lambda: judge.judging.review(match.id),
        lambda: judge.judging.preview_rewind(match.id, 1),
        lambda: judge.export(match.id),
    ]
    for seq, way in enumerate(ways, 3):
        await way()
        latest = (await match.b.judging.review(match.id))[-1].update
        assert (latest.seq, latest.events[0].looked.judge) == (seq, "Jo")


async def test_a_look_spoils_no_prompt_and_some_looks_are_none(service):
    match, judge = await service.match(), await service.judge()
    prompt_id = (await match.a.view(match.id)).prompt.id
    assert (await judge.view(match.id, viewer=SPECTATOR)).seq == 1
    assert (await judge.view(match.id)).seq == 2
    assert (await match.a.act(match.id, "hit 6", prompt_id=prompt_id)).HasField("accepted")
    assert (
        not (await rule(judge, match, "match-loss", seat=A)).view.bash_and_smash.players[0].HasField("choice")
    )
    assert (await judge.view(match.id)).seq == 4


async def test_a_call_pauses_the_match_until_a_judge_answers(service):
    match, judge = await service.match(), await service.judge()
    prompt = (await match.b.view(match.id)).prompt
    await match.a.act(match.id, "parry 11")
    await match.a.judging.call(match.id, "I meant the 1", about_refusal=1, about_seq=1)
    paused = await match.b.act(match.id, "hit 1")
    assert (paused.refused.rule, paused.view.status, paused.view.HasField("prompt")) == (
        "REF-4",
        STATUS_PAUSED,
        False,
    )
    assert (await rule(judge, match, "note", keep_call_open=True)).view.status == STATUS_PAUSED
    assert (await rule(judge, match, "no-action")).view.status == STATUS_PLAYING
    assert (await match.b.view(match.id)).prompt == prompt
    await verified(service, match)


async def test_a_calls_message_is_for_the_caller_and_judges_alone(service):
    match = await service.match()
    await match.a.act(match.id, "parry 11")
    own = await match.a.judging.call(match.id, "I meant to Parry", about_refusal=1)
    assert own.view.open_calls[0].message == (await service.organiser.judging.open_calls())[0].call.message
    for other in (match.b, match.spectator):
        update = (await other.judging.review(match.id))[-1].update
        assert b"meant" not in update.SerializeToString()
        assert (update.events[0].called.seat, update.events[0].called.about_refusal) == (A, 0)


@pytest.mark.parametrize("pointer", [{"about_seq": 2}, {"about_refusal": 1}])
async def test_a_call_cant_point_at_what_isnt_there(service, pointer):
    match = await service.match()
    await match.b.act(match.id, "hit 11")
    assert (await failure_of(match.a.judging.call(match.id, "This", **pointer)))[0] == "INVALID_ARGUMENT"
    assert (await match.a.view(match.id)).seq == 1


async def test_judges_see_the_open_calls_oldest_first_as_they_come(service):
    first, second = await service.match(), await service.match()
    queue = (await service.twin()).client((await service.judge()).token).judging.watch_calls()
    assert await anext(queue) == []
    messages = []
    for match, seat, message in ((second, "a", "1"), (first, "a", "2"), (second, "b", "3")):
        service.clock.now += 1
        await getattr(match, seat).judging.call(match.id, message)
        messages.append(message)
        assert [one.call.message for one in await anext(queue)] == messages
    await rule(service.organiser, second, "no-action")
    assert [one.call.message for one in await anext(queue)] == ["2", "3"]


async def test_calls_cant_be_used_to_stall(service):
    match = await service.match()
    for _ in range(3):
        assert (await match.a.judging.call(match.id, "Again")).HasField("accepted")
        assert (await match.a.judging.call(match.id, "And again")).refused.rule == "REF-7"
        await rule(service.organiser, match, "no-action")
    refused = await match.a.judging.call(match.id, "Once more")
    assert (refused.refused.rule, refused.view.status, refused.view.seq) == ("REF-7", STATUS_PLAYING, 7)


async def test_a_player_appeals_once_and_only_the_organiser_decides(service):
    match, judge = await service.match(), await service.judge()
    assert (await match.a.judging.call(match.id, "Unfair", appeal=True)).refused.rule == "REF-8"
    await rule(judge, match, "match-loss", seat=A)
    appeal = (await match.a.judging.call(match.id, "Unfair", appeal=True)).accepted.seq
    assert (await rule(judge, match, "no-action", call_seq=appeal)).refused.rule == "REF-8"
    assert len((await rule(judge, match, "note")).view.open_calls) == 1
    decided = await rule(service.organiser, match, "correct-result", result=Result(winner=A))
    assert (decided.view.result.winner, list(decided.view.open_calls)) == (A, [])
    second = await match.a.judging.call(match.id, "Still unfair", appeal=True)
    assert (second.refused.rule, second.view.seq) == ("REF-8", decided.view.seq)
    await verified(service, match)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("word", "seat", "expected"),
    [
        ("match-loss", A, (B, False, NOBODY)),
        ("disqualification", B, (A, False, B)),
        ("double-loss", NOBODY, (NOBODY, True, NOBODY)),
        ("agreed-draw", NOBODY, (NOBODY, False, NOBODY)),
    ],
)
async def test_rulings_that_end_a_match(service, game, word, seat, expected):
    match = await service.match(game)
    await play_on(match, 7)
    result = (await rule(await service.judge(), match, word, seat=seat)).view.result
    assert (result.winner, result.double_loss, result.disqualified, result.rule) == (*expected, "REF-9")
    ruled = (await verified(service, match)).records[-1].events[0].ruled
    assert (ruled.judge, ruled.ruling.reason) == ("Jo", "Because")


@pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
async def test_enough_round_losses_lose_the_match(service, game):
    match = await service.match(game.id)
    await play_on(match, 7)
    for _ in range(game.rounds_to_win):
        view = (await rule(service.organiser, match, "round-loss", seat=A)).view
    assert (view.result.winner, view.result.score.wins_b) == (B, game.rounds_to_win)
    await verified(service, match)


async def test_a_pause_outlasts_the_call_and_a_warning_stays_on_show(service):
    match, judge = await service.match(), await service.judge()
    await match.a.judging.call(match.id, "Help")
    assert (await rule(judge, match, "pause")).view.status == STATUS_PAUSED
    assert list((await rule(judge, match, "warning", seat=B)).view.warnings) == [B]
    await verified(service, match)
    assert (await rule(judge, match, "resume")).view.status == STATUS_PLAYING
    assert (await rule(judge, match, "resume")).refused.rule == "REF-4"


async def test_a_correction_is_a_new_record_and_erases_nothing(service):
    match = await service.match()
    correction = {"result": Result(winner=B, score=Score(wins_a=1, wins_b=2))}
    assert (await rule(service.organiser, match, "correct-result", **correction)).refused.rule == "REF-9"
    await match.play("b: concede")
    assert (await rule(service.organiser, match, "match-loss", seat=A)).refused.rule == "REF-9"
    await rule(service.organiser, match, "correct-result", **correction)
    history = await verified(service, match)
    assert [state.result.winner for state in history.states[1:]] == [A, B]
    assert history.latest.result.score == correction["result"].score
    assert [update.seq async for update in match.a.watch(match.id)] == [1, 2, 3]


@pytest.mark.parametrize(
    ("word", "fields", "cause"),
    [
        ("note", {"reason": " "}, "needs a reason"),
        ("warning", {}, "needs the seat"),
        ("note", {"seat": 7}, "needs the seat"),
        ("extra-time", {}, "needs seconds"),
        ("note", {"to_seq": 1}, "does not take"),
        ("rewind", {}, "needs a record"),
        ("rewind", {"to_seq": 99}, "no record 99"),
        ("correct-result", {"result": Result(winner=A, score=Score(wins_b=2))}, "doesn't fit"),
    ],
)
async def test_a_bad_ruling_names_its_cause_and_changes_nothing(service, word, fields, cause):
    match = await service.match()
    await match.play("a: concede" if word == "correct-result" else "a: hit 1")
    status, message = await failure_of(rule(service.organiser, match, word, **fields))
    assert status == "INVALID_ARGUMENT"
    assert cause in message
    assert (await match.a.view(match.id)).seq == 2


async def test_a_ruling_and_a_call_are_safe_to_retry(service):
    match, twin = await service.match(), await service.twin()
    for at in (service, twin):
        assert (await match.at(at).a.judging.call(match.id, "Help", request_id="r")).accepted.seq == 2
        assert (await rule(at.organiser, match, "round-loss", seat=A, request_id="r")).accepted.seq == 3
    assert (await failure_of(rule(twin.organiser, match, "round-loss", seat=B, request_id="r")))[
        0
    ] == "ALREADY_EXISTS"
    assert len((await match.a.view(match.id)).bash_and_smash.rounds) == 2


@pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
async def test_a_rewind_restores_the_table_and_keeps_the_abandoned_line(service, game):
    match, twin = await service.match(game.id), await service.twin()
    await play_on(match, 14)
    watcher = match.at(twin).a.watch(match.id, 14)
    await anext(watcher)
    await rule(service.organiser, match, "rewind", to_seq=8)
    rewound = await anext(watcher)
    assert rewound.seq == 16
    assert getattr(rewound.view, game.field) == getattr(await match.a.view(match.id, at_seq=8), game.field)
    await play_on(match.at(twin), 3)
    history = await verified(service, match)
    assert history.line_of_play(19) == [*range(1, 9), 16, 17, 18, 19]
    assert history.records[14].command.HasField("action")


async def test_every_old_prompt_is_stale_after_a_rewind(service):
    match = await service.match()
    first = (await match.b.view(match.id)).prompt.id
    await match.play("a: hit 6")
    await rule(service.organiser, match, "rewind", to_seq=1)
    assert (await match.b.act(match.id, "hit 1", prompt_id=first)).refused.rule == "REF-2"
    await match.play("a: hit 6")


async def test_the_judge_is_told_what_each_player_has_seen_since(service):
    match, judge = await service.match(), await service.judge()
    await match.play("a: hit 6")
    assert not (await judge.judging.preview_rewind(match.id, 1)).seen
    await match.play("b: parry 3")
    preview = await judge.judging.preview_rewind(match.id, 1)
    assert [(one.seat, one.seq, one.text) for one in preview.seen] == [
        (A, 4, "Ann's Hit 6 meets Bo's Parry: Bo scores 6."),
        (B, 4, "Ann's Hit 6 meets Bo's Parry (3): Bo scores 6."),
    ]
    await match.play("a: hit 1")
    assert (await rule(judge, match, "rewind", to_seq=1, previewed_seq=preview.seq)).refused.rule == "REF-10"
    assert (await failure_of(judge.judging.preview_rewind(match.id, 99)))[0] == "INVALID_ARGUMENT"


async def test_a_rewind_can_reopen_a_match_and_be_rewound_itself(service):
    match, judge = await service.match(), await service.judge()
    await match.play("a: hit 6", "b: concede")
    assert "every secret" in (await judge.judging.preview_rewind(match.id, 2)).seen[0].text
    assert (await rule(judge, match, "rewind", to_seq=1)).view.status == STATUS_PLAYING
    assert (await failure_of(match.a.export(match.id)))[0] == "PERMISSION_DENIED"
    assert (await rule(judge, match, "rewind", to_seq=3)).refused.rule == "REF-10"
    await rule(judge, match, "rewind", to_seq=2)
    assert (
        views.view((await verified(service, match)).latest, JUDGE).bash_and_smash.players[0].choice.card == 6
    )


async def test_a_judge_is_told_when_the_cut_has_gone_on_without_a_correction(service):
    cup = await Cup.of(service, 4, cut=4)
    semi_finals = await cup.start(cut=True)
    await cup.concede(*semi_finals)
    await cup.start()
    ruling = Ruling(kind=KIND_BY_WORD["correct-result"], reason="Slip", result=Result(winner=B))
    status, message = await failure_of(service.organiser.judging.rule(semi_finals[0].match_id, ruling))
    assert status == "INVALID_ARGUMENT"
    assert "next round of the cut has started" in message
