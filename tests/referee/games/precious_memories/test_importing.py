"""From the public data's records to a card set. The cards' wording is our own."""

import json
import unicodedata
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.games.precious_memories.cards import sets
from referee.games.precious_memories.importing import finishing, from_json, from_sheets, merging
from referee.games.precious_memories.importing.findings import Findings
from referee.games.precious_memories.importing.judging import Text, by_hand, judge

DATA = Path(__file__).parents[5] / "shared" / "data"
DRAWS = "このカードが登場した場合、カードを2枚引く。"
UNKNOWN = "〔未知〕"
CARD = {
    "number": "01-001",
    "setName": "放課後",
    "name": "山田 花",
    "type": "キャラクター",
    "usageCost": "2",
    "outbreakCost": "1",
    "color": "赤",
    "characteristic": "制服、音楽",
    "ap": "30",
    "dp": "20",
    "text": "-",
    "setAbbr": "CLUB",
}
ID = "CLUB/01-001"
WRITTEN = "When this enters, draw 3 cards."


class Result(NamedTuple):
    text: str
    cards: dict
    reasons: dict
    problems: list
    notes: str


def card(without=(), **changes):
    return {key: value for key, value in {**CARD, **changes}.items() if key not in without}


def lines(*cards):
    return "".join(json.dumps(one, ensure_ascii=False) + "\n" for one in cards)


def imported(*texts, file="cards", earlier=""):
    """Every set that comes of it is read back as a library."""
    findings = Findings()

    def records(text):
        read = from_json.records if from_json.is_json(text) else from_sheets.csv_records
        return list(read(text, file, findings))

    drafts = merging.merge([*map(records, texts)], records(earlier) if earlier else [], findings)
    cards = finishing.finish(drafts, {text: judge(text) for text in map(Text.of, drafts)}, findings)
    text = finishing.write(cards).decode("utf-8-sig")
    return Result(
        text,
        {card_id: one.definition for card_id, one in sets.read_library(text).items()},
        {one.draft.id: one.judgement.reason for one in cards},
        list(dict.fromkeys(findings.problems)),
        "\n".join(findings.notes),
    )


def places(result):
    return [(fault.place.line, fault.field) for fault in result.problems]


def test_a_record_becomes_a_card_with_its_title_and_text():
    result = imported(lines(card(text=UNKNOWN, color="紫")))
    it = result.cards[ID]
    assert (it.name, it.colour, it.cost, it.source, it.ap, it.dp) == ("山田 花", "purple", 2, 1, 30, 20)
    assert (it.traits, it.title, it.printed, it.effect) == (["制服", "音楽"], "放課後", UNKNOWN, "By hand.")
    assert result.reasons[ID]
    assert (result.problems, result.notes) == ([], "")


@pytest.mark.parametrize(
    "spelt",
    [
        card(["usageCost", "outbreakCost"], cost="2", source="1"),
        card(usageCost=2, outbreakCost=1.0, ap="３０", dp=" 20 "),
        card(ap="3.00E+01", dp="20,0"),
        card(number="０１－００１ａ"),
        card(["number"], release="01", num="001"),
        card(["setAbbr"], number="CLUB 01-001"),
        card(["setAbbr"], id="CLUB 01-001"),
        card(setAbbr="", image="http://example.com/CLUB/CLUB_01-001.jpg"),
        card(setAbbr=None, image="CLUB_01-001.jpg", id="UB_01-001"),
        card(color="Red", type="character", flavor={"any": "thing"}),
        *(card(text=none) for none in ("", "－", "―", None, [])),
        *(
            card(characteristic=traits)
            for traits in (
                "制服\n音楽",
                "制服　音楽",
                "制服 音楽",
                "制服、音楽、",
                "【制服】【音楽】",
                '["制服", "音楽"]',
                ["制服", "音楽"],
                ["制服\r\n音楽", "-"],
            )
        ),
    ],
)
def test_a_card_is_the_same_however_its_fields_are_written(spelt):
    assert imported(lines(spelt)) == imported(lines(CARD))


TWO = [CARD, card(number="P-077")]


@pytest.mark.parametrize(
    "saved",
    [
        json.dumps(TWO),
        f"[ // Our cards\n{lines(*TWO)}]\n```",
        json.dumps(TWO, indent=2),
        json.dumps({"version": 1, "cards": TWO}),
        "\n".join(json.dumps(one, indent=2) for one in TWO),
        "\n".join(",".join(row) for row in [CARD, *(one.values() for one in TWO)]),
        "カード一覧\nカード番号;作品名;カード名;種類;使用コスト;発生コスト;色;特徴;ＡＰ;ＤＰ;テキスト;略称\n"
        + "\n".join(";".join(one.values()) for one in TWO),
        "number,title,name,kind,cost,source,colour,traits,ap,dp,printed,series\n"
        + "\n".join(",".join(one.values()) for one in TWO),
    ],
)
def test_cards_are_the_same_however_the_file_is_laid_out(saved):
    assert imported(saved) == imported(lines(*TWO))


@pytest.mark.parametrize("series", ["PM_K-ON_Part2", "oreimo", "K_ON2", "PM_K-ON"])
def test_the_series_is_the_sets_code(series):
    assert list(imported(lines(card(setAbbr=series, number="P-064"))).cards) == [f"{series}/P-064"]


def test_a_missing_series_comes_from_the_files_name_or_the_title():
    bare = card(["setAbbr"], number="01-002")
    assert list(imported(lines(bare), file="data/A_B/01/A_B_01-002.json").cards) == ["A_B/01-002"]
    assert list(imported(lines(bare, CARD)).cards) == ["CLUB/01-002", ID]
    alone = imported(lines(bare))
    assert list(alone.cards) == ["放課後/01-002"]
    assert "have no series" in alone.notes
    assert places(imported(lines(bare, CARD, card(setAbbr="CLUB2")))) == [(1, "setAbbr")]


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        (card(usageCost="two"), "usageCost"),
        (card(outbreakCost=""), "outbreakCost"),
        (card(ap=-10), "ap"),
        (card(ap="1.000"), "ap"),
        (card(ap=1000), "ap"),
        (card(ap=True), "ap"),
        (card(dp="-"), "dp"),
        (card(type="呪文"), "type"),
        (card(color="赤青"), "color"),
        (card(name=""), "name"),
        (card(name="a\x1b[2J"), "name"),
        (card(text="あ" * 1001), "text"),
        (card(text={"ja": DRAWS}), "text"),
        (card(["text"]), "text"),
        (card(number="2001-01-01"), "number"),
        (card(setAbbr="A:B"), "setAbbr"),
    ],
)
def test_a_wrong_field_is_named_and_costs_only_its_card(wrong, field):
    result = imported(lines(card(number="01-002"), wrong, card(number="01-003")))
    assert places(result) == [(2, field)]
    assert list(result.cards) == ["CLUB/01-002", "CLUB/01-003"]


def test_broken_json_costs_only_its_own_card():
    first, second, third = (lines(card(number=f"01-00{number}")) for number in (1, 2, 3))
    for text in (
        first + second[:40] + "\n" + third,
        f"[{first}  {second[:-2]},,}},\n  {third}]",
        f"{first}7\n{third}",
    ):
        result = imported(text)
        assert (places(result), list(result.cards)) == ([(2, "")], [ID, "CLUB/01-003"])
    assert "cut short" in imported(f"[{first},").problems[0].message


def test_a_column_that_is_missing_is_one_problem():
    rows = [card(["text"], number=number) for number in ("01-001", "01-002")]
    result = imported("\n".join(",".join(row) for row in [rows[0], *(row.values() for row in rows)]))
    assert (places(result), result.cards) == ([(1, "printed")], {})


def test_an_empty_colour_is_asked_for_and_can_come_from_elsewhere():
    colourless = lines(card(color=""))
    [fault] = imported(colourless).problems
    assert (fault.card, fault.field) == (ID, "color")
    assert "--colour CLUB/01-001=" in fault.message
    for result in (
        imported(colourless + lines(card(number="01-001a", color="青"))),
        imported(colourless, "series,number,colour\nclub,01-001,blue\n"),
    ):
        assert (result.cards[ID].colour, result.problems, result.notes) == ("blue", [], "")
    assert imported(colourless + lines(card(number="01-001a", name="別人"))).cards == {}


def test_printings_are_one_card_and_a_difference_is_noted():
    assert imported(lines(card(number="01-001a"), CARD)) == imported(lines(CARD))
    result = imported(lines(card(number="01-001a", ap="40"), CARD))
    assert result.cards[ID].ap == 30
    assert (
        "differs in cards, line 1. For this card, the ap is '30' as in cards, line 2, not '40'"
        in result.notes
    )


def test_a_later_source_corrects_an_earlier_one():
    result = imported(lines(CARD), "series,number,cost,ap\nCLUB,01-001,5,\n")
    assert (result.cards[ID].cost, result.cards[ID].ap) == (5, 30)


def test_a_cost_written_as_a_triangle_is_by_hand_even_when_imported_again():
    first = imported(lines(card(usageCost="△")))
    for result in (first, imported(first.text)):
        assert (result.cards[ID].cost, result.cards[ID].effect) == (0, "By hand.")
        assert "cost is written △" in result.reasons[ID]


@pytest.mark.parametrize(
    ("kind", "effect", "kept"),
    [
        ("character", "EX. Combi. [Main/own] [cost 0]: Draw 1 card.", "By hand. EX."),
        ("event", "Break. [Approach/both]: Draw 1 card.", "By hand. Break. [Approach/both]."),
        ("event", "", "By hand. [Main/own]."),
    ],
)
def test_a_card_that_becomes_by_hand_keeps_its_timing_and_the_marks_that_fit(kind, effect, kept):
    assert by_hand(Text("", kind, "花"), effect, "why").effect == kept


def test_k_on_part_1_is_the_built_in_series():
    known = sets.built_in()["K-ON/01-004"].definition
    result = imported(
        lines(
            card(setAbbr="PM_K-ON", number="01-004", name=known.name, text=UNKNOWN),
            card(setAbbr="PM_K-ON", number="01-178"),
        )
    )
    assert result.reasons == {"K-ON/01-004": "", "PM_K-ON/01-178": ""}
    it = result.cards["K-ON/01-004"]
    assert (it.effect, it.reading, it.title) == (known.effect, "Yui Hirasawa", "けいおん！")


def with_written_effect(effect=WRITTEN):
    return imported(lines(card(text=UNKNOWN))).text.replace('"By hand."', f'"{effect}"')


def test_a_written_effect_outlives_every_later_import():
    data, edited = lines(card(text=UNKNOWN, ap="50")), with_written_effect()
    for result in (imported(edited, data), imported(data, edited), imported(data, earlier=edited)):
        assert (result.cards[ID].effect, result.cards[ID].ap, result.reasons[ID]) == (WRITTEN, 50, "")
        assert imported(data, earlier=result.text).cards[ID].effect == WRITTEN


@pytest.mark.parametrize(
    ("newer", "note"),
    [
        (card(number="01-002"), "no source has them"),
        (card(text=DRAWS), "its text has changed"),
        (card(dp="-"), "the newer data has a problem"),
    ],
)
def test_a_written_effect_is_kept_with_a_note_whatever_the_newer_data_holds(newer, note):
    result = imported(lines(newer), earlier=with_written_effect())
    assert result.cards[ID].effect == WRITTEN
    assert note in result.notes


def test_an_effect_that_an_import_made_follows_the_newer_text():
    result = imported(imported(lines(card(text=UNKNOWN))).text, lines(CARD))
    assert (result.cards[ID].effect, result.reasons[ID]) == ("", "")


def test_a_written_effect_that_makes_no_sense_is_a_problem():
    result = imported(with_written_effect("Fly."))
    assert (places(result), result.cards[ID].effect) == ([(2, "effect")], "By hand.")


@pytest.mark.parametrize("heading", ["effect", "text", "効果"])
def test_either_kind_of_text_may_stand_under_either_heading(heading):
    result = imported(
        f"series,number,name,kind,colour,cost,source,ap,dp,traits,{heading}\n"
        f"A,01-001,花,character,red,1,1,,,,{UNKNOWN}\nA,01-002,花,character,red,1,1,,,,Active.\n"
    )
    assert [(it.printed, it.effect) for it in result.cards.values()] == [
        (UNKNOWN, "By hand."),
        ("", "Active."),
    ]


def test_a_trait_in_latin_letters_keeps_its_space():
    assert imported(lines(card(characteristic="BLUE MOON 制服"))).cards[ID].traits == ["BLUE MOON", "制服"]


def test_a_title_that_no_card_has_is_noted():
    asks = "When this enters, rest 1 『{}』 character."
    assert imported(lines(card(effect=asks.format("放課後")))).notes == ""
    assert (
        "the title '朝練', which is asked for by: CLUB/01-001"
        in imported(lines(card(effect=asks.format("朝練")))).notes
    )


def test_no_text_runs_as_a_formula():
    result = imported(lines(card(name="=1+1", text="@" + UNKNOWN)))
    assert '"\'=1+1"' in result.text
    assert (result.cards[ID].name, result.cards[ID].printed) == ("=1+1", "@" + UNKNOWN)


VALUES = (
    st.text(max_size=8) | st.integers() | st.floats() | st.none() | st.lists(st.text(max_size=4), max_size=3)
)


@given(st.dictionaries(st.sampled_from(list(CARD)), VALUES, max_size=2))
def test_any_record_gives_a_sound_card_or_a_problem(changes):
    result = imported(lines(card(**changes)))
    assert len(result.cards) == (0 if result.problems else 1)
    assert all(one.is_sound for one in sets.read_library(result.text).values())


@pytest.mark.skipif(not DATA.exists(), reason="needs the public card data in ../shared/data")
def test_the_public_data_is_imported_but_for_the_cards_that_have_no_colour():
    result = imported(*((DATA / name).read_text() for name in ("cards-k-on.jsonl", "cards-other.jsonl")))
    assert (len(result.cards), {fault.field for fault in result.problems}) == (362, {"color"})
    by_hand = [card_id for card_id, why in result.reasons.items() if why and card_id.startswith("K-ON/")]
    assert by_hand == ["K-ON/01-141", "K-ON/01-145"]
    assert imported(result.text).text == result.text


def test_a_written_effect_that_drops_a_printed_mark_is_used_with_a_note():
    result = imported(lines(card(text=f"〔EXカード〕{UNKNOWN}", effect=WRITTEN)))
    assert (result.problems, result.cards[ID].effect) == ([], WRITTEN)
    assert f"{ID}: its effect lacks 'EX.'" in result.notes


def test_a_voicing_mark_may_stand_apart_from_its_kana():
    for text in (unicodedata.normalize("NFD", DRAWS), DRAWS.replace("カード", "ｶｰﾄﾞ")):
        assert judge(Text(text, "character", "花")).effect == "When this enters, draw 2 cards."
