"""Games from other packages, in this process."""

import sys

import pytest

from referee.games import registry


def forget_games():
    registry._entries.cache_clear()
    registry._loaded.cache_clear()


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

    yield lay_out
    for name in [name for name in sys.modules if name.partition(".")[0] in modules]:
        del sys.modules[name]
    forget_games()
