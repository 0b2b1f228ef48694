"""What every page does with a tap, on a network that delays, hangs and drops."""

import asyncio
from itertools import count

import pytest
from playwright.async_api import expect

from referee.v1.tournament_pb2 import Entrant, TournamentSettings
from tests.clients.web.clicking import button, link, press
from tests.support.browser import PHONE, untranslated
from tests.support.network import poor_link

# A page of the shared parts alone. `rename` changes the event's name, as any page's form would.
PAGE = """async ([token, tournament_id]) => {
    const beside = document.querySelector("script[type=module]").src;
    const [{ Api }, widgets, { confirmed }] = await Promise.all(
        ["api", "widgets", "confirming"].map((name) => import(new URL(`${name}.js`, beside))));
    const leaving = new AbortController();
    addEventListener("hashchange", () => leaving.abort());
    const api = new Api(token, leaving.signal);
    const enter = async ({ table }) => {
        const results = [{ round: 1, table: Number(table), result: { winner: "SEAT_A" } }];
        await confirmed(api, "EnterResults", { tournament_id, results }, "Yes", () => {});
        return Referee.h("p.done", "Entered");
    };
    const form = widgets.form("Enter", enter, widgets.input("Table", "table"));
    Referee.fill(document.querySelector("main"), form);
}"""


@pytest.fixture
async def hall(service, console, visit):
    """An event with four tables, the network, and a page with a form that gives seat a a table."""
    events = service.organiser.tournaments
    event = (await events.create(TournamentSettings(name="Cup", paper=True))).tournament_id
    await events.register(event, [Entrant(name=name) for name in "ABCDEFGH"])
    await events.start_round(event)

    async def decided():
        return [one.table for one in (await events.round(event)).pairings if one.HasField("result")]

    async def enter(table):
        await expect(page.get_by_label("Token")).to_be_visible()
        await page.evaluate(PAGE, [service.organiser.token, event])
        await page.get_by_label("Table").fill(str(table))

    async with poor_link(console) as network:
        page = await visit(network.url, PHONE, is_private=True)
        page.on("dialog", lambda leaving: leaving.accept())
        yield page, network, enter, decided


async def test_what_hangs_is_shown_locked_and_sent_again_and_a_verdict_goes_with_its_input(hall):
    page, network, enter, decided = hall
    await enter(1)
    network.hang()
    await press(page, "Enter")
    await expect(page.get_by_label("Table")).to_be_disabled()
    await expect(page.locator("#banner")).to_contain_text("Waiting to be sent: Enter")
    await expect(page.locator("#offline")).to_be_visible()
    assert await decided() == []
    network.mend()
    await expect(page.locator(".done")).to_be_visible()
    await expect(page.locator("#banner p:visible")).to_have_count(0)
    assert await decided() == [1]
    await page.get_by_label("Table").fill("2")
    await expect(page.locator(".done")).to_have_count(0)


async def test_a_change_outlives_its_page_or_its_loss_is_told(hall):
    page, network, enter, decided = hall
    for table, told in ((1, "Saved: Enter"), (9, "Not saved: Enter.")):
        await enter(table)
        network.drop()
        await press(page, "Enter")
        await page.goto(link(network.url, "", after=table))
        network.mend()
        await expect(page.locator("#banner")).to_contain_text(told)
    await press(page, "OK")

    async def cut_short(table):
        await enter(table)
        await page.route("**/*EnterResults", lambda route: route.abort())
        await press(page, "Enter")
        await expect(page.locator("#offline")).to_be_visible()

    await cut_short(2)
    await page.reload()
    await page.unroute_all()
    await expect(page.locator("#banner")).to_contain_text("Saved: Enter")
    await cut_short(3)
    await page.close()
    later = await page.context.new_page()
    await later.goto(network.url)
    await expect(later.locator("#banner")).to_contain_text("This may not have been saved, so check it: Enter")
    assert await decided() == [1, 2]


async def test_a_button_that_news_put_in_anothers_place_takes_no_tap_meant_for_the_other(console, visit):
    page = await visit(console, PHONE, is_private=True)
    await expect(page.get_by_label("Token")).to_be_visible()
    await page.clock.install(time=0)
    await page.clock.pause_at(300_000)
    draw = """async (...labels) => {
        const { button } = await import(new URL("widgets.js", document.querySelector("[type=module]").src));
        const buttons = labels.flat().map((label) => button(label, () => (window.done ??= []).push(label)));
        Referee.fill(document.querySelector("main"), buttons);
    }"""
    await page.evaluate(draw, [])
    await page.clock.run_for(2000)
    await page.evaluate(draw, ["Pass", "Stay"])
    place = await button(page, "Pass").bounding_box()

    async def tap_after(ms):
        await page.clock.run_for(ms)
        await page.mouse.click(place["x"] + 20, place["y"] + 20)
        return await page.evaluate("window.done ?? []")

    await page.evaluate(draw, ["Don't block", "Stay"])
    await expect(button(page, "Stay")).to_be_enabled()
    assert await tap_after(800) == []
    await expect(page.locator("#banner")).to_contain_text("nothing was done")
    assert await tap_after(800) == ["Don't block"]


async def test_the_language_follows_the_browser_or_a_choice_and_a_failed_load_is_tried_again(console, visit):
    page = await visit("about:blank", PHONE, locale="ja-JP")
    asked = count()
    # Not `times=1`: a route that ends can strand the requests that are passing it just then.
    await page.route("**/widgets.js", lambda route: route.continue_() if next(asked) else route.abort())
    # Unlike a desk's, this link shows the same after any number of reloads.
    await page.goto(link(console, "watch", match="0"))
    await expect(page.get_by_role("heading", name="このページは表示できません")).to_be_visible()
    assert await untranslated(page) == []
    await press(page, "English")
    await expect(page.get_by_role("link", name="Check evidence")).to_be_visible()
    await expect(page.get_by_role("alert")).to_contain_text("There is no match")
    assert await untranslated(page) != []


async def test_a_script_that_comes_late_but_whole_calls_the_reload_off(console, visit):
    page = await visit(console, is_private=True)
    await expect(page.get_by_label("Token")).to_be_visible()
    await page.clock.install(time=0)
    await page.clock.pause_at(300_000)
    held = asyncio.Queue()
    await page.route("**/others.js", held.put_nowait)
    await page.evaluate("""() => {
        addEventListener("beforeunload", () => (window.isLeaving = true));
        // The watchdog's question, whether the console can be reached.
        const real = fetch;
        fetch = async (url, ...more) =>
            url === "icon.svg" ? (window.asked = { ok: true }) : real(url, ...more);
        location.hash = "#/audit";
    }""")
    script = await held.get()
    while not await page.evaluate("window.asked"):
        await page.clock.run_for(500)
    await script.continue_()
    await expect(button(page, "Check it")).to_be_visible()
    await page.clock.run_for(2000)
    assert await page.evaluate("[window.asked, window.isLeaving]") == [{"ok": True}, None]


async def test_a_double_tap_acts_once_even_where_taps_are_not_counted(console, visit):
    page = await visit(console, PHONE)
    await expect(page.get_by_label("Token")).to_be_visible()
    presses = await page.evaluate("""() => {
        let presses = 0;
        const button = Referee.h("button", { "data-once": true, onclick: () => presses++ });
        document.body.append(button);
        return [10, 12, 200].map((clientX) => {
            button.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true, pointerType: "touch" }));
            const click = new MouseEvent("click", { bubbles: true, detail: 1, clientX });
            button.dispatchEvent(Object.defineProperty(click, "timeStamp", { value: clientX }));
            return presses;
        });
    }""")
    assert presses == [1, 1, 2]
