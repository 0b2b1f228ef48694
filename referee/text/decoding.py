"""From a file's bytes to its text, whatever saved it."""

import codecs
import re
from encodings import aliases, normalize_encoding
from typing import NamedTuple

from referee.errors import BadInput
from referee.locales.wording import say
from referee.long_calls import long_call
from referee.text import legacy
from referee.text.prose import joined
from referee.text.typed import quoted

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Beyond this, one search for an encoding holds the GIL for too long.
_QUICK_BYTES = 256 * 1024
_BEYOND_ASCII = re.compile(r"[A-Za-z]{0,20}[^\x00-\x7f][^\s,;\"]{0,20}")
# People call Windows' own encodings by the names of the standards that they extend.
_AS_SAVED = {"shift_jis": "cp932", "windows_31j": "cp932", "utf_8_sig": "utf_8", "latin_1": "cp1252"}


class Decoded(NamedTuple):
    # Line ends are "\n".
    text: str
    # For whoever handed the file in: that its encoding was a guess, or not the one given.
    notes: tuple[str, ...] = ()


def read(data: bytes, encoding: str = "") -> Decoded:
    """A byte order mark decides; then `encoding`; then Unicode; then a guess. Raises BadInput."""
    return long_call(_read, data, encoding) if len(data) > _QUICK_BYTES else _read(data, encoding)


def _read(data: bytes, encoding: str) -> Decoded:
    given = _codec(encoding) if encoding else ""
    marked = _marked(data)
    known = marked or given or _unmarked(data)
    used = known or legacy.guess(data)
    try:
        text = data.decode(used)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        wanted = quoted(encoding) if used == given else say("a known encoding")
        raise BadInput(
            say(
                "line {line} is not text in {wanted}: save the file as UTF-8, or give its encoding",
                line=line,
                wanted=wanted,
            )
        ) from None
    if "\0" in text:
        raise BadInput(say("this is not a text file: save it as CSV or plain text, in UTF-8"))
    notes = [] if known or legacy.is_sure(text, used) else [_guess_note(text, used)]
    if marked and given and not given.startswith("utf"):
        notes.append(
            say(
                "the file says that it is Unicode, so it was not read as {encoding}",
                encoding=quoted(encoding),
            )
        )
    return Decoded("\n".join(lines(text)), tuple(notes))


def decode(data: bytes) -> str:
    """For a file in which a wrong guess can't pass unseen, such as a key."""
    return read(data).text


def is_unicode(data: bytes) -> bool:
    return bool(_marked(data) or _unmarked(data))


def lines(text: str) -> list[str]:
    """Splits as an editor does, so that line numbers agree with it: `str.splitlines` splits at more."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _marked(data: bytes) -> str:
    return next((name for mark, name in _MARKS if data.startswith(mark)), "")


def _unmarked(data: bytes) -> str:
    even_zeros, odd_zeros = data[0::2].count(0), data[1::2].count(0)
    if max(even_zeros, odd_zeros) > len(data) // 8:
        return "utf-16-be" if even_zeros > odd_zeros else "utf-16-le"
    return "utf-8" if legacy.text_in(data, "utf-8") is not None else ""


def _codec(name: str) -> str:
    key = normalize_encoding(name[:40].lower())
    key = aliases.aliases.get(key, key)
    key = _AS_SAVED.get(key, key)
    # Python has codecs that are no character set, too.
    if key not in aliases.aliases.values() or key.endswith(("_codec", "_13", "utf_7", "mbcs")):
        raise BadInput(
            say(
                "the encoding {name} is unknown: give one such as utf-8, shift-jis, windows-1252 or "
                "windows-1250",
                name=quoted(name),
            )
        )
    return key


def _guess_note(text: str, encoding: str) -> str:
    words = dict.fromkeys(found[0] for found in _BEYOND_ASCII.finditer(text[:200_000]))
    guess, samples = legacy.NAMES[encoding], joined(map(quoted, [*words][:3]))
    if samples:
        return say(
            "the encoding is a guess: {guess}. "
            "If {samples} is not right, give the encoding (--encoding), or save the file as UTF-8",
            guess=guess,
            samples=samples,
        )
    return say(
        "the encoding is a guess: {guess}. "
        "If a name looks wrong, give the encoding (--encoding), or save the file as UTF-8",
        guess=guess,
    )
