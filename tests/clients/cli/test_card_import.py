import json

import openpyxl
import pytest

from referee.games.precious_memories.importing.judging import Text, judge
from referee_cli.card_import import pool
from tests.referee.games.precious_memories.test_importing import CARD, DRAWS, UNKNOWN, WRITTEN, card, lines
from tests.support.processes import referee


@pytest.fixture
def run(tmp_path):
    return lambda *arguments: referee("cards", "import", *arguments, "-o", "set.csv", cwd=tmp_path)


def test_a_folder_is_imported_but_for_what_is_wrong_in_it(tmp_path, run):
    folder = tmp_path / "data" / "CLUB" / "01"
    folder.mkdir(parents=True)
    (tmp_path / "data" / "setAbbrIndex.json").write_text('[{"setAbbr": "CLUB", "setUrl": "x"}]')
    (tmp_path / "data" / "README.md").write_text("Cards")
    for number, text in enumerate([DRAWS, UNKNOWN, "-"], 1):
        one = card(["setAbbr"], number=f"01-00{number}", text=text)
        (folder / f"CLUB_01-00{number}.json").write_text(json.dumps(one, indent=2))
    (folder / "CLUB_01-004.json").write_text('{\n"number": "01-004",\n"name": ')
    ran = run("data", "--json")
    assert ran.status == 1
    assert [
        (one["id"], one["judged"], bool(one["effect"]), bool(one["reason"])) for one in ran.json["cards"]
    ] == [
        ("CLUB/01-001", "automatic", True, False),
        ("CLUB/01-002", "by-hand", True, True),
        ("CLUB/01-003", "automatic", False, False),
    ]
    assert [(one["file"], one["line"]) for one in ran.json["problems"]] == [
        ("data/CLUB/01/CLUB_01-004.json", 3)
    ]
    assert ran.json["notes"] == ["Passed over, since they hold no card: data/setAbbrIndex.json."]
    assert referee("cards", "check", tmp_path / "set.csv", "--json").json == {"problems": [], "cards": 3}


def test_the_summary_names_each_card_that_is_played_by_hand(tmp_path, run):
    (tmp_path / "a.jsonl").write_text(lines(card(color=""), card(number="01-002", text=UNKNOWN)))
    ran = run("a.jsonl", "--colour", "CLUB/01-001=緑")
    assert (ran.status, ran.err) == (0, "")
    assert ran.out.startswith("CLUB/01-002 山田 花 is by hand: ")
    assert ran.out.endswith("Wrote set.csv, with 2 cards: 1 automatic, 1 by hand.\n")
    ran = run("a.jsonl", "--colour", "CLUB/01-009=red")
    assert (ran.status, ran.err) == (1, "--colour: CLUB/01-009: no source has this card\n")
    assert "green character" in referee("cards", "show", "CLUB/01-001", "--cards", tmp_path / "set.csv").out


def test_a_workbook_gives_the_same_set_as_json(tmp_path, run):
    cards = [card(usageCost=2, ap=30, text=f"{UNKNOWN}\n{UNKNOWN}"), card(number="01-002", color="黒")]
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Cards")
    for row in [[], ["Our cards"], list(CARD), *(list(one.values()) for one in cards)]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    (tmp_path / "a.jsonl").write_text(lines(*cards))
    [problem] = run("a.xlsx", "--json").json["problems"]
    assert (problem["file"], problem["line"], problem["field"]) == ("a.xlsx, sheet 'Cards'", 5, "color")
    first = (tmp_path / "set.csv").read_bytes()
    run("a.jsonl", "--replace")
    assert (tmp_path / "set.csv").read_bytes() == first


def test_a_workbook_that_crashes_its_reader_is_named(tmp_path, run):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A1"].number_format = -1e18, "yyyy-mm-dd"
    book.save(tmp_path / "a.xlsx")
    [problem] = run("a.xlsx", "--json").json["problems"]
    assert (problem["file"], "damaged" in problem["message"]) == ("a.xlsx", True)


def test_nothing_is_written_when_nothing_can_be_read(tmp_path, run):
    (tmp_path / "a.jsonl").write_text(lines(CARD))
    (tmp_path / "b.json").write_text("{}")
    assert run("a.jsonl", "missing").status == 2
    ran = run("b.json", "--json")
    assert (ran.status, ran.json["problems"][0]["message"]) == (2, "it holds no card")
    assert not (tmp_path / "set.csv").exists()


def test_writing_over_a_set_loses_no_work(tmp_path, run):
    (tmp_path / "a.jsonl").write_text(lines(card(text=UNKNOWN)))
    path = tmp_path / "set.csv"
    run("a.jsonl")
    path.write_text(edited := path.read_text().replace("By hand.", WRITTEN))
    for sources in (["a.jsonl"], [path, "a.jsonl"]):
        assert run(*sources, "--json").json["cards"][0]["effect"] == WRITTEN
    for spoilt in (
        edited.replace("draw", "drew"),
        edited.replace("checksum", "checksum,remarks"),
        "My notes",
    ):
        path.write_text(spoilt)
        ran = run("a.jsonl")
        assert (ran.status, "--replace" in ran.err, path.read_text()) == (2, True, spoilt)
    assert run("a.jsonl", "--replace", "--json").json["cards"][0]["judged"] == "by-hand"


def test_texts_read_in_several_processes_keep_their_order(monkeypatch):
    monkeypatch.setattr(pool, "TEXTS_PER_PROCESS", 2)
    monkeypatch.setattr(pool.os, "cpu_count", lambda: 2)
    texts = [Text(text, "character", "花") for text in ("", UNKNOWN, DRAWS) * 40]
    assert list(pool.judge_all(texts)) == [judge(text) for text in texts]
