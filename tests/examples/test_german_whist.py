"""The example, installed by pip: with its package, and where only the server has it."""

import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from itertools import count

import pytest
from playwright.async_api import expect

from tests.clients.web.clicking import link
from tests.support.browser import MARKUP, PHONE, fits_its_width
from tests.support.packages import EXAMPLE
from tests.support.processes import REFEREE, referee

GAME = "german-whist"
# Nobody plays more than 26 cards.
ALWAYS_THE_FIRST = "1\n" * 26
CARD = r"\w+[♣♦♠♥]"


@pytest.fixture(params=["installed", "only on the server"])
def client(request, with_example):
    """A client's environment."""
    return with_example if request.param == "installed" else {}


def hand_of(server, match, token):
    view = server.run("view", match, "--token", token, "--json").json["view"]
    return set(re.findall(CARD, json.dumps(view["term"]["arguments"][-2:], ensure_ascii=False)))


def both(one, two):
    with ThreadPoolExecutor() as pool:
        return [future.result() for future in (pool.submit(one), pool.submit(two))]


@pytest.fixture(params=["the server's", "one without the package"])
def url(request, example_server):
    """A console's."""
    if request.param == "the server's":
        yield example_server.ready["console"]
        return
    command = [REFEREE, "console", "--server", example_server.address, "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield json.loads(process.stdout.readline())["console"]
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def finished(example_server, tmp_path_factory):
    """A match that bots without the package have played, and its evidence."""
    match, a, b = example_server.match(game=GAME, names=(MARKUP, "Bo"))
    bots = both(*(lambda token=token: example_server.run("bot", match, "--token", token) for token in (a, b)))
    assert [(bot.status, " wins: 7 tricks to " in bot.out) for bot in bots] == [(0, True)] * 2
    evidence = tmp_path_factory.mktemp("finished") / "match.jsonl"
    assert example_server.run("export", match, "-o", evidence).status == 0
    return match, evidence


def test_its_own_tests_pass_outside_the_checkout(with_example, tmp_path):
    shutil.copytree(EXAMPLE / "tests", tmp_path / "tests")
    command, env = [sys.executable, "-m", "pytest", "-q"], {**os.environ, **with_example, "UPDATE_GOLDEN": ""}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert int(re.search(r"(\d+) passed", done.stdout)[1]) > 70


def test_a_person_plays_it_in_the_terminal(example_server, client):
    match, a, b = example_server.match(game=GAME)
    mine, theirs = (hand_of(example_server, match, token) for token in (a, b))
    assert len(mine) == len(theirs) == 13
    typed = f"dance\nplay {min(theirs)}\n{ALWAYS_THE_FIRST}"
    ann, _ = both(
        lambda: example_server.run("play", match, "--token", a, stdin=typed, env=client),
        lambda: example_server.run("bot", match, "--token", b, env=client),
    )
    first_table = set(re.findall(CARD, ann.out.partition("Lead a card.")[0]))
    assert (mine - first_table, theirs & first_table) == (set(), set())
    assert "Unknown action 'dance'" in ann.out
    assert f"Refused, GW-2: You don't hold the {min(theirs)}." in ann.out
    assert re.search(rf"Ann plays the {CARD}\." if client else rf"Played \(Ann, card {CARD}\)\.", ann.out)
    assert (ann.status, " wins: 7 tricks to " in ann.out) == (0, True)


async def test_a_person_plays_it_in_the_console(example_server, visit, url):
    page = await visit(link(url, "desk", token=example_server.organiser_token), PHONE, is_private=True)
    await page.get_by_role("link", name="New match").click()
    await page.locator("select[name=game]").select_option(label="German Whist")
    await page.get_by_label("Player A", exact=True).fill("Ann")
    await page.get_by_label("Practice").check()
    await page.get_by_role("button", name="Create the match").click()
    await page.goto(await page.get_by_label("Ann: link").input_value())
    await expect(page.locator(".near button.face")).to_have_count(13)
    await expect(page.locator(".far .face.down")).to_have_count(13)
    assert await fits_its_width(page)
    for turn in count():
        await expect(page.locator(".asking, .outcome").first).to_be_visible()
        if await page.locator(".outcome").count():
            break
        seq = await page.locator(".bar").get_attribute("data-seq")
        if turn % 2:
            await page.locator(".near button.face").first.click()
            card = await page.locator(".near [aria-pressed=true]").inner_text()
            await expect(page.locator(".bar button")).to_have_text([f"play {card}", "Cancel"])
        await page.locator(".bar button").first.click()
        await expect(page.locator(".bar")).not_to_have_attribute("data-seq", seq)
    await expect(page.locator(".outcome")).to_contain_text("7 tricks to")
    await expect(page.locator(".timeline .game-played").first).to_contain_text("Ann")


def test_a_tournament_is_played_and_its_bundle_verifies(example_server, with_example, tmp_path):
    def run(command, *arguments, **more):
        return example_server.run("tournament", command, *arguments, **more)

    event = run("create", "Cup", "--game", GAME, "--rounds", 1, "--json").json["tournament_id"]
    (tmp_path / "roster.csv").write_text("name\nAnn\nBo\n")
    ann, bo = (
        one["token"] for one in run("register", event, tmp_path / "roster.csv", "--json").json["players"]
    )
    assert run("start", event).status == 0
    with ThreadPoolExecutor() as pool:
        person = pool.submit(run, "play", "--token", ann, stdin=ALWAYS_THE_FIRST)
        bot = pool.submit(run, "bot", "--token", bo)
        # Each try is a process, so they are spaced out.
        while run("finish", event).status:
            assert not wait([person, bot], 0.5, FIRST_COMPLETED).done
    assert (person.result().status, " wins: 7 tricks to " in person.result().out) == (0, True)
    bundle = tmp_path / "cup.jsonl"
    run("export", event, "-o", bundle)
    assert referee("verify", bundle, env=with_example).status == 0
    missing = referee("verify", bundle)
    assert (missing.status, "'referee-german-whist'" in missing.out + missing.err) == (2, True)
    # The package's name is only a hint.
    renamed = shutil.copytree(with_example["PYTHONPATH"], tmp_path / "renamed")
    (metadata,) = renamed.glob("*.dist-info/METADATA")
    metadata.write_text("Metadata-Version: 2.1\nName: whist\nVersion: 2\n")
    assert referee("verify", bundle, env={"PYTHONPATH": str(renamed)}).status == 0


def test_it_verifies_and_its_transcript_checks(finished, with_example, tmp_path):
    _, evidence = finished
    assert referee("verify", evidence, env=with_example).status == 0
    (tmp_path / "match.txt").write_text(referee("replay", evidence, "--transcript", env=with_example).out)
    checked = referee("check", tmp_path / "match.txt", env=with_example)
    assert (checked.status, " wins: 7 tricks to " in checked.out) == (0, True)
    assert "Unknown game 'german-whist'" in referee("check", tmp_path / "match.txt").err


async def test_its_report_draws_the_table(example_server, finished, client, visit, tmp_path):
    match, _ = finished
    written = example_server.run("replay", match, "--as", "a", "--html", tmp_path / "r.html", env=client)
    assert (written.status, "'referee-german-whist'" in written.err) == (0, not client)
    page = await visit((tmp_path / "r.html").as_uri() + "#r1")
    await expect(page.locator("#verdict h2")).to_have_text(
        "The evidence verifies" if client else "Not verified"
    )
    await expect(page.locator(".near .face:not(.down)")).to_have_count(13)
    await expect(page.locator(".far .face.down")).to_have_count(13)
    await expect(page.locator("#result h2")).to_contain_text("7 tricks to")
    assert await page.locator("img, #planted").count() == 0


def test_without_the_package_a_file_names_it_and_the_other_commands_work(example_server, finished):
    match, evidence = finished
    for command in ("verify", "replay"):
        ran = referee(command, evidence)
        assert (ran.status, "'referee-german-whist'" in ran.out + ran.err) == (2, True)
    for command in ("watch", "view", "replay"):
        assert " wins: 7 tricks to " in example_server.run(command, match).out
    assert " wins: 7 tricks to " in example_server.run("match", "list").out
    assert "German Whist" in example_server.run("match", "games").out
    assert example_server.run("bench", "--game", GAME, "--matches", 1, "--seconds", 0.1).status == 0
    match, a, _ = example_server.match(game=GAME)
    card = min(hand_of(example_server, match, a))
    assert f"play {card}" in example_server.run("view", match, "--token", a).out
    assert example_server.run("act", match, f"play {card}", "--token", a).status == 0


def test_the_demo_shows_it(with_example, tmp_path):
    assert referee("demo", "--game", GAME, "--out", tmp_path, env=with_example).status == 0
    assert "German Whist" in (tmp_path / f"{GAME}.html").read_text()
