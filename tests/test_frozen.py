"""What a release stored, and the protocol that it spoke, still work. Its keys and tokens are only samples."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import ServerProcess, referee

ROOT = Path(__file__).parent.parent
# test_corpus.py has the others.
RELEASES = sorted(path for path in (ROOT / "tests/frozen").iterdir() if not path.name.endswith("-corpus"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def facts_of(release):
    return json.loads((release / "facts.json").read_text())


def holds(now, then):
    """A later release may say more, but nothing else."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_the_protocol_has_no_breaking_change(release):
    buf = Path(sys.executable).with_name("buf")
    ran = subprocess.run(
        [buf, "breaking", "--against", release / "proto.binpb"], cwd=ROOT, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_its_evidence_bundle_and_receipts_verify(release):
    key = facts_of(release)["first_public_key"]
    ran = referee("verify", release, "--public-key", key, "--receipt", release / "players.receipts", "--json")
    assert [one["verified"] for one in ran.json["files"]] == [True] * 3
    assert "agrees with the receipts" in ran.out


def test_its_matches_replay_and_its_transcripts_check_as_they_did(release):
    for game, (early, last) in facts_of(release)["views"].items():
        evidence = release / f"{game}.jsonl"
        assert holds(
            referee("replay", evidence, "--at", early["seq"], "--as", "a", "--json").json["view"], early
        )
        assert holds(referee("replay", evidence, "--as", "spectator", "--json").json["view"], last)
        assert holds(
            referee("check", release / f"{game}.txt", "--json").json["view"]["result"], last["result"]
        )


@pytest.mark.parametrize("source", ["data folder", "backup"])
def test_its_store_opens_whole_and_play_goes_on(release, source, tmp_path, redis_program):
    facts, data = facts_of(release), tmp_path / "data"
    if source == "backup":
        assert referee("admin", "restore", release / "backup.jsonl.gz", "--data", data).status == 0
    else:
        shutil.copytree(release / "data", data)
    live, (a, b) = facts["live"]["match_id"], facts["live"]["tokens"]
    with ServerProcess(data) as server:
        listed = server.run("match", "list", "--token", facts["judge_token"], "--json").json["matches"]
        assert {live, *facts["matches"].values()} <= {
            one["match_id"] for one in listed if "damage" not in one
        }
        for game, match in facts["matches"].items():
            assert holds(server.run("view", match, "--json").json["view"], facts["views"][game][1])
        standings = server.run("tournament", "standings", facts["tournament_id"], "--json").json["standings"]
        assert holds(standings, facts["standings"])
        retried = server.run("act", live, "parry 3", "--request-id", "sealed", "--token", a, "--json").json
        assert retried["accepted"]["receipt"]["signature"] == facts["live"]["signature"]
        answered = server.run("act", live, "hit 9", "--token", b, "--json").json
        assert answered["view"]["bash_and_smash"]["rounds"] == [{"score_a": 9, "score_b": 0}]
