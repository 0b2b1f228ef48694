import pytest

from referee.errors import BadInput, CannotJudge
from referee.games import registry
from referee.games.registry import GAMES, find_game, logged_game, problems
from tests.support.packages import forget_games

OURS = ["bash-and-smash", "precious-memories"]
COPY = """from referee.games.bash_and_smash.game import BashAndSmash
class It(BashAndSmash):
    id = {!r}
"""


def test_the_referees_own_games_come_first_whatever_the_order_of_installing(install):
    install("last", "zed", COPY.format("zed"))
    install("first", "ace", COPY.format("ace"))
    assert list(GAMES) == [*OURS, "ace", "zed"]
    assert find_game("ＡＣＥ") is GAMES["ace"]
    assert [registry.outside_package(game) for game in GAMES.values()] == ["", "", "first", "last"]
    assert list(problems()) == []


def test_a_game_is_loaded_only_when_it_is_needed(install, tmp_path):
    install("heavy", "heavy", f"open({str(tmp_path / 'loaded')!r}, 'w').close()")
    find_game("bash-and-smash")
    assert not (tmp_path / "loaded").exists()
    list(GAMES)
    assert (tmp_path / "loaded").exists()


@pytest.mark.parametrize(
    ("game_id", "source", "why"),
    [
        ("snap", "import no_such_module", "No module named 'no_such_module'"),
        ("snap", "raise SystemExit(3)", "SystemExit"),
        ("snap", "It = print", "not a subclass of Game"),
        ("snap", "from referee.games.game import Game as It", "abstract"),
        ("snap", COPY.format("slap"), "has the id 'slap'"),
        ("snap", COPY.format("snap") + "    rules = {'S-1': 'Snap!'}", "wrong type"),
        ("Snap_2", COPY.format("Snap_2"), "small letter"),
    ],
)
def test_a_broken_package_is_named_and_hurts_no_other_game(install, game_id, source, why):
    install("snap-cards", game_id, source)
    assert list(GAMES) == OURS
    (problem,) = problems()
    assert "'snap-cards'" in problem
    assert why in problem
    with pytest.raises(BadInput) as asked:
        find_game(game_id)
    with pytest.raises(CannotJudge) as logged:
        logged_game(game_id)
    assert str(asked.value) == str(logged.value) == problem


def test_no_package_takes_the_place_of_the_referees_own_game(install):
    install("aaa", "bash-and-smash", COPY.format("bash-and-smash"))
    assert type(find_game("bash-and-smash")).__name__ == "BashAndSmash"
    assert ["'aaa'" in problem for problem in problems()] == [True]


def test_two_packages_with_one_id_are_both_named_and_neither_judges(install):
    install("one", "snap", COPY.format("snap"))
    install("two", "snap", COPY.format("snap"))
    assert list(GAMES) == OURS
    with pytest.raises(BadInput, match=r"'one'.*'two'"):
        find_game("snap")


def test_an_unknown_game_is_bad_input_in_a_request_and_a_missing_package_in_a_log():
    with pytest.raises(BadInput, match="Did you mean 'bash-and-smash'") as asked:
        find_game("bash-n-smash")
    assert not isinstance(asked.value, CannotJudge)
    with pytest.raises(CannotJudge, match=r"'snap' is not installed.*'snap-cards'"):
        logged_game("snap", "snap-cards")


def test_with_no_game_at_all_the_advice_is_to_reinstall(install, monkeypatch):
    monkeypatch.setattr(registry, "entry_points", lambda group: [])
    forget_games()
    for find in (find_game, logged_game):
        with pytest.raises(BadInput, match="reinstall referee"):
            find("bash-and-smash")
