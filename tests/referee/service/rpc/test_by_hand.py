"""A disputed declaration, over gRPC."""

import asyncio
from base64 import b64encode
from random import Random

import grpc
import pytest

from referee.games.precious_memories import sentences
from referee.games.seats import B
from referee.match.actions import read_action
from referee.v1.match_pb2 import STATUS_PAUSED, Action, TimeControl
from referee.v1.precious_memories_pb2 import PreciousMemoriesAction
from referee.v1.tournament_pb2 import Entrant
from referee_client import RefereeError
from referee_client.bots import best_bot, play_seat, random_bot
from referee_replay import verify_evidence
from referee_web.auditing import audit_upload
from tests.referee.games.precious_memories.by_hand import CARD_SET, IDS, OPENING, OPTIONS, PRINTED, deck
from tests.support.caveats import by_hand
from tests.support.tournaments import Cup

DRAW = "a: declare 01-001: Draw 1 card."


async def with_witch(service, **arguments):
    decks = [deck("witch", "spell", "charm")] * 2
    match = await service.match(
        "precious-memories", decks=decks, cards=CARD_SET, options=OPTIONS, **arguments
    )
    await match.play(*OPENING, "a: play 01-001", "b: pass", "b: pass")
    return match


async def test_a_judge_settles_declarations_and_repairs_while_the_clocks_wait(service):
    match = await with_witch(service, time_control=TimeControl(move_seconds=3))
    judging = (await service.judge()).judging
    typed = PreciousMemoriesAction(verb="VERB_DECLARE", card="01-001", sentences="draw a card")
    for _ in range(2):
        declared = await match.a.act(match.id, Action(precious_memories=typed), request_id="once")
        assert declared.accepted.receipt.action == "declare 01-001: draw a card"
    assert (await match.play("b: no"))[0].view.status == STATUS_PAUSED
    await service.pass_time(31)

    (call,) = (one.call for one in await (await service.twin()).organiser.judging.open_calls())
    shown = call.declaration
    assert (shown.card, shown.printed, shown.sentences) == (IDS["witch"], PRINTED, "Draw 1 card.")
    with pytest.raises(RefereeError, match="“Draw ▶") as failure:
        await judging.replace(match.id, "Draw hats.", "As printed")
    assert failure.value.code == grpc.StatusCode.INVALID_ARGUMENT
    await judging.uphold(match.id, "As printed", call_seq=call.seq)
    await match.play(DRAW, "b: no")
    assert (await judging.reject(match.id, "Late", call_seq=call.seq)).refused.rule == "REF-9"
    await judging.replace(match.id, "Draw 2 cards.", "As printed")
    await match.play(DRAW, "b: no")
    await judging.reject(match.id, "Once a turn")
    assert (await match.a.act(match.id, DRAW[3:])).refused.rule == "PM-42"
    view = (await judging.repair(match.id, B, "Draw 1 card.", "A missed draw")).view

    assert [player.hand_count for player in view.precious_memories.players] == [10, 8]
    assert await judging.open_calls() == []
    audit = verify_evidence(await service.organiser.export(match.id))
    assert ["judge Jo" in caveat.message for caveat in by_hand(audit)] == [False, True, True, True]


async def test_bots_agree_and_play_by_hand_cards_to_the_end(service):
    match = await with_witch(service)
    await match.play(DRAW)
    asked = await match.b.view(match.id)
    assert {random_bot(asked, Random(seed)).notation for seed in range(20)} == {"yes"}
    bots = ((match.a, random_bot), (match.b, best_bot))
    views = await asyncio.gather(*(play_seat(player, match.id, bot, Random(1)) for player, bot in bots))
    assert views[0].HasField("result")


async def test_a_bundle_has_the_caveats_of_its_matches(service):
    cup = await Cup.of(service, 0, game="precious-memories", cards=CARD_SET)
    entrants = [Entrant(name=name, deck=deck("witch")) for name in ("Ann", "Bo")]
    players = {
        one.id: service.client(one.token)
        for one in (await cup.tournaments.register(cup.id, entrants)).players
    }
    (pairing,) = await cup.start()
    while not (view := await service.client().view(pairing.match_id)).precious_memories.turn:
        player = players[(pairing.id_a, pairing.id_b)[view.waiting_for[0] - 1]]
        await player.act(pairing.match_id, (await player.view(pairing.match_id)).prompt.legal[0])
    await service.organiser.judging.repair(pairing.match_id, B, "Draw 1 card.", "A missed draw")
    bundle = await cup.tournaments.export(cup.id)
    (caveat,) = by_hand(verify_evidence(bundle))
    assert caveat.message in [
        message
        for _, messages in audit_upload({"evidence": b64encode(bundle).decode()})["verdict"]["caveats"]
        for message in messages
    ]
    assert caveat.message.startswith(f"Round 1, table 1, match {pairing.match_id}: Record {view.seq + 1}: ")


async def test_a_retry_counts_once_at_a_release_with_another_reader(service, monkeypatch):
    match, judging = await with_witch(service), (await service.judge()).judging

    async def send():
        declared = await match.a.act(match.id, DRAW[3:], request_id="declare")
        await match.b.act(match.id, "no", request_id="no")
        ruled = await judging.replace(match.id, "Draw 2 cards.", "As printed", request_id="rule")
        return declared.accepted.seq, ruled.accepted.seq

    first = await send()
    monkeypatch.setattr(sentences, "_reader", lambda: "0" * 16)
    read_action.cache_clear()
    try:
        assert await send() == first
    finally:
        read_action.cache_clear()
