import json

import pytest

from tests.clients.node.forgery import NEW, OLD, STRANGER, Forgery, public
from tests.clients.node.programs import Match, needs_node, verify
from tests.support.processes import referee

pytestmark = needs_node


@pytest.fixture(scope="module")
def genuine(server, tmp_path_factory):
    """Six records, and a refusal after each of records 2 and 3."""
    match = Match(server, tmp_path_factory.mktemp("evidence"))
    for line in ["a hit 6", "a hit 5", "b hit 2", "b hit 2", "a parry 1", "b hit 9", "b concede"]:
        match.act(line[0], line[2:])
    return match.export().read_text()


@pytest.fixture
def check(tmp_path):
    def check(text, *arguments, receipts=None, program=verify):
        (tmp_path / "evidence.jsonl").write_bytes(text.encode())
        if receipts is not None:
            (tmp_path / "receipts.jsonl").write_text("".join(json.dumps(one) + "\n" for one in receipts))
            arguments += ("--receipt", tmp_path / "receipts.jsonl")
        return program(tmp_path / "evidence.jsonl", *arguments)

    return check


def link(**fields):
    return lambda message: [setattr(message.link, name, value) for name, value in fields.items()]


RESALT = link(salt=b"other")

# Each gives the doctored text, and the start of what the checker must say.
DOCTORED = {
    "record 4: its bytes don't match": lambda f: f.edit(4, RESALT, rehash=False).text,
    "record 5: it doesn't follow": lambda f: f.edit(4, RESALT).text,
    "record 3: it is missing": lambda f: f.drop("record", 3).text,
    "record 6: its bytes give it another number": lambda f: f.edit(6, link(seq=7)).reseal(NEW).text,
    "record 6: it is dated before": lambda f: f.edit(6, link(time_ms=1)).reseal(NEW).text,
    "record 1: it doesn't begin this match": lambda f: f.text.replace(f.header["id"], "0" * 24),
    "refusal 1: its bytes don't match": lambda f: f.edit(1, RESALT, "refusal", rehash=False).text,
    "refusal 2: it wasn't given after": lambda f: f.edit(3, RESALT).relink().reseal(NEW).text,
    "seal: it covers 6 records, and the file has 5": lambda f: f.drop("record", 6).text,
    "seal: it was made for other records": lambda f: f.edit(6, RESALT).text,
    "seal: its signature doesn't hold": lambda f: f.drop("refusal", 2).recount().text,
    "seal: there is none": lambda f: f.text.rpartition('{"type": "seal"')[0],
    "header: former key 1 didn't sign": lambda f: f.reseal(OLD, NEW, handovers_by=NEW).text,
    "line 10: it is cut short": lambda f: f.text[:-20],
    "line 11: a header can't follow a seal": lambda f: f.text * 2,
    'line 3: it has a field "winner"': lambda f: f.text.replace('"seq": 2,', '"winner": "b", "seq": 2,', 1),
    "line 3: it gives a field twice": lambda f: f.text.replace('"seq": 2,', '"seq": 9, "seq": 2,', 1),
    'line 2: its "data" is missing or malformed': lambda f: f.text.replace('"data": "', '"data": "!', 1),
}


@pytest.mark.parametrize("fault", DOCTORED)
def test_it_names_the_first_fault(genuine, check, fault):
    ran = check(DOCTORED[fault](Forgery(genuine)))
    assert (ran.status, ran.out) == (1, "")
    assert ran.err.startswith(fault)


def test_referee_verify_rejects_the_same_files(genuine, tmp_path):
    for number, doctor in enumerate(DOCTORED.values()):
        (tmp_path / f"{number}.jsonl").write_text(doctor(Forgery(genuine)))
    files = referee("verify", tmp_path, "--json").json["files"]
    assert [file["verified"] for file in files] == [False] * len(DOCTORED)


def test_a_file_saved_on_windows_reads_the_same(genuine, check):
    ran = check("\ufeff" + genuine.replace("\n", "\r\n\r\n"))
    assert ran.status == 0
    assert "(records: 6, refusals: 2)" in ran.out
    assert "proves nothing" in ran.out


def test_a_file_sealed_anew_is_caught_by_the_pinned_key(server, genuine, check):
    pin = ("--public-key", server.ready["public_key"].upper())
    assert check(genuine, *pin).status == 0
    ran = check(Forgery(genuine).reseal(STRANGER).text, *pin)
    assert (ran.status, ran.err) == (1, "header: the pinned key is not one of this file's keys.\n")


def test_both_checkers_follow_a_key_and_its_receipts_through_handovers(genuine, check):
    forgery = Forgery(genuine).reseal(OLD, STRANGER, NEW)
    given = (forgery.text, "--public-key", public(OLD))
    receipts = [forgery.receipt(2, "a", "hit 6", OLD)]
    assert check(*given, receipts=receipts).status == 0
    assert check(*given, receipts=receipts, program=lambda *more: referee("verify", *more)).status == 0


@pytest.mark.parametrize(
    ("doctor", "fault"),
    [
        (lambda f: f.edit(4, RESALT).relink().reseal(OLD), "record 5: its receipt shows that it, or an"),
        (lambda f: f.drop("record", 5, 6).reseal(OLD), "record 5: there is a receipt for it, but"),
        (lambda f: f.reseal(NEW), "record 2: its receipt was signed by a key that this file lacks"),
    ],
)
def test_receipts_catch_an_operator_who_holds_the_key(genuine, check, doctor, fault):
    forgery = Forgery(genuine)
    receipts = [forgery.receipt(5, "b", "hit 9", OLD), forgery.receipt(2, "a", "hit 6", OLD)]
    ran = check(doctor(forgery).text, receipts=receipts)
    assert ran.status == 1
    assert ran.err.startswith(fault)


@pytest.mark.parametrize(
    ("signed", "altered", "fault"),
    [
        ("hit 6", {"action": "hit 7"}, "the receipt for record 2: its signature doesn't hold"),
        ("hit 7", {}, "record 2: its receipt is for another action"),
        ("hit 6", {"match_id": "another"}, "receipts: none is for this match"),
    ],
)
def test_a_receipt_that_says_something_else_does_not_pass(genuine, check, signed, altered, fault):
    forgery = Forgery(genuine).reseal(OLD)
    ran = check(forgery.text, receipts=[forgery.receipt(2, "a", signed, OLD) | altered])
    assert ran.status == 1
    assert ran.err.startswith(fault)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a: hit 6\n", "is not a match's evidence"),
        ('{"type": "header", "format": "referee-evidence", "version": 2}', "reads version 1"),
    ],
)
def test_what_it_cannot_read_is_not_called_a_forgery(check, text, message):
    ran = check(text)
    assert ran.status == 2
    assert message in ran.err
