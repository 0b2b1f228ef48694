"""Signed files, honest and then forged with the referee's own key, at times with a player's help."""

import json
from typing import NamedTuple

import pytest

from referee.v1 import tournament_service_pb2 as steps
from tests.clients.node.forgery import STRANGER, Forgery, key_of, logs_of, resigned
from tests.clients.node.programs import Match, call, needs_node, verdicts, verify
from tests.clients.node.signing import Key, Place, Seat
from tests.support.processes import referee

pytestmark = needs_node
A, B, NEW_B, OPERATOR = map(Key, (1, 2, 3, 4))


class Played(NamedTuple):
    text: str
    receipts: list


def seats_of(match):
    return [
        Seat(match.server, match.id, match.tokens[letter], letter, key)
        for letter, key in [("a", A), ("b", B)]
    ]


@pytest.fixture(scope="module")
def played(server, tmp_path_factory):
    match = Match(server, tmp_path_factory.mktemp("signed"), signed=True)
    a, b = seats_of(match)
    # Records 2 to 7.
    assert all(
        [a.claim(), b.claim(), a.commit("HIT  6"), b.commit("hit 2"), a.open("HIT  6"), b.open("hit 2")]
    )
    assert b.call_judge()  # 8
    match.rule("NO_ACTION")
    assert not a.submit(action={"notation": "hit 1"})
    a.keep_head()
    assert all([a.commit("hit 1"), b.commit("hit 3"), a.open("hit 1")])  # 10 to 12
    match.rule("ROUND_LOSS", seat="SEAT_A")
    assert a.commit("hit 4")  # 14
    match.rule("FREE_SEAT", seat="SEAT_B", fingerprint=NEW_B.fingerprint)
    b.key = NEW_B
    assert all([b.claim(), a.commit("hit 5")])  # 16 and 17
    match.rule("REWIND", to_seq=7)
    assert all([a.commit("hit 7"), b.submit(action={"notation": "concede"})])  # 19 and 20
    a.keep_head()
    assert not a.call_judge(seen_seq=1)
    match.rule("CORRECT_RESULT", result={"double_loss": True})
    b.keep_head()
    return Played(match.export().read_text(), a.receipts + b.receipts)


@pytest.fixture(scope="module")
def event(server):
    def organiser(method, **fields):
        request = getattr(steps, f"{method}Request")(**fields)
        return call(server, server.organiser_token, method, request)

    settings = {"name": "Cup", "game": "bash-and-smash", "signed": True}
    cup = {"tournament_id": organiser("CreateTournament", settings=settings).tournament.tournament_id}
    players = organiser("RegisterPlayers", **cup, entrants=[{"name": "Ann"}, {"name": "Bo"}]).players
    a, b = (Place(server, cup["tournament_id"], *given) for given in zip(players, [A, B], strict=True))
    assert all([a.claim(), b.claim(), not a.open_words()])  # 3 and 4
    a.keep_head()
    organiser("CloseEntries", **cup)
    a.keep_head()
    assert all([a.open_words(), b.open_words()])  # 6 and 7
    organiser("FreePlace", **cup, player=b.player.id, reason="A lost phone")
    b.key = NEW_B
    assert b.claim()  # 9
    (table,) = organiser("StartRound", **cup).round.pairings
    seat = Seat(server, table.match_id, b.player.token, "ab"[table.id_b == b.player.id], NEW_B)
    assert all([seat.claim(), b.drop(), seat.submit(action={"notation": "concede"})])  # The drop is 12.
    assert not organiser("FinishTournament", **cup).HasField("refused")
    a.keep_head()
    return Played(organiser("ExportTournament", **cup).decode(), a.receipts + b.receipts + seat.receipts)


def save(path, text, receipts=()):
    path.write_text(text)
    if not receipts:
        return [path]
    kept = path.with_name(f"{path.name}.receipts")
    kept.write_text("".join(json.dumps(receipt) + "\n" for receipt in receipts))
    return [path, "--receipt", kept]


def test_it_says_what_it_checked_of_a_match(played, tmp_path):
    arguments = save(tmp_path / "match", *played)
    assert referee("verify", *arguments).status == 0
    ran = verify(*arguments)
    assert ran.status == 0, ran.err
    assert ran.out.splitlines()[:5] == [
        f"Match {played.receipts[0]['match_id']}: the chains and the seal hold (records: 21, refusals: 1).",
        "Players' signatures that hold: 15. Commitments opened as made: 3.",
        f"Seat a has {A.fingerprint}, whose signatures pin the history up to record 18.",
        f"Seat b has {B.fingerprint}, then {NEW_B.fingerprint}, "
        "whose signatures pin the history up to record 19.",
        f"Receipts that agree: {len(played.receipts)}.",
    ]
    assert 'record 21: a ruling (correct result) rests on the word of the organiser: "So ruled".' in ran.out
    kinds = {receipt.get("kind") for receipt in played.receipts}
    assert kinds == {None, "claim", "commitment", "call", "refusal", "result", "head"}


def test_it_says_what_it_checked_of_a_bundle(event, tmp_path):
    arguments = save(tmp_path / "bundle", *event)
    assert referee("verify", *arguments).status == 0
    ran = verify(*arguments)
    assert ran.status == 0, ran.err
    assert "Players' signatures that hold: 8." in ran.out
    assert f"Player 2 has {B.fingerprint}, then {NEW_B.fingerprint}." in ran.out
    assert 'record 8: player 2\'s place is freed for a new key: "A lost phone".' in ran.out
    assert f"Receipts that agree: {len(event.receipts)}." in ran.out
    assert "the lots" not in ran.out
    kinds = {receipt.get("kind") for receipt in event.receipts if "tournament_id" in receipt}
    assert kinds == {"claim", "words", "drop", "refusal", "head"}


def test_a_key_must_have_held_a_seat(played, tmp_path):
    (path,) = save(tmp_path / "match", played.text)
    ran = verify(path, "--key", A.fingerprint.upper(), "--key", NEW_B.public)
    assert (
        f"Your key, {A.fingerprint}, claimed seat a.\nYour key, {NEW_B.fingerprint}, claimed seat b."
        in ran.out
    )
    for arguments, status, message in (
        (["--key", OPERATOR.fingerprint], 1, f"key {OPERATOR.fingerprint}: it held no seat"),
        (["--key", tmp_path / "none.pem"], 2, "--key takes a key file or a fingerprint"),
        (["--kye", "x"], 2, "There is no option --kye. Usage: "),
    ):
        ran = verify(path, *arguments)
        assert (ran.status, ran.err[: len(message)]) == (status, message)
    assert not (tmp_path / "none.pem").exists()


def altered(log, seq, key=None, kind="record", seen=0, **fields):
    """The log ends at this record, whose command has these fields, and is signed anew if there is a `key`."""

    def change(record):
        command = record.command
        for name, value in fields.items():
            if value is None:
                command.ClearField(name)
            else:
                command.MergeFrom(type(command)(**{name: value}))
        if seen:
            command.signature.seen_seq, command.signature.seen_hash = seen, log.chain()[seen - 1]["hash"]
        if key:
            key.sign(log.header["id"], command)

    return (log.cut(seq) if kind == "record" else log).edit(seq, change, kind)


def copied(log, seq, source):
    command = log.read(source).command
    return log.cut(seq).edit(seq, lambda record: record.command.CopyFrom(command))


def setup(**fields):
    return lambda record: [setattr(record.command.begin, name, value) for name, value in fields.items()]


def resalt(record):
    record.link.salt = b"other"


FORGED_MATCHES = {
    "record 20: its player's signature is missing": lambda f: altered(f, 20, signature=None),
    "record 20: its player's signature doesn't hold": lambda f: altered(f, 20, OPERATOR),
    "record 8: its player's signature doesn't hold": lambda f: altered(f, 8, call={"message": "I give up"}),
    "record 19: its player's signature doesn't hold": lambda f: altered(f, 19, seat="SEAT_B"),
    "record 3: it is in the name of a player who has no key": lambda f: altered(
        f, 3, B, action={"notation": "concede"}
    ),
    "record 5: its player signed another history up to record 4": lambda f: f.cut(7).edit(4, resalt).relink(),
    "record 20: its request id is empty or used": lambda f: altered(
        f, 20, A, seat="SEAT_A", request_id=f.read(4).command.request_id
    ),
    "record 10: its request id is empty or used": lambda f: copied(f, 10, 4),
    "record 19: it was signed on record 17, which is too far back": lambda f: altered(f, 19, A, seen=17),
    "record 17: it was signed on record 14, which is too far back": lambda f: altered(f, 17, A, seen=14),
    "record 6: it was signed on record 4, which is too far back": lambda f: altered(f, 6, A, seen=4),
    "record 8: it brings a new key, and no ruling": lambda f: altered(f, 8, OPERATOR, claim=OPERATOR.public),
    "record 16: its key is not the one that the ruling named": lambda f: altered(
        f, 16, OPERATOR, claim=OPERATOR.public
    ),
    "record 3: it claims with something that is not a key": lambda f: altered(f, 3, claim="04" + "11" * 64),
    "record 7: it doesn't open the commitment of record 5": lambda f: altered(
        f, 7, B, action={"notation": "hit 9"}
    ),
    "record 7: it is a choice in the clear": lambda f: altered(f, 7, B, salt=None),
    "record 7: the seat commits a second time": lambda f: altered(
        f, 7, B, salt=None, commitment={"hash": "0" * 64}
    ),
    "record 5: it opens a choice, and both seats have not": lambda f: copied(f, 5, 6),
    "record 2: it belongs to signed play": lambda f: f.cut(7).edit(1, setup(signed=False)).relink(),
    "refusal 1: a record applies": lambda f: altered(
        f, 1, A, "refusal", request_id=f.read(4).command.request_id
    ),
    "refusal 1: it is not of an action": lambda f: altered(f, 1, A, "refusal", call={"message": "Judge"}),
    "refusal 1: its player's signature doesn't hold": lambda f: altered(f, 1, OPERATOR, "refusal"),
}


def in_the_event(seq, key=None, **fields):
    """The bundle as it was then, with the match if the event had named it."""
    return lambda log, match: [altered(log, seq, key, **fields), *[match.cut(2)] * (seq > 10)]


def in_the_match(forge):
    return lambda log, match: [log.cut(12), forge(match)]


def other_players(record):
    record.command.begin.tournament.player_ids.reverse()


TABLE = "round 1, table 1, "
FORGED_BUNDLES = {
    "record 12: its player's signature doesn't hold": in_the_event(12, B),
    "record 12: its player's signature is missing": in_the_event(12, signature=None),
    "record 7: its words are not those": in_the_event(7, B, open_words={"words": "00" * 32}),
    "record 7: it was signed on record 4, which is too far back": in_the_event(7, B, seen=4),
    "record 9: it was signed on record 7, which is too far back": in_the_event(9, NEW_B, seen=7),
    "record 9: it brings a new key, and no ruling": in_the_event(9, NEW_B, claim={"player_id": "1"}),
    "record 4: its player signed another history": lambda log, _: [log.cut(4).edit(3, resalt).relink()],
    f"{TABLE}record 2: its key doesn't hold its player's place in the event": in_the_match(
        lambda f: altered(f, 2, OPERATOR, claim=OPERATOR.public)
    ),
    f"{TABLE}record 2: its key doesn't hold": in_the_match(lambda f: altered(f, 2, B, claim=B.public)),
    f"{TABLE}record 1: only one of the match and its event": in_the_match(
        lambda f: f.cut(1).edit(1, setup(signed=False))
    ),
    f"{TABLE}record 1: it is for another table, or other players": in_the_match(
        lambda f: f.cut(1).edit(1, other_players)
    ),
    f"{TABLE}record 3: it is not the one that the event's log reports": lambda log, match: [
        log,
        match.edit(3, resalt),
    ],
    f"{TABLE}match ": lambda log, _: [log],
}


def assert_both_refuse(files):
    """Takes the start of what the Node checker must say of each file."""
    found = verdicts(files.values())
    assert [fault[: len(start)] for start, fault in zip(files, found, strict=True)] == list(files)
    theirs = referee("verify", *files.values(), "--json").json["files"]
    assert [file["file"] for file in theirs if file["verified"]] == []
    for start, file in zip(files, theirs, strict=True):
        if start.startswith("record "):
            assert start.startswith(f"record {file['seq']}:"), file


def test_both_checkers_refuse_a_forged_match_at_the_same_record(server, played, tmp_path):
    files = {fault: tmp_path / str(number) for number, fault in enumerate(FORGED_MATCHES)}
    for fault, path in files.items():
        path.write_text(FORGED_MATCHES[fault](Forgery(played.text)).reseal(key_of(server)).text)
    assert_both_refuse(files)


def test_both_checkers_refuse_a_forged_bundle_at_the_same_record(server, event, tmp_path):
    files = {fault: tmp_path / str(number) for number, fault in enumerate(FORGED_BUNDLES)}
    for fault, path in files.items():
        logs = FORGED_BUNDLES[fault](*logs_of(event.text))
        path.write_text("".join(log.reseal(key_of(server)).text for log in logs))
    assert_both_refuse(files)


def test_cutting_and_sealing_anew_is_not_what_fails_those(server, played, event, tmp_path):
    log, match = logs_of(event.text)
    honest = [[Forgery(played.text).cut(seq)] for seq in range(1, 22)]
    honest += [[logs_of(event.text)[0].cut(9)], [log.cut(12), match.cut(2)]]
    files = [tmp_path / str(number) for number in range(len(honest))]
    for path, logs in zip(files, honest, strict=True):
        path.write_text("".join(one.reseal(key_of(server)).text for one in logs))
    assert set(verdicts(files)) == {""}
    assert referee("verify", *files).status == 0


def test_a_move_played_otherwise_than_it_was_signed_is_named(server, played, tmp_path):
    forged = altered(Forgery(played.text), 6, action={"notation": "hit 1"}).reseal(key_of(server))
    arguments = save(tmp_path / "match", forged.text)
    assert 'Caveat: record 6: "HIT  6" was signed and "hit 1" played.' in verify(*arguments).out
    assert referee("verify", *arguments).status == 1


def test_it_draws_the_line_at_64_records_where_the_referee_does(server, tmp_path):
    match = Match(server, tmp_path, signed=True)
    a, _ = seats_of(match)
    a.claim()
    for _ in range(64):
        match.rule("NOTE")
    assert [a.call_judge(seen_seq=2), a.call_judge(seen_seq=3)] == [False, True]
    honest = match.export()
    assert verdicts([honest]) == [""]
    late = altered(Forgery(honest.read_text()), 67, A, seen=2).reseal(key_of(server))
    assert_both_refuse({"record 67: it was signed on record 2": save(tmp_path / "late", late.text)[0]})


def test_a_commitment_outlasts_the_rulings_that_leave_the_table_alone(server, tmp_path):
    match = Match(server, tmp_path, signed=True, time_control={"bank_seconds": 600})
    a, b = seats_of(match)
    assert all([a.claim(), b.claim(), a.commit("hit 1"), b.call_judge()])
    for kind in ("NO_ACTION", "NOTE", "PAUSE", "RESUME"):
        match.rule(kind)
    for _ in range(3):
        match.rule("WARNING", seat="SEAT_A")
    match.rule("EXTRA_TIME", seat="SEAT_A", seconds=5)
    assert all([b.commit("hit 2"), a.open("hit 1"), b.open("hit 2")])
    assert verdicts([match.export()]) == [""]


FALSE_RECEIPTS = [
    ("played", "claim", {"detail": OPERATOR.fingerprint}),
    ("played", "commitment", {"seat": "SEAT_B"}),
    ("played", "commitment", {"detail": "0" * 64}),
    ("played", "call", {"seat": "SEAT_A"}),
    ("played", "refusal", {"rule": "BS-1"}),
    ("played", "refusal", {"refusal_number": 2}),
    ("played", "result", {"detail": "b 0-2-0"}),
    ("played", "result", {"kind": "head", "detail": "", "rule": ""}),
    ("event", "claim", {"player_id": "2"}),
    ("event", "words", {"detail": "00" * 32}),
    ("event", "drop", {"player_id": "1"}),
    ("event", "head", {"detail": "entries-closed"}),
]


@pytest.mark.parametrize(("source", "kind", "changes"), FALSE_RECEIPTS)
def test_a_receipt_that_the_file_does_not_bear_out_fails_it(server, request, tmp_path, source, kind, changes):
    text, receipts = request.getfixturevalue(source)
    true = next(receipt for receipt in receipts if receipt.get("kind") == kind)
    arguments = save(tmp_path / "false", text, [resigned(true, key_of(server), **changes)])
    save(tmp_path / "unsigned", text, [resigned(true, STRANGER)])
    false, unsigned = verdicts([tmp_path / "false", tmp_path / "unsigned"])
    assert false.startswith(f"record {true['seq']}: its receipt is for another")
    assert unsigned == f"the receipt for record {true['seq']}: its signature doesn't hold."
    assert referee("verify", *arguments).status == 1


def test_a_dropped_refusal_is_caught_by_its_receipt(server, played, tmp_path):
    forged = Forgery(played.text).drop("refusal", 1).reseal(key_of(server))
    arguments = save(tmp_path / "match", forged.text, played.receipts)
    assert verify(*arguments).err.startswith("record 9: its receipt is for another refusal")
    assert referee("verify", *arguments).status == 1
