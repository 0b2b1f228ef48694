"""Checks that pip finds a wheel of every dependency for Windows and macOS. It needs the package index.

`pip download --platform` alone reads markers as this machine's, and so asks Windows for uvloop.
"""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

# By pip's tag: sys_platform and platform_machine.
SYSTEMS = {
    "win_amd64": ("win32", "AMD64"),
    "macosx_11_0_arm64": ("darwin", "arm64"),
    "macosx_11_0_x86_64": ("darwin", "x86_64"),
}
PYTHONS = ("3.11", "3.13")


def needed_on(tag: str) -> list[str]:
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
    system = dict(zip(("sys_platform", "platform_machine"), SYSTEMS[tag], strict=True))
    return [
        line.partition(";")[0]
        for line in project["dependencies"]
        if (marker := Requirement(line).marker) is None or marker.evaluate(system)
    ]


def main() -> int:
    status = 0
    with tempfile.TemporaryDirectory() as folder:
        download = [sys.executable, "-m", "pip", "download", "-qq", "--only-binary=:all:", "--dest", folder]
        for tag in SYSTEMS:
            for python in PYTHONS:
                command = [*download, "--platform", tag, "--python-version", python, *needed_on(tag)]
                failed = subprocess.run(command, check=False).returncode != 0
                print(f"{tag}, Python {python}: {'FAILED' if failed else 'ok'}", flush=True)
                status |= failed
    return status


if __name__ == "__main__":
    sys.exit(main())
