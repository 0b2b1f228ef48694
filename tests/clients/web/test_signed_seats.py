"""A player's page in a signed match."""

import asyncio
import json
from collections import Counter
from urllib.parse import urlsplit

import pytest
from cryptography.hazmat.primitives import serialization
from playwright.async_api import expect

from referee.games.registry import GAMES
from referee.log.signing import Signer
from referee.match.actions import read_action
from referee.v1 import dispute_pb2 as kinds
from referee.v1.dispute_pb2 import Ruling
from referee.v1.seat_pb2 import SEAT_A, SEAT_B
from referee_client import PlayerKey
from referee_client.bots import best_bot, play_seat
from referee_client.signed_requests import committed_choice
from referee_replay import verify_evidence
from referee_web.server import serving_console
from referee_web.wire import as_json
from tests.clients.web.clicking import (
    button,
    call_judge,
    desk_link,
    downloaded,
    give_ruling,
    hit,
    in_hand,
    link,
    open_as_judge,
    over_the_network,
    own_key,
    press,
    saved_receipts,
    seat_link,
)
from tests.clients.web.test_players import stacked_match
from tests.support.browser import PHONE, fits_its_width
from tests.support.service import eventually, with_key


@pytest.fixture
def phone(visit, console):
    """Opens seat a on a device of its own, after running `script` there.

    Each test's console has its own address, and so its own storage: only a second device needs a profile.
    """
    pages = []

    async def open_seat(match, script=""):
        page = await visit("about:blank", PHONE, is_private=bool(pages))
        pages.append(page)
        await page.add_init_script(script)
        await page.goto(seat_link(console, match, "a"))
        return page

    return open_seat


async def holder(match):
    return (await match.spectator.view(match.id)).signing.players[0].claim.fingerprint


async def until_held_by(match, page):
    key = await own_key(page)

    async def holds():
        return await holder(match) == key

    await eventually(holds)
    return key


def submissions(page):
    sent = []
    page.on("request", lambda one: one.url.endswith("/SubmitAction") and sent.append(one.post_data_json))
    return sent


async def rule(service, match, kind, **details):
    ruled = await service.organiser.judging.rule(match.id, Ruling(kind=kind, reason="So ruled", **details))
    assert ruled.HasField("accepted"), ruled.refused


async def test_a_phone_stays_awake_until_the_result_and_one_that_cant_plays_too(service, phone):
    match = await service.signed_match()
    counted = """window.locks = 0;
        const request = async () => (locks++, { release: () => locks-- });
        Object.defineProperty(navigator, "wakeLock", { value: { request }, configurable: true });"""
    page = await phone(match, counted)
    await until_held_by(match, page)
    assert await page.evaluate("locks") == 1
    await page.evaluate("""() => {
        Object.defineProperty(navigator, "wakeLock", { value: undefined });
        document.dispatchEvent(new Event("visibilitychange"));
    }""")
    assert await page.evaluate("locks") == 0
    await page.reload()
    await expect(button(page, "Card 6")).to_be_visible()
    assert await page.evaluate("locks") == 1
    await press(page, "Concede", "Concede the match")
    await expect(page.locator(".turn")).to_contain_text("You lose")
    assert await page.evaluate("locks") == 0


async def test_a_choice_is_committed_opened_after_a_reload_and_proved(service, phone):
    match = await service.signed_match()
    page = await phone(match)
    key, sent = await until_held_by(match, page), submissions(page)
    await hit(page, 6)
    await expect(page.locator(".bar")).to_contain_text("Your choice is sealed: Hit 6")
    await expect(page.get_by_text("Keep this page open until your opponent has chosen")).to_be_in_viewport()
    assert len(sent) == 1 and "hit" not in json.dumps(sent)
    url = page.url
    await page.goto("about:blank")
    await match.play("b: hit 2")
    kept_at_opening = []

    async def note_receipts(route):
        stored = await page.evaluate("(key) => localStorage[key]", f"receipts {match.id} VIEWER_A")
        if "salt" in route.request.post_data_json:
            kept_at_opening.extend((one["kind"], one["seat"]) for one in json.loads(stored))
        await route.continue_()

    await page.route("**/SubmitAction", note_receipts)
    await page.goto(url)
    await expect(page.locator(".score")).to_have_text(["0", "6"])
    assert ("commitment", "SEAT_B") in kept_at_opening
    await call_judge(page, "A question\nover two lines, 二行")
    (waiting,) = await service.organiser.judging.open_calls()
    assert not waiting.call.without_key
    await press(page, "Concede", "Concede the match")
    receipts = await saved_receipts(page, "Save receipts")
    assert Counter(one.kind for one in receipts) == {
        "claim": 1,
        "commitment": 2,
        "": 2,
        "call": 1,
        "result": 1,
    }
    assert await downloaded(page, "Save the story") == await match.a.export_story(match.id)
    audit = verify_evidence(await match.a.export(match.id), receipts=receipts, player_keys=[key])
    assert (audit.problem, audit.caveats) == ("", ())
    assert await fits_its_width(page)


async def test_an_opening_outlasts_a_pause_and_a_rewind_asks_again(service, phone):
    match = await service.signed_match()
    page = await phone(match)
    await hit(page, 6)
    await expect(page.locator(".sealed")).to_be_visible()

    answer = asyncio.get_running_loop().create_future()

    async def pause_first(route):
        await rule(service, match, kinds.RULING_KIND_PAUSE)
        # Read here, since the browser may drop a body that the page has read.
        response = await route.fetch()
        verdict = await response.json()
        await route.fulfill(response=response)
        answer.set_result(verdict)

    await page.route("**/SubmitAction", pause_first, times=1)
    await match.play("b: hit 2")
    assert (await answer)["refused"]["code"] == "REFUSAL_CODE_PAUSED"
    await page.reload()
    await rule(service, match, kinds.RULING_KIND_RESUME)
    await expect(page.locator(".score")).to_have_text(["0", "6"])

    await hit(page, 7)
    await expect(page.locator(".sealed")).to_contain_text("Hit 7")
    await rule(service, match, kinds.RULING_KIND_REWIND, to_seq=2)
    await expect(page.locator(".score")).to_have_text(["0", "0"])
    await hit(page, 9)
    await match.play("b: hit 3")
    await expect(page.locator(".score")).to_have_text(["0", "9"])
    await expect(page.get_by_role("alert")).to_have_count(0)


async def test_a_choice_is_opened_once_the_console_and_the_referee_are_back(service, visit):
    match = await service.signed_match()
    async with serving_console(service.organiser.connection, "127.0.0.1", 0) as console:
        page = await visit(seat_link(console, match, "a"))
        await hit(page, 6)
        await expect(page.locator(".sealed")).to_be_visible()
    await match.play("b: hit 2")
    restarted = await service.twin()
    async with serving_console(restarted.organiser.connection, "127.0.0.1", urlsplit(console).port):
        await expect(page.locator(".score")).to_have_text(["0", "6"])


async def test_a_choice_is_never_opened_against_a_second_commitment(service, phone):
    match = await service.signed_match()
    page = await phone(match)
    sent = submissions(page)
    await hit(page, 6)
    await expect(page.locator(".sealed")).to_be_visible()
    # As if it had been opened against record 1, in a history that the operator has since thrown away.
    own = (await match.a.view(match.id)).signing.players[0].commitment.hash
    await page.evaluate(
        "([key, note]) => (localStorage[key] = note)", [f"opened against {match.id} a", json.dumps([own, 1])]
    )
    await match.play("b: hit 2")
    await expect(page.get_by_role("alert")).to_contain_text("it has changed your opponent's commitment")
    assert "hit" not in json.dumps(sent)


async def test_lost_replies_and_a_reload_commit_and_open_once_and_keep_the_receipts(service, phone):
    match = await service.signed_match()
    page = await phone(match)
    await match.play("b: hit 2")

    async def lose_the_reply(route):
        await route.fetch()
        await route.abort()

    await page.route("**/SubmitAction", lose_the_reply)
    await hit(page, 6)
    await expect(page.locator(".score")).to_have_text(["0", "6"])
    url = page.url
    await page.goto("about:blank")
    await page.unroute_all(behavior="ignoreErrors")
    await page.goto(url)
    await page.wait_for_function("(key) => !(key in localStorage)", arg=f"unanswered {match.id} VIEWER_A")
    own = [one.kind or one.action for one in await saved_receipts(page) if one.seat == SEAT_A]
    assert sorted(own) == ["claim", "commitment", "hit 6"]
    assert not any(step.refusals for step in await match.a.judging.review(match.id))


async def test_two_tabs_that_open_at_once_share_a_key_that_no_script_can_export(service, console, visit):
    match = await service.signed_match()
    first = await visit("about:blank")
    tabs = [first, await first.context.new_page()]
    await asyncio.gather(*(tab.goto(seat_link(console, match, "a")) for tab in tabs))
    assert await until_held_by(match, tabs[0]) == await own_key(tabs[1])
    await hit(tabs[1], 6)
    await match.play("b: hit 2")
    for tab in tabs:
        await expect(tab.locator(".score")).to_have_text(["0", "6"])
        await expect(tab.get_by_role("alert")).to_have_count(0)
    stored = """async () => {
        const done = (asked) => new Promise((resolve) => (asked.onsuccess = () => resolve(asked.result)));
        const keys = (await done(indexedDB.open("referee"))).transaction("keys").objectStore("keys");
        return Object.values(await done(keys.get("player"))).map((one) => one.extractable ?? one.length);
    }"""
    assert await first.evaluate(stored) == [False, False, 130, 29]


async def test_the_sdk_reads_the_memo_of_a_page_with_the_same_key(service, phone):
    match, key = await service.signed_match(), PlayerKey.new()
    private = serialization.load_pem_private_key(key.as_pem(), None)
    der = private.private_bytes(
        serialization.Encoding.DER, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    known = f"""if (crypto.subtle) crypto.subtle.generateKey = async (curve) => ({{
        privateKey: await crypto.subtle.importKey(
            "pkcs8", Uint8Array.from({list(der)}), curve, true, ["sign"]),
        publicKey: await crypto.subtle.importKey(
            "raw", Uint8Array.from({list(bytes.fromhex(key.public_key))}), curve, true, ["verify"]),
    }})"""
    page = await phone(match, known)
    await hit(page, 6)
    await expect(page.locator(".sealed")).to_be_visible()
    assert await own_key(page) == key.fingerprint
    assert committed_choice(key, await match.a.view(match.id)).notation == "hit 6"


async def test_a_seat_that_another_key_took_is_freed_by_a_judge(service, console, visit, phone):
    match = await service.signed_match()
    thief = await phone(match)
    stolen = await until_held_by(match, thief)
    page = await phone(match)
    notice, key = page.get_by_role("alert"), await own_key(page)
    await expect(notice).to_contain_text(f"Another key holds your seatIt was claimed by {stolen}")
    await expect(button(notice, "Call a judge")).to_be_in_viewport(ratio=1)
    await expect(button(page, "Card 6")).to_have_count(0)
    await expect(page.get_by_text("Concede")).to_have_count(0)
    assert await fits_its_width(page)
    await button(notice, "Call a judge").click()
    await press(page, "Call")

    judge = await open_as_judge(visit, console, await service.judge(), match)
    await expect(judge.locator(".keys")).to_have_text(f"Ann's key: {stolen}Bo's key: not claimed")
    await expect(judge.locator(".call")).to_contain_text("without the seat's key")
    await expect(judge.locator(".call")).to_contain_text(key)
    await press(judge, "Free the seat…")
    await judge.get_by_label("fingerprint").fill(key.upper())
    await judge.get_by_label("Reason").fill("I saw her phone")
    await press(judge, "Rule")
    await expect(judge.locator(".keys")).to_contain_text(f"Ann's key: {key}")
    await expect(thief.get_by_role("alert")).to_contain_text("Another key holds your seat")
    await hit(page, 6)

    await give_ruling(judge, "Free a seat for a new key", "Her battery is flat", {"seat": "Ann (A)"})
    await expect(notice).to_contain_text("A judge has freed your seat from this device")
    await page.reload()
    await expect(notice).to_contain_text("A judge has freed your seat from this device")
    assert not await holder(match)
    await press(page, "Claim it again")
    await hit(page, 8)
    await match.play("b: hit 3")
    await expect(page.locator(".score")).to_have_text(["0", "8"])

    await press(page, "Concede", "Concede the match")
    played = f"Another key played this seatIt was claimed by {key}"
    await expect(thief.get_by_role("alert")).to_contain_text(played)
    await thief.reload()
    await expect(thief.get_by_role("alert")).to_contain_text(played)
    await button(thief.get_by_role("alert"), "Call a judge").click()
    await press(thief, "Call")
    await expect(thief.get_by_role("dialog")).to_have_count(0)
    (waiting,) = await service.organiser.judging.open_calls()
    assert waiting.call.message == f"Another key played in my name. Mine is {stolen}."
    await expect(page.locator(".outcome")).to_be_visible()
    await expect(notice).to_have_count(0)


async def test_an_official_who_opens_a_players_link_takes_the_seat_only_on_purpose(service, console, visit):
    match = await service.signed_match()
    desk = await visit(desk_link(console))
    await expect(desk.get_by_role("heading", name="Organiser's desk")).to_be_visible()
    page = await desk.context.new_page()
    await page.goto(seat_link(console, match, "a"))
    await expect(page.get_by_role("note")).to_contain_text("You are only looking")
    await call_judge(page, "Only a look")
    assert (await service.organiser.judging.open_calls())[0].call.without_key
    assert not await holder(match)
    await press(page, "Take this seat")
    await until_held_by(match, page)
    await expect(page.get_by_role("note")).to_have_count(0)


async def test_blocked_storage_is_said_and_the_player_decides(service, phone):
    match = await service.signed_match()
    blocked = """for (const name of ["indexedDB", "localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get() { throw new DOMException("No", "SecurityError"); } });"""
    page = await phone(match, blocked)
    await expect(page.get_by_role("alert")).to_contain_text("This browser won't keep your key")
    assert not await holder(match)
    await press(page, "Play here anyway")
    await hit(page, 6)
    await match.play("b: hit 2")
    await expect(page.locator(".score")).to_have_text(["0", "6"])
    await expect(page.get_by_text("This browser can't keep your receipts")).to_be_visible()
    assert (await saved_receipts(page))[0].detail == await own_key(page)


async def test_over_plain_http_a_page_says_why_it_cannot_sign(service, console, visit):
    match = await service.signed_match()
    page = await visit(over_the_network(seat_link(console, match, "a")), PHONE)
    await expect(page.get_by_role("alert")).to_contain_text("Ask the organiser for an https link")
    await button(page.get_by_role("alert"), "Call a judge").click()
    await press(page, "Call")
    await expect(page.locator(".notices")).to_contain_text("can't sign on this connection")

    await page.goto(over_the_network(seat_link(console, await service.match(), "a")))
    await hit(page, 6)
    await expect(page.locator("#r2")).to_contain_text("Ann chooses Hit 6.")
    for address, is_on, why in (
        (over_the_network(console), False, "plain http, where no browser can sign"),
        (console, True, "phones on plain http can't"),
    ):
        await page.goto(desk_link(address))
        await expect(page.get_by_role("heading", name="Organiser's desk")).to_be_visible()
        for form in ("new-match", "new-event"):
            await page.goto(link(address, form))
            await expect(page.get_by_role("heading", name=form.replace("-", " "))).to_be_visible()
            await expect(page.get_by_label("Signed play")).to_be_checked(checked=is_on)
            await expect(page.locator(".signed-choice")).to_contain_text(why)


@pytest.mark.parametrize(
    ("lie", "complaint"),
    [("seat", "has not signed that the time has come"), ("signature", "has a false signature")],
)
async def test_a_choice_stays_sealed_without_the_true_receipt_of_the_other(
    service, phone, monkeypatch, lie, complaint
):
    match = await service.signed_match()
    page = await phone(match)
    await match.play("b: hit 2")
    sent, honest = submissions(page), Signer.signed

    def lying(signer, receipt):
        is_the_others = (receipt.kind, receipt.seat) == ("commitment", SEAT_B)
        if is_the_others and lie == "seat":
            receipt.seat = SEAT_A
        signed = honest(signer, receipt)
        if is_the_others and lie == "signature":
            signed.signature = "00" * 64
        return signed

    monkeypatch.setattr(Signer, "signed", lying)
    await hit(page, 6)
    await expect(page.get_by_role("alert")).to_contain_text(complaint)
    assert "hit" not in json.dumps(sent)


_ACT_ON_A_DOCTORED_VIEW = """async ([token, match_id, notation]) => {
    const { Api } = await import("./api.js");
    const { Outbox } = await import("./receipts.js");
    const { SignedSeat } = await import("./signing/seat.js");
    const { deviceKey } = await import("./signing/keys.js");
    const api = new Api(token, new AbortController().signal);
    const { view } = await api.read("GetView", { match_id });
    Object.assign(view, { waiting_for: ["SEAT_A"], signing: { ...view.signing, commit: false } });
    const game = await import("./games/bash-and-smash/controls.js");
    const seat = new SignedSeat(new Outbox(api, match_id, view.viewer), view, game, await deviceKey());
    return seat.act({ notation }, view).then(() => "sent", (error) => error.message);
}"""


async def test_a_page_commits_only_legal_choices_even_if_told_not_to_commit(service, phone):
    match = await service.signed_match()
    page = await phone(match)
    await until_held_by(match, page)
    sent = submissions(page)
    assert "was not sent" in await page.evaluate(_ACT_ON_A_DOCTORED_VIEW, [match.a.token, match.id, "hit 11"])
    assert await page.evaluate(_ACT_ON_A_DOCTORED_VIEW, [match.a.token, match.id, "hit 6"]) == "sent"
    await expect(page.locator(".sealed")).to_contain_text("Hit 6")
    assert len(sent) == 1 and "hit" not in json.dumps(sent)


async def test_words_for_the_shuffle_are_random_and_committed(service, phone):
    match = await service.signed_match("precious-memories")
    page = await phone(match)
    sent = submissions(page)
    await press(page, "Ready")
    await expect(page.locator(".sealed")).to_be_visible()
    await match.play("b: ready")
    await expect(page.locator(".timeline")).to_contain_text("Ann is ready")
    assert "action" not in sent[0] and len(sent[1]["action"]["notation"]) == len("ready ") + 32


async def test_a_picked_payment_is_signed_and_so_is_a_refused_one(service, phone):
    match = await stacked_match(service, signed=True)
    match = match._replace(b=with_key(match.b))
    page = await phone(match)
    await press(page, "Keep this hand")
    await expect(page.locator(".bar")).to_contain_text("Waiting for Bo")
    await match.play("b: keep")
    await in_hand(page, "Singer").click()
    await page.locator(".card", has_text="pays").click()
    await in_hand(page, "Guest").first.click()
    await press(page, "Play to the main area")
    await expect(page.get_by_role("alert")).to_contain_text("PM-23")
    await call_judge(page, "Why not?")
    assert (await service.organiser.judging.open_calls())[0].call.about_refusal == 1
    await rule(service, match, kinds.RULING_KIND_NO_ACTION)
    await in_hand(page, "Singer").click()
    await press(page, "Play to the support area")
    await expect(page.locator(".pending")).to_contain_text("Ann's Singer")
    await rule(service, match, kinds.RULING_KIND_MATCH_LOSS, seat=SEAT_B)
    receipts = await saved_receipts(page, "Save receipts")
    assert [one.kind for one in receipts] == ["claim", "", "refusal", "call", "", "result"]
    assert verify_evidence(await match.a.export(match.id), receipts=receipts).verified


async def test_the_page_spells_actions_as_the_referee_does(service, console, visit):
    match, legal = await service.match("precious-memories"), {}

    def noting(view, rng):
        legal.update({one.notation: one for one in view.prompt.legal})
        return best_bot(view, rng)

    await asyncio.gather(*(play_seat(player, match.id, noting) for player in (match.a, match.b)))
    for notation in (
        "use 01-001@01-002 #2 pay point:01-003 01-004",
        "play 01-001 replace 01-002",
        "play 01-001 on 01-002",
        "option 2",
        "choose theirs:01-001 01-002",
        "declare 01-001: Draw 1 card.",
    ):
        action = read_action(GAMES["precious-memories"], notation)
        legal[action.notation] = action
    page = await visit(console)
    spelling = (
        """async (actions) => actions.map((await import("./games/precious-memories/notation.js")).spell)"""
    )
    assert await page.evaluate(spelling, [as_json(one) for one in legal.values()]) == list(legal)
