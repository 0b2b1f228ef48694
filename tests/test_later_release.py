"""A copy of the source is changed as later releases will change it. What was stored must not notice."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from corpus.cases import Corpus, opened
from referee.locales.catalogue import SAYING
from tests.support import warm_command
from tests.support.processes import referee

ROOT = Path(__file__).parent.parent
SAMPLES = sorted((ROOT / "tests/frozen").glob("*-corpus"))
MEMORIES = "games/precious_memories"
NEW_VERB = """
from referee.games.precious_memories.effects.programs import Verb


class Burn(Verb):
    count: int

    def english(self):
        return f"burn {self.count} cards"

    def do(self, run):
        things = run.draft.board.pile(run.player, DECK, self.count)
        run.draft.move(things, DISCARD)
        run.acted_on(things, DISCARD)
"""


class Release:
    def __init__(self, folder):
        self.folder = folder
        self.source = shutil.copytree(ROOT / "referee", folder / "referee")
        # What is edited is compiled once, and not by every run.
        self.env = {"PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": ""}

    def edit(self, name, pattern, replacement):
        path = self.source / name
        text, count = re.subn(pattern, replacement, path.read_text(), flags=re.MULTILINE)
        assert count, f"{name} has no {pattern}"
        path.write_text(text)

    def run(self, *arguments):
        return referee(*arguments, env=self.env)

    def check(self, corpus):
        command = [sys.executable, "-c", CHECK, corpus]
        return json.loads(subprocess.check_output(command, cwd=self.folder, env={**os.environ, **self.env}))


CHECK = """
import json, pathlib, sys
from corpus.checking import check
report = check(pathlib.Path(sys.argv[1]), reworded=True)
print(json.dumps({**vars(report), "differences": list(map(str, report.differences))}))
"""


def reword_every_sentence(release):
    for path in release.source.rglob("*.py"):
        tree = ast.parse(path.read_text())
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            for argument in (call.args[at] for at in SAYING.get(getattr(call.func, "id", ""), ())):
                if isinstance(argument, ast.Constant):
                    argument.value = f"Verily, {argument.value}"
        path.write_text(ast.unparse(tree))
    release.edit(f"{MEMORIES}/effects/part.py", r"or self\.english\(\)", "or f'So: {self.english()}'")


def change_the_cards(release):
    cards, readings = (f"{MEMORIES}/cards/data/{name}.csv" for name in ("k-on-1", "readings"))
    release.edit(cards, r",10,10,", ",20,10,")
    release.edit(cards, r"draw 1 card", "draw 2 cards")
    release.edit(cards, r"^K-ON,(01-0[0-4]\d,.*)$", r"\g<0>\nSEQUEL,\1")
    # Every word reads the same, the sample's own traits among them.
    release.edit(readings, r",(?!english).*$", ",Anything")
    release.edit(readings, r"\Z", "".join(f"{word},Anything\n" for word in words_of_own_cards()))


def words_of_own_cards():
    text = "".join(path.read_text() for path in (ROOT / "corpus").rglob("*.csv"))
    words = set(re.findall(r"[<【](\w+)[>】]", text))
    assert words
    return words


def raise_every_version(release):
    for name in ("match/versions.py", f"{MEMORIES}/versions.py", "tournament/versions.py"):
        release.edit(name, r"^LATEST = (\d+)", r"LATEST = \1 + 1")
    release.edit("games/bash_and_smash/game.py", r"rules_version = (\d+)", r"rules_version = \1 + 1")


def change_continuous_effects(release, when):
    changed = f"(_work_out if not ({when}) else lambda board, *_: board)(Board(state)"
    release.edit(f"{MEMORIES}/rules/continuous.py", r"_work_out\(Board\(state\)", changed)
    release.edit(
        f"{MEMORIES}/rules/continuous.py",
        r"\Z",
        f"\nfrom referee.{MEMORIES.replace('/', '.')} import versions\n",
    )


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    release = Release(tmp_path_factory.mktemp("later"))
    change_the_cards(release)
    raise_every_version(release)
    change_continuous_effects(release, when="state.version == versions.LATEST")
    reword_every_sentence(release)
    warm_command.keep_warm(release.env)
    return release


def with_few_built_in_cards(frozen, folder, most):
    """Their matches take longest, and a few show that a change to the cards does no harm."""
    with opened(frozen) as sample:
        rest = Corpus.create(folder, sample.commit, sample.protocol)
        cases = sample.cases()
        slow = [case for case in cases if any(one.startswith("played K-ON/") for one in case.features)]
        for case in cases:
            if case not in slow[most:]:
                rest.add(case, sample.file(case.name).read_bytes())
    return folder


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_honest_files_verify_forged_ones_fail_where_they_did_and_only_words_change(later, sample, tmp_path):
    # Release 1.0's logs pin least. Release 1.1 first pinned the cards' effects.
    most = {"1.0-corpus": 8, "1.1-corpus": 4}.get(sample.name, 0)
    report = later.check(with_few_built_in_cards(sample, tmp_path, most))
    assert report["differences"] == []
    assert report["reworded"] > 0.9 * report["views"] > 30
    assert report["forged"] > 30


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_each_releases_evidence_bundle_and_transcripts_hold(later, sample):
    frozen = sample.with_name(sample.name.removesuffix("-corpus"))
    assert [one["verified"] for one in later.run("verify", frozen, "--json").json["files"]] == [True] * len(
        list(frozen.rglob("*.jsonl"))
    )
    for game, (_, last) in json.loads((frozen / "facts.json").read_text())["views"].items():
        result = later.run("check", frozen / f"{game}.txt", "--json").json["view"]["result"]
        assert (result["rule"], result["score"]) == (last["result"]["rule"], last["result"]["score"])


def test_the_later_release_really_plays_otherwise(later, tmp_path):
    (path := tmp_path / "match.txt").write_text("game: bash-and-smash\nrules: 3.3\na: hit 11\n")
    assert "Verily, There is no card 11" in later.run("check", path).out
    assert "later referee" in referee("check", path).err
    assert "SEQUEL/01-001" in later.run("cards", "show", "01-001").err


def test_a_forger_gains_nothing_by_writing_an_old_version(later):
    ran = later.run("verify", ROOT / "tests/replay/verify/forged-player-rules.jsonl")
    assert (ran.status, "its sender may give" in ran.out) == (1, True)


def test_a_change_of_the_rules_without_a_new_version_is_noticed(tmp_path):
    careless = Release(tmp_path / "careless")
    change_continuous_effects(careless, when="True")
    with opened(SAMPLES[0]) as sample:
        few = Corpus.create(tmp_path / "few", sample.commit, sample.protocol)
        for case in sample.cases():
            if case.name.startswith("match") and "played K-ON/01-037" in case.features:
                few.add(case, sample.file(case.name).read_bytes())
    assert careless.check(few.folder)["differences"]


def test_a_new_verb_is_one_file_and_a_line_of_the_grammar(tmp_path):
    release = Release(tmp_path)
    imports = "from referee.games.precious_memories.messages import DECK, DISCARD"
    (release.source / MEMORIES / "verbs/burning.py").write_text(imports + NEW_VERB)
    release.edit(
        f"{MEMORIES}/effects/grammar.lark", r"^verb: .*$", r'\g<0>\n    | "burn" NUMBER "cards" -> burn'
    )
    rows = [
        f"Own,{number},Fire,event,red,0,1,,,,[Main/own]: the opponent burn 3 card" for number in range(15)
    ]
    lines = ["game: precious-memories", "option: shuffle=false", "option: first=a", "cards:"]
    lines += [f"| {row}" for row in ("series,number,name,kind,colour,cost,source,ap,dp,traits,effect", *rows)]
    for seat in "ab":
        lines += [f"deck {seat}:", *(f"| 4 Own/{number}" for number in range(15))]
    (path := tmp_path / "match.txt").write_text("\n".join([*lines, "a: keep", "b: keep", "a: play Own/0"]))
    table = release.run("check", path, "--json").json["view"]["precious_memories"]
    assert len(table["players"][1]["discard"]) == 3
    assert table["cards"][0]["effect"] == "[Main/own]: The opponent burns 3 cards."
    path.write_text(f"rules: 1.1\n{path.read_text()}")
    assert "found 'burn 3 card'" in release.run("check", path).err, "Version 1 knows no later phrase."
