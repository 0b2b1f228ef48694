"""The benchmarks of a hall and of its stalls, at a size that only shows that they run."""

import subprocess
import sys
from pathlib import Path


def printed(arguments):
    command = [sys.executable, "-m", *arguments.split()]
    ran = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def test_a_tiny_hall_is_measured_and_nobody_fails():
    shown = printed("benchmarks.hall --players 8 --viewers 3 --round 2 --seconds 1 --interval 0.5")
    assert "(4 results, 3 viewers)" in shown and "| 0 players, 0 tables, 0 viewers |" in shown


def test_a_tiny_halls_stalls_are_measured():
    shown = printed("benchmarks.stalls --players 8 --only first_uses hall")
    assert "| its first declaration in Japanese |" in shown and "| starting 4 tables |" in shown
