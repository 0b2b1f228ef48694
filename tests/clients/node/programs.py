"""The Node programs as processes, and a match for them to play."""

import atexit
import base64
import json
import subprocess
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import grpc

from referee.v1 import match_service_pb2 as rpc
from referee.v1.judge_service_pb2 import RuleRequest
from referee.v1.judge_service_pb2_grpc import JudgeServiceStub
from referee.v1.log_pb2 import Record
from referee.v1.match_service_pb2_grpc import MatchServiceStub
from referee.v1.tournament_service_pb2_grpc import TournamentServiceStub
from tests.support.node import needs_node  # noqa: F401
from tests.support.processes import Ran

CLIENT = Path(__file__).parents[3] / "clients" / "node"
# A run ends before optimising or collecting would pay.
_SHORT_LIVED = ("--no-opt", "--min-semi-space-size=32")


@contextmanager
def started(program, *arguments):
    command = ["node", *_SHORT_LIVED * (program == "play.js"), CLIENT / program, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def finish(process):
    out, err = process.communicate(timeout=200)
    assert "    at " not in err, err
    return Ran(process.returncode, out, err)


def node(program, *arguments):
    with started(program, *arguments) as process:
        return finish(process)


@cache
def _warm_checker():
    command = ["node", Path(__file__).with_name("warm.mjs")]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(process.communicate)
    return process


def verify(*arguments):
    """`verify.js`, in a process that has loaded the rest of the client."""
    checker = _warm_checker()
    print(json.dumps(list(map(str, arguments))), file=checker.stdin, flush=True)
    ran = Ran(*json.loads(checker.stdout.readline()))
    assert "    at " not in ran.err, ran.err
    return ran


def read_until(process, words):
    """The next line of output that has these words."""
    while words not in (line := process.stdout.readline()):
        assert line, process.stderr.read()
    return line


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def call(server, token, method, request):
    with grpc.insecure_channel(server.address) as channel:
        stubs = (stub(channel) for stub in (MatchServiceStub, JudgeServiceStub, TournamentServiceStub))
        send = next(getattr(stub, method) for stub in stubs if hasattr(stub, method))
        response = send(
            request, metadata=[("authorization", f"Bearer {token}")], timeout=60, wait_for_ready=True
        )
        return b"".join(part.chunk for part in response) if method.startswith("Export") else response


def verdicts(paths):
    """What the Node checker finds wrong with each file, or ""."""
    ran = node(Path(__file__).with_name("verdicts.mjs"), *paths)
    assert ran.status == 0, ran.err
    return ran.json


class Match:
    def __init__(self, server, folder, game="bash-and-smash", **settings):
        self.server = server
        self.folder = folder
        self.tokens = {"organiser": server.organiser_token}
        (info,) = (one for one in self.call("ListGames", rpc.ListGamesRequest()).games if one.id == game)
        decks = [deck.list for deck in info.starter_decks] or ["", ""]
        players = [{"name": "Ann", "deck": decks[0]}, {"name": "Bo", "deck": decks[1]}]
        created = self.call("CreateMatch", rpc.CreateMatchRequest(game=game, players=players, **settings))
        self.id = created.match_id
        self.tokens |= {"a": created.seats[0].token, "b": created.seats[1].token}

    def call(self, method, request, who="organiser"):
        return call(self.server, self.tokens[who], method, request)

    def act(self, seat, notation):
        request = rpc.SubmitActionRequest(match_id=self.id, action={"notation": notation})
        return self.call("SubmitAction", request, seat)

    def view(self, seat):
        return self.call("GetView", rpc.GetViewRequest(match_id=self.id), seat).view

    def receipts(self, seat):
        return self.folder / f"{seat}.jsonl"

    def key(self, seat):
        return self.folder / f"{seat}.pem"

    def rule(self, kind, **fields):
        ruling = {"kind": f"RULING_KIND_{kind}", "reason": "So ruled", **fields}
        response = self.call("Rule", RuleRequest(match_id=self.id, ruling=ruling))
        assert response.HasField("accepted"), response

    def seated(self, seat, *more):
        """`play.js`, running. Later arguments override earlier ones."""
        token = f"--token={self.tokens[seat]}"
        return started(
            "play.js",
            self.id,
            "--server",
            self.server.address,
            token,
            "--receipts",
            self.receipts(seat),
            "--key",
            self.key(seat),
            *more,
        )

    def export(self):
        path = self.folder / "evidence.jsonl"
        path.write_bytes(self.call("ExportMatch", rpc.ExportMatchRequest(match_id=self.id)))
        return path

    def records(self):
        lines = (line for line in read_lines(self.export()) if line["type"] == "record")
        return [Record.FromString(base64.b64decode(line["data"])) for line in lines]

    def logged_actions(self, seat):
        """The numbers of the records that hold this seat's actions."""
        return [
            record.link.seq
            for record in self.records()
            if record.command.HasField("action") and record.command.seat == " ab".index(seat)
        ]

    def assert_each_action_has_one_receipt(self, *seats):
        for seat in seats:
            kept = [receipt["seq"] for receipt in read_lines(self.receipts(seat)) if "action" in receipt]
            assert kept == self.logged_actions(seat)
