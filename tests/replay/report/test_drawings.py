"""A drawing from another package is found in its folder, and the plain one stands in for a broken one."""

from playwright.async_api import expect
from rich.console import Console

from referee.games.seats import JUDGE
from referee.terms import term_of
from referee_replay.report import render_report
from referee_replay.terminal.screen import screen
from tests.support.browser import MARKUP
from tests.support.matches import LocalMatch, match_request

SNAP = "from german_whist.game import GermanWhist\nclass It(GermanWhist):\n    id = 'snap'"


def review_of(game_id):
    return list(LocalMatch(match_request(game_id)).history.review(JUDGE))


def printed(review):
    console = Console(width=200)
    with console.capture() as capture:
        console.print(screen(review[-1].update.view))
    return capture.get()


def saved(review, folder):
    (folder / "report.html").write_text(render_report(review, None, 1))
    return (folder / "report.html").as_uri()


async def test_a_package_brings_its_own_drawings(whist, install, visit, tmp_path):
    files = {
        "drawing/__init__.py": "def draw(view): return 'Snap!'",
        "drawing/table.js": "Referee.games.snap = { draw: () => Referee.h('p.shout', 'Snap!') };",
        "drawing/loud.css": ".shout { font-size: 50px }",
    }
    install("snap", "snap", SNAP, files)
    assert printed(review_of("snap")) == "Snap!\n"
    page = await visit(saved(review_of("snap"), tmp_path))
    await expect(page.locator(".shout")).to_have_css("font-size", "50px")


async def test_a_broken_drawing_leaves_the_plain_one(whist, install, chromium, tmp_path):
    install("snap", "snap", SNAP, {"drawing/__init__.py": "import lost", "drawing/table.js": "{ ("})
    shown = printed(review_of("snap"))
    assert ("snap.drawing can't be loaded" in shown, "trumps" in shown) == (True, True)
    async with await chromium.new_page() as page:
        await page.goto(saved(review_of("snap"), tmp_path))
        await expect(page.locator(".near .face")).to_have_count(13)


async def test_any_term_is_drawn_and_its_text_stays_text(whist, visit, tmp_path):
    review = review_of(whist.id)
    hostile = f"{MARKUP}[red]\x1b[2J"
    odd = (term_of("empty", {}), term_of("bid", {"seat": 2, "high": True, "dice": (3, 4)}))
    review[0].update.view.term.CopyFrom(
        term_of("table", {hostile: hostile, "players": 2, "seat": 7, "odd": odd})
    )
    shown = printed(review)
    assert ("[red]" in shown, "\x1b" in shown) == (True, False)
    assert "empty bid (Bo, high yes, dice 3 4)" in shown
    page = await visit(saved(review, tmp_path))
    await expect(page.locator(".centre")).to_contain_text(MARKUP)
    await expect(page.locator(".inner")).to_have_text(["empty", "Bohighyesdice34"])
    assert await page.locator("img, #planted").count() == 0


def test_a_screen_has_no_line_for_clocks_that_show_nothing():
    review = review_of("bash-and-smash")
    clocks = review[-1].update.view.clocks
    clocks.players.add()
    clocks.players.add()
    assert "Clocks" not in printed(review)
    clocks.match_left_ms = 60_000
    assert "Clocks" in printed(review)
