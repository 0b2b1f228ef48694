"""A match as a page follows it: the story so far, then each record as it comes."""

import asyncio
from collections.abc import AsyncGenerator, Sequence

import grpc

from referee.aside import aside
from referee.v1.judge_service_pb2 import FollowMatchRequest, ReviewMatchResponse
from referee.v1.judge_service_pb2_grpc import JudgeServiceStub
from referee.v1.match_service_pb2 import WatchRequest
from referee_client import Referee, RefereeError
from referee_replay.report.packing import Packer
from referee_replay.report.timeline import Timeline
from referee_web.wire import Json

# Watch ends with the match, but a correction or a rewind may follow.
_AFTER_THE_END_SECONDS = 2


class Batches:
    """What static/live.js reads: each batch goes on from the last."""

    def __init__(self) -> None:
        self.timeline, self._packer = Timeline(), Packer()

    def of(self, steps: Sequence[ReviewMatchResponse]) -> Json:
        entries = [self.timeline.add(step) for step in steps]
        return {
            "views": [self._packer.pack(step.update.view) for step in steps],
            "parts": self._packer.new_parts(),
            "rows": self.timeline.html(entries),
            "abandoned": sorted(self.timeline.abandoned()),
            "time_ms": steps[-1].update.time_ms,
        }

    def amending(self, step: ReviewMatchResponse) -> Json:
        """The latest record again, with more refusals."""
        return {"amended": self.timeline.html([self.timeline.amend(step)])}


async def follow_match(referee: Referee, request: WatchRequest) -> AsyncGenerator[Json]:
    """The first batch starts from record 1, with the refusals that this viewer may see."""
    batches = Batches()
    review = await referee.judging.review(request.match_id, viewer=request.viewer)
    yield await aside(batches.of, review)
    while True:
        seq = batches.timeline.entries[-1].seq
        try:
            async for update in referee.watch(request.match_id, seq, viewer=request.viewer):
                yield batches.of([ReviewMatchResponse(update=update)])
        except RefereeError as error:
            # A limit on rates or watchers passes.
            if error.code != grpc.StatusCode.RESOURCE_EXHAUSTED:
                raise
        await asyncio.sleep(_AFTER_THE_END_SECONDS)


async def follow_look(referee: Referee, request: FollowMatchRequest) -> AsyncGenerator[Json]:
    """For a judge: refusals come as they are made, and it is one look however often the connection breaks."""
    batches, steps = Batches(), list[ReviewMatchResponse]()
    method = JudgeServiceStub(referee.connection.channel).FollowMatch
    request.from_seq = 0
    async for response in referee.connection.follow(method, lambda: request, referee.token):
        step = response.record
        if step.update.seq > request.from_seq:
            steps.append(step)
        elif steps:
            steps[-1] = step
        else:
            yield batches.amending(step)
        request.from_seq = step.update.seq
        if steps and step.update.seq == response.latest_seq:
            yield await aside(batches.of, steps)
            steps = []
