"""The loose ways in which organisers write an effect."""

import re
from collections.abc import Callable
from random import Random

# In English and in Japanese; the last of each have no reading in 1.0.
NAMES = ("Yui Hirasawa", "平沢 唯", "Mio Akiyama", "秋山澪", "田井中 律", "鈴木 純", "Ton-chan")
TRAITS = ("Music", "音楽", "Uniform", "制服", "メイド", "ジャズ研", "Turtle")
_SYNONYMS = (
    ("can't", "cannot"),
    ("can't", "can’t"),
    ("doesn't", "don't"),
    (" has ", " have "),
    ("cards", "card"),
    ("draw ", "draws "),
    ("characters", "character"),
    (" gets ", " get "),
)


def loosened(effect: str, rng: Random) -> str:
    for way in rng.sample(_WAYS, rng.randint(1, 3)):
        effect = way(effect, rng)
    return effect


def _full_width(effect: str, rng: Random) -> str:
    share = rng.choice((0.2, 1))
    return "".join(
        chr(ord(letter) + 0xFEE0) if "!" <= letter <= "~" and rng.random() < share else letter
        for letter in effect
    )


def _japanese_marks(effect: str, rng: Random) -> str:
    effect = re.sub("<(.*?)>", r"【\1】", re.sub('"(.*?)"', r"「\1」", effect))
    return effect.replace(".", rng.choice(".。")).replace(",", rng.choice(",，"))


def _synonyms(effect: str, rng: Random) -> str:
    for word, other in rng.sample(_SYNONYMS, 5):
        effect = effect.replace(word, other)
    return effect


_WAYS: tuple[Callable[[str, Random], str], ...] = (
    _full_width,
    _japanese_marks,
    _synonyms,
    lambda effect, rng: rng.choice((str.upper, str.lower, str.title))(effect),
    lambda effect, rng: re.sub(" ", lambda _: rng.choices((" ", "  ", "　", "\n"), (20, 2, 2, 1))[0], effect),
    lambda effect, _: effect.removesuffix("."),
)
