"""From an Excel or OpenDocument workbook to the text of its cells."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Mapping, Sequence

from referee.errors import BadInput, TooLarge
from referee.locales.wording import say
from referee.text.decoding import Decoded
from referee.text.prose import joined
from referee.text.typed import quoted

# By name: rows of cells.
Sheets = Mapping[str, Sequence[Sequence[str]]]

MAX_UNPACKED_BYTES = 256 * 2**20
MAX_CELLS = 5_000_000
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,7})"[^>]*(?<!/)>')


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def sheets(data: bytes) -> dict[str, list[list[str]]]:
    """Each sheet that holds anything, by name, from its first row. Raises BadInput."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(_ZIP):
            _check_size(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        found = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise BadInput(
            say("this is not a workbook that can be read ({error}): save it as .xlsx or CSV", error=error)
        ) from None
    return {name: [[_text(cell) for cell in row] for row in rows] for name, rows in found.items() if rows}


def as_csv(book: Sheets) -> Decoded:
    """The fullest sheet, for a reader of text. A row stays on its line unless a cell holds several."""
    if not book:
        raise BadInput(say("the workbook is empty"))
    name = max(book, key=lambda name: sum(bool(cell) for row in book[name] for cell in row))
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(row if any(row) else () for row in book[name])
    return Decoded(out.getvalue(), tuple(passed_over(book, name)))


def passed_over(book: Sheets, read: str) -> list[str]:
    """A note, if there are other sheets."""
    others = joined(quoted(name) for name in book if name != read)
    return (
        [say("only the sheet {read} is read, and not {others}", read=quoted(read), others=others)]
        if others
        else []
    )


def _check_size(archive: zipfile.ZipFile) -> None:
    """A small file can stand for a huge sheet, and the reader makes room for every cell, empty or not."""
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise TooLarge(
            say(
                "the workbook is too large: the limit is {most} MB unpacked", most=MAX_UNPACKED_BYTES // 2**20
            )
        )
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and (cells := _FILLED_CELL.findall(archive.read(name))):
            width = max(map(_column_number, {letters for letters, _ in cells}))
            if width * max(int(row) for _, row in cells) > MAX_CELLS:
                raise TooLarge(
                    say(
                        "a sheet spans more than {most:,} cells: delete those far from the table",
                        most=MAX_CELLS,
                    )
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    # Excel's own escape for a carriage return.
    return re.sub(r"(?:\r|_x000D_)\n?", "\n", str(cell))
