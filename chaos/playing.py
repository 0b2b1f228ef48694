"""A bot at a seat, who uses the SDK as any client would and notes all that it is told."""

import asyncio
from collections.abc import Awaitable, Callable
from random import Random

from chaos.hall import Hall
from chaos.testimony import Testimony
from corpus.making.printed import DECLARATION
from referee.v1 import dispute_pb2 as kinds
from referee.v1.log_pb2 import Receipt
from referee.v1.match_pb2 import Action, View
from referee.v1.match_service_pb2 import WatchResponse
from referee_client import PlayerKey
from referee_client.bots.registry import best_bot
from referee_client.connection import new_request_id
from referee_client.seat import Seat, Verdict

# Shares of the actions.
_SENT_TWICE = 0.03
_STALE = 0.01
# Shares of the chances to declare what a card does, and of the opponent's declarations.
_DECLARED = 0.15
_DISPUTED = 0.3
# A longer match is conceded, so that no trial waits long for its last one.
_MOST_RECORDS = 250


class Player:
    def __init__(self, hall: Hall, token: str, is_signed: bool) -> None:
        self.token = token
        self.key = PlayerKey.new() if is_signed else None
        self._hall = hall
        self._rng = Random(hall.rng.random())

    async def play(self, testimony: Testimony, leave_at: int | None = None, may_reopen: bool = False) -> None:
        def is_done(view: View) -> bool:
            return view.HasField("result") or (leave_at is not None and view.seq >= leave_at)

        keep = (lambda receipt: testimony.kept.append(copy_of(receipt))) if self.key else None
        client = self._hall.client().with_token(self.token, key=self.key, keep=keep)
        # A claim's records arrive before `sit` returns.
        early: list[WatchResponse] = []
        see: Callable[[WatchResponse], None] = early.append
        async with await client.sit(testimony.match_id, lambda update: see(update)) as seat:
            stays = leave_at is None and not may_reopen
            see = testimony.witness(seat.view.viewer, seat.view.seq - len(early), stays)
            for update in early:
                see(update)
            while not is_done(await seat.until(lambda view: view.HasField("prompt") or is_done(view))):
                await self._act(testimony, seat)

    async def _act(self, testimony: Testimony, seat: Seat) -> None:
        rng, view, request_id = self._rng, seat.view, new_request_id()
        action = self._choose(view)
        prompt_id = "long ago" if rng.random() < _STALE else view.prompt.id
        first = self._note(testimony, request_id, seat.act(action, prompt_id, request_id))
        if self.key is None and rng.random() < _SENT_TWICE:
            # A double click, which races the stream by way of another referee.
            again = self._call(testimony.match_id, action, prompt_id, request_id)
            await asyncio.gather(first, self._note(testimony, request_id, again))
        else:
            await first
        if action.notation == "no" and seat.view.open_calls:
            ruling = kinds.Ruling(kind=rng.choice((kinds.RULING_KIND_UPHOLD, kinds.RULING_KIND_REJECT)))
            await self._hall.rule(testimony.match_id, ruling, self._hall.referees.organiser_token)

    def _choose(self, view: View) -> Action:
        rng, game = self._rng, view.precious_memories
        if view.HasField("lobby"):
            return view.prompt.legal[0]
        if view.seq > _MOST_RECORDS:
            return Action(notation="concede")
        if game.HasField("declaration"):
            return Action(notation="no" if rng.random() < _DISPUTED else "yes")
        if game.declarable and rng.random() < _DECLARED:
            return Action(notation=f"declare {rng.choice(game.declarable)}: {DECLARATION}")
        return best_bot(view, rng)

    async def _call(self, match_id: str, action: Action, prompt_id: str, request_id: str) -> Verdict:
        client = self._hall.client(self.token)
        response = await client.act(match_id, action, prompt_id=prompt_id, request_id=request_id)
        is_accepted = response.HasField("accepted")
        return Verdict(response.accepted, None) if is_accepted else Verdict(None, response.refused)

    async def _note(self, testimony: Testimony, request_id: str, verdict: Awaitable[Verdict]) -> None:
        accepted, refused = await verdict
        if accepted is not None:
            self._hall.accepted += request_id not in testimony.receipts
            testimony.receipts.setdefault(request_id, []).append(copy_of(accepted.receipt))
        elif refused is not None and refused.number:
            testimony.refusals.setdefault(request_id, []).append(refused)


def copy_of(receipt: Receipt) -> Receipt:
    """The original would keep its whole response alive."""
    return Receipt.FromString(receipt.SerializeToString())
