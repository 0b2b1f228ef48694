"""One whole tournament: its organiser, a judge, and players who find their own tables."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from typing import Any

import grpc

from chaos.hall import Hall, Request, is_refused
from chaos.plans import ACROSS_THE_UPGRADE, Plan
from chaos.playing import Player, copy_of
from chaos.testimony import Answer, EventTestimony
from referee.service.auth.tokens import Tokens
from referee.v1 import tournament_pb2 as pb
from referee.v1 import tournament_service_pb2 as service
from referee.v1.dispute_pb2 import RULING_KIND_REWIND, Ruling
from referee.v1.result_pb2 import Result
from referee.v1.seat_pb2 import SEAT_A, SEAT_B
from referee_client import RefereeError
from referee_client.connection import new_request_id

_Upset = Callable[[int, service.Pairing], Awaitable[None]]
_WHY = "A slip"


class Event:
    def __init__(self, hall: Hall, plan: Plan, decks: Sequence[str]) -> None:
        self._hall, self._plan, self._rng = hall, plan, hall.rng
        self._decks = decks if plan.settings.game == "precious-memories" else [""]
        self._is_old = bool(hall.referees.old)
        self._organiser = self._judge = hall.referees.organiser_token
        self._id = ""
        self._told = EventTestimony("")
        self._players = asyncio.TaskGroup()

    async def run(self) -> None:
        request_id = new_request_id()
        created = await self._hall.creator().tournaments.create(self._plan.settings, request_id=request_id)
        self._id = self._told.tournament_id = created.tournament_id
        self._told.answers.append(Answer("create", request_id))
        self._hall.events.append(self._told)
        try:
            async with self._players:
                await self._open()
                await self._play_rounds()
            await self._read_the_outcome()
        except* RefereeError as errors:
            self._told.failures += map(str, errors.exceptions)

    async def _open(self) -> None:
        if not self._is_old:
            judge = await self._insist(
                "appoint", lambda by, key: by.staff.appoint(self._id, "Jo", request_id=key)
            )
            self._judge = self._issued(judge.token, "the judge")
        first, *others = await self._register(self._plan.players)
        first = await self._insist(
            "replace token", lambda by, key: by.tournaments.replace_token(self._id, first.id, request_id=key)
        )
        self._issued(first.token, f"player {first.id}, anew")
        for player in (first, *others):
            self._admit(player.token)

    async def _play_rounds(self) -> None:
        upsets: list[_Upset] = [self._enter, self._enter, self._leave, self._rewind]
        if not self._is_old:
            upsets += [self._clear, self._clear, self._replay, self._undo]
        is_whole = self._plan is ACROSS_THE_UPGRADE
        while (now := await self._results()).next_step == service.STEP_START_ROUND:
            if is_whole:
                await self._upgrade_of(now.round)
            elif now.round and self._hall.is_closing:
                break
            started = await self._insist(
                "start round", lambda by, key: by.tournaments.start_round(self._id, request_id=key)
            )
            # One in the midst of play, and one when it seems to be over.
            await asyncio.sleep(self._rng.uniform(0, 1))
            await self._upset(self._rng.choice(upsets), started.round.round)
            await self._results()
            await self._upset(self._rng.choice(upsets), started.round.round)
        is_early = now.next_step != service.STEP_FINISH
        await self._insist(
            "finish", lambda by, key: by.tournaments.finish(self._id, early=is_early, request_id=key)
        )

    async def _upgrade_of(self, count: int) -> None:
        hall = self._hall
        while hall.referees.old and len(hall.referees.processes) - len(hall.referees.old) < count:
            if hall.is_closing:
                return
            await hall.reach(hall.accepted + 1)

    async def _results(self) -> service.Tournament:
        """Waits until every table has one."""
        desk = self._hall.client().tournaments
        if self._plan.settings.paper:
            shown = await desk.round(self._id)
            for table in shown.pairings:
                if not table.HasField("result"):
                    await self._enter(shown.round, table)
        updates: Any = desk.watch(self._id)
        async with aclosing(updates):
            now: service.Tournament = await anext(
                one.tournament async for one in updates if not one.tournament.open_tables
            )
        return now

    async def _read_the_outcome(self) -> None:
        desk, told = self._hall.organiser().tournaments, self._told
        last = (await desk.get(self._id)).tournament.round
        told.rounds = [await desk.round(self._id, number + 1) for number in range(last)]
        told.standings = await desk.standings(self._id)
        told.bundle = await desk.export(self._id)

    async def _register(self, count: int) -> Sequence[service.TournamentPlayer]:
        entrants = [pb.Entrant(name=f"選手{at}", deck=self._rng.choice(self._decks)) for at in range(count)]
        answer = await self._insist(
            "register", lambda by, key: by.tournaments.register(self._id, entrants, request_id=key)
        )
        for player in answer.players:
            self._issued(player.token, f"player {player.id}")
        return list(answer.players)

    def _issued(self, token: str, holder: str) -> str:
        self._hall.holders[token].add(f"{holder} of event {self._id}")
        return token

    def _admit(self, token: str) -> None:
        if not self._plan.settings.paper:
            self._players.create_task(self._attend(Player(self._hall, token, self._plan.settings.signed)))

    async def _attend(self, player: Player) -> None:
        keep = (lambda receipt: self._told.kept.append(copy_of(receipt))) if player.key else None
        client = self._hall.client().with_token(player.token, key=player.key, keep=keep)
        async for update in client.tournaments.my_matches():
            await player.play(self._hall.testimony(update.place.pairing.match_id), may_reopen=True)

    async def _insist(self, what: str, send: Request) -> Any:
        """For what can't be refused. It is sent by two ways at once, and both must get the same tokens."""
        request_id, was_mixed = new_request_id(), bool(self._hall.referees.old)
        answers = await asyncio.gather(*(send(self._hall.organiser(), request_id) for _ in range(2)))
        if was_mixed:
            # Links are taken from a new process, as docs/operators.md says: 1.0 can't put a badge in one.
            answers.insert(0, await send(self._hall.newest(), request_id))
        if refusals := list(filter(is_refused, answers)):
            raise RefereeError(grpc.StatusCode.FAILED_PRECONDITION, f"{what}: {refusals[0]}")
        given = _tokens_in(answers[0])
        allowed = [given, list(map(self._as_1_0_shows, given))] if was_mixed else [given]
        if any(_tokens_in(answer) not in allowed for answer in answers):
            self._told.failures.append(f"{what} gave other tokens when it was sent again")
        self._told.answers.append(Answer(what, request_id))
        return answers[0]

    def _as_1_0_shows(self, token: str) -> str:
        if not token.startswith("player."):
            return token
        *claims, issue, _ = token.split(".")
        return Tokens(self._hall.referees.keys.token_secret, "").mint(*claims, str(int(issue)))

    async def _try(self, what: str, send: Request, token: str) -> None:
        """For what the table may have overtaken."""
        request_id, refused_at = new_request_id(), None
        if not await self._hall.try_twice(send, request_id, token):
            refused_at = (await self._hall.client().tournaments.get(self._id)).tournament.seq
        self._told.answers.append(Answer(what, request_id, refused_at))

    async def _upset(self, upset: _Upset, round_number: int) -> None:
        shown = await self._hall.client().tournaments.round(self._id)
        if shown.round == round_number and (tables := [table for table in shown.pairings if table.id_b]):
            await upset(round_number, self._rng.choice(tables))

    async def _enter(self, round_number: int, table: service.Pairing) -> None:
        result = Result(winner=self._rng.choice((SEAT_A, SEAT_B)))
        entry = pb.TableResult(round=round_number, table=table.table, result=result)
        await self._try(
            "result by hand",
            lambda by, key: by.tournaments.enter_results(self._id, [entry], request_id=key),
            self._judge,
        )

    async def _leave(self, round_number: int, table: service.Pairing) -> None:
        status = self._rng.choice((pb.PLAYER_STATUS_DROPPED, pb.PLAYER_STATUS_DISQUALIFIED))
        await self._try(
            "drop",
            lambda by, key: by.tournaments.set_status(
                self._id, table.id_a, status, reason=_WHY, request_id=key
            ),
            self._judge,
        )

    async def _rewind(self, round_number: int, table: service.Pairing) -> None:
        if table.match_id:
            seq = (await self._hall.client().view(table.match_id)).seq
            ruling = Ruling(kind=RULING_KIND_REWIND, to_seq=max(1, seq - self._rng.randint(1, 6)))
            await self._hall.rule(table.match_id, ruling, self._judge)

    async def _clear(self, round_number: int, table: service.Pairing) -> None:
        await self._try(
            "clear result",
            lambda by, key: by.tournaments.clear_result(self._id, table.table, _WHY, request_id=key),
            self._judge,
        )

    async def _replay(self, round_number: int, table: service.Pairing) -> None:
        await self._try(
            "replay table",
            lambda by, key: by.tournaments.replay_table(self._id, table.table, _WHY, request_id=key),
            self._judge,
        )

    async def _undo(self, round_number: int, table: service.Pairing) -> None:
        """With no round named, so that a request which counted twice would undo two."""
        await self._try(
            "undo round",
            lambda by, key: by.tournaments.undo_round(self._id, _WHY, request_id=key),
            self._organiser,
        )


def _tokens_in(answer: Any) -> list[str]:
    return [getattr(one, "token", "") for one in getattr(answer, "players", [answer])]
