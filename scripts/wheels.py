"""Checks that pip finds a wheel of every dependency for Windows and macOS. It needs the package index.

`pip download --platform` alone reads markers as this machine's, and so asks Windows for uvloop.
"""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

MARKERS = ("os_name", "sys_platform", "platform_system", "platform_machine")
SYSTEMS = {
    "win_amd64": ("nt", "win32", "Windows", "AMD64"),
    "macosx_11_0_arm64": ("posix", "darwin", "Darwin", "arm64"),
    "macosx_11_0_x86_64": ("posix", "darwin", "Darwin", "x86_64"),
}
PYTHONS = ("3.11", "3.13")
# pip has no option for this.
PIP_WITH_MARKERS = """
import json, runpy, sys
from pip._vendor.packaging import markers
there = markers.default_environment() | json.loads(sys.argv.pop(1))
markers.default_environment = there.copy
runpy.run_module("pip", run_name="__main__")
"""


def has_wheels(needs: list[str], tag: str, python: str, folder: str) -> bool:
    markers = dict(zip(MARKERS, SYSTEMS[tag], strict=True))
    markers |= {"python_version": python, "python_full_version": f"{python}.0"}
    pip = [sys.executable, "-c", PIP_WITH_MARKERS, json.dumps(markers)]
    options = ["-qq", "--only-binary=:all:", "--dest", folder, "--platform", tag, "--python-version", python]
    return subprocess.run([*pip, "download", *options, *needs], check=False).returncode == 0


def main() -> int:
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
    status = 0
    with tempfile.TemporaryDirectory() as folder:
        for tag in SYSTEMS:
            for python in PYTHONS:
                is_whole = has_wheels(project["dependencies"], tag, python, folder)
                print(f"{tag}, Python {python}: {'ok' if is_whole else 'FAILED'}", flush=True)
                status |= not is_whole
    return status


if __name__ == "__main__":
    sys.exit(main())
