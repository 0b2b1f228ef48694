"""A judge's look at a live match's secrets goes into the log before anything is shown (REF-11)."""

from referee.games.seats import JUDGE, SPECTATOR, Viewer, letter, seat_of
from referee.match.state import check_record
from referee.service.auth.access import Caller
from referee.service.logs.match_log import Table
from referee.service.logs.matches import Matches


async def open_table(
    matches: Matches, caller: Caller, match_id: str, asked: Viewer, what: str, seq: int = 0
) -> tuple[Table, Viewer]:
    """The match, up to date, and the eyes through which the caller sees it. It must have record `seq`."""
    table = await matches.find(match_id)
    viewer = caller.viewer_of(table.match, asked)
    await matches.settle(table)
    check_record(table.match, seq)
    await log_look(matches, caller, table, viewer, what)
    return table, viewer


async def log_look(matches: Matches, caller: Caller, table: Table, viewer: Viewer, what: str) -> None:
    if caller.is_official and viewer != SPECTATOR and table.match.result is None:
        command = caller.as_official()
        command.look = what if viewer == JUDGE else f"{what}, as seat {letter(seat_of(viewer))} sees it"
        await matches.submit(table, command)
