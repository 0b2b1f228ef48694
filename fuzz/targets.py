"""Each parser, called as the product calls it. Only BadInput and Refusal are clear errors."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from fuzz import mutating, samples
from fuzz.running import Target
from referee import statements
from referee.errors import BadInput
from referee.files import opened
from referee.games.precious_memories import library, sentences
from referee.games.precious_memories.effects import parser
from referee.games.precious_memories.importing import finishing, judging, merging
from referee.games.precious_memories.importing.findings import Findings
from referee.key_files import read_private_key
from referee.locales.languages import accepted
from referee.log import holders
from referee.service.auth.keys import load_keys
from referee.text import decoding
from referee.tournament import pins
from referee.tournament.entry import forms
from referee.tournament.files import decks, paper, roster
from referee.tournament.state import State
from referee.v1.match_service_pb2 import SubmitActionRequest
from referee.v1.tournament_pb2 import Entrant, TournamentSettings
from referee.v1.tournament_service_pb2 import CreateTournamentRequest, RegisterPlayersRequest
from referee_admin import backup_file
from referee_cli.card_import import sources
from referee_client import PlayerKey
from referee_replay.stories import verify_story
from referee_replay.tournaments import replay_bundle
from referee_replay.transcripts.checking import check_transcript
from referee_replay.verify.audit import audit, audit_of
from referee_replay.verify.trust import Trust, read_public_key, read_trust
from referee_web import wire


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _saved(data: bytes, name: str = "input") -> Path:
    Path(name).write_bytes(data)
    return Path(name)


@cache
def _event() -> State:
    return State(
        pins.new_setup("event", TournamentSettings(name="Cup", game="precious-memories"), b"1", None)
    )


def _japanese(data: bytes) -> None:
    judging.judge(judging.Text(_text(data), ("character", "event", "support")[len(data) % 3], "月のうさぎ"))


def _effect(data: bytes) -> None:
    parser.abilities(_text(data), {})
    judging.titles_of(judging.trial_card(judging.Text("", "character", "Luna"), _text(data)))


def _card_file(data: bytes) -> None:
    findings = Findings()
    drafts = merging.merge([sources.read(_saved(data), findings, is_named=True)], [], findings)
    judged = {text: judging.judge(text) for text in map(judging.Text.of, drafts)}
    if cards := finishing.finish(drafts, judged, findings):
        try:
            list(library.entries(finishing.write(cards).decode()))
        except BadInput as error:
            raise AssertionError(f"The library refuses what was imported: {error}") from None


def _roster(data: bytes) -> None:
    decks.with_decks(roster.admitted(_event(), roster.read(data)), _event(), {"uploaded": b"4 01-001"})


def _results(data: bytes) -> None:
    played = paper.read(data)
    paper.rank(played)
    paper.next_round(played)


def _form(data: bytes) -> None:
    name, contact, deck, *_ = [*_text(data).split("\n", 2), "", ""]
    forms.newcomer(_event(), Entrant(name=name, contact=contact, deck=deck), b"", None)


def _receipts(data: bytes) -> None:
    audit(samples.FROZEN / "signed/bash-and-smash.jsonl", read_trust([], [_saved(data)]), 1)


def _signatures() -> list[str]:
    key = PlayerKey.from_file(samples.FROZEN / "signed/north.pem")
    receipt = json.loads(samples.frozen("players.receipts")[0].splitlines()[0])
    return [
        f"{key.public_key} {'1f' * 64}",
        f"{receipt['public_key']} {receipt['signature']}",
        key.fingerprint,
    ]


def _signature(data: bytes) -> None:
    key, _, signature = _text(data).partition(" ")
    statements.is_signed(b"said", signature, key)
    statements.is_signed_by_player(b"said", signature, key)
    for read in (read_public_key, holders.read_fingerprint, holders.check_key):
        with suppress(BadInput):
            read(key)


def _request(data: bytes) -> None:
    for message in (SubmitActionRequest(), CreateTournamentRequest(), RegisterPlayersRequest()):
        with suppress(BadInput):
            wire.as_message(wire.read_json(data), message)
            return
    raise BadInput("It is none of them.")


TARGETS = {
    "japanese": Target(samples.japanese_texts, mutating.phrases, _japanese),
    "effects": Target(samples.effects, mutating.phrases, _effect),
    "declarations": Target(
        samples.declarations, mutating.phrases, lambda data: sentences.program_of(sentences.read(_text(data)))
    ),
    "card-json": Target(samples.card_json, mutating.json_lines, _card_file, 0.5),
    "card-sheets": Target(samples.card_sheets, mutating.text_file, _card_file, 0.5),
    "card-sets": Target(
        lambda: samples.card_sheets()[1:],
        mutating.text_file,
        lambda data: list(library.entries(decoding.decode(data))),
        0.5,
    ),
    "workbooks": Target(samples.workbooks, mutating.zipped, lambda data: roster.read(opened(data)), 0.05),
    "rosters": Target(lambda: samples.ROSTERS, mutating.text_file, _roster),
    "deck-lists": Target(
        samples.deck_lists, mutating.text_file, lambda data: forms.new_deck(_event(), "", data, None), 0.5
    ),
    "results": Target(lambda: samples.RESULTS, mutating.text_file, _results),
    "sign-up": Target(lambda: samples.FORMS, mutating.words, _form),
    "player-keys": Target(
        lambda: samples.frozen("signed/north.pem", "signed/south.pem"),
        mutating.text_file,
        lambda data: PlayerKey(read_private_key(_saved(data))),
    ),
    "referee-keys": Target(
        lambda: [json.dumps(json.loads(samples.frozen("data/keys.json")[0]))],
        mutating.json_lines,
        lambda data: load_keys(_saved(data, "keys.json").parent),
    ),
    "receipts": Target(
        lambda: [
            line
            for line in samples.frozen("signed/players.receipts")[0].splitlines()
            if json.loads(line).get("match_id", "?").encode()
            in samples.frozen("signed/bash-and-smash.jsonl")[0]
        ],
        mutating.json_lines,
        _receipts,
        0.1,
    ),
    "signed-matches": Target(
        lambda: samples.frozen("signed/bash-and-smash.jsonl"),
        mutating.resealed,
        lambda data: audit(data, Trust(), 1),
        0.2,
    ),
    "bundles": Target(
        lambda: samples.frozen("day/tournament.jsonl", "signed/tournament.jsonl"),
        mutating.resealed,
        lambda data: audit_of(replay_bundle(data, Trust(), 1).found),
        0.2,
    ),
    "stories": Target(
        lambda: samples.frozen("signed/north.story"),
        mutating.resealed,
        lambda data: audit_of(verify_story(data, Trust())),
        0.2,
    ),
    "transcripts": Target(
        lambda: samples.frozen("bash-and-smash.txt", "bash-and-smash.txt", "precious-memories.txt"),
        mutating.words,
        lambda data: check_transcript(_text(data)),
        0.2,
    ),
    "backups": Target(
        lambda: samples.frozen("backup.jsonl.gz"),
        mutating.gzipped,
        lambda data: list(backup_file.read_items(_saved(data))),
        0.1,
    ),
    "signatures": Target(_signatures, mutating.words, _signature),
    "connect-json": Target(lambda: samples.REQUESTS, mutating.json_lines, _request),
    "accept-language": Target(lambda: samples.LANGUAGES, mutating.words, lambda data: accepted(_text(data))),
}
