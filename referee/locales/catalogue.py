"""Finds the sentences in the source, and their translations.

As a program it writes the template that a translation starts from: docs/contributing.md says how.
"""

import ast
import gettext
import io
import sys
import threading
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

# The calls that hold English, and which of their arguments are its singular and its plural.
SAYING = {
    "say": (0,),
    "say_as": (1,),
    "say_counted": (0, 1),
    "Saying": (0,),
    "phrase": (1,),
    "Rule": (1,),
    "Option": (0,),
}
# Where a package keeps the translations of what Python says, and of what its pages' scripts say.
MESSAGES, PAGES = "locales", "locales/pages"
# The packages that have sentences: the referee, and each game from outside it.
_homes = [Path(__file__).parent.parent]
_english: dict[str, str] = {}
# Two threads in `ast.parse` can raise SystemError: https://github.com/python/cpython/issues/106905
_parsing = threading.Lock()


class Entry(NamedTuple):
    # Empty for a sentence that no log holds.
    code: str
    forms: tuple[str, ...]
    # Tells apart two meanings of the same English.
    sense: str = ""


def include(module: str) -> None:
    """Takes in the sentences of a module's package, and the translations in its `locales`."""
    home = _home_of(module)
    if not any(map(home.is_relative_to, _homes)):
        _homes.append(home)
        translation.cache_clear()
        for_pages.cache_clear()


def read_sources() -> list[str]:
    return [source for home in _homes for source in _sources(home)]


def english(code: str) -> str | None:
    """The sentence of a code in a log. Read from the source, it has one home and can't go stale."""
    if "." in code and code not in _english:
        for source in read_sources():
            if f'"{code}"' in source or f"'{code}'" in source:
                _english.update((entry.code, entry.forms[0]) for entry in _entries(source) if entry.code)
    return _english.get(code)


def entries(module: str) -> Iterator[Entry]:
    """All the sentences of a module's package."""
    return (entry for source in _sources(_home_of(module)) for entry in _entries(source))


@cache
def translation(language: str) -> gettext.NullTranslations:
    """What it lacks, or marks as fuzzy, stays English."""
    found = gettext.NullTranslations()
    for compiled in _compiled(MESSAGES, language):
        found.add_fallback(gettext.GNUTranslations(io.BytesIO(compiled)))
    return found


@cache
def for_pages(language: str) -> dict[str, str]:
    """The scripts' translations, by their English (a plural's singular), after any sense and \\x04."""
    found: dict[str, str] = {}
    for compiled in reversed(_compiled(PAGES, language)):
        for key, text in vars(gettext.GNUTranslations(io.BytesIO(compiled)))["_catalog"].items():
            if english := key if isinstance(key, str) else key[0]:
                found[english] = text
    return found


def compile_po(path: Path) -> bytes:
    from babel.messages import mofile, pofile  # Slow to load.

    compiled = io.BytesIO()
    mofile.write_mo(compiled, pofile.read_po(io.BytesIO(path.read_bytes())))
    return compiled.getvalue()


def _compiled(folder: str, language: str) -> list[bytes]:
    """A .mo file beside a .po file saves compiling it."""
    paths = (path for home in _homes for path in home.glob(f"{folder}/*.po"))
    return [
        ready.read_bytes() if (ready := path.with_suffix(".mo")).exists() else compile_po(path)
        for path in paths
        if path.stem == language
    ]


def entry_of(call: ast.Call) -> Entry | None:
    """Nothing for any other call, or if its English is no literal."""
    name = getattr(call.func, "id", "") or getattr(call.func, "attr", "")
    texts = {at: str(one.value) for at, one in enumerate(call.args) if isinstance(one, ast.Constant)}
    if name not in SAYING or not all(at in texts for at in SAYING[name]):
        return None
    first, forms = texts.get(0, ""), tuple(texts[at] for at in SAYING[name])
    return Entry(first * (name == "phrase"), forms, first * (name == "say_as"))


def _home_of(module: str) -> Path:
    loaded = import_module(module)
    return Path(
        import_module(loaded.__package__).__path__[0] if loaded.__package__ else loaded.__file__ or module
    )


@cache
def _sources(home: Path) -> list[str]:
    return [path.read_text("utf-8") for path in ([home] if home.is_file() else sorted(home.rglob("*.py")))]


@cache
def _entries(source: str) -> list[Entry]:
    with _parsing:
        tree = ast.parse(source)
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return list(filter(None, map(entry_of, calls)))


if __name__ == "__main__":
    from babel.messages import Catalog, pofile

    package = sys.argv[1] if sys.argv[1:] else "referee"
    template = Catalog(project=package, header_comment="", fuzzy=False)
    for one in entries(package):
        forms = one.forms if one.forms[1:] else one.forms[0]
        template.add(forms, auto_comments=[one.code] * bool(one.code), context=one.sense or None)
    pofile.write_po(sys.stdout.buffer, template)
