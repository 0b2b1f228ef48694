"""One sample of each format that a release stores, with the facts that later releases are held to."""

import asyncio
import csv
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from typing import Any

from corpus.making import incidents, library, printed
from corpus.making.day import make_day
from corpus.making.decks import Shelf
from corpus.making.live import is_window, keep_data
from corpus.making.matches import BASH_AND_SMASH, PRECIOUS_MEMORIES
from corpus.making.server import Server
from corpus.making.signed import SignedSamples
from corpus.making.sitting import Officials, Sitting, seated
from corpus.making.tournaments import Event, Plan
from corpus.release import ROOT, Release
from referee_client import Referee
from referee_client.bots import best_bot, play_seat
from referee_client.receipts import ReceiptFile

_NAMES = ("North", "South")
_WRITTEN = "When this enters, give 1 <Wish> coin to yourself."


async def make_formats(release: Release, folder: Path) -> None:
    """The release must have a library."""
    (folder / "library").mkdir(parents=True)
    with tempfile.TemporaryDirectory(prefix="referee-corpus-") as temporary:
        data = Path(temporary) / "data"
        server = Server(release, data)
        imported = _import_cards(release, Path(temporary) / "cards.json", folder / "library/set.csv")
        (folder / "library/deck.txt").write_text(printed.DECK, encoding="utf-8")
        async with server.running() as organiser:
            await library.load(organiser, (folder / "library/set.csv").read_bytes())
            facts = await _play(release, server, organiser, folder)
            facts["library"] |= imported
            if release.has_signed_play:
                facts["signed"] = await SignedSamples(organiser, folder / "signed").make()
            if release.has_sign_up:
                facts["day"] = await make_day(organiser, folder / "day/tournament.jsonl")
            release.ask("admin", "backup", folder / "backup.jsonl.gz", "--data", data)
        keep_data(data, folder)
        if release.can_rotate_its_secret:
            facts["rotated"] = _rotate_secret(release, data, folder / "rotated-keys.json")
    facts["views"] = {game: _replay(release, folder / f"{game}.jsonl") for game in facts["matches"]}
    (folder / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")
    names = json.loads(release.python((ROOT / "corpus/names.py").read_text(encoding="utf-8")))
    (folder / "names.txt").write_text("".join(f"{name}\n" for name in names), encoding="utf-8")
    _describe_protocol(release, folder / "proto.binpb")


def _rotate_secret(release: Release, data: Path, kept: Path) -> Any:
    """Returns the seats' new tokens."""
    release.ask("admin", "rotate-secret", "--data", data, "--yes")
    shutil.copy(data / "keys.json", kept)
    return release.ask("admin", "seat-tokens", "--data", data)["seats"]


def _import_cards(release: Release, source: Path, card_set: Path) -> Any:
    """As an organiser does: imports, writes one effect, and imports again."""
    source.write_text(json.dumps(printed.records()))
    release.ask("cards", "import", source, "-o", card_set)
    with card_set.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    next(row for row in rows if f"{row['series']}/{row['number']}" == printed.RIDDLE)["effect"] = _WRITTEN
    with card_set.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    cards = release.ask("cards", "import", source, "-o", card_set)["cards"]
    return {"judged": {card["id"]: card["judged"] for card in cards}, "written": {printed.RIDDLE: _WRITTEN}}


async def _play(release: Release, server: Server, organiser: Referee, folder: Path) -> Any:
    def ask(*arguments: str, token: str = "") -> Any:
        return release.ask(*arguments, "--server", server.address, "--token", token or organiser.token)

    rng, receipts = Random(1), ReceiptFile(folder / "players.receipts")
    judge = organiser.with_token((await organiser.judging.appoint("Jo")).token)
    officials, matches = Officials(organiser, judge), {}
    for game in (BASH_AND_SMASH, PRECIOUS_MEMORIES):
        match_id, tokens = await _create(organiser, game)
        async with seated(officials, match_id, tokens, rng) as match:
            await (_by_hand(match) if game == PRECIOUS_MEMORIES else match.play(4))
            await incidents.appeal(match)
        await asyncio.gather(
            *(play_seat(one, match_id, best_bot, rng, receipts.keep) for one in match.players)
        )
        (folder / f"{game}.jsonl").write_bytes(await organiser.export(match_id))
        matches[game] = match_id

    plan = Plan(PRECIOUS_MEMORIES, 4, 2, ending="early", deck=printed.DECK)
    event = Event(officials, Shelf((), (), ()), plan, rng)
    (folder / "tournament.jsonl").write_bytes(await event.run())

    waiting, seats = await _create(organiser, PRECIOUS_MEMORIES)
    async with seated(officials, waiting, seats, rng) as match:
        await _until_declared(match)
    live, tokens = await _create(organiser, BASH_AND_SMASH)
    sealed = ask("act", live, "parry 3", "--request-id", "sealed", token=tokens[0])
    return {
        "matches": matches,
        "first_public_key": (await organiser.server_info()).public_key,
        "judge_token": judge.token,
        "tournament_id": event.id,
        "standings": ask("tournament", "standings", event.id)["standings"],
        "live": {"match_id": live, "tokens": tokens, "signature": sealed["accepted"]["receipt"]["signature"]},
        "library": {
            "status": release.ask("library", "status", "--server", server.address)["status"],
            "deck": [
                [copies.count, copies.card.id]
                for copies in (await organiser.library.check_deck(printed.DECK)).cards
            ],
            "declaring": {"match_id": waiting, "tokens": seats},
        },
    }


async def _create(organiser: Referee, game: str) -> tuple[str, list[str]]:
    if game == BASH_AND_SMASH:
        created = await organiser.create_match(game, _NAMES)
    else:
        options = {"shuffle": "false", "first": "a"}
        created = await organiser.create_match(game, _NAMES, decks=[printed.DECK] * 2, options=options)
    return created.match_id, [seat.token for seat in created.seats]


async def _until_declared(match: Sitting) -> None:
    for action in ("keep", "keep", f"play {printed.BY_HAND}"):
        await match.act(match.asked(), action)
    while is_window(match.view.precious_memories):
        await match.act(match.asked(), "pass")
    await _declare(match, printed.DECLARATION)


async def _declare(match: Sitting, sentences: str) -> None:
    await match.act(match.seats[0], f"declare {printed.BY_HAND}: {sentences}")
    if not match.view.precious_memories.HasField("declaration"):
        raise RuntimeError(f"The declaration was not taken: {match.view}")


async def _by_hand(match: Sitting) -> None:
    """Each line that a transcript has for cards played by hand."""
    await _until_declared(match)
    await match.act(match.seats[1], "yes")
    await match.play(5, until=lambda view: not view.precious_memories.HasField("resolving"))
    for count, ruling in enumerate(("UPHOLD", "REJECT", "REPLACE"), 1):
        await _declare(match, f"This gets +{count}0/+0.")
        await match.act(match.seats[1], "no")
        await match.rule(ruling, sentences="Rest this." if ruling == "REPLACE" else "")
    await match.rule("REPAIR", seat=1, card=printed.BY_HAND, sentences="Ready this.")


def _replay(release: Release, evidence: Path) -> list[Any]:
    """Writes its transcript. Returns an early view of seat a's, and a spectator's last."""
    command = (release.command, "replay", evidence, "--transcript")
    evidence.with_suffix(".txt").write_bytes(subprocess.check_output(command, env=release.environment))
    views = (("--at", "20", "--as", "a"), ("--as", "spectator"))
    return [release.ask("replay", evidence, *view)["view"] for view in views]


def _describe_protocol(release: Release, path: Path) -> None:
    buf = Path(sys.executable).with_name("buf")
    subprocess.run([buf, "build", "-o", path.absolute()], cwd=release.source, check=True)
