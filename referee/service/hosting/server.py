"""Puts the service together, and runs it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import grpc
from grpc_health.v1 import health_pb2_grpc
from grpc_health.v1.health import SERVICE_NAME as HEALTH_SERVICE
from grpc_reflection.v1alpha import reflection

from referee import capacity, limits
from referee.addresses import address_of
from referee.errors import BadInput
from referee.locales.wording import say
from referee.service.auth.access import Access
from referee.service.auth.keys import Keys
from referee.service.auth.tokens import Tokens
from referee.service.background.chores import doing
from referee.service.background.deadlines import Deadlines
from referee.service.clock import Clock, SteadyClock
from referee.service.hosting import ports
from referee.service.hosting.crowding import warn_when_full
from referee.service.hosting.health import Health
from referee.service.hosting.metrics import Vitals
from referee.service.logs.cache import LogCache
from referee.service.logs.judges import JudgesLog
from referee.service.logs.matches import Matches
from referee.service.rpc.admission import Admission
from referee.service.rpc.entry_service import EntryService
from referee.service.rpc.feed import Feeds
from referee.service.rpc.judge_service import JudgeService
from referee.service.rpc.library_service import LibraryService
from referee.service.rpc.match_service import MatchService
from referee.service.rpc.staff_service import StaffService
from referee.service.rpc.tournament_service import TournamentService
from referee.v1.entry_service_pb2_grpc import add_EntryServiceServicer_to_server
from referee.v1.judge_service_pb2_grpc import add_JudgeServiceServicer_to_server
from referee.v1.library_service_pb2_grpc import add_LibraryServiceServicer_to_server
from referee.v1.match_service_pb2_grpc import add_MatchServiceServicer_to_server
from referee.v1.staff_service_pb2_grpc import add_StaffServiceServicer_to_server
from referee.v1.tournament_service_pb2_grpc import add_TournamentServiceServicer_to_server
from referee_store.logs import Store

SERVICES = tuple(
    f"referee.v1.{name}Service" for name in ("Match", "Judge", "Tournament", "Entry", "Staff", "Library")
)
DRAIN_SECONDS = 10
# For the last replies to leave.
_PARTING_SECONDS = 1
_HEALTH_SECONDS = 1

_OPTIONS = (
    ("grpc.max_receive_message_length", limits.MESSAGE_BYTES),
    # Keeps each stream's window at 64 KiB, which is then all that an unread message can take of our memory.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.enable_channelz", 0),
    # Pings find the streams whose clients have vanished; clients may ping too.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 4_000),
    # A connection that has no use gives its place up. Its client makes another when it next calls.
    ("grpc.max_connection_idle_ms", 120_000),
)


@dataclass(frozen=True)
class Settings:
    keys: Keys = field(repr=False)
    organiser_token: str = field(repr=False)
    host: str = "127.0.0.1"
    port: int = 0
    # A private key and a certificate chain, as PEM.
    tls: tuple[bytes, bytes] | None = field(default=None, repr=False)
    insecure: bool = False
    clock: Clock = field(default_factory=SteadyClock)
    # A second port, on loopback and without TLS: a certificate seldom names the console's way in.
    local_port: int | None = None
    # Workers share ports that `ports.reserved` holds for them.
    shares_ports: bool = False
    # Anyone may call StartPractice.
    practice: bool = False
    # On each port.
    max_connections: int = capacity.CONNECTIONS


class Running(NamedTuple):
    address: str
    matches: Matches
    deadlines: Deadlines
    access: Access
    local_address: str = ""


@asynccontextmanager
async def serving(store: Store, settings: Settings) -> AsyncIterator[Running]:
    """On leaving, calls that are under way finish, and streams are told to resume elsewhere."""
    ports.check_exposure(settings.host, settings.tls is not None, settings.insecure)
    cache = LogCache(store)
    matches = Matches(cache, settings.keys.signer, settings.clock)
    judges = JudgesLog(store, JudgesLog.kind.name)
    access = Access(
        Tokens(settings.keys.token_secret, settings.organiser_token, settings.keys.id_secret), judges
    )
    feeds = Feeds(cache)
    deadlines = Deadlines(matches)
    tournaments = TournamentService(matches, access, feeds)
    health, admission, vitals = Health(store, SERVICES), Admission(access), Vitals()

    # By default gRPC shares a port with any other server, which would split the calls between strangers.
    options = (
        *_OPTIONS,
        ("grpc.so_reuseport", int(settings.shares_ports)),
        ("grpc.max_allowed_incoming_connections", settings.max_connections),
        ("grpc.server_handshake_timeout_ms", round(1_000 * capacity.SECONDS_TO_SPEAK)),
    )
    server = grpc.aio.server(interceptors=[admission], options=options)
    add_MatchServiceServicer_to_server(MatchService(matches, access, feeds, settings.practice), server)
    add_JudgeServiceServicer_to_server(
        JudgeService(matches, access, feeds, tournaments.tables, tournaments.calls), server
    )
    add_TournamentServiceServicer_to_server(tournaments, server)
    add_EntryServiceServicer_to_server(
        EntryService(tournaments.tournaments, tournaments.signed, access), server
    )
    add_StaffServiceServicer_to_server(
        StaffService(tournaments.tournaments, matches, tournaments.calls, access), server
    )
    add_LibraryServiceServicer_to_server(
        LibraryService(matches.libraries, tournaments.tournaments, access), server
    )
    health_pb2_grpc.add_HealthServicer_to_server(health.servicer, server)
    reflection.enable_server_reflection([*SERVICES, HEALTH_SERVICE, reflection.SERVICE_NAME], server)
    address = _listen(server, settings.host, settings.port, settings.tls, settings.shares_ports)
    local_address = ""
    if settings.local_port is not None:
        local_address = _listen(server, "127.0.0.1", settings.local_port, None, settings.shares_ports)

    async def take_vitals() -> None:
        vitals.sample(await health.check(), admission.open_calls, len(cache))

    async def follow_vitals() -> None:
        while True:
            await asyncio.sleep(_HEALTH_SECONDS)
            await take_vitals()

    await matches.outages.now()  # Takes the other referees' time before any record is dated.
    await take_vitals()
    chores: dict[str, Callable[[], Awaitable[None]]] = {
        "deadlines": deadlines.run,
        "changes": cache.follow_changes,
        "tournaments": tournaments.reconciler.run,
        "health": follow_vitals,
        "crowding": partial(warn_when_full, int(address.rpartition(":")[2]), settings.max_connections),
    }
    async with doing(chores):
        await server.start()
        try:
            yield Running(address, matches, deadlines, access, local_address)
        finally:
            await health.servicer.enter_graceful_shutdown()
            feeds.close()
            await _drain(server, admission)


def _listen(
    server: grpc.aio.Server, host: str, port: int, tls: tuple[bytes, bytes] | None, is_shared: bool
) -> str:
    if not is_shared:
        ports.listening_socket(host, port).close()
    address = address_of(host, port)
    try:
        if tls is None:
            port = server.add_insecure_port(address)
        else:
            port = server.add_secure_port(address, grpc.ssl_server_credentials([tls]))
    except RuntimeError:
        raise BadInput(
            say("Can't listen on {address}: the port is in use, or the TLS files are bad.", address=address)
        ) from None
    return address_of(host, port)


async def _drain(server: grpc.aio.Server, admission: Admission) -> None:
    stopped = asyncio.create_task(server.stop(DRAIN_SECONDS))
    emptied = asyncio.create_task(admission.emptied())
    await asyncio.wait([stopped, emptied], return_when=asyncio.FIRST_COMPLETED)
    emptied.cancel()
    if not stopped.done():
        await server.stop(_PARTING_SECONDS)
    await stopped
