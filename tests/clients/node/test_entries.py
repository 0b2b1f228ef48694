"""The Node checker, on bundles in which players did their own part."""

import asyncio

from referee.v1.tournament_pb2 import Entrant
from referee_client import ReceiptFile
from referee_client.bots import play_seat, random_bot
from tests.clients.node.programs import needs_node, node, verify
from tests.referee.service.rpc.test_entry_service import PM, RITSU, report, won
from tests.support.service import with_key
from tests.support.tournaments import Cup

pytestmark = needs_node


async def checked(cup, players, folder):
    (folder / "bundle.jsonl").write_bytes(await cup.tournaments.export(cup.id))
    kept = ReceiptFile(folder / "kept")
    for player in players:
        for receipt in player.kept:
            kept.keep(receipt)
    return await asyncio.to_thread(verify, folder / "bundle.jsonl", "--receipt", kept.path)


async def test_signed_decks_and_check_ins_verify(service, tmp_path):
    cup, entries = await Cup.of(service, 0, game=PM, signed=True), service.organiser.entries
    link = (await entries.set_sign_up(cup.id, is_open=True)).link
    await entries.set_check_in(cup.id)
    players = []
    for name in ("Ann", "Bo"):
        token = (await entries.sign_up(link, name, deck="yui-and-mio")).application.token
        players.append(player := with_key(service.client(token)))
        await player.entries.change_deck(RITSU)
        await player.entries.check_in()
        assert [one.kind for one in player.kept] == ["claim", "deck", "check-in"]
    await entries.edit_player(cup.id, "Bo", "typo", name="Bob")
    ran = await checked(cup, players, tmp_path)
    assert (ran.status, ran.out.count("change of name or deck is not signed")) == (0, 1), ran


async def test_a_confirmed_report_verifies_with_its_receipts(service, tmp_path):
    cup = await Cup.of(service, 2, paper=True)
    await cup.start()
    one, other = map(with_key, cup.players.values())
    await other.entries.answer((await report(one, won(2, 0))).pairing.report.number, confirm=True)
    ran = await checked(cup, [one, other], tmp_path)
    assert (ran.status, "players report a result" in ran.out) == (0, True), ran


async def test_a_series_counts_its_matches_and_a_result_by_hand_and_a_late_entry_are_named(service, tmp_path):
    cup = await Cup.of(service, 6, best_of=3)
    await cup.concede(*await cup.start())
    await cup.concede(await cup.table(1))
    await cup.enter(2, 0, 2, reason="The slip says so")
    await cup.tournaments.register(cup.id, [Entrant(name="Late")])
    (tmp_path / "bundle.jsonl").write_bytes(await cup.tournaments.export(cup.id))
    said = (await asyncio.to_thread(verify, tmp_path / "bundle.jsonl")).out
    table = await cup.table(2)
    entered = f"a win for {table.player_b} ({table.player_a} 0-2 {table.player_b})"
    assert f'the organiser sets a result by hand at round 1, table 2, {entered}: "The slip says so".' in said
    assert "Tables that count another result than their matches gave: 1." in said
    assert f"round 1, table 2: the table counts {entered}, but its matches gave" in said
    assert "the organiser enters player 7 late" in said


async def test_it_says_that_it_is_here_in_a_signed_league(service, tmp_path):
    cup = await Cup.of(service, 2, signed=True, round_seconds=3600)
    (pairing,) = await cup.start()
    one, other = cup.players["1"], with_key(cup.players["2"])
    where = ("--server", service.running.address, "--token", one.token, "--key", tmp_path / "key")
    where += ("--receipts", tmp_path / "receipts")
    ran, _ = await asyncio.gather(
        asyncio.to_thread(node, "play.js", pairing.match_id, *where),
        play_seat(other, pairing.match_id, random_bot),
    )
    assert ran.status == 0, ran
    assert (await checked(cup, [other], tmp_path)).status == 0
