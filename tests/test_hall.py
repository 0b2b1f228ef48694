"""The hall benchmark, at a size that only shows that it runs."""

import subprocess
import sys
from pathlib import Path


def test_a_tiny_hall_is_measured_and_nobody_fails():
    size = "--players 8 --viewers 3 --round 2 --seconds 1 --interval 0.5"
    command = [sys.executable, "-m", "benchmarks.hall", *size.split()]
    ran = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    assert "(4 results, 3 viewers)" in ran.stdout and "| 0 players, 0 tables, 0 viewers |" in ran.stdout
