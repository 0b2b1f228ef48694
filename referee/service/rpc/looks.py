"""A judge's look at a live match's secrets goes into the log before anything is shown (REF-11)."""

from contextlib import suppress

from referee.games.seats import JUDGE, SPECTATOR, Viewer, letter, seat_of
from referee.locales.wording import Phrase, phrase
from referee.match.state import check_record
from referee.service.auth.access import Caller, event_of
from referee.service.failures import RequestIdReused
from referee.service.logs.match_log import MatchLog
from referee.service.logs.matches import Matches
from referee.v1.log_pb2 import ROLE_PLAYER, Command


async def find_match(matches: Matches, caller: Caller, match_id: str) -> MatchLog:
    """As last seen, unless the player has no seat there: that match may have been lost, and made again."""
    log = await matches.find(match_id)
    if caller.role == ROLE_PLAYER and not caller.seat_in(log.latest):
        await log.refresh()
    return log


async def open_match(
    matches: Matches,
    caller: Caller,
    match_id: str,
    asked: Viewer,
    what: Phrase,
    seq: int = 0,
    request_id: str = "",
) -> tuple[MatchLog, Viewer]:
    """The match, up to date, and the eyes through which the caller sees it. It must have record `seq`."""
    log = await matches.find(match_id)
    await matches.settle(log)
    # Only now, since what was in memory may have been a lost match with other players.
    viewer = caller.viewer_of(log.latest, asked)
    check_record(log.latest, seq)
    await log_look(matches, caller, log, viewer, what, request_id)
    return log, viewer


async def log_look(
    matches: Matches, caller: Caller, log: MatchLog, viewer: Viewer, what: Phrase, request_id: str = ""
) -> None:
    """The same look with the same `request_id` is logged once."""
    event = event_of(log.latest)
    if caller.is_official(event) and viewer != SPECTATOR and log.latest.result is None:
        command = caller.as_official(event)
        if viewer != JUDGE:
            what = phrase(
                "ref.look_as", "{what}, as seat {seat} sees it", what=what, seat=letter(seat_of(viewer))
            )
        command.MergeFrom(Command(look="", look_code=what.term, request_id=request_id))
        with suppress(RequestIdReused):
            await matches.submit(log, command)
            return
        # The id was given to something else, which must not hide this look.
        command.request_id = ""
        await matches.submit(log, command)
