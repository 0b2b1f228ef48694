"""Signing up from a link, against a real referee."""

import asyncio
import base64
import json
import logging

import pytest

from referee.service.logs.entry_log import EntryLog
from referee.service.logs.fingerprints import fingerprint
from referee.service.logs.tournaments import Tournaments
from referee.service.rpc import faulty_forms, senders
from referee.v1.entry_service_pb2 import APPLICATION_STATUS_ADMITTED as ADMITTED
from referee.v1.entry_service_pb2 import APPLICATION_STATUS_PENDING as PENDING
from referee.v1.entry_service_pb2 import APPLICATION_STATUS_REJECTED as REJECTED
from referee.v1.tournament_pb2 import PLAYER_STATUS_DROPPED
from referee.v1.tournament_service_pb2 import RegisterPlayersRequest, SheetKind
from tests.referee.service.rpc.test_entry_service import PM, RITSU, YUI, said, verified
from tests.support.service import failure_of
from tests.support.tournaments import Cup

SECRET = "a request id that nobody guesses"


async def opened(service, settings=None, **terms):
    """The event, its link, and a stranger's calls."""
    cup = await Cup.of(service, 0, **(settings or {}))
    link = (await service.organiser.entries.set_sign_up(cup.id, is_open=True, **terms)).link
    return cup, link, service.client().entries


async def names(cup):
    return [who.name for who in await cup.tournaments.players(cup.id)]


async def test_a_player_sees_their_decks_problems_and_then_gets_a_token(service):
    cup, link, anyone = await opened(service, {"game": PM})
    before = await cup.records()
    for name, deck, problem in (
        ("Ann", "", "no deck"),
        ("Ann", "4 01-001\n4 99-999", "line 2"),
        (" ", YUI, "name is empty"),
        ("ann@example.org", YUI, "everyone would see it"),
    ):
        problems = (await anyone.sign_up(link, name, deck=deck, contact="ann@example.org")).problems
        assert problem in problems[0].message
    assert (await cup.records(), await service.store.length(f"entries:{cup.id}")) == (before, 0)

    for name, deck in (("Ann", YUI), ("Bo", RITSU.encode("utf-16"))):
        application = (await anyone.sign_up(link, name, deck=deck)).application
        place = (await service.client(application.token).tournaments.get()).place
        assert (application.status, place.player.name, place.may_change_deck) == (ADMITTED, name, True)
    await cup.start()
    assert (await anyone.sign_up(link, "Cy", deck=YUI)).refused.message.startswith("Sign-up is closed")
    await service.organiser.entries.set_sign_up(cup.id, is_open=True)
    assert (await anyone.sign_up(link, "Cy", deck=YUI)).application.token
    audit = await verified(cup)
    assert (len(said(audit, "applications_not_shown")), "Cy" in said(audit, "late_entry")[0]) == (1, True)


async def test_a_retry_gets_the_same_token_even_after_the_link_is_closed_and_replaced(service):
    cup, link, anyone = await opened(service)
    other = (await service.twin()).client().entries
    tries = await asyncio.gather(
        *(one.sign_up(link, "Ann", request_id=SECRET) for one in (anyone, other) * 3)
    )
    (token,) = {one.application.token for one in tries}
    new = await service.organiser.entries.set_sign_up(cup.id, is_open=False, new_link=True)
    for way_in in (link, new.link):
        assert (await anyone.sign_up(way_in, "Ann", request_id=SECRET)).application.token == token
        assert (await anyone.get(way_in, request_id=SECRET)).application.token == token
    assert (await names(cup), bool(token)) == (["Ann"], True)
    assert (await failure_of(anyone.sign_up(link, "Bo", request_id=SECRET)))[0] == "ALREADY_EXISTS"
    assert "replaced" in (await failure_of(anyone.sign_up(link, "Bo")))[1]

    await cup.tournaments.replace_token(cup.id, "Ann")
    assert not (await anyone.get(tries[0].application.ticket)).application.token


async def test_only_the_link_itself_signs_anyone_up(service):
    cup, link, anyone = await opened(service)
    ticket = (await anyone.sign_up(link, "Ann")).application.ticket
    for wrong in (cup.id, link[:-1], link.replace(".1_", ".2_", 1), ""):
        assert (await failure_of(anyone.sign_up(wrong, "Bo")))[0] == "NOT_FOUND"
    assert (await failure_of(anyone.sign_up(ticket, "Bo")))[0] == "ALREADY_EXISTS"
    assert "random" in (await failure_of(anyone.sign_up(link, "Bo", request_id="1")))[1]
    assert (await failure_of(service.client(link).tournaments.get(cup.id)))[0] == "UNAUTHENTICATED"
    assert await names(cup) == ["Ann"]


async def test_a_sign_up_that_was_cut_off_between_the_two_logs_is_finished_by_a_reload(service, monkeypatch):
    cup, link, anyone = await opened(service)
    with monkeypatch.context() as patch:
        patch.setattr(Tournaments, "submit", None)
        await failure_of(anyone.sign_up(link, "Ann", request_id=SECRET))
    assert await names(cup) == []
    assert (await anyone.get(link, request_id=SECRET)).application.token
    assert await names(cup) == ["Ann"]


async def test_the_cap_holds_in_a_race_and_a_drop_makes_room(service):
    cup, link, anyone = await opened(service, cap=3)
    ways = [anyone, (await service.twin()).client().entries]
    tries = await asyncio.gather(*(ways[n % 2].sign_up(link, f"P{n}") for n in range(10)))
    assert sorted(one.refused.rule for one in tries) == [""] * 3 + ["T-14"] * 7
    listed = (await service.organiser.entries.applications(cup.id)).applications
    assert [one.status for one in listed] == [ADMITTED] * 3
    assert "full" in (await anyone.get(link)).refused.message
    await cup.tournaments.set_status(cup.id, "1", PLAYER_STATUS_DROPPED)
    refused = next(n for n, one in enumerate(tries) if one.refused.rule)
    assert (await anyone.sign_up(link, f"P{refused}")).application.token
    await verified(cup)


async def test_the_rate_limit_is_the_events_on_every_process(service):
    _, link, anyone = await opened(service, per_minute=2)
    other = (await service.twin()).client().entries
    await anyone.sign_up(link, "Ann", request_id=SECRET)
    await other.sign_up(link, "Bo")
    status, message = await failure_of(other.sign_up(link, "Cy"))
    assert (status, "2 a minute" in message) == ("RESOURCE_EXHAUSTED", True)
    assert (await other.sign_up(link, "Ann", request_id=SECRET)).application.token
    service.clock.now += 60_000
    assert (await other.sign_up(link, "Cy")).application.token


async def test_sign_ups_that_fail_count_against_their_sender_and_not_the_event(service, monkeypatch):
    monkeypatch.setattr(faulty_forms, "PER_MINUTE", 2)
    monkeypatch.setattr(senders, "sender_of", lambda _: address)
    _, link, anyone = await opened(service, per_minute=1)
    address = "one"
    for _ in range(2):
        assert (await anyone.sign_up(link, "")).problems
    status, message = await failure_of(anyone.sign_up(link, ""))
    assert (status, "have failed" in message) == ("RESOURCE_EXHAUSTED", True)
    address = "another"
    assert (await anyone.sign_up(link, "Ann")).application.token
    address = "one"
    service.clock.now += 60_000
    assert (await anyone.sign_up(link, "Bo")).application.token


async def test_applicants_wait_for_approval_and_are_told_the_answer(service):
    cup, link, anyone = await opened(service, {"game": PM}, approval=True, cap=1)
    organiser = service.organiser.entries
    ann, bo = [(await anyone.sign_up(link, name, deck=YUI)).application for name in ("Ann", "Bo")]
    assert (ann.status, ann.token, await names(cup)) == (PENDING, "", [])
    assert (await anyone.change_deck(RITSU, ticket=ann.ticket)).deck == RITSU

    await organiser.decide(cup.id, "bo", approve=False, reason="Members only", request_id="no")
    told = await anyone.get(bo.ticket)
    assert (told.application.status, told.application.reason, told.may_change_deck) == (
        REJECTED,
        "Members only",
        False,
    )
    await organiser.decide(cup.id, ann.id, approve=True)
    token = (await anyone.get(ann.ticket)).application.token
    assert (await service.client(token).tournaments.get(with_deck=True)).place.deck.strip() == RITSU.strip()
    assert (await anyone.change_deck(YUI, ticket=ann.ticket)).refused.rule == "T-14"
    assert "Drop the player" in (await organiser.decide(cup.id, "Ann", approve=False)).refused.message

    assert "full" in (await organiser.decide(cup.id, "Bo", approve=True)).refused.message
    assert (await anyone.get(bo.ticket)).application.status == REJECTED
    await organiser.set_sign_up(cup.id, cap=0)
    for _ in range(2):
        await organiser.decide(cup.id, "Bo", approve=True)
    again = await organiser.decide(cup.id, "bo", approve=False, reason="Members only", request_id="no")
    assert (again.application.status, await names(cup)) == (ADMITTED, ["Ann", "Bo"])
    await verified(cup)


async def test_a_known_address_or_name_waits_for_the_organiser_who_alone_is_told_why(service):
    cup, link, anyone = await opened(service)
    await cup.tournaments.register(cup.id, b"name,email\nCy,cy@example.org\n")
    await anyone.sign_up(link, "Ann", contact="ann@example.org")
    for name, contact in (("Eve", " ANN@example.org"), ("ann", ""), ("Di", "cy@example.org")):
        response = await anyone.sign_up(link, name, contact=contact)
        assert (response.application.status, response.application.token) == (PENDING, "")
        assert "contact" not in str(response)
    listed = (await service.organiser.entries.applications(cup.id)).applications
    assert [list(one.notes) for one in listed[1:]] == [
        ["the same contact as the player 'Ann'"],
        ["the same name as the player 'Ann'"],
        ["the same contact as the player 'Cy'"],
    ]
    assert (
        await service.organiser.entries.decide(cup.id, listed[2].id, approve=True)
    ).application.player_id == "3"
    roster = await cup.tournaments.register(cup.id, b"name,email\nA. N.,ann@example.org\n", dry_run=True)
    assert "has the address of" in str(roster.problems)


async def test_a_rosters_contacts_survive_a_call_that_was_cut_off(service, monkeypatch):
    cup, roster = await Cup.of(service, 1), b"name,email\nAnn,\nBo,bo@example.org\n"
    with monkeypatch.context() as patch:
        patch.setattr(EntryLog, "keep_contacts", None)
        await failure_of(cup.tournaments.register(cup.id, roster, request_id="roster"))
    await cup.tournaments.register(cup.id, roster, request_id="roster")
    listed = await cup.tournaments.players(cup.id, with_contacts=True)
    assert [who.contact for who in listed] == ["", "", "bo@example.org"]


@pytest.mark.parametrize("paper", [False, True])
async def test_only_the_organiser_ever_sees_a_contact(service, caplog, paper):
    for logger in ("referee", "referee_store", None):
        caplog.set_level(logging.DEBUG, logger)
    cup, link, anyone = await opened(service, {"paper": paper})
    roster = b"name,email\nCy,cy@hidden.example\n"
    await cup.tournaments.register(cup.id, roster, request_id="roster")
    seen = [await anyone.sign_up(link, name, contact="ann@hidden.example") for name in ("Ann", "Eve")]
    seen += [await anyone.get(one.application.ticket) for one in seen] + [await anyone.get(link)]
    await cup.start()
    await cup.tournaments.finish(cup.id, early=True)

    for caller in (service.client(), service.client(seen[0].application.token), await service.judge()):
        calls = caller.tournaments
        seen += [await calls.get(cup.id), await calls.round(cup.id), await calls.standings(cup.id)]
        seen += [await calls.players(cup.id, with_decks=True), [one async for one in calls.watch(cup.id)]]
        seen += [await calls.sheet(cup.id, kind) for kind in SheetKind.values() if kind]
        for call in (calls.players(cup.id, with_contacts=True), caller.entries.applications(cup.id)):
            assert (await failure_of(call))[0] in ("UNAUTHENTICATED", "PERMISSION_DENIED")
    bundle = await cup.tournaments.export(cup.id)
    records = b"".join(base64.b64decode(json.loads(line).get("data", "")) for line in bundle.splitlines())
    assert (b"Ann" in records, b"Eve" in records, "SignUp" in str([vars(one) for one in caplog.records])) == (
        True,
        False,
        True,
    )
    assert "hidden" not in str([seen, bundle, records, [vars(one) for one in caplog.records]])
    guess = RegisterPlayersRequest(tournament_id=cup.id, request_id="roster", roster=roster)
    assert fingerprint(guess) not in records

    listed = await cup.tournaments.players(cup.id, with_tokens=True)
    assert [who.contact for who in listed] == ["cy@hidden.example", "ann@hidden.example"]
