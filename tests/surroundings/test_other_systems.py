"""The commands without Unix's modules and without UTF-8. It is Linux all the same."""

import ast
import json
import os
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

from tests.clients.admin.operating import fetch
from tests.support.workbooks import xlsx

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
LIKE_WINDOWS = {
    "PYTHONPATH": str(Path(__file__).with_name("like_windows")),
    "LC_ALL": "C",
    "PYTHONUTF8": "0",
    "PYTHONIOENCODING": "cp1252",
}
# In one process, since a start costs more than all of them.
RUN_EACH = """
import json, sys
from referee_cli.main import main
for words in json.loads(sys.argv[1]):
    sys.argv = ["referee", *words]
    try:
        main()
    except SystemExit as ending:
        print("status", words[0], ending.code or 0, flush=True)
"""


def test_the_client_commands_and_the_console_run_and_the_others_say_what_they_need(server, tmp_path):
    match, a, b = server.match(names=("葵", "Zoë"))
    event = server.run("tournament", "create", "杯", "--game", "bash-and-smash", "--json").json
    (tmp_path / "results.xlsx").write_bytes(xlsx(A="round,player_a,player_b,wins_a,wins_b\n1,葵,Zoë,2,1"))
    frozen = ROOT / "tests/frozen/1.0"
    commands = [
        (0, "act", match, "hit 6", "--token", a),
        (0, "play", match, "--token", b, "--lang", "ja"),
        (0, "watch", match),
        (0, "key"),
        (0, "export", match, "-o", "match.jsonl"),
        (0, "verify", "match.jsonl", frozen / "tournament.jsonl"),
        (0, "replay", "match.jsonl", "--html", "report.html"),
        (0, "check", frozen / "precious-memories.txt"),
        (0, "standings", "results.xlsx"),
        (0, "tournament", "export", event["tournament_id"]),
        (2, "serve", "--data", "data", "--port", 0),
        (2, "demo"),
    ]
    env = {**os.environ, **LIKE_WINDOWS, "REFEREE_SERVER": server.address}
    words = json.dumps([list(map(str, command[1:])) for command in commands])
    console = [sys.executable, "-m", "referee_cli", "console", "--port", "0", "--json"]
    with subprocess.Popen(console, env=env, stdout=subprocess.PIPE) as serving:
        try:
            ran = subprocess.run(
                [sys.executable, "-c", RUN_EACH, words],
                env=env,
                cwd=tmp_path,
                input=b"concede\n",
                capture_output=True,
                timeout=200,
            )
            assert "bash-and-smash" in fetch(
                json.loads(serving.stdout.readline())["console"] + "referee.v1.MatchService/ListGames",
                b"{}",
                token=a,
            )
        finally:
            serving.send_signal(signal.SIGTERM)
    out, err = ran.stdout.decode("cp1252"), ran.stderr.decode("cp1252")
    statuses = [line for line in out.splitlines() if line.startswith("status ")]
    assert statuses == [f"status {name} {status}" for status, name, *_ in commands], err
    assert (err.count("WSL"), "Zoë" in out, serving.returncode) == (2, True, 0), err
    assert "葵" in (tmp_path / "report.html").read_text("utf-8")


def test_windows_is_not_asked_for_what_it_has_no_wheel_of():
    needs = map(Requirement, PROJECT["project"]["dependencies"])
    on_windows = {
        one.name for one in needs if not one.marker or one.marker.evaluate({"sys_platform": "win32"})
    }
    assert "grpcio" in on_windows and "uvloop" not in on_windows


def test_no_text_is_read_or_written_in_the_locales_encoding():
    def leaves_it_open(call):
        name = getattr(call.func, "attr", getattr(call.func, "id", ""))
        keywords = {one.arg: one.value for one in call.keywords}
        if "encoding" in keywords:
            return False
        if isinstance(call.func, ast.Attribute) and name in ("read_text", "write_text"):
            return len(call.args) == (name == "write_text")
        if name in ("open", "fdopen"):
            given = [one.value for one in call.args if isinstance(one, ast.Constant)]
            return not call.args or any(mode in ("r", "w", "a", "x", "r+", "w+", "a+") for mode in given)
        return name in ("run", "Popen", "check_output") and "text" in keywords

    assert [
        f"{path}:{node.lineno}"
        for package in PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and leaves_it_open(node)
    ] == []
