from dataclasses import replace

from playwright.async_api import expect

from referee_web.server import serving_console
from tests.clients.web.clicking import press
from tests.support.browser import PHONE, fits_its_width, untranslated
from tests.support.service import ORGANISER_TOKEN, eventually


async def test_a_newcomer_practises_either_game_in_their_own_language(service, visit):
    service.settings = replace(service.settings, practice=True)
    organiser = (await service.twin()).organiser
    async with serving_console(organiser.connection, "127.0.0.1", 0) as console:
        page = await visit(console, PHONE, locale="ja-JP")
        for width in (320, 360, PHONE["width"]):
            await page.set_viewport_size({**PHONE, "width": width})
            lines = "(one) => one.offsetHeight / parseFloat(getComputedStyle(one).lineHeight)"
            assert round(await page.locator(".hero h1").evaluate(lines)) == 1
        for game, typed, shown in (("bash-and-smash", "", "ゲスト"), ("precious-memories", "葵", "葵")):
            await page.goto(f"{console}#/")
            await page.locator(f"[value={game}]").check()
            await page.locator("[name=name]").fill(typed)
            start = page.get_by_role("button", name="練習を始める")
            await expect(start).to_be_in_viewport(ratio=1)
            assert await fits_its_width(page) and await untranslated(page) == []
            if typed:
                await expect(page.locator("[name=deck] option")).to_have_text(["唯＆澪", "律＆紬"])
                await press(page, "English")
                await expect(page.get_by_role("dialog")).to_contain_text("入力した内容は消えます")
                await press(page, "今はしない")
            await start.click()
            await page.wait_for_url("**/seat?*")

            async def moved(game=game):
                matches = (await organiser.list_matches()).matches
                return next((one for one in matches if one.game == game and one.seq > 1), None)

            # Only the bot can have moved.
            assert (await eventually(moved)).names == [shown, "ボット"]


async def test_practice_is_off_by_default_and_a_bookmark_can_be_signed_in_to(console, visit):
    page = await visit(console)
    await expect(page.get_by_label("Token")).to_be_visible()
    await expect(page.get_by_text("practice")).to_have_count(0)
    await page.goto(f"{console}#/desk")
    await expect(page.get_by_role("link", name="Go to the start")).to_be_visible()
    await page.get_by_label("Token").fill(ORGANISER_TOKEN)
    await press(page, "Sign in")
    await expect(page.get_by_role("link", name="New match")).to_be_visible()
