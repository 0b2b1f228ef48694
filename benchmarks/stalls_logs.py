"""Long logs for `benchmarks.stalls`, written straight to Redis: the referee then meets them cold."""

import secrets
import time
from random import Random

from referee.games.seats import eyes_of
from referee.log import chain
from referee.log.chain import AnyRecord, Head
from referee.match import views
from referee.match.history import History
from referee.match.kind import MATCH
from referee.match.setups import prepare_setup
from referee.match.versions import ready_to_log
from referee.service.rpc import commands
from referee.tournament import pins, results, versions
from referee.tournament.kind import TOURNAMENT
from referee.v1 import tournament_pb2 as pb
from referee.v1.dispute_pb2 import RULING_KIND_REWIND, Ruling
from referee.v1.log_pb2 import ROLE_ORGANISER, Command, Record
from referee.v1.match_service_pb2 import CreateMatchRequest, SubmitActionRequest
from referee.v1.result_pb2 import Result, Score
from referee_client.bots import random_bot
from referee_store.logs import Entry, Store, Tip

# One match in nine is drawn, which makes many small score groups.
_SCORES = [(2, 0, 0), (2, 1, 0), (1, 2, 0), (0, 2, 0)] * 2 + [(1, 1, 1)]
_UNDOS = 20


class _Writer:
    def __init__(self, store: Store, log: str) -> None:
        self._store, self._log, self._head = store, log, Head()
        self.now = round(1000 * time.time())

    async def write(self, record: AnyRecord) -> None:
        tips = Tip(self._head.seq, self._head.hash), Tip()
        data, self._head = chain.extend(self._head, record, self.now, secrets.token_bytes(chain.SALT_BYTES))
        assert await self._store.append(self._log, tips, Entry(self._head.hash, data))


async def late_event(store: Store, players: int, rounds: int) -> str:
    """On paper, with one round left. Players entered one by one, and round 1 was undone many times.

    Its rounds are not Swiss pairings, which would take a minute to make. So it loads, but doesn't verify.
    """
    event, rng, half = secrets.token_hex(12), Random(0), players // 2
    writer = _Writer(store, TOURNAMENT.log_name(event))

    async def write(*events: pb.TournamentEvent) -> None:
        await writer.write(pb.TournamentRecord(events=events, rules_version=versions.LATEST))

    async def play(number: int) -> None:
        started = pb.TournamentEvent.RoundStarted(round=number, swiss_rounds=rounds)
        settled = []
        for at in range(half):
            started.tables.add(player_a=str(at + 1), player_b=str(half + (at + number) % half + 1))
            wins_a, wins_b, draws = rng.choice(_SCORES)
            result = results.completed(Result(score=Score(wins_a=wins_a, wins_b=wins_b, draws=draws)), 2)
            settled.append(
                pb.TournamentEvent.Settled(round=number, table=at + 1, result=result, by_hand=True)
            )
        await write(pb.TournamentEvent(round_started=started))
        await write(*(pb.TournamentEvent(settled=one) for one in settled))

    settings = pb.TournamentSettings(name="Late", paper=True, swiss_rounds=rounds, cut=8)
    await write(pb.TournamentEvent(opened=pins.new_setup(event, settings, bytes(32))))
    for number in range(1, 2 * half + 1):
        entrant = pb.Entrant(id=str(number), name=f"Player {number}")
        await write(pb.TournamentEvent(registered=pb.Registration(entrants=[entrant])))
    for _ in range(_UNDOS):
        await play(1)
        await write(pb.TournamentEvent(round_undone=pb.Undoing(round=1)))
    for number in range(1, rounds):
        await play(number)
    return event


async def long_match(store: Store, request: CreateMatchRequest, records: int) -> str:
    """Played at random, and rewound to its start whenever it ends."""
    match_id, rng, history = secrets.token_hex(12), Random(0), History()
    writer = _Writer(store, MATCH.log_name(match_id))
    command = Command(role=ROLE_ORGANISER, begin=prepare_setup(request, match_id, bytes(32), None))
    for _ in range(records):
        record = Record(command=command)
        record.events.extend(MATCH.decide(history.latest if history.states else None, record, writer.now))
        ready_to_log(history.latest.setup if history.states else command.begin, record)
        await writer.write(record)
        history.add(record)
        state = history.latest
        if state.result is not None:
            command = Command(
                role=ROLE_ORGANISER, ruling=Ruling(kind=RULING_KIND_REWIND, to_seq=1, reason="Again.")
            )
        else:
            view = views.view(state, eyes_of(seat := state.waiting_for[0]))
            asked = SubmitActionRequest(action=random_bot(view, rng), prompt_id=view.prompt.id)
            command = commands.of_submit(state.game, seat, asked)
    return match_id
