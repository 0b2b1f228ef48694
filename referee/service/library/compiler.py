"""From an uploaded card set to the library that is to be stored. It takes a process of its own."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from referee import files
from referee.errors import BadInput, Problem, TooLarge
from referee.games.game import AnyGame
from referee.games.registry import find_game
from referee.locales.wording import ENGLISH, language, speaking
from referee.service.library import packing
from referee.text import decoding, workbook
from referee.v1.library_service_pb2 import LoadLibraryRequest, LoadLibraryResponse
from referee.v1.tournament_service_pb2 import LineProblem

_PROBLEMS_PER_MESSAGE = 500


class Compiled(NamedTuple):
    """Messages are serialised."""

    request_hash: bytes = b""
    notes: Sequence[str] = ()
    # Responses with the file's problems; or else one, with the change and the new status.
    problems: Sequence[bytes] = ()
    response: bytes = b""
    parts: Sequence[bytes] = ()


def compiled(game_id: str, asked: bytes, chunks: list[bytes], stored: list[bytes] | None) -> Compiled:
    """The file, merged with the `stored` parts; without those it is only hashed. Raises TooLarge."""
    begin, found = LoadLibraryRequest.Begin.FromString(asked), Compiled()
    file = b"".join(chunks)
    chunks.clear()
    try:
        if workbook.is_workbook(file) or not decoding.is_unicode(file):
            text, notes = files.text_of(file, begin.encoding)
            file, found = text.encode(), Compiled(notes=notes)
        found = found._replace(request_hash=sha256(bytes([begin.replace]) + file).digest())
        if stored is None:
            return found
        new = _stock(find_game(game_id), file)
        stock, change = packing.merged(packing.stock_in(stored), new, begin.replace)
    except TooLarge:
        raise
    except BadInput as error:
        return found._replace(problems=list(_reported(error)))
    response = LoadLibraryResponse(change=change, status=packing.status_of(stock))
    return found._replace(response=response.SerializeToString(), parts=list(packing.parts_of(stock)))


def _reported(error: BadInput) -> Iterator[bytes]:
    problems = error.problems or [Problem(0, error.summary)]
    for start in range(0, len(problems), _PROBLEMS_PER_MESSAGE):
        some = problems[start : start + _PROBLEMS_PER_MESSAGE]
        shown = [LineProblem(line=line, message=message) for line, message in some]
        yield LoadLibraryResponse(problems=shown).SerializeToString()


def _stock(game: AnyGame, file: bytes) -> packing.Stock:
    """What is stored is English, whoever loads it. A file with problems is read again, to word them."""
    try:
        with speaking(ENGLISH):
            return packing.stock_of(game.read_library(decoding.decode(file)))
    except BadInput:
        if language() != ENGLISH:
            packing.stock_of(game.read_library(decoding.decode(file)))
        raise
