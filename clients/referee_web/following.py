"""A match as a page follows it: the story so far, then each record as it comes."""

import asyncio
from collections.abc import AsyncIterator, Sequence

import grpc

from referee.v1.judge_service_pb2 import ReviewMatchResponse
from referee.v1.match_service_pb2 import WatchRequest
from referee_client import Referee, RefereeError
from referee_replay.report.packing import Packer
from referee_replay.report.timeline import Timeline
from referee_web.wire import Json

# Watch ends with the match, but a correction or a rewind may follow.
_AFTER_THE_END_SECONDS = 2


async def follow_match(referee: Referee, request: WatchRequest) -> AsyncIterator[Json]:
    """The first batch starts from record 1, with the refusals that this viewer may see."""
    timeline, packer = Timeline(), Packer()

    def batch(steps: Sequence[ReviewMatchResponse]) -> Json:
        entries = [timeline.add(step) for step in steps]
        return {
            "views": [packer.pack(step.update.view) for step in steps],
            "parts": packer.new_parts(),
            "rows": timeline.html(entries),
            "abandoned": sorted(timeline.abandoned()),
            "time_ms": steps[-1].update.time_ms,
        }

    review = await referee.judging.review(request.match_id, viewer=request.viewer)
    yield await asyncio.to_thread(batch, review)
    while True:
        seq = timeline.entries[-1].seq
        try:
            async for update in referee.watch(request.match_id, seq, viewer=request.viewer):
                yield batch([ReviewMatchResponse(update=update)])
        except RefereeError as error:
            # A limit on rates or watchers passes.
            if error.code != grpc.StatusCode.RESOURCE_EXHAUSTED:
                raise
        await asyncio.sleep(_AFTER_THE_END_SECONDS)
