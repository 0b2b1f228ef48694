"""A judge's look at a live match's secrets goes into the log before anything is shown (REF-11)."""

from referee.games.seats import JUDGE, SPECTATOR, Viewer, letter, seat_of
from referee.match.state import check_record
from referee.service.auth.access import Caller
from referee.service.logs.match_log import MatchLog
from referee.service.logs.matches import Matches


async def open_match(
    matches: Matches, caller: Caller, match_id: str, asked: Viewer, what: str, seq: int = 0
) -> tuple[MatchLog, Viewer]:
    """The match, up to date, and the eyes through which the caller sees it. It must have record `seq`."""
    log = await matches.find(match_id)
    viewer = caller.viewer_of(log.latest, asked)
    await matches.settle(log)
    check_record(log.latest, seq)
    await log_look(matches, caller, log, viewer, what)
    return log, viewer


async def log_look(matches: Matches, caller: Caller, log: MatchLog, viewer: Viewer, what: str) -> None:
    if caller.is_official and viewer != SPECTATOR and log.latest.result is None:
        command = caller.as_official()
        command.look = what if viewer == JUDGE else f"{what}, as seat {letter(seat_of(viewer))} sees it"
        await matches.submit(log, command)
