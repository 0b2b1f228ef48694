import asyncio
import signal
import stat
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

import pytest

from referee.v1.tournament_pb2 import PLAYER_STATUS_DROPPED, Entrant, TournamentSettings
from referee_client import PlayerKey, Referee
from referee_client.bots import best_bot, play_seat
from tests.clients.node.programs import Match, finish, needs_node, read_lines, read_until, started, verify
from tests.support.processes import ServerProcess, referee
from tests.support.service import eventually

pytestmark = needs_node
# Whole games are played in test_play.py.
SHORT = {"max_rounds": "1"}


@pytest.fixture
def match(server, tmp_path):
    return Match(server, tmp_path, signed=True, options=SHORT)


def sdk(match, seat):
    return Referee(match.server.address, match.tokens[seat], key=PlayerKey.from_file(match.key(seat)))


def commit_and_stop(match, seat):
    with match.seated(seat) as player:
        read_until(player, "commitment")


def play_out(match, *running):
    """Those that are running are the first seats. Both checkers must accept what comes of it."""
    with ExitStack() as stack:
        players = [*running, *(stack.enter_context(match.seated(seat)) for seat in "ab"[len(running) :])]
        for ran in map(finish, players):
            assert ran.status == 0, ran.err
    assert match.view("a").result.rule.startswith("BS-")
    assert_both_accept(match.export(), match.receipts("a"), match.receipts("b"))


def assert_both_accept(evidence, *receipts):
    arguments = [evidence, *(word for path in receipts for word in ("--receipt", path))]
    for ran in referee("verify", *arguments), verify(*arguments):
        assert ran.status == 0, ran.out + ran.err


def test_it_keeps_the_opposing_commitment_before_it_opens_after_its_own_restart(match):
    commit_and_stop(match, "a")
    commit_and_stop(match, "b")
    assert stat.S_IMODE(match.key("a").stat().st_mode) == 0o600
    play_out(match)
    first = [(receipt.get("kind"), receipt["seat"]) for receipt in read_lines(match.receipts("a"))[:4]]
    assert first == [
        ("claim", "SEAT_A"),
        ("commitment", "SEAT_A"),
        ("commitment", "SEAT_B"),
        (None, "SEAT_A"),
    ]


@pytest.mark.parametrize("first", ["node", "python"])
async def test_a_key_and_its_commitment_move_between_it_and_the_python_client(match, first):
    """Seat a commits in one client, and opens in the other: it can't open before b has come."""
    if first == "node":
        commit_and_stop(match, "a")
    else:
        async with sdk(match, "a") as a:
            await a.act(match.id, "hit 7")
    assert match.view("a").signing.players[0].HasField("commitment")
    python, node = "ab" if first == "node" else "ba"
    async with sdk(match, python) as player:
        with match.seated(node) as running:
            playing = asyncio.create_task(play_seat(player, match.id, best_bot))
            ran = await asyncio.to_thread(finish, running)
            assert ran.status == 0, ran.out + ran.err
            await playing
    assert match.view("a").result.rule.startswith("BS-")
    opened = match.records()[match.logged_actions("a")[0] - 1].command.action.notation
    assert first == "node" or opened == "hit 7"


def test_it_outlasts_the_referee_between_a_commitment_and_its_opening(redis_program, tmp_path):
    with ServerProcess(tmp_path / "data") as server:
        match = Match(server, tmp_path, signed=True, options=SHORT)
        with match.seated("a", "--patience", 200) as a:
            read_until(a, "commitment")
            server.stop(signal.SIGKILL)
            server.start()
            play_out(match, a)


def test_it_commits_again_after_a_rewind_and_waits_out_a_pause(match):
    with match.seated("a") as a:
        first = read_until(a, "commitment")
        match.rule("REWIND", to_seq=1)
        assert read_until(a, "commitment").split()[-1] != first.split()[-1]
        match.rule("PAUSE")
        with match.seated("b") as b:
            read_until(b, "claim")
            match.rule("RESUME")
            play_out(match, a, b)


def test_it_names_the_other_key_calls_a_judge_and_takes_the_freed_seat(match, tmp_path):
    thief = tmp_path / "thief.pem"
    with match.seated("a", "--key", thief) as a:
        read_until(a, "commitment")
    with match.seated("a") as a:
        ran = finish(a)
    assert ran.status == 1
    assert f"Another key holds your seat: {PlayerKey.from_file(thief).fingerprint}." in ran.err

    with match.seated("a", "--call", "That is not me") as a:
        read_until(a, "Waiting for a ruling")
        (call,) = match.view("a").open_calls
        assert (call.message, call.without_key) == ("That is not me", True)
        match.rule("FREE_SEAT", seat="SEAT_A")
        play_out(match, a)

    played = f"Another key played this seat: {PlayerKey.from_file(match.key('a')).fingerprint}."
    for more, advice in ([], "--call MESSAGE"), (["--call", "Too late?"], "A call is waiting"):
        with match.seated("a", "--key", thief, *more) as a:
            ran = finish(a)
        assert (ran.status, played in ran.err, advice in ran.err) == (1, True, True), ran
    assert [call.message for call in match.view("a").open_calls] == ["Too late?"]


def test_a_key_that_was_put_out_claims_again_only_when_told_to(match):
    with match.seated("a") as a:
        read_until(a, "commitment")
        match.rule("FREE_SEAT", seat="SEAT_A")
        ran = finish(a)
    assert ran.status == 1
    assert "--reclaim" in ran.err
    with match.seated("a", "--reclaim") as a:
        play_out(match, a)


@pytest.mark.parametrize("claimed", [False, True])
def test_its_call_is_signed_and_the_refusal_of_one_too_many_is_kept(match, claimed):
    if claimed:
        commit_and_stop(match, "a")
    for _ in range(3):
        with match.seated("a", "--call", "Two lines:\nこんにちは") as a:
            read_until(a, ": call")
        assert not match.view("a").open_calls[0].without_key
        match.rule("NO_ACTION")
    with match.seated("a", "--call", "Again") as a:
        ran = finish(a)
    assert ran.status == 1
    assert "(REF-7)" in ran.err
    assert read_lines(match.receipts("a"))[-1]["kind"] == "refusal"
    assert_both_accept(match.export(), match.receipts("a"))


def test_a_key_file_is_read_as_people_save_it_or_refused_by_name(match):
    key = PlayerKey.new()
    match.key("a").write_bytes(b"\xef\xbb\xbf" + key.as_pem().replace(b"\n", b"\r\n"))
    with match.seated("a") as a:
        assert read_until(a, "claim") == f"2: claim {key.fingerprint}\n"
    match.key("b").write_text("not a key")
    with match.seated("b") as b:
        ran = finish(b)
    assert ran.status == 2
    assert "b.pem is not a player's key" in ran.err


@asynccontextmanager
async def event(server, folder, size, **settings):
    """Yields the organiser's tournaments, the event's id, and a `play.js` for each player."""
    async with Referee(server.address, server.organiser_token) as organiser:
        tournaments = organiser.tournaments
        cup = (
            await tournaments.create(
                TournamentSettings(name="Cup", game="bash-and-smash", options=SHORT, **settings)
            )
        ).tournament_id
        entrants = [Entrant(id=f"é{number}", name=f"P{number}") for number in range(size)]
        with ExitStack() as stack:
            players = []
            for number, player in enumerate((await tournaments.register(cup, entrants)).players):
                files = ["--key", folder / f"{number}.pem", "--receipts", folder / f"{number}.receipts"]
                program = started(
                    "play.js", cup, "--server", server.address, f"--token={player.token}", *files
                )
                players.append(stack.enter_context(program))
            yield tournaments, cup, players


@pytest.mark.parametrize("signed", [False, True])
async def test_it_plays_a_whole_tournament(server, tmp_path, signed):
    async with event(server, tmp_path, 3, signed=signed, swiss_rounds=2) as (tournaments, cup, players):

        async def words_opened():
            return (await tournaments.get(cup)).tournament.lots.opened == 3

        async def round_over():
            return not (await tournaments.get(cup)).tournament.open_tables

        if signed:
            for player in players:
                read_until(player, "claim")
            await tournaments.close_entries(cup)
            await eventually(words_opened)
        for _ in range(2):
            assert not (await tournaments.start_round(cup)).HasField("refused")
            await eventually(round_over)
        winner = (await tournaments.finish(cup)).tournament.winner
        for ran in map(finish, players):
            assert ran.status == 0, ran.err
            # Random play can leave first place shared, and so no winner.
            assert ran.out.endswith(f"The event is over. Winner: {winner or 'nobody'}.\n")
        (tmp_path / "bundle.jsonl").write_bytes(await tournaments.export(cup))

    kept = [(one.get("kind"), one.get("detail")) for one in read_lines(tmp_path / "0.receipts")]
    assert kept[-1] == ("head", "over")
    if signed:
        assert (kept[0][0], kept[1], kept[2][0]) == ("claim", ("head", "entries-closed"), "words")
    assert_both_accept(tmp_path / "bundle.jsonl", *tmp_path.glob("*.receipts"))


async def test_it_leaves_an_event_that_drops_its_player_or_ends_during_a_match(server, tmp_path):
    async with event(server, tmp_path, 3, signed=True) as (tournaments, cup, players):
        for player in players:
            read_until(player, "claim")
        await tournaments.set_status(cup, "é2", PLAYER_STATUS_DROPPED)
        assert finish(players[2]).out.endswith("You are dropped.\n")
        players[1].kill()
        await tournaments.start_round(cup)
        read_until(players[0], "commitment")
        await tournaments.finish(cup, early=True)
        assert "The event is over." in finish(players[0]).out


async def test_at_a_table_it_claims_the_place_first_and_a_new_key_follows_a_ruling(server, tmp_path):
    async with Referee(server.address, server.organiser_token) as organiser:
        tournaments = organiser.tournaments
        settings = TournamentSettings(name="Cup", game="bash-and-smash", options=SHORT, signed=True)
        cup = (await tournaments.create(settings)).tournament_id
        ann, bo = (await tournaments.register(cup, [Entrant(name="Ann"), Entrant(name="Bo")])).players
        (table,) = (await tournaments.start_round(cup)).round.pairings

        def seated(player, key, played=table.match_id, *more):
            files = ["--key", tmp_path / key, "--receipts", tmp_path / f"{key}.receipts", *more]
            return started("play.js", played, "--server", server.address, f"--token={player.token}", *files)

        with seated(ann, "lost") as lost:
            read_until(lost, "commitment")
        with seated(ann, "new", cup) as new:
            assert "Another key holds your place" in finish(new).err
        await tournaments.free_place(cup, ann.id, "A lost phone")
        with seated(ann, "new") as new, seated(bo, "bo") as opponent:
            assert (finish(new).status, finish(opponent).status) == (0, 0)
        await tournaments.finish(cup)
        with seated(ann, "lost", cup) as lost:
            ran = finish(lost)
        assert (ran.status, "played this seat" in ran.err, "held your place" in ran.err) == (1, True, True)
        with seated(ann, "lost", table.match_id, "--call", "Not me") as lost:
            assert "A call is waiting for a judge" in finish(lost).err
        (tmp_path / "bundle.jsonl").write_bytes(await tournaments.export(cup))
    assert_both_accept(tmp_path / "bundle.jsonl", *tmp_path.glob("*.receipts"))
    said = verify(tmp_path / "bundle.jsonl", "--key", tmp_path / "new").out
    assert f"claimed the place of player {ann.id}." in said
    assert "the lots have no player's words" in said
    assert "the lots lack the words of players 1, 2, who had committed to none." in said


def upset(match, how, *more):
    tokens = match.tokens["a"], match.tokens["organiser"]
    files = match.key("a"), match.receipts("a")
    return started(
        Path(__file__).with_name("upset.mjs"), how, match.server.address, match.id, *tokens, *files, *more
    )


@pytest.mark.parametrize(("how", "refusals"), [("paused", 1), ("rewound", 3), ("asked in the clear", 0)])
def test_it_plays_on_when_a_request_is_overtaken_and_never_chooses_in_the_clear(match, how, refusals):
    with upset(match, how) as a:
        play_out(match, a)
    assert sum(receipt.get("kind") == "refusal" for receipt in read_lines(match.receipts("a"))) == refusals


@pytest.mark.parametrize(
    ("how", "message", "openings"),
    [
        ("old commitment", "Your choice stays sealed", 1),
        ("changed commitment", "Your choice stays sealed", 0),
        ("own commitment", "A receipt doesn't prove", 0),
        ("unsigned", "shows it as unsigned", 0),
    ],
)
def test_it_keeps_its_choice_from_a_referee_that_tries_to_peek(match, how, message, openings):
    with match.seated("b") as b:
        voided = int(read_until(b, "commitment").partition(":")[0])
        match.rule("REWIND", to_seq=1)
        with upset(match, how, voided) as a:
            ran = finish(a)
    assert ran.status == 1
    assert message in ran.err
    assert len(match.logged_actions("a")) == openings
