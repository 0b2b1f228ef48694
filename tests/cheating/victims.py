"""Honest signed play on a real referee, and what its operator holds."""

import asyncio
from random import Random
from typing import NamedTuple

from referee.games.seats import SEATS, letter
from referee.log.signing import Signer
from referee.service.auth.tokens import Tokens
from referee.service.logs.match_log import MatchLog
from referee.v1.match_pb2 import TimeControl
from referee_client import PlayerKey
from referee_client.bots import best_bot, play_seat
from referee_replay import verify_evidence
from tests.support.forgery import EventForgery, Forgery, seqs_of
from tests.support.service import ORGANISER_TOKEN, eventually, with_key
from tests.support.tournaments import Cup

CLOCKS = TimeControl(move_seconds=60)
# The operator's own.
FALSE_KEY = PlayerKey.new()


class Player(NamedTuple):
    key: PlayerKey
    receipts: list


class Played(NamedTuple):
    """A match's evidence or a bundle, with its players by seat or by id."""

    evidence: bytes
    signer: Signer
    players: dict

    @property
    def keys(self):
        return [player.key for player in self.players.values()]

    def forgery(self, up_to=None):
        kind = Forgery if SEATS[0] in self.players else EventForgery
        return kind(self.evidence, self.signer, up_to)

    def seqs(self, kind, seat=0):
        return seqs_of(self.evidence, kind, seat)

    def audit(self, evidence, receipts_of=None, key_of=None):
        """By someone who knows the referee's key, and perhaps has a player's receipts or fingerprint."""
        return verify_evidence(
            evidence,
            public_keys=[self.signer.public_key],
            receipts=self.players[receipts_of].receipts if receipts_of else (),
            player_keys=[self.players[key_of].key.fingerprint] if key_of else (),
        )


def minted(service, *claims, key=FALSE_KEY):
    """A client with a token that the operator made from the server's secret, which leaves no record."""
    token = Tokens(service.settings.keys.token_secret, ORGANISER_TOKEN).mint(*claims)
    return service.organiser.with_token(token, key=key)


def as_first_entrant(service, cup):
    """The operator reads in the log all that a token says."""
    return minted(service, *cup.players["1"].token.split(".")[:-1])


def as_seat(service, match_id, seat):
    badge = service.running.matches.cache.get(MatchLog, match_id).latest.heading.badge
    return minted(service, "seat", match_id, letter(seat), badge)


def own_device(client):
    client = with_key(client)
    return client, Player(client.key, client.kept)


async def signed_match(service, game="bash-and-smash", claim=True):
    match = await service.match(game, signed=True, time_control=CLOCKS)
    (a, ann), (b, bo) = own_device(match.a), own_device(match.b)
    for client in (a, b) if claim else ():
        await client.claim(match.id)
    return match._replace(a=a, b=b), dict(zip(SEATS, (ann, bo), strict=True))


async def exported(service, match, players):
    return Played(await service.organiser.export(match.id), service.settings.keys.signer, players)


async def bash_and_smash(service):
    match, players = await signed_match(service)
    await match.play("a: hit 6", "b: hit 3")
    await asyncio.gather(*(play_seat(one, match.id, best_bot, Random(n)) for n, one in enumerate(match[1:3])))
    return await exported(service, match, players)


async def precious_memories(service):
    """Seat a goes first. Seat b is refused twice, and concedes."""
    match, players = await signed_match(service, "precious-memories")
    await match.play("a: ready", "b: ready")
    (winner,) = (await match.a.view(match.id)).waiting_for
    await match.play("a: first" if winner == SEATS[0] else "b: second")
    for notation in ("keep", "mulligan"):
        assert (await match.b.act(match.id, notation)).refused.number
    await match.play("a: keep", "b: keep", "b: concede")
    for client in (match.a, match.b):
        await client.receipt(match.id)
    return await exported(service, match, players)


async def signed_cup(service, size, **settings):
    cup, players = await Cup.of(service, size, signed=True, **settings), {}
    for number, client in cup.players.items():
        cup.players[number], players[number] = own_device(client)
    return cup, players


async def event(service):
    """Four players and two rounds, in each match of which seat b concedes."""
    cup, players = await signed_cup(service, 4, swiss_rounds=2)

    async def attend(player):
        async for update in player.tournaments.my_matches():
            match_id = update.place.pairing.match_id
            await player.claim(match_id)
            if update.place.seat == SEATS[1]:
                await eventually(lambda: has_both_keys(player, match_id))  # noqa: B023
                await player.act(match_id, "concede")

    async def has_both_keys(player, match_id):
        return all(one.claim.fingerprint for one in (await player.view(match_id)).signing.players)

    async def is_ready():
        now = (await cup.tournaments.get(cup.id)).tournament
        return now.lots.committed == 4 and not now.open_tables

    async with asyncio.TaskGroup() as hall:
        for player in cup.players.values():
            hall.create_task(attend(player))
        for _ in range(2):
            await eventually(is_ready)
            await cup.start()
        await eventually(is_ready)
        await cup.tournaments.finish(cup.id)
    return Played(await cup.tournaments.export(cup.id), service.settings.keys.signer, players)
