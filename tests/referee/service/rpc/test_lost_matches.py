"""A match is lost and made again with its id, while a process has the lost one in memory."""

import pytest

from referee.match.kind import MATCH
from tests.support.service import failure_of

CALLS = {
    "view": lambda seat, match_id: seat.view(match_id),
    "call a judge": lambda seat, match_id: seat.judging.call(match_id, "Help"),
    "act": lambda seat, match_id: seat.act(match_id, "concede"),
    "receipt": lambda seat, match_id: seat.receipt(match_id),
}


@pytest.mark.parametrize("name", CALLS)
async def test_the_new_seats_are_let_in_and_the_lost_ones_shut_out(service, name):
    call, twin = CALLS[name], await service.twin()

    async def made_twice(request_id):
        lost = await service.match(request_id=request_id)
        await service.redis.delete(*await service.redis.keys(f"*{MATCH.log_name(lost.id)}*"))
        new = await twin.match(request_id=request_id)
        assert new.id == lost.id
        return lost, new.at(service)

    _, new = await made_twice("first")
    await call(new.a, new.id)
    lost, _ = await made_twice("second")
    assert (await failure_of(call(lost.a, lost.id)))[0] == "PERMISSION_DENIED"
