"""A store takes only its own keys, they can be changed, and no token is given out twice."""

import asyncio
import json
import os
import shutil
from pathlib import Path

import pytest

from referee.errors import BadInput
from referee.service.auth import keys, ownership
from referee.service.auth.mark import read_mark
from referee.service.auth.tokens import counted
from referee.v1.tournament_pb2 import Entrant
from referee_admin import rekeying
from referee_admin.backup import back_up
from referee_admin.data_folder import open_store
from referee_admin.exporting import export_from_store
from referee_admin.restoring import restore
from referee_client import RefereeError
from tests.clients.admin.operating import hosted, is_serving
from tests.support.processes import referee
from tests.support.service import eventually, failure_of
from tests.support.tournaments import Cup

FROZEN = Path(__file__).parents[2] / "frozen"


@pytest.fixture
async def host(tmp_path):
    async with hosted(tmp_path / "data") as service:
        yield service


def with_a_digit_changed(text):
    """Each of its numbers in turn."""
    for end in [at for at, one in enumerate(text) if one in "0123456789abcdef" and text[at + 1] in '",']:
        yield text[:end] + "10"[text[end] == "1"] + text[end + 1 :]


async def test_wrong_keys_are_refused_and_lost_ones_can_be_got_back_or_given_up(host, tmp_path):
    match, other, file = await host.match(), tmp_path / "other", tmp_path / "backup.gz"
    right, path = host.folder / "keys.json", other / "keys.json"
    await back_up(host.folder, "", file)
    ran = referee("serve", "--port", 0, "--data", other, "--redis", host.redis_url)
    assert ran.status != 0
    assert "is missing" in " ".join(ran.err.split())
    assert not list(other.glob("*"))

    public_key = keys.load_or_make_keys(other).signer.public_key
    for command in (
        back_up(other, host.redis_url, tmp_path / "other.gz"),
        export_from_store(match.id, other, host.redis_url, pytest.fail),
        rekeying.rotate_key(other, host.redis_url),
        rekeying.rotate_secret(other, host.redis_url),
        rekeying.seat_tokens(other, host.redis_url, []),
    ):
        with pytest.raises(BadInput, match="doesn't hold the keys"):
            await command
    assert keys.load_keys(other).signer.public_key == public_key
    await rekeying.restore_keys(other, host.redis_url, file)
    assert path.read_bytes() == right.read_bytes()
    assert public_key != (await ownership.keys_to_serve(other, host.store)).signer.public_key
    assert len(list(other.glob("keys.json.replaced-*"))) == 1

    for rotate in (rekeying.rotate_key, rekeying.rotate_secret, None):
        text = right.read_text()
        for wrong in (*with_a_digit_changed(text), text[:-9], ""):
            path.write_text(wrong)
            with pytest.raises(BadInput, match=r"doesn't hold the keys|is damaged"):
                await ownership.keys_to_serve(other, host.store)
        if rotate:
            path.write_text(text)
            await rotate(host.folder, "")
            with pytest.raises(BadInput, match="is out of date"):
                await ownership.keys_to_serve(other, host.store)

    with pytest.raises(BadInput, match="is from before the keys were changed"):
        await rekeying.restore_keys(other, host.redis_url, file)
    path.write_text("{")
    path.chmod(0o644)
    where = ("--data", other, "--redis", host.redis_url, "--json")
    assert referee("admin", "adopt-keys", *where).status != 0
    adopted = referee("admin", "adopt-keys", *where, "--yes").json["public_key"]
    assert (await ownership.keys_to_serve(other, host.store)).signer.public_key == adopted
    assert path.stat().st_mode & 0o777 == 0o640
    assert "{" in [one.read_text() for one in other.glob("keys.json.replaced-*")]
    path.unlink()
    adopted, is_changed = await rekeying.adopt_keys(other, host.redis_url)
    assert is_changed and keys.load_keys(other).public_keys == adopted.public_keys
    await back_up(other, host.redis_url, file)
    await restore(other, host.redis_url, file)
    assert (await read_mark(host.store)).lost_public_keys[:-1] == keys.load_keys(host.folder).public_keys

    # To the referee that still runs, its Redis is now another's; and then it is empty.
    async def is_healthy(wanted):
        return await is_serving(host.organiser) == wanted

    await eventually(lambda: is_healthy(False))
    assert host.running.access.objection
    await host.redis.flushall()
    await eventually(lambda: is_healthy(True))
    assert (await read_mark(host.store)).public_keys == keys.load_keys(host.folder).public_keys


async def test_of_first_starts_that_race_one_folders_keys_win(tmp_path):
    async with open_store(tmp_path / "redis") as store:
        starts = [ownership.keys_to_serve(tmp_path / name, store) for name in "aabbc"]
        ended = await asyncio.gather(*starts, return_exceptions=True)
        (winner,) = tmp_path.glob("*/keys.json")
        for name, outcome in zip("aabbc", ended, strict=True):
            if name == winner.parent.name:
                assert outcome.public_keys == (await read_mark(store)).public_keys
            else:
                assert isinstance(outcome, BadInput)


async def test_a_store_of_the_first_release_is_checked_and_marked(tmp_path):
    folder = Path(shutil.copytree(FROZEN / "1.0" / "data", tmp_path / "data"))
    path = folder / "keys.json"
    right = path.read_text()
    async with open_store(folder) as store:
        path.unlink()
        with pytest.raises(BadInput, match="is missing"):
            await ownership.keys_to_serve(folder, store)
        path.write_text(json.dumps(json.loads(right) | {"token_secret": "00" * 32}))
        with pytest.raises(BadInput, match="token secret is another"):
            await ownership.keys_to_serve(folder, store)
        path.write_text(right)
        assert (await ownership.keys_to_serve(folder, store)).public_keys == (await read_mark(store))[0]
    assert path.read_text() == right


def test_earlier_releases_read_the_count_in_a_token_with_a_badge():
    spelt = {counted(12, badge, for_earlier_releases=True) for badge in ("", "0" * 10, "f" * 10, "5a" * 5)}
    assert len(spelt) == 4
    assert set(map(int, spelt)) == {12}


async def test_no_token_is_given_out_twice(host, tmp_path):
    cup, file = await Cup.of(host, 1), tmp_path / "backup.gz"
    await back_up(host.folder, "", file)

    async def give_out(service, name):
        organiser = service.organiser
        (player,) = (await organiser.tournaments.register(cup.id, [Entrant(name=name)])).players
        link = (await organiser.entries.set_sign_up(cup.id, is_open=True)).link
        entry = (await service.client().entries.sign_up(link, "Al", request_id="a" * 20)).application
        match = await organiser.create_match("bash-and-smash", [name, "Bo"], request_id="the first")
        return match.match_id, {
            "player": player.token,
            "replaced": (await organiser.tournaments.replace_token(cup.id, "1")).token,
            "applicant": entry.token,
            "judge": (await organiser.judging.appoint("Jo", request_id="jo")).token,
            "staff": (await organiser.staff.appoint(cup.id, "Kim", request_id="kim")).token,
            "seat": match.seats[0].token,
            "link": link,
            "ticket": entry.ticket,
        }

    match_id, lost = await give_out(host, "Lucy")
    await restore(tmp_path / "new", "", file)
    async with hosted(tmp_path / "new") as again:
        same_id, given = await give_out(again, "Ned")
        assert same_id == match_id
        for kind in ("player", "replaced", "applicant", "judge", "staff"):
            assert (await failure_of(again.client(lost[kind]).server_info()))[0] == "UNAUTHENTICATED"
            await again.client(given[kind]).server_info()
        for kind in ("link", "ticket"):
            assert (await failure_of(again.client().entries.get(lost[kind])))[0] == "NOT_FOUND"
            await again.client().entries.get(given[kind])
        # Nor does what an earlier release would have given out for these places open them.
        mint = again.running.access.tokens.mint
        bare = again.client(mint("player", cup.id, "2", "0"))
        assert (await failure_of(bare.server_info()))[0] == "UNAUTHENTICATED"
        for token in (lost["seat"], mint("seat", match_id, "a")):
            assert (await failure_of(again.client(token).act(match_id, "concede")))[0] == "PERMISSION_DENIED"
        assert (await again.client(given["seat"]).act(match_id, "concede")).HasField("accepted")


async def test_a_new_token_secret_ends_tokens_and_streams_but_no_match(host):
    def create():
        return host.organiser.create_match("bash-and-smash", ["Ann", "Bo"], request_id="once")

    first, cup = await create(), await Cup.of(host, 2)
    (pairing,) = await cup.start()
    old = host.client(first.seats[0].token)
    stream = old.watch(first.match_id)
    await anext(stream)
    events_stream = cup.players["1"].tournaments.watch()
    await anext(events_stream)
    assert referee("admin", "rotate-secret", "--data", host.folder, "--yes").status == 0

    async def is_refused():
        return isinstance((await asyncio.gather(old.server_info(), return_exceptions=True))[0], RefereeError)

    await eventually(is_refused)
    assert "Ask the organiser" in (await failure_of(cup.players["1"].server_info()))[1]
    again = await create()
    assert again.match_id == first.match_id
    seats = referee("admin", "seat-tokens", "--data", host.folder, "--json").json["seats"]
    assert [seat["token"] for seat in seats] == [seat.token for seat in again.seats]
    assert (await host.client(seats[0]["token"]).act(first.match_id, "hit 6")).HasField("accepted")
    assert (await failure_of(anext(stream)))[0] == "UNAUTHENTICATED"
    player, _ = await cup.tournaments.players(cup.id, with_tokens=True)
    assert (await host.client(player.token).act(pairing.match_id, "concede")).HasField("accepted")
    assert (await failure_of(anext(events_stream)))[0] == "UNAUTHENTICATED"


async def test_what_is_written_in_a_data_folder_keeps_its_owner_and_mode(tmp_path):
    folder, owner = tmp_path / "data", (4321, 4322) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    keys.load_or_make_keys(folder)
    (folder / "keys.json").chmod(0o640)
    for path in (folder, folder / "keys.json"):
        os.chown(path, *owner)
    async with open_store(folder):
        keys.load_or_make_organiser_token(folder)
        await rekeying.rotate_key(folder, "")
    assert {(path.lstat().st_uid, path.lstat().st_gid) for path in folder.rglob("*")} == {owner}
    assert (folder / "keys.json").stat().st_mode & 0o777 == 0o640
    assert len(keys.load_keys(folder).public_keys) == 2
