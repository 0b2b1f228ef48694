"""Creating and listing matches."""

import math

import pytest

from referee import limits
from referee.games.registry import GAMES
from referee.v1.match_pb2 import TimeControl
from tests.support.service import failure_of

NAMES = ["Ann", "Bo"]


async def test_a_retried_creation_is_the_same_match_on_any_process(service):
    twin = await service.twin()
    for game in GAMES:
        arguments = {"decks": await service.organiser.starter_decks(game), "request_id": game}
        first = await service.organiser.create_match(game, NAMES, **arguments)
        assert await service.organiser.create_match(game, NAMES, **arguments) == first
        assert await twin.organiser.create_match(game, NAMES, **arguments) == first
        assert (await failure_of(twin.organiser.create_match(game, ["Ann", "Cy"], **arguments)))[
            0
        ] == "ALREADY_EXISTS"
    assert len((await service.organiser.list_matches()).matches) == len(GAMES)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ({"game": "bash-n-smash"}, "INVALID_ARGUMENT", "Did you mean 'bash-and-smash'?"),
        ({"names": ["Ann"]}, "INVALID_ARGUMENT", "two players, not 1"),
        ({"names": ["Ann", " "]}, "INVALID_ARGUMENT", "can't be empty"),
        ({"names": ["Ann", "x" * 101]}, "RESOURCE_EXHAUSTED", "the limit is 100"),
        ({"options": {"max_round": "3"}}, "INVALID_ARGUMENT", "Did you mean 'max_rounds'?"),
        ({"options": {"max_rounds": "many"}}, "INVALID_ARGUMENT", "'many'"),
        ({"decks": ["4 01-001", ""]}, "INVALID_ARGUMENT", "without decks"),
        ({"time_control": TimeControl(move_seconds=-1)}, "INVALID_ARGUMENT", "move_seconds is -1"),
        ({"time_control": TimeControl(bank_seconds=math.nan)}, "INVALID_ARGUMENT", "bank_seconds is nan"),
        ({"request_id": "x" * 129}, "RESOURCE_EXHAUSTED", "request id"),
        ({"cards": "x" * (limits.MESSAGE_BYTES + 1)}, "RESOURCE_EXHAUSTED", "larger than max"),
    ],
)
async def test_a_bad_request_names_its_cause_and_creates_nothing(service, arguments, status, cause):
    failure = await failure_of(
        service.organiser.create_match(**{"game": "bash-and-smash", "names": NAMES, **arguments})
    )
    assert failure[0] == status
    assert cause in failure[1]
    assert not (await service.organiser.list_matches()).matches


async def test_names_are_kept_as_typed_and_never_reach_a_key(service):
    names = ["平沢　唯 {1}", " \x1b[31mمريم*\n"]
    match = await service.match(names=names)
    assert list((await match.spectator.view(match.id)).names) == names
    assert all(key.isascii() and b"*" not in key for key in await service.redis.keys())


@pytest.mark.parametrize("match_id", ["", "0" * 24, "*", "{1}:x\r\n", "唯" * 5000])
async def test_an_unknown_match_is_not_found(service, match_id):
    assert (await failure_of(service.client().view(match_id)))[0] == "NOT_FOUND"


async def test_matches_are_listed_newest_first_in_pages(service):
    created = []
    for number in range(9):
        service.clock.now += number % 3 == 0
        created.append((service.clock.now, (await service.match()).id))
    listed, token = [], ""
    for expected_size in (4, 4, 1):
        page = await service.organiser.list_matches(4, token)
        assert len(page.matches) == expected_size
        listed += [(one.created_ms, one.match_id) for one in page.matches]
        token = page.next_page_token
    assert listed == sorted(created, reverse=True)
    assert token == ""
    assert (await failure_of(service.organiser.list_matches(4, "nonsense")))[0] == "INVALID_ARGUMENT"


async def test_games_are_listed_with_the_rules_that_refusals_cite(service):
    games = {game.id: game for game in await service.client().list_games()}
    assert list(games) == list(GAMES)
    rules = {rule.id: rule for rule in games["bash-and-smash"].rules}
    assert (rules["BS-H3"].source, rules["BS-3"].source, rules["REF-2"].source) == (
        "house ruling",
        "rulebook",
        "referee",
    )
