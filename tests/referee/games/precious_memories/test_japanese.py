"""Reading printed Japanese, and making it. The publisher's own text is read only from the shared data."""

import csv
import io
import json
import re
from pathlib import Path
from random import Random

import pytest

from benchmarks.imported import soak
from referee.games.precious_memories.cards import sets
from referee.games.precious_memories.cards.readings import readings
from referee.games.precious_memories.effects import parser
from referee.games.precious_memories.effects.abilities import Happening
from referee.games.precious_memories.effects.boons import Has
from referee.games.precious_memories.effects.programs import Verb
from referee.games.precious_memories.japanese import phrases, wording
from referee.games.precious_memories.japanese.reading import compile_text, read
from referee.games.precious_memories.japanese.wording import japanese
from tests.referee.games.precious_memories.scenes import HEADER, Scene, outcome
from tests.referee.games.precious_memories.test_k_on import SCENES

DATA = Path(__file__).parents[5] / "shared" / "data"
KINDS = {"キャラクター": "character", "イベント": "event", "サポート": "support"}
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="needs the shared data")


def examples():
    """Pairs of lines: a text, and its effect, or after "!" a part of why it has none."""
    lines = Path(__file__).with_name("japanese.texts").read_text(encoding="utf-8").splitlines()
    kept = [line.strip() for line in lines if line.strip() and not line.startswith("#")]
    for text, expected in zip(kept[::2], kept[1::2], strict=True):
        kind, _, rest = text.partition(": ")
        yield (rest, kind, expected) if kind in KINDS.values() else (text, "character", expected)


EXAMPLES = list(examples())


def public(name):
    for line in (DATA / name).read_text(encoding="utf-8").splitlines():
        card = json.loads(line)
        kind, text = KINDS[card["type"]], card["text"].strip("-－")
        yield card, kind, compile_text(text, kind, card["name"])


@pytest.mark.parametrize(("text", "kind", "expected"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_a_text_is_read_as_it_means_or_not_at_all(text, kind, expected):
    effect, reason = compile_text(text, kind, "甲＆乙")
    if expected.startswith("!"):
        assert effect.startswith("By hand.")
        assert expected[1:] in reason
    else:
        assert (effect, reason) == (expected, "")
    tree = parser.abilities(effect, readings())
    assert read(japanese(tree, kind), kind) == tree


@pytest.mark.parametrize(
    ("text", "kind", "name", "frame"),
    [
        (
            "〔EXカード〕〔未知〕〔コンビ〕〔自由登場〕謎。",
            "character",
            "甲＆乙",
            "By hand. EX. Combi. Free entry.",
        ),
        ("〔未知〕を持つ〔EXカード〕は謎。", "character", "甲", "By hand."),
        ("〔未知〕:「〔アクティブ〕」", "character", "甲", "By hand."),
        ("〔コンビ〕", "character", "甲", "By hand."),
        ("〔ブレイク〕[アプローチ/相手]:謎。", "event", "甲", "By hand. Break. [Approach/opponent]."),
        ("〔アクティブ〕謎。", "event", "甲", "By hand. [Main/both] [Approach/both] [Interrupt/both]."),
    ],
)
def test_a_card_that_is_not_understood_is_still_paid_for_timed_and_placed(text, kind, name, frame):
    assert compile_text(text, kind, name).effect == frame


def test_no_letter_is_skipped():
    rng = Random(1)
    for text, kind, expected in EXAMPLES:
        outside_quotes = [at for at in range(len(text) + 1) if _depth(text[:at]) == 0]
        at = rng.choice(outside_quotes)
        if not expected.startswith("!") and "コイン" not in text:
            assert compile_text(f"{text[:at]}謎{text[at:]}", kind, "甲＆乙").reason, (text, at)


def _depth(text):
    return sum(map(text.count, "「『【")) - sum(map(text.count, "」』】"))


def test_width_spaces_and_line_breaks_make_no_difference():
    plain = compile_text("[メイン/自分]:《1》「甲」1枚は、ターン終了時まで+10/±0を得る。", "character", "")
    wide = "［メイン／自分］：《１》\n「甲」１枚は　ターン終了時まで、＋１０／±０を得る"
    assert (compile_text(wide, "character", ""), plain.reason) == (plain, "")


def test_texts_spliced_at_random_give_an_effect_that_a_set_accepts():
    rng = Random(2)
    pieces = [piece for text, *_ in EXAMPLES for piece in re.findall("[^、。]+[、。]?", text)]
    rows = io.StringIO()
    for number in range(400):
        text, kind, _ = rng.choice(EXAMPLES)
        own = re.findall("[^、。]+[、。]?", text)
        own[rng.randrange(len(own))] = rng.choice(pieces)
        effect = compile_text("".join(own), kind, "甲＆乙").effect
        csv.writer(rows).writerow(["OWN", number + 1, "甲＆乙", kind, "red", 1, 1, "", "", "", effect])
    cards = sets.read_set(HEADER + rows.getvalue()).values()
    assert 20 < sum(not card.is_by_hand for card in cards) < 380


@pytest.mark.parametrize(
    "text",
    ["自分の" * 600, "「" * 1900, "（" * 900 + "。）" * 300, "「甲」と" * 450, "〔" * 1900, "あ" * 5000],
)
def test_a_text_made_to_waste_time_is_played_by_hand(text):
    assert compile_text(text, "event", "").effect.startswith("By hand.")


def test_no_phrase_begins_with_one_of_its_own_kind_or_names_one_that_doesnt_exist():
    phrases.Chart("")
    roots = dict(phrases._ROOTS)

    def slots(node):
        for kind, after in node.slots.items():
            yield kind
            yield from slots(after)
        for after in node.letters.values():
            yield from slots(after)

    def begins(kind, above):
        assert kind not in above, above
        for first in roots[kind].slots if kind in roots else ():
            begins(first, (*above, kind))

    known = {kind for kind, root in roots.items() if root.letters or root.slots} | set(phrases._TOKENS)
    assert {kind for root in roots.values() for kind in slots(root)} <= known
    for kind in roots:
        begins(kind, ())


def test_every_verb_change_and_happening_has_japanese():
    said = {*wording._VERBS, *wording._OPENINGS, "either", "may_all", "repeat", "in_turn"}
    assert {code for code, kind in Verb.kinds.items() if kind.english is not Verb.english} <= said
    assert {*wording._GAINS, *wording._BOONS} == set(Has)
    assert {*wording._HAPPENINGS, *wording._MOMENTS, Happening.PLAYED} == set(Happening)


def test_each_built_in_effect_reads_back_from_plain_japanese():
    for card in sets.built_in().values():
        if card.unsupported is None:
            text = japanese(card.abilities, card.kind)
            assert (read(text, card.kind), "字句" in text) == (card.abilities, False), card.id


@needs_data
def test_the_compiled_texts_of_k_on_pass_the_scenes_of_the_built_in_cards():
    rows, by_hand = io.StringIO(), []
    for card, kind, (effect, reason) in public("cards-k-on.jsonl"):
        it = sets.built_in()[f"K-ON/{card['number']}"]
        stats = (it.ap, it.dp) if it.fights else ("", "")
        facts = "K-ON", it.number, it.definition.name, kind, it.colour, it.cost, it.source, *stats
        if reason:
            by_hand.append(it.number)
        else:
            csv.writer(rows).writerow([*facts, "/".join(it.definition.traits), effect])
    assert by_hand == ["01-141", "01-145", "01-169", "01-176"]
    for card, position, play, expected in SCENES:
        found, claimed = outcome(Scene(position, play, rows.getvalue()), expected)
        assert found == claimed, card


@needs_data
def test_public_cards_read_back_in_both_languages_and_play_whole_matches():
    rows, automatic = io.StringIO(), 0
    for card, kind, (effect, reason) in public("cards-other.jsonl"):
        automatic += not reason
        stats = [value if value.isdigit() else "" for value in (card["ap"], card["dp"])]
        facts = "ALL", f"{card['setAbbr']}-{card['number']}", card["name"], kind, "red", 1, 2
        csv.writer(rows).writerow([*facts, *(stats if kind == "character" else ("", "")), "", effect])
    cards = list(sets.read_set(HEADER + rows.getvalue()).values())
    assert automatic >= 195
    assert all(read(japanese(card.abilities, card.kind), card.kind) == card.abilities for card in cards)
    assert len(soak(cards, range(4))) > 100
