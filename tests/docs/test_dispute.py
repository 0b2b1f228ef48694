"""The worked dispute of the judges' and auditors' pages runs as printed."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from referee.games.bash_and_smash.rulebook import RULES as BASH_AND_SMASH_RULES
from referee.match.rulebook import RULES as REFEREE_RULES
from tests.support import warm_command
from tests.support.processes import ServerProcess

DOCS = Path(__file__).parents[2] / "docs"
PAGES = ("judges.md", "auditors.md", "replay.md", "story.md")


def sessions(page):
    """Each command, and the lines that the page shows of its output. `…` stands for anything."""
    for block in re.findall(r"```console\n(.*?)```", (DOCS / page).read_text(), re.S):
        for session in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, *shown = session.splitlines()
            yield command, shown


def test_the_dispute_runs_as_printed(tmp_path, redis_program):
    with ServerProcess(tmp_path / "data") as server:
        match, north, south = server.match("--move-seconds", 600, names=("North", "South"))
        (tmp_path / "north.receipts").write_text(
            server.run("act", match, "hit 6", "--token", north, "--json").out
        )
        server.run("act", match, "hit 4", "--token", south)
        env = {
            "REFEREE_SERVER": server.address,
            "KEY": server.ready["public_key"],
            "JUDGE": server.run("judge", "appoint", "Floor", "--json").json["token"],
            "MATCH": match,
            "NORTH": north,
            "SOUTH": south,
        }
        for command, shown in (one for page in PAGES for one in sessions(page)):
            ran = warm_command.shell(command, tmp_path, env)
            assert ran.returncode == (1 if shown and shown[0].startswith(("Refused", "✗")) else 0), ran.stderr
            for line in shown:
                assert re.search(".*".join(map(re.escape, line.split("…"))), ran.stdout), (
                    command,
                    ran.stdout,
                )
    (example,) = re.findall(r"```python\n(.*?)```", (DOCS / "auditors.md").read_text(), re.S)
    subprocess.run([sys.executable, "-c", example], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    ("page", "rules"), [("judges.md", REFEREE_RULES), ("bash-and-smash.md", BASH_AND_SMASH_RULES)]
)
def test_the_pages_give_the_rules_that_verdicts_cite(page, rules):
    printed = dict(re.findall(r"^\| ([A-Z]+-\w+) \| (.*) \|$", (DOCS / page).read_text(), re.M))
    assert printed == {rule_id: rule.text for rule_id, rule in rules.items()}
