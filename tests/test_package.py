"""The package, as a user installs it."""

import os
import re
import site
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from referee import limits

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def test_the_lower_bounds_are_what_the_generated_code_asks_for():
    generated = "".join(path.read_text() for path in (ROOT / "referee/v1").glob("*.py"))
    asked = {f"protobuf>={version}" for version in re.findall(r"Protobuf Python Version: (\S+)", generated)}
    asked |= {f"grpcio>={version}" for version in re.findall(r"GRPC_GENERATED_VERSION = '(\S+)'", generated)}
    assert len(asked) == 2
    assert asked <= set(PROJECT["project"]["dependencies"])


def test_the_wheel_holds_every_file_and_runs_the_demo_outside_the_checkout(tmp_path, redis_program):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    unpacked = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(unpacked)
    for package in map(Path, PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]):
        files = [
            path for path in (ROOT / package).rglob("*") if path.is_file() and "__pycache__" not in path.parts
        ]
        assert [
            path for path in files if not (unpacked / path.relative_to(ROOT / package.parent)).exists()
        ] == []
    # Without `site`, the editable install can't lead back to the checkout.
    paths = os.pathsep.join([str(unpacked), *site.getsitepackages()])
    demo = [sys.executable, "-S", "-m", "referee_cli", "demo", "--game", "precious-memories"]
    subprocess.run(demo, cwd=tmp_path, env={**os.environ, "PYTHONPATH": paths}, check=True)
    assert (tmp_path / "demo-evidence/precious-memories.html").exists()


def test_the_protocol_page_states_every_limit():
    page = (ROOT / "docs/protocol.md").read_text()
    stated = {
        name: int(value.replace(",", ""))
        for name, value in re.findall(r"^\| `([a-z_]+)` \| ([\d,]+) \|", page, re.M)
    }
    assert stated == limits.as_map()


def test_a_users_own_store_and_replay_modules_have_no_effect(tmp_path, redis_program):
    for name in ("store", "replay"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('The wrong module was loaded.')")
    demo = [sys.executable, "-m", "referee_cli", "demo", "--game", "bash-and-smash"]
    subprocess.run(demo, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(tmp_path)}, check=True)
    assert (tmp_path / "demo-evidence/bash-and-smash.html").exists()
