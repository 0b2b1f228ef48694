"""The Node checker on what each release wrote."""

import json
import re
from pathlib import Path

import pytest

from corpus.cases import opened
from tests.clients.node.programs import needs_node, read_lines, verdicts, verify

pytestmark = needs_node
FROZEN = Path(__file__).parents[2] / "frozen"
# Those that can be told without the rules.
PLAIN_FORGERY = re.compile(
    "added-match|altered-|another-key|cut-|header|line$|lines$|line-after|match-id|match-s-history|missing-match"
    "|order-of-matches|reported-winner|seal-s|signature|table-s-match|table-s-number|unsigned-field"
)


@pytest.mark.parametrize("facts", sorted(FROZEN.glob("*/facts.json")), ids=lambda path: path.parent.name)
@pytest.mark.parametrize("name", ["bash-and-smash", "precious-memories", "tournament"])
def test_it_accepts_a_release_s_samples(facts, name):
    key = json.loads(facts.read_text())["first_public_key"]
    receipts = [] if name == "tournament" else ["--receipt", facts.with_name("players.receipts")]
    ran = verify(facts.with_name(f"{name}.jsonl"), "--public-key", key, *receipts)
    assert ran.status == 0, ran.err
    assert "Caveat: It is not signed" in ran.out
    assert "signatures" not in ran.out
    assert ran.out.splitlines()[-1].startswith("Not checked: the ")


@pytest.mark.parametrize(
    ("name", "caveat"),
    [
        (
            "overridden",
            "round 1, table 1: the table counts a win for B (B 2-0 A), but its match gave a win for A",
        ),
        (
            "lost-correction",
            "round 2, table 1: the table counts a win for D (B 0-2 D), but its match gave a win for B",
        ),
    ],
)
def test_it_names_a_table_that_does_not_count_its_match(name, caveat):
    ran = verify(FROZEN.parent / "replay" / "verify" / f"bundle-{name}.jsonl")
    assert "Tables that count another result than their matches gave: 1." in ran.out
    assert f"Caveat: {caveat}" in ran.out


@pytest.mark.parametrize("frozen", sorted(FROZEN.glob("*-corpus")), ids=lambda path: path.name)
def test_it_accepts_a_corpus_s_honest_files_and_refuses_its_plain_forgeries(frozen):
    with opened(frozen) as corpus:
        names = [case["name"] for case in read_lines(corpus.folder / "cases.jsonl")]
        faults = dict(zip(names, verdicts(map(corpus.file, names)), strict=True))
    honest = [name for name in names if "forged" not in name]
    plain = [name for name in names if PLAIN_FORGERY.search(name)]
    assert len(honest) > 40
    assert len(plain) > 15
    assert {name: faults[name] for name in honest if faults[name]} == {}
    assert [name for name in plain if not faults[name]] == []
