import io
from random import Random

import pytest
from rich.console import Console

from referee.games.precious_memories.drawing.picking import complete, menu
from referee.games.precious_memories.drawing.terminal import draw
from referee.games.seats import JUDGE, SPECTATOR, A, eyes_of
from referee.match import views
from referee.v1.match_pb2 import View
from tests.referee.games.precious_memories.kit import new_match
from tests.referee.games.precious_memories.scenes import GAME, Scene


def view_of(scene, viewer=None):
    viewer = viewer or eyes_of(A)
    view = View(viewer=viewer, names=["Ann", "[red]Bo\x1b"], precious_memories=GAME.view(scene.state, viewer))
    view.prompt.CopyFrom(GAME.prompt(scene.state, A))
    return view


def text(renderable, width=200):
    console = Console(file=io.StringIO(), width=width)
    console.print(renderable)
    return console.file.getvalue()


async def typing(view, typed, *answers):
    left = list(answers)

    async def ask(question):
        assert text(question)
        return left.pop(0)

    notation = await complete(view, typed, ask)
    assert not left
    return notation.replace("K-ON/", "")


def test_the_table_shows_names_effects_and_current_values():
    scene = Scene("a main 4+175; a hand 137; a points 2d; b main 25r; b hand 128", "")
    mine, public = (" ".join(text(draw(view_of(scene, viewer))).split()) for viewer in (None, SPECTATOR))
    assert "01-004 Yui Hirasawa 平沢 唯 30/20* (gains <Music>)" in mine
    assert 'When "Giita" is attached to this, draw 1 card.' in mine
    assert "01-025 Mio Akiyama 秋山 澪 40/40 rested <Uniform 制服>" in mine
    assert "[red]Bo\\x1b · 0 of 7 points · deck 34 · hand 1" in mine
    assert ("Holiday Mood" in mine, "Holiday Mood" in public, "Rejection" in mine) == (True, False, False)


def test_a_narrow_terminal_loses_no_word_of_an_effect():
    drawn = text(draw(view_of(Scene("a hand 114 169 177 23"))), width=60).split()
    effect = Scene("").cards["K-ON/01-023"].definition.effect.split()
    assert " ".join(effect) in " ".join(drawn)


@pytest.mark.parametrize(
    ("typed", "answers", "notation"),
    [
        ("1", ("", ""), "play 01-026 pay 01-027 point:01-002"),
        ("１", ("2", "2 3"), "play 01-026 to support pay 01-027 01-006"),
        ("1", ("x",), ""),
        ("1", ("", "9"), ""),
        ("play 01-026", ("3,1",), "play 01-026 pay 01-006 point:01-002"),
        ("play 01-026 pay 01-027", (), "play 01-026 pay 01-027"),
        ("3", ("",), "play 01-006"),
        ("p", (), "pass"),
        ("juggle", (), "juggle"),
    ],
)
async def test_a_person_is_helped_to_pick_a_payment(typed, answers, notation):
    view = view_of(Scene("a hand 26 27 6; a points 2 5d"))
    assert "1  play 01-026 Mio Akiyama (cost 3)" in text(menu(view))
    assert await typing(view, typed, *answers) == notation


async def test_cards_are_chosen_by_their_numbers():
    view = view_of(Scene("a hand 95 2 5 6", "play 95"))
    assert "Type 0 to 3 of these numbers, or 0 for none." in text(menu(view))
    assert [await typing(view, typed) for typed in ("3 1", "0")] == ["choose 01-006 01-002", "choose"]


async def test_a_whole_match_can_be_drawn_and_played_from_the_menu():
    rng = Random(3)
    match = new_match(rng)

    async def enter(_):
        return ""

    while match.state.result is None:
        seat = match.state.deciding[0]
        view = views.view(match.state, eyes_of(seat))
        question = view.precious_memories.question
        count = sum(line.split()[0].isdigit() for line in text(menu(view)).splitlines())
        picks = rng.sample(range(1, count + 1), question.most if question.kind == question.KIND_CARDS else 1)
        match.act(seat, await complete(view, " ".join(map(str, picks)) or "0", enter))
        if match.state.seq % 10 == 0:
            assert "Ann" in text(draw(views.view(match.state, JUDGE)))
