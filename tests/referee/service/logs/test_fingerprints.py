"""A retry is known whichever protobuf runtime, and whichever release, took the first try."""

import os
import subprocess
import sys

import pytest

from referee.service.auth.tokens import Tokens
from referee.service.logs.cache import LogCache
from referee.service.logs.fingerprints import fingerprint, hashes_in
from referee.service.logs.tournaments import Tournaments
from referee.tournament import versions
from referee.tournament.kind import TOURNAMENT
from referee.v1.log_pb2 import ROLE_ORGANISER
from referee.v1.tournament_pb2 import Entrant, TournamentCommand, TournamentRecord, TournamentSettings
from referee.v1.tournament_service_pb2 import RegisterPlayersRequest

NAMES = ["b", "a", "ab", "", "é", "B"]
REQUEST = RegisterPlayersRequest(
    request_id="1",
    entrants=[{"name": "Ann"}, {}],
    deck_files={name: name.encode() * 100 for name in NAMES},
    file_options={"columns": {name: name for name in NAMES}, "encoding": "utf-8"},
)
REQUEST.MergeFromString(b"\xf8\x07\x01")  # A later release's field.
# What releases up to 1.4 stored under upb, and under pure Python.
STORED = [
    "f89de2799dc686ebd4ab4775bf20ac67faa23249b6ad78abbc637b99d768b13b",
    "84baa98bfc8a5c4e9a58681d473b2d44127c2a0bf1a54a6b64f4ab5b16058c86",
]


def test_every_runtime_gives_the_hashes_that_earlier_releases_stored():
    assert [one.hex() for one in hashes_in(fingerprint(REQUEST))] == STORED
    script = (
        "import sys; from referee.service.logs.fingerprints import fingerprint;"
        "from referee.v1.tournament_service_pb2 import RegisterPlayersRequest as Request;"
        "print(fingerprint(Request.FromString(sys.stdin.buffer.read())).hex())"
    )
    pure = {**os.environ, "PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION": "python"}
    said = subprocess.check_output(
        [sys.executable, "-c", script], input=REQUEST.SerializeToString(), env=pure
    )
    assert said.decode().strip() == "".join(STORED)


async def test_either_hash_makes_a_retry_and_one_is_stored(service):
    tokens, libraries = Tokens(bytes(32), "organiser"), service.running.matches.libraries
    tournaments = Tournaments(LogCache(service.store), tokens, service.clock, libraries)
    both, settings = fingerprint(REQUEST), TournamentSettings(name="Cup", paper=True)
    for request_id, first in (("today", both), ("earlier", hashes_in(both)[1])):
        for sent in (first, both):
            sender = TournamentCommand(role=ROLE_ORGANISER, request_id=request_id, request_hash=sent)
            log = await tournaments.create(sender, settings)
        record, _ = await log.record_at(1)
        assert (log.head.seq, record.command.request_hash) == (1, hashes_in(first)[0])


@pytest.mark.parametrize(
    ("version", "contact", "is_plain"),
    [(2, "", True), (2, "ann@example.com", False), (versions.LATEST, "", False)],
)
async def test_an_earlier_releases_event_keeps_the_hash_that_it_knows_unless_that_tells_an_address(
    service, monkeypatch, version, contact, is_plain
):
    desk, entrants = service.organiser.tournaments, [Entrant(name="Ann", contact=contact)]
    with monkeypatch.context() as then:
        then.setattr(versions, "LATEST", version)
        event = (await desk.create(TournamentSettings(name="Cup", paper=True))).tournament_id
    first, again = [await desk.register(event, entrants, request_id="1") for _ in range(2)]
    assert first.players and first.players == again.players
    sent = RegisterPlayersRequest(tournament_id=event, request_id="1", entrants=entrants)
    stored = TournamentRecord.FromString((await service.store.entry(TOURNAMENT.log_name(event), 2)).data)
    assert (stored.command.request_hash == fingerprint(sent)) == is_plain
