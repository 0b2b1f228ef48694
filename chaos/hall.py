"""What all the clients share: their connections, and all that they have been told."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from random import Random
from typing import Any

import grpc

from chaos.referees import Referees
from chaos.testimony import Answer, EventTestimony, Load, Testimony, digest_of, gist_of
from referee.v1.dispute_pb2 import Ruling
from referee_client import Connection, Referee, RefereeError
from referee_client.connection import new_request_id

_CONNECTIONS = 9
PATIENCE_SECONDS = 180
_SAID_NO = (grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.FAILED_PRECONDITION)

# Is given a client and a request id.
Request = Callable[[Referee, str], Awaitable[Any]]


class Hall:
    def __init__(self, referees: Referees, seed: int) -> None:
        self.referees = referees
        self.rng = Random(seed)
        self.accepted = 0
        self.is_closing = False
        self.matches: dict[str, Testimony] = {}
        self.events: list[EventTestimony] = []
        self.loads: list[Load] = []
        # Whom each token was issued to.
        self.holders: defaultdict[str, set[str]] = defaultdict(set)
        # Those that belong to no match or event.
        self.failures: list[str] = []
        self._digest = gist_of if referees.old else digest_of
        *self._connections, self._to_the_first, self._to_the_last = (
            Connection(address, patience=PATIENCE_SECONDS, first_patience=PATIENCE_SECONDS)
            for address in [*[referees.address] * _CONNECTIONS, referees.first_address, referees.last_address]
        )

    def client(self, token: str = "") -> Referee:
        """On any connection, so that one match is usually served by several referees."""
        return Referee(self.rng.choice(self._connections), token)

    def organiser(self) -> Referee:
        return self.client(self.referees.organiser_token)

    def creator(self) -> Referee:
        """While a process of release 1.0 runs, nothing may be created under later rules."""
        return (
            Referee(self._to_the_last, self.referees.organiser_token)
            if self.referees.old
            else self.organiser()
        )

    def newest(self) -> Referee:
        """The organiser, on a process of today's as soon as there is one."""
        return Referee(self._to_the_first, self.referees.organiser_token)

    def testimony(self, match_id: str) -> Testimony:
        return self.matches.setdefault(match_id, Testimony(match_id, digest=self._digest))

    async def try_twice(self, send: Request, request_id: str, token: str) -> bool:
        """Whether a request that may be refused was accepted. If so it is sent again, and must still be."""
        try:
            if is_refused(await send(self.client(token), request_id)):
                return False
        except RefereeError as error:
            if error.code in _SAID_NO:
                return False
            raise
        if is_refused(again := await send(self.client(token), request_id)):
            self.failures.append(f"request {request_id} was accepted, and then refused: {again}")
        return True

    async def rule(self, match_id: str, ruling: Ruling, token: str) -> None:
        def send(judge: Referee, request_id: str) -> Awaitable[Any]:
            return judge.judging.rule(match_id, ruling, request_id=request_id)

        ruling.reason = new_request_id()
        is_accepted = await self.try_twice(send, ruling.reason, token)
        refused_at = None if is_accepted else (await self.client().view(match_id)).seq
        self.testimony(match_id).rulings.append(Answer("ruling", ruling.reason, refused_at))

    async def reach(self, actions: int) -> None:
        while self.accepted < actions and not self.is_closing:  # noqa: ASYNC110
            await asyncio.sleep(0.1)

    async def close(self) -> None:
        for connection in (*self._connections, self._to_the_first, self._to_the_last):
            await connection.close()


def is_refused(response: Any) -> bool:
    return any(field.name in ("refused", "problems") for field, _ in response.ListFields())
