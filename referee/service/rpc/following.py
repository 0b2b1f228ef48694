"""A judge's stream of one match: its records, and the refusals between them."""

import asyncio
from collections.abc import AsyncGenerator

from referee.games.seats import SPECTATOR, Viewer, seat_of
from referee.locales.wording import phrase
from referee.match.state import MatchState
from referee.service.auth.access import Access, Caller
from referee.service.logs.matches import Matches
from referee.service.rpc.feed import Feed
from referee.service.rpc.looks import log_look
from referee.service.rpc.shown import narrated
from referee.v1.judge_service_pb2 import FollowMatchRequest, FollowMatchResponse
from referee.v1.match_pb2 import STATUS_PAUSED, View

# A refusal is announced to nobody.
_REFUSALS_POLL_SECONDS = 1


async def follow(
    matches: Matches, access: Access, caller: Caller, feed: Feed, viewer: Viewer, request: FollowMatchRequest
) -> AsyncGenerator[FollowMatchResponse, None]:
    log, is_logged = feed.log, False
    feed.seq, refusals_sent = max(1, request.from_seq), -1
    while True:
        # A finished match has no secrets, until a rewind reopens it.
        if not is_logged and log.latest.result is None:
            what = phrase("ref.look_on", "the match as it is played")
            await log_look(matches, caller, log, viewer, what, request.request_id)
            is_logged = True
        latest = log.head.seq
        history = await log.history(latest, with_refusals=viewer != SPECTATOR)
        await access.confirm(caller)
        for record in history.review(viewer, up_to=latest, after=feed.seq - 1):
            if (record.update.seq, len(record.refusals)) != (feed.seq, refusals_sent):
                feed.seq, refusals_sent = record.update.seq, len(record.refusals)
                _add_waiting_prompt(record.update.view, history.state_at(feed.seq))
                if request.narrate:
                    narrated(record.update)
                yield FollowMatchResponse(record=record, latest_seq=latest)
        if not feed.is_behind:
            await asyncio.wait([feed.changed()], timeout=_REFUSALS_POLL_SECONDS)


def _add_waiting_prompt(view: View, state: MatchState) -> None:
    """A call pauses the match, so the record that a judge sees first asks nothing of anyone."""
    seat = seat_of(view.viewer)
    is_waiting = view.status == STATUS_PAUSED and seat in state.waiting_for and state.lobby is None
    if is_waiting and not (state.signing and state.signing.pledges[seat - 1]):
        view.prompt.CopyFrom(state.game.prompt(state.play, seat))
