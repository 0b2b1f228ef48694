"""A short seeded run, the inputs that once failed, and proof that a failure is seen."""

import json
import subprocess
import sys

import pytest

from fuzz.samples import ROOT
from fuzz.targets import TARGETS
from referee.errors import BadInput

_BROKEN_PARSER = """
import json, os
from fuzz.running import Target, fuzz

def read(data):
    if data == b"spin":
        sum(range(10**12))
    elif data == b"abort":
        os.abort()
    elif data == b"swell":
        bytes(2 * 1024**3)

samples = lambda: ["good", "spin", "abort", "swell"]
print(json.dumps([*fuzz(Target(samples, lambda data, *_: data, read), 1, 16, 0.1).faults]))
"""


def run(*arguments):
    """Apart, since it forks."""
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True, check=False)


def test_a_short_run_finds_nothing(tmp_path):
    ran = run("-m", "fuzz", "--inputs", "10", "--keep", tmp_path)
    assert (ran.returncode, ran.stdout.rpartition(", ")[2]) == (0, "0 faults\n"), ran.stdout + ran.stderr


def test_a_hang_a_crash_and_a_blow_up_are_seen():
    found = sorted(fault.partition(" at ")[0] for fault in json.loads(run("-c", _BROKEN_PARSER).stdout))
    assert found == ["MemoryError", "it hangs", "the process dies with status -6"]


@pytest.mark.parametrize(
    ("target", "data"),
    [
        ("connect-json", b'{"settings":{"format":Infinity}}'),
        ("receipts", b'{"signature":"00","seat":"\\ud800"}'),
        ("receipts", b'{"signature":"00","seat":Infinity}'),
    ],
)
def test_what_once_failed_is_refused(target, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BadInput):
        TARGETS[target].read(data)
