"""The effect language's verbs: a class each, which says how it reads, what it suits and what it does.

A new one is a file here, and a line in effects/grammar.lark.
"""

from importlib import import_module
from pkgutil import iter_modules


def load_verbs() -> None:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
