"""A server whose game from another package is faulty, or has gone."""

from referee.locales.wording import speaking
from referee.match import views
from referee.v1.dispute_pb2 import RULING_KIND_ROUND_LOSS, Ruling
from referee.v1.match_pb2 import TimeControl
from referee.v1.seat_pb2 import SEAT_A, SEAT_B
from referee_replay.verify.match import verify_match
from tests.support.packages import forget_games
from tests.support.service import failure_of


def broken(*_):
    raise ZeroDivisionError


async def first_legal(match, seat):
    return f"{seat}: {(await getattr(match, seat).view(match.id)).prompt.legal[0].notation}"


async def test_an_exception_in_the_rules_fails_that_call_alone(whist, service, monkeypatch):
    match, other = await service.match(whist.id), await service.match()
    for seat, method in (("a", "decide"), ("b", "evolve")):
        line = await first_legal(match, seat)
        with monkeypatch.context() as patch:
            patch.setattr(whist, method, broken)
            assert (await failure_of(match.play(line)))[0] == "INTERNAL"
            await other.play(f"{seat}: hit 1")
        await match.play(line)
    assert verify_match(await service.organiser.export(match.id)).is_verified


async def test_an_exception_in_a_spectators_view_stops_no_player(whist, service, monkeypatch):
    match = await service.match(whist.id)
    watching = match.spectator.watch(match.id)
    await anext(watching)
    monkeypatch.setattr(whist, "show", broken)
    views._common_event.cache_clear()
    await match.play(await first_legal(match, "a"))
    assert (await failure_of(anext(watching)))[0] == "INTERNAL"
    await match.play(await first_legal(match, "b"))


async def test_by_default_a_game_is_played_out_after_time_and_a_round_is_the_match(whist, service):
    match = await service.match(whist.id, time_control=TimeControl(match_seconds=1))
    await service.pass_time(2)
    await match.play(await first_legal(match, "a"))
    ruling = Ruling(kind=RULING_KIND_ROUND_LOSS, seat=SEAT_A, reason="Late")
    assert (await service.organiser.judging.rule(match.id, ruling)).view.result.winner == SEAT_B
    assert verify_match(await service.organiser.export(match.id)).is_verified


async def test_a_server_without_the_package_names_it_and_serves_the_rest(whist, service, tmp_path):
    match = await service.match(whist.id)
    (tmp_path / "site").rename(tmp_path / "uninstalled")
    forget_games()
    without = await service.twin()
    listed = (await without.organiser.list_matches()).matches
    assert ["'referee-german-whist'" in one.damage for one in listed if one.match_id == match.id] == [True]
    assert (await failure_of(without.match(whist.id)))[0] == "INVALID_ARGUMENT"
    await (await without.match()).play("a: hit 1")


async def test_a_game_brings_its_own_translation(whist, service):
    match = await service.match(whist.id)
    with speaking("ja"):
        assert (await match.a.view(match.id)).prompt.text == "リードするカードを選んでください。"
        assert (await match.b.act(match.id, "play 2h")).refused.message == "あなたの番ではありません。"
