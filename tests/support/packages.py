"""Games from other packages, in this process."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from referee.games import registry
from referee.locales import catalogue
from referee_replay.terminal.drawings import drawing_of
from tests.support import warm_command
from tests.support.processes import ServerProcess

EXAMPLE = Path(__file__).parents[2] / "examples" / "german-whist"


def forget_games():
    registry._entries.cache_clear()
    registry._loaded.cache_clear()
    drawing_of.cache_clear()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays out a package as pip would. `source` is its __init__.py, whose class `It` is the game."""
    site, modules = tmp_path / "site", []

    def lay_out(package, game_id, source, files=()):
        modules.append(module := package.replace("-", "_"))
        info = f"{module}-1.dist-info"
        for name, text in {
            f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {package}\nVersion: 1\n",
            f"{info}/entry_points.txt": f"[referee.games]\n{game_id} = {module}:It\n",
            f"{module}/__init__.py": source,
            **{f"{module}/{name}": text for name, text in dict(files).items()},
        }.items():
            (site / name).parent.mkdir(parents=True, exist_ok=True)
            (site / name).write_text(text)
        monkeypatch.syspath_prepend(site)
        forget_games()

    monkeypatch.setattr(catalogue, "_homes", catalogue._homes[:1])
    monkeypatch.setattr(catalogue, "_english", {})
    yield lay_out
    for name in [name for name in sys.modules if name.partition(".")[0] in modules]:
        del sys.modules[name]
    forget_games()


@pytest.fixture
def whist(install, monkeypatch):
    """The example's game."""
    monkeypatch.syspath_prepend(EXAMPLE)
    catalogue.include("german_whist")
    install("referee-german-whist", "german-whist", "from german_whist.game import GermanWhist as It")
    return registry.find_game("german-whist")


@pytest.fixture(scope="session")
def with_example(tmp_path_factory):
    """The environment of a process that has the example, which pip has installed from a copy."""
    folder = tmp_path_factory.mktemp("example")
    shutil.copytree(EXAMPLE, folder / "source")
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", *offline]
    subprocess.run([*pip, "--target", folder / "site", folder / "source"], check=True)
    variables = {"PYTHONPATH": str(folder / "site")}
    warm_command.keep_warm(variables)
    return variables


@pytest.fixture(scope="session")
def example_server(with_example, redis_program, tmp_path_factory):
    """It has the example, and a console. The tests' own process and its other children have no example."""
    with ServerProcess(tmp_path_factory.mktemp("whist"), "--console-port", 0, env=with_example) as process:
        yield process
