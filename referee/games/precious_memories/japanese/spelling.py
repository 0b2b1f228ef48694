"""Printed text in one spelling, cut into sentences."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

_CLOSERS = {"「": "」", "『": "』", "【": "】"}
# Patterns use the narrow brackets for themselves.
_SAME = str.maketrans("[]()▸►▷▹−―‐〈〉<>≪≫｡", "［］（）▶▶▶▶---《》《》《》。")
# A kana and its voicing mark, as macOS and half-width katakana keep them apart.
_VOICED = re.compile("[ぁ-ヾｦ-ﾝ][\u3099\u309aﾞﾟ]")
_NESTING = {"〔": 1, "（": 1, "〕": -1, "）": -1}


class Sentence(NamedTuple):
    # Without spaces, commas or its full stop, except inside quotes.
    text: str
    # As it is printed, and where each letter of `text` is in that.
    printed: str
    places: tuple[int, ...]
    starts_line: bool

    def rest(self, at: int) -> str:
        """As printed, from a letter on."""
        return self.printed[self.places[at] :] if at < len(self.places) else ""


def sentences(printed: str) -> Iterator[Sentence]:
    """A timing starts a new one, even with no full stop before it."""
    printed = _VOICED.sub(lambda pair: unicodedata.normalize("NFKC", pair[0]), printed)
    letters: list[tuple[str, int]] = []
    closers: list[str] = []
    depth, starts_line = 0, True
    for at, wide in enumerate(printed):
        letter = narrow if len(narrow := unicodedata.normalize("NFKC", wide)) == 1 else wide
        if closers or letter in _CLOSERS:
            if closers and letter == closers[-1]:
                closers.pop()
            elif letter in _CLOSERS:
                closers.append(_CLOSERS[letter])
            letters.append((letter, at))
            continue
        letter = letter.translate(_SAME)
        depth += _NESTING.get(letter, 0)
        is_timing = letter == "［" and letters and letters[-1][0] not in "］・"
        is_bullet = letter == "・" and printed[at + 1 : at + 2] in ("[", "［")
        if not depth and (letter == "。" or is_timing or is_bullet):
            if letters:
                yield _sentence(letters, printed, at + (letter == "。"), starts_line)
                letters, starts_line = [], False
            if letter == "。":
                continue
        starts_line |= letter == "\n" and not letters
        parts_numbers = letters and letters[-1][0].isdigit() and printed[at + 1 : at + 2].isdigit()
        if not (letter.isspace() or letter in "、,") or parts_numbers:
            letters.append((letter, at))
    if letters:
        yield _sentence(letters, printed, len(printed), starts_line)


def _sentence(letters: list[tuple[str, int]], printed: str, end: int, starts_line: bool) -> Sentence:
    start = letters[0][1]
    text = "".join(letter for letter, _ in letters)
    return Sentence(text, printed[start:end], tuple(at - start for _, at in letters), starts_line)
