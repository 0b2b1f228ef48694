"""What the tests of `serve` and `admin` share."""

import asyncio
import socket
import ssl
import urllib.request
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from random import Random

import psutil
import redis.asyncio
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from prometheus_client.parser import text_string_to_metric_families

from referee.service.auth.keys import load_or_make_keys, load_or_make_organiser_token
from referee.service.hosting.server import Settings
from referee.service.hosting.worker import Job, working
from referee.service.logs.archived import StoreWithArchive
from referee_admin.data_folder import redis_for
from referee_client import Connection, Referee
from referee_client.bots import play_seat, random_bot
from referee_replay.verify.match import verify_match
from referee_replay.verify.trust import Trust
from tests.support.service import Service


class Crowd:
    """Bots that play match after match, and keep every receipt. Any error of theirs fails the test."""

    def __init__(self, organiser, tables=4):
        self.organiser = organiser
        self.matches = []
        self.receipts = []
        self._tables = tables
        self._is_closing = False

    async def __aenter__(self):
        self._tasks = [asyncio.create_task(self._keep_playing(Random(n))) for n in range(self._tables)]
        return self

    async def __aexit__(self, error, *_):
        self._is_closing = True
        for task in self._tasks if error else ():
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=bool(error))

    async def progress(self, actions=40):
        wanted = len(self.receipts) + actions
        while len(self.receipts) < wanted:
            for task in self._tasks:
                assert not task.done(), task.result()
            await asyncio.sleep(0.01)

    async def check(self):
        """Every match verifies, and its actions are those on the receipts, once each."""
        for created in self.matches:
            found = verify_match(await self.organiser.export(created.match_id), Trust(receipts=self.receipts))
            assert found.fault is None
            assert found.receipts == sum(one.command.HasField("action") for one in found.history.records) > 0

    async def _keep_playing(self, rng):
        for _ in range(500):
            created = await self.organiser.create_match("bash-and-smash", ["Ann", "Bo"])
            self.matches.append(created)
            seats = [self.organiser.with_token(seat.token) for seat in created.seats]
            await asyncio.gather(
                *(play_seat(one, created.match_id, random_bot, rng, self.receipts.append) for one in seats)
            )
            if self._is_closing:
                return


@asynccontextmanager
async def organiser_of(server, ca=None):
    connection = Connection(f"tls://{server.address}" if ca else server.address, ca=ca, first_patience=60)
    try:
        yield Referee(connection, server.organiser_token)
    finally:
        await connection.close()


@asynccontextmanager
async def hosted(folder, redis_url=""):
    """As `serve` runs it, with the real clock, but in this process."""
    keys, token = load_or_make_keys(folder), load_or_make_organiser_token(folder)
    async with AsyncExitStack() as stack:
        url = await stack.enter_async_context(redis_for(folder, redis_url))
        job = Job(str(folder), token, url, 0, "127.0.0.1", 0, None, None, False, False)
        running = await stack.enter_async_context(working(job))
        connection, store = Connection(running.address, first_patience=30), StoreWithArchive(url)
        stack.push_async_callback(connection.close)
        stack.push_async_callback(store.close)
        service = Service(running, connection, store, "redis://127.0.0.1", Settings(keys, token), stack)
        service.organiser, service.folder, service.redis_url = Referee(connection, token), folder, url
        # Only a single server can be reached like this.
        service.redis = None if redis_url else redis.asyncio.from_url(url, protocol=2)
        if service.redis is not None:
            stack.push_async_callback(service.redis.aclose)
        yield service


async def finished_match(service, **arguments):
    """With a refusal in it. Returns the match, and its receipts."""
    match = await service.match(**arguments)
    responses = await match.play("a: hit 6")
    assert (await match.a.act(match.id, "hit 5")).HasField("refused")
    responses += await match.play("b: hit 4", "b: concede")
    return match, [response.accepted.receipt for response in responses]


async def is_serving(referee, service=""):
    response = await referee.connection.call(
        HealthStub(referee.connection.channel).Check, HealthCheckRequest(service=service), ""
    )
    return response.status == HealthCheckResponse.SERVING


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def descendants(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def fetch(url, body=None, ca=None, token=""):
    context = ca and ssl.create_default_context(cadata=ca.decode())
    if context:
        context.check_hostname, context.verify_flags = False, 0
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
    )
    headers = {"content-type": "application/json", "authorization": f"Bearer {token}"}
    with opener.open(urllib.request.Request(url, body, headers), timeout=60) as response:
        return response.read().decode()


def metric(url, name, **labels):
    samples = [one for family in text_string_to_metric_families(fetch(url)) for one in family.samples]
    return sum(one.value for one in samples if one.name == name and labels.items() <= one.labels.items())


def certificate_files(folder, address="127.0.0.1", passphrase=None):
    """A self-signed certificate, and its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "a test")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    lock = serialization.BestAvailableEncryption(passphrase) if passphrase else serialization.NoEncryption()
    folder.mkdir(exist_ok=True)
    pem = serialization.Encoding.PEM
    (folder / "cert.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "key.pem").write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, lock))
    return folder / "cert.pem", folder / "key.pem"
