"""What a release stored, and the protocol that it spoke, still work. Its keys and tokens are only samples."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToDict

from referee_client import PlayerKey, Referee
from referee_replay import verify_evidence
from tests.support.processes import ServerProcess, referee

ROOT = Path(__file__).parent.parent
# test_corpus.py has the others.
RELEASES = sorted(path for path in (ROOT / "tests/frozen").iterdir() if not path.name.endswith("-corpus"))
# By name, so that a folder which lacks its library fails.
WITH_LIBRARY = [path for path in RELEASES if path.name not in ("1.0", "1.1")]
WITH_SIGNED_PLAY = [path for path in WITH_LIBRARY if path.name != "1.2"]
WITH_ROTATED_SECRET = [path for path in WITH_SIGNED_PLAY if path.name not in ("1.3", "1.4")]
# Sentences of a view that read otherwise today.
REWORDED = {"the opponent has 7 point cards": "the losing player has 7 point cards"}
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
each_with_library = pytest.mark.parametrize("release", WITH_LIBRARY, ids=lambda path: path.name)


def facts_of(release):
    return json.loads((release / "facts.json").read_text())


def holds(now, then):
    """A later release may say more, but nothing else."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now in (then, REWORDED.get(then, then))


@each_release
def test_the_protocol_has_no_breaking_change(release):
    buf = Path(sys.executable).with_name("buf")
    ran = subprocess.run(
        [buf, "breaking", "--against", release / "proto.binpb"], cwd=ROOT, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr


@each_release
def test_its_evidence_bundle_and_receipts_verify(release):
    key = facts_of(release)["first_public_key"]
    files = sorted(release.glob("*.jsonl"))
    ran = referee("verify", *files, "--public-key", key, "--receipt", release / "players.receipts", "--json")
    assert [one["verified"] for one in ran.json["files"]] == [True] * 3
    assert "agrees with the receipts" in ran.out
    assert ("effects_by_hand" in ran.out) == (release in WITH_LIBRARY)


@each_release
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


@each_release
@pytest.mark.parametrize("source", ["data folder", "backup"])
async def test_its_store_opens_whole_and_play_goes_on(release, source, tmp_path, redis_program):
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
        if release in WITH_LIBRARY:
            await assert_library_is_whole(server.address, release, facts["library"])
        if release in WITH_SIGNED_PLAY:
            await assert_commitment_opens(server.address, release / "signed", facts["signed"])
            await assert_league_is_whole(server.address, release / "day/tournament.jsonl", facts["day"])


@pytest.mark.parametrize("release", WITH_ROTATED_SECRET, ids=lambda path: path.name)
def test_its_keys_with_a_changed_secret_take_the_new_tokens_alone(release, tmp_path, redis_program):
    facts, data = facts_of(release), shutil.copytree(release / "data", tmp_path / "data")
    shutil.copy(release / "rotated-keys.json", data / "keys.json")
    live = facts["live"]["match_id"]
    new = [seat["token"] for seat in facts["rotated"] if seat["match_id"] == live]
    with ServerProcess(data) as server:
        views = [server.run("view", live, "--token", token) for token in (*new, *facts["live"]["tokens"])]
    assert [view.status for view in views] == [0, 0, 3, 3]


async def assert_league_is_whole(address, bundle, facts):
    event = facts["tournament_id"]
    async with Referee(address, facts["co_organiser_token"]) as deputy:
        applications = (await deputy.entries.applications(event)).applications
        assert [one.contact for one in applications] == facts["contacts"]
        assert {line.player: line.points for line in await deputy.tournaments.standings(event)} == facts[
            "points"
        ]
        assert await deputy.tournaments.export(event) == bundle.read_bytes()
    audit = verify_evidence(bundle)
    assert {"round_undone", "result_cleared", "table_replayed"} <= {caveat.code for caveat in audit.caveats}


async def assert_commitment_opens(address, keys, facts):
    match, (a, b) = facts["match_id"], facts["tokens"]
    async with Referee(address, a, key=PlayerKey.from_file(keys / "north.pem")) as north:
        south = north.with_token(b, key=PlayerKey.from_file(keys / "south.pem"))
        async with await north.sit(match) as seat:
            await south.act(match, "hit 9")
            view = await seat.until(lambda view: view.HasField("prompt"))
    assert view.bash_and_smash.rounds[0].score_a == 9


async def assert_library_is_whole(address, release, facts):
    waiting, (_, b) = facts["declaring"]["match_id"], facts["declaring"]["tokens"]
    async with Referee(address, b) as player:
        status = MessageToDict(await player.library.status(), preserving_proto_field_name=True)
        assert holds(status, facts["status"])
        found = await player.library.search(trait="夜更かし")
        assert {card.id: card.judged for card in found.cards} == facts["judged"]
        deck = await player.library.check_deck((release / "library/deck.txt").read_text("utf-8"))
        assert [[copies.count, copies.card.id] for copies in deck.cards] == facts["deck"]
        running = (await player.act(waiting, "yes")).view.precious_memories.resolving
        assert running.kind == running.KIND_DECLARED


@each_with_library
def test_its_imported_set_and_its_deck_list_check(release):
    cards, judged = release / "library/set.csv", facts_of(release)["library"]["judged"]
    assert referee("cards", "check", cards, "--json").json == {"problems": [], "cards": len(judged)}
    ran = referee("deck", "check", release / "library/deck.txt", "--cards", cards)
    assert ran.status == 0, ran.out


@each_with_library
def test_a_new_import_tells_the_effects_that_an_organiser_wrote_from_its_own(release, tmp_path):
    library, errata = facts_of(release)["library"], tmp_path / "errata.csv"
    [(written, effect)] = library["written"].items()
    text = "このカードが登場した場合、カードを5枚引く。"
    rows = [f"{card.replace('/', ',')},{text}" for card in (written, "MOON/01-002")]
    errata.write_text("\n".join(["series,number,printed", *rows]), "utf-8")
    ran = referee(
        "cards", "import", release / "library/set.csv", errata, "-o", tmp_path / "set.csv", "--json"
    )
    cards = {card["id"]: card for card in ran.json["cards"]}
    assert (ran.status, cards.keys()) == (0, library["judged"].keys())
    assert (cards[written]["effect"], "5" in cards["MOON/01-002"]["effect"]) == (effect, True)
    assert {cards[card]["judged"] for card, way in library["judged"].items() if way == "automatic"} == {
        "automatic"
    }


@pytest.mark.parametrize("release", WITH_SIGNED_PLAY, ids=lambda path: path.name)
def test_its_signed_play_verifies_with_every_kind_of_receipt(release):
    folder, key = release / "signed", facts_of(release)["first_public_key"]
    receipts = folder / "players.receipts"
    kinds = {json.loads(line).get("kind", "") for line in receipts.read_text().splitlines()}
    assert kinds == {"", "claim", "commitment", "call", "words", "drop", "refusal", "result", "head"}
    files = [*sorted(folder.glob("*.jsonl")), folder / "north.story"]
    ran = referee("verify", *files, "--public-key", key, "--receipt", receipts, "--json")
    assert [one["verified"] for one in ran.json["files"]] == [True] * 4
    lost_phone, clean = ({caveat["code"] for caveat in one["caveats"]} for one in ran.json["files"][:2])
    assert ("key_replaced" in lost_phone, clean - {"older_rules"}) == (True, set())
    assert referee("replay", folder / "north.story").status == 0
