"""A log of a later rules version, or of a game that isn't installed, is left to another process."""

import pytest

from referee.games.seats import A
from referee.log import chain
from referee.log.evidence import evidence_lines
from referee.match.kind import DEADLINES, MATCH, MATCHES, UNREPORTED
from referee.service.auth.tokens import Tokens
from referee.tournament.kind import OWING, TOURNAMENT
from referee.v1.log_pb2 import ROLE_ORGANISER, Record
from referee.v1.match_pb2 import TimeControl
from referee.v1.tournament_pb2 import PLAYER_STATUS_DISQUALIFIED, TournamentCommand, TournamentRecord
from referee_admin.backup import back_up
from referee_admin.indexes import rebuild_indexes
from referee_store import keys, maintenance
from referee_store.logs import Entry
from referee_store.maintenance import WholeLog
from tests.support.matches import MATCH_ID, SIGNER, LocalMatch, match_request
from tests.support.processes import referee
from tests.support.service import eventually, failure_of
from tests.support.tournaments import Cup


def of_later_rules(setup):
    setup.rules_version += 1


def of_a_missing_game(setup):
    setup.game = "koi-koi"


CAUSES = pytest.mark.parametrize(
    ("change", "cause"), [(of_later_rules, "later referee"), (of_a_missing_game, "koi-koi")]
)


def begun(record, now=1):
    data, head = chain.extend(chain.Head(), record, now, b"salt")
    return [Entry(head.hash, data)]


def foreign_match(change, now=1):
    record = LocalMatch(match_request(time_control=TimeControl(move_seconds=5))).history.records[0]
    change(record.command.begin)
    return begun(record, now)


async def begin_again(cup, change):
    """The same event, as a later referee would have written it."""
    name, head, entries = TOURNAMENT.log_name(cup.id), chain.Head(), []
    records = [TournamentRecord.FromString(entry.data) for entry in await cup.service.store.read_all(name)]
    # One more, so that this process reads the log again.
    for record in [*records, TournamentRecord()]:
        change(record)
        data, head = chain.extend(head, record, record.link.time_ms, b"salt")
        entries.append(Entry(head.hash, data))
    await cup.service.redis.delete(keys.stream_keys(name)[0])
    await maintenance.put(cup.service.store, WholeLog(name, entries, []), {})


def of_later_tournament_rules(record):
    record.rules_version += 1


def with_later_matches(field):
    def change(record):
        if record.command.HasField("begin"):
            setattr(record.command.begin.matches, field, getattr(record.command.begin.matches, field) + 1)

    return change


async def listed(service, index):
    return [one.log for one in await service.store.listed(index, 10)]


async def is_unavailable(call, cause):
    """Once the SDK has run out of patience, the cause is what it tells."""
    status, message = await failure_of(call)
    return (status, cause in message, "damaged" in message) == ("UNAVAILABLE", True, False)


@pytest.fixture
def service(service):
    service.organiser.connection.patience = service.organiser.connection.first_patience = 0.1
    return service


@CAUSES
async def test_such_a_match_is_left_alone_while_all_else_goes_on(
    service, change, cause, tmp_path, tmp_path_factory, caplog
):
    name, now = MATCH.log_name(MATCH_ID), service.clock()
    log = WholeLog(name, foreign_match(change, now), [])
    await maintenance.put(service.store, log, {MATCHES: now, DEADLINES: now + 5000})
    player = service.client(Tokens(service.settings.keys.token_secret, "").mint("seat", MATCH_ID, "a"))
    assert await is_unavailable(player.act(MATCH_ID, "hit 6"), cause)
    assert await is_unavailable(player.sit(MATCH_ID), cause)
    assert await is_unavailable(service.organiser.export(MATCH_ID), cause)

    other = await service.match(time_control=TimeControl(move_seconds=5))
    await other.play("a: hit 6")
    await service.pass_time(6)
    summaries = {one.match_id: one for one in (await service.organiser.list_matches()).matches}
    assert (summaries[other.id].result.winner, cause in summaries[MATCH_ID].damage) == (A, True)

    saved = await back_up(tmp_path, service.redis_url, tmp_path_factory.mktemp("safe") / "backup")
    assert (saved.counts["matches"], saved.problems) == (2, [])
    indexed = await rebuild_indexes(service.store)
    assert (indexed.counts["indexed"], [cause in problem for problem in indexed.problems]) == (1, [True])
    assert await maintenance.read_whole(service.store, name) == log
    assert await listed(service, DEADLINES) == [name]
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []


@pytest.mark.parametrize(
    "change", [of_later_tournament_rules, *map(with_later_matches, ("rules_version", "referee_version"))]
)
async def test_a_later_tournament_is_left_alone(service, change, tmp_path, tmp_path_factory):
    cup, other = await Cup.of(service, 2), await Cup.of(service, 2)
    (pairing,) = await cup.start()
    await begin_again(cup, change)
    records = await cup.records()
    assert await is_unavailable(anext(cup.tournaments.watch(cup.id)), "later referee")
    assert await is_unavailable(cup.enter(1, 2, 0), "later referee")
    badge = (await service.running.matches.find(pairing.match_id)).latest.heading.badge
    seat = service.client(
        Tokens(service.settings.keys.token_secret, "").for_seat(pairing.match_id, "a", badge)
    )
    assert (await seat.act(pairing.match_id, "concede")).HasField("accepted")

    await other.concede(*await other.start())
    assert sorted((await other.points()).values()) == [0, 3]
    assert await listed(service, UNREPORTED) == [MATCH.log_name(pairing.match_id)]
    assert await cup.records() == records
    shown = {one.tournament_id: one.damage for one in (await cup.tournaments.page()).tournaments}
    assert ("later referee" in shown[cup.id], shown[other.id]) == (True, "")
    saved = await back_up(tmp_path, service.redis_url, tmp_path_factory.mktemp("safe") / "backup")
    assert (saved.counts["tournaments"], saved.problems) == (2, [])


async def test_a_tournament_goes_on_owing_a_ruling_to_a_match_that_this_process_cant_judge(service):
    cup = await Cup.of(service, 2)
    (pairing,) = await cup.start()
    name = MATCH.log_name(pairing.match_id)
    record = Record.FromString((await service.store.entry(name, 1)).data)
    of_later_rules(record.command.begin)
    await service.redis.delete(keys.stream_keys(name)[0])
    await maintenance.put(service.store, WholeLog(name, begun(record), []), {})
    await cup.tournaments.set_status(cup.id, "1", PLAYER_STATUS_DISQUALIFIED, reason="marked cards")

    # Work is taken in order of score, so once a later tournament's is done, this one's has been looked at.
    other = await Cup.of(service, 2)
    for _ in range(await cup.records()):
        await other.tournaments.replace_token(other.id, "1")
    await other.start()

    async def other_is_done():
        return TOURNAMENT.log_name(other.id) not in await listed(service, OWING)

    await eventually(other_is_done)
    assert await listed(service, OWING) == [TOURNAMENT.log_name(cup.id)]
    assert await service.store.length(name) == 1
    assert not (await cup.tournaments.round(cup.id)).pairings[0].damage


async def test_a_tournament_of_a_missing_game_is_left_alone(service):
    command = TournamentCommand(
        role=ROLE_ORGANISER, begin={"tournament_id": MATCH_ID, "settings": {"game": "koi-koi"}}
    )
    record = TournamentRecord(command=command, events=[{"began": command.begin}], rules_version=1)
    await maintenance.put(service.store, WholeLog(TOURNAMENT.log_name(MATCH_ID), begun(record), []), {})
    assert await is_unavailable(service.organiser.tournaments.start_round(MATCH_ID), "koi-koi")


async def test_asking_for_a_new_match_of_a_missing_game_is_the_callers_mistake(service):
    status, message = await failure_of(service.organiser.create_match("koi-koi", ["Ann", "Bo"]))
    assert (status, "koi-koi" in message) == ("INVALID_ARGUMENT", True)


@CAUSES
def test_verify_gives_the_cause_and_exits_with_2(change, cause, tmp_path):
    path = tmp_path / "match.jsonl"
    path.write_bytes(b"".join(evidence_lines(MATCH.name, MATCH_ID, foreign_match(change), [], SIGNER)))
    ran = referee("verify", path)
    assert (ran.status, cause in ran.err) == (2, True)
