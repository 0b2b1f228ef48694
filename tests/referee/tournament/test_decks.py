import pytest

from referee.errors import BadInput
from referee.games.registry import find_game
from referee.tournament.files import decks, roster
from tests.referee.tournament.event import Event

GAME = "precious-memories"
STARTER = find_game(GAME).starter_decks()["yui-and-mio"]
A_CARD = next(line.split()[1] for line in STARTER.splitlines() if line[:1].isdigit())


def register(text, files=None, **settings):
    event = Event(0, **{"game": GAME, **settings})
    return decks.with_decks(roster.read(text.encode()), event.state, files or {})


def test_a_deck_is_a_file_a_starter_or_the_list_itself():
    text = f'name,deck\nA,AOI.txt\nB,aoi\nC,C:\\decks\\aoi.txt\nD,Yui-and-Mio\nE,"{STARTER}"'
    found = register(text, {"Aoi.txt": STARTER.replace("\n", "\r\n").encode("utf-16")})
    assert found.problems == []
    assert [entrant.deck.strip() for entrant in found.entrants.values()] == [STARTER.strip()] * 5


def test_each_fault_of_a_deck_is_told_once_at_its_players_line():
    files = {"short.txt": f"4 {A_CARD}\nfour".encode(), "two.txt": b"", "two.csv": b""}
    problems = register("name,deck\nA,short\nB,\nC,yui-and-moi\nD,two", files).problems
    assert [problem.line for problem in problems] == [2, 2, 3, 4, 5]
    causes = ["'short': on its line 2,", "this has 4", "no deck", "Did you mean", "'two.csv' or 'two.txt'"]
    for problem, cause in zip(problems, causes, strict=True):
        assert cause in problem.message


def test_decks_are_held_to_the_events_ban_list():
    found = register("name,deck\nA,yui-and-mio", options={"banned": A_CARD})
    assert "PM-4" in found.problems[0].message


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"options": {"shuffle": "false"}}, "tests and teaching"),
        ({"options": {"series": "some"}}, "mix or single"),
        ({"cards": "no cards here"}, "card set"),
    ],
)
def test_an_unfair_or_bad_option_is_refused_before_anyone_registers(settings, cause):
    with pytest.raises(BadInput, match=cause):
        Event(0, game=GAME, **settings)


def test_a_deck_is_optional_on_paper_and_ignored_in_a_game_without():
    assert register("name,deck\nA,", paper=True).problems == []
    found = register("name,deck\nA,red", game="bash-and-smash")
    assert (found.problems, found.entrants[2].deck, len(found.notes)) == ([], "", 1)
