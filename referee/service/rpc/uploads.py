"""Rosters and results as they are sent, and their problems as data."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from referee import files
from referee.errors import BadInput, Problem, TooLarge
from referee.games.library import Library
from referee.locales.wording import say
from referee.text.spreadsheet import Saved, UnknownColumns
from referee.tournament import limits
from referee.tournament.decide import check_entries_open
from referee.tournament.files import decks, entries, results_file, roster
from referee.tournament.files.roster import Roster
from referee.tournament.state import Player, State
from referee.v1.file_pb2 import FileLayout
from referee.v1.tournament_pb2 import TableResult
from referee.v1.tournament_service_pb2 import EnterResultsRequest, LineProblem, RegisterPlayersRequest

_MOST_PROBLEMS = 500


@dataclass
class Reading:
    """What is learnt of an upload, whether or not it is then taken."""

    notes: Sequence[Problem] = ()
    layout: FileLayout | None = None

    def roster_of(
        self,
        state: State,
        request: RegisterPlayersRequest,
        library: Library | None,
        contacts: Mapping[str, str],
    ) -> Roster:
        check_entries_open(state)
        options = request.file_options
        with self._opening():
            found = (
                roster.typed(request.entrants)
                if request.entrants
                else roster.read(_opened(request.roster), options)
            )
        self.layout = found.layout

        text_of = partial(files.text_of, encoding=options.encoding)
        found = decks.with_decks(
            roster.admitted(state, found, contacts), state, request.deck_files, library, text_of
        )
        self.notes = found.notes
        if found.problems:
            raise BadInput(say("The roster has problems."), found.problems)
        return found

    def results_of(self, state: State, request: EnterResultsRequest) -> list[TableResult]:
        if request.results:
            return entries.typed(state, request.results)
        with self._opening():
            found = results_file.read(_opened(request.file), request.file_options, skip_unplayed=True)
        self.notes, self.layout = found.notes, found.layout
        return entries.from_file(state, found)

    def sentences(self) -> list[str]:
        return [str(Problem(note.line, note.message)) for note in as_data(self.notes)]

    @contextmanager
    def _opening(self) -> Iterator[None]:
        try:
            yield
        except UnknownColumns as error:
            self.layout = error.layout
            raise


def contacts_again(
    state: State, registered: Sequence[Player], request: RegisterPlayersRequest, library: Library | None
) -> list[str]:
    """Of the players that this request once registered, in their order."""
    earlier = {who.id: who for who in state.players.values() if who.number < registered[0].number}
    then = State(state.setup, earlier, definitions=state.definitions)
    try:
        return [
            entrant.contact for entrant in Reading().roster_of(then, request, library, {}).entrants.values()
        ]
    except BadInput:
        return []


def _opened(data: bytes) -> Saved:
    # A file that is too large is refused by its reader.
    return files.opened(data) if len(data) <= limits.FILE_BYTES else data


def problems_of(error: BadInput) -> list[LineProblem]:
    """Input past a limit stays an error."""
    if isinstance(error, TooLarge):
        raise error
    return as_data(error.problems or [Problem(0, error.summary)])


def as_data(problems: Iterable[Problem]) -> list[LineProblem]:
    ordered = sorted(problems, key=lambda problem: problem.line)
    # A file can have a fault on every line, and the answer must still fit in one message.
    shown = [LineProblem(line=line, message=message) for line, message in ordered[:_MOST_PROBLEMS]]
    if len(ordered) > _MOST_PROBLEMS:
        shown.append(LineProblem(message=say("and {count:,} more", count=len(ordered) - _MOST_PROBLEMS)))
    return shown
