"""Passwords, TLS, and URLs that lead to the wrong kind of server."""

import datetime
import ipaddress
from contextlib import ExitStack, closing
from itertools import count

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from chaos.node import Node
from referee_store.errors import Unavailable
from tests.store.writing import append, entries, opened, patiently
from tests.support.service import eventually

LOG = "match:1"


@pytest.fixture
def start(redis_program, tmp_path):
    numbers = count()

    async def start(settings=None, *, watching=None, tls=None):
        """A node, or a Sentinel `watching` a port. `public_port` is the one for TLS, if it has one."""
        number = next(numbers)
        node = nodes.enter_context(closing(Node(redis_program, tmp_path / str(number), number)))
        settings = dict(settings or {})
        if watching:
            node.command = [*node.command, "--sentinel"]
            settings = {"sentinel monitor": f"main 127.0.0.1 {watching} 2", **settings}
        if tls:
            node.public_port = node.reserve_port()
            files = {f"tls-{name}-file": tls for name in ("cert", "key", "ca-cert")}
            settings |= {"tls-port": node.public_port, "tls-auth-clients": "no", **files}
        if "cluster-enabled" in settings:
            settings["cluster-port"] = node.bus_port
        node.configure(settings)
        await node.start()
        return node

    with ExitStack() as nodes:
        yield start


@pytest.fixture
def certificate(tmp_path, request):
    """With its key, in one file. It is for 127.0.0.1, unless the test gives a host name."""
    host = getattr(request, "param", "")
    subject = x509.DNSName(host) if host else x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=redis"), datetime.timedelta(days=1)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([subject]), False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "redis.pem").write_bytes(signed.public_bytes(pem) + secret)
    return tmp_path / "redis.pem"


async def refusal_of(url):
    async with opened(url) as store:
        with pytest.raises(Unavailable) as caught:
            await store.read_all(LOG)
    return str(caught.value)


async def check_works(url):
    async with opened(url) as store:
        await store.router.nodes()
        assert await patiently(lambda: append(store, LOG, 1))
        assert await store.read_all(LOG) == entries(1)


async def test_one_server_and_its_sentinel_over_tls_with_their_passwords(start, certificate):
    node = await start(tls=certificate)
    sentinel = await start({"tls-replication": "yes"}, watching=node.public_port, tls=certificate)
    await node.ask("ACL", "SETUSER", "ann", "on", ">d@ta", "~referee:*", "&referee:*", "+@all", "-@dangerous")
    await sentinel.ask("ACL", "SETUSER", "default", ">watch")
    trusting = f"ssl_ca_certs={certificate}"
    watched = f"rediss+sentinel://ann:d@ta@{sentinel.address}/main/1?{trusting}"

    await check_works(f"rediss://ann:d@ta@{node.address}?{trusting}")
    await check_works(f"{watched}&sentinel_password=watch")
    assert [name for name in await node.info() if name.startswith("db")] == ["db0", "db1"]
    assert "sentinel_password" in await refusal_of(watched)
    assert "certificate verify failed" in await refusal_of(f"rediss://ann:d@ta@{node.address}")
    wrong = await refusal_of(f"rediss://ann:mistyped@{node.address}?{trusting}")
    assert "password" in wrong
    assert "mistyped" not in wrong


async def test_a_cluster_over_tls_with_a_password(start, certificate):
    node = await start({"cluster-enabled": "yes", "tls-cluster": "yes"}, tls=certificate)
    url = f"rediss+cluster://:secret@{node.address}?ssl_ca_certs={certificate}"
    assert "no node serves slot" in await refusal_of(url.replace(":secret@", ""))
    await node.ask("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
    await node.ask("CONFIG", "SET", "requirepass", "secret")
    await check_works(url)


@pytest.mark.parametrize("certificate", ["localhost"], indirect=True)
async def test_certificates_for_host_names_serve_for_nodes_that_are_announced_by_address(start, certificate):
    node = await start(tls=certificate)
    sentinel = await start({"tls-replication": "yes"}, watching=node.public_port, tls=certificate)
    announced = {"cluster-enabled": "yes", "tls-cluster": "yes", "cluster-announce-ip": "127.0.0.1"}
    member = await start(announced, tls=certificate)
    await member.ask("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
    for form in (
        f"rediss+sentinel://{{}}:{sentinel.public_port}/main?ssl_ca_certs={certificate}",
        f"rediss+cluster://{{}}:{member.public_port}?ssl_ca_certs={certificate}",
    ):
        await check_works(form.format("localhost"))
        by_address = form.format("127.0.0.1")
        assert "none of 127.0.0.1, other. Add ssl_names=" in await refusal_of(f"{by_address}&ssl_names=other")
        async with opened(f"{by_address}&ssl_names=other,localhost") as store:
            assert await store.read_all(LOG) == entries(1)


async def test_the_wrong_kind_of_server_is_named(start):
    plain, member = await start(), await start({"cluster-enabled": "yes"})
    sentinel = await start(watching=plain.port)
    assert "write redis+sentinel://" in await refusal_of(f"redis://{sentinel.address}")
    assert "write redis+cluster://" in await refusal_of(f"redis://{member.address}")
    assert "is no Sentinel" in await refusal_of(f"redis+sentinel://{plain.address}/main")
    assert "cluster support disabled" in await refusal_of(f"redis+cluster://{plain.address}")
    assert "No such master" in await refusal_of(f"redis+sentinel://{sentinel.address}/mian")
    plain.kill()
    assert f"Redis at {plain.address} can't be reached" in await refusal_of(f"redis://{plain.address}")


async def test_a_demoted_primary_is_not_read_from(start):
    demoted, successor = await start(), await start()
    sentinel = await start(watching=demoted.port)
    await demoted.ask("REPLICAOF", "127.0.0.1", successor.port)
    assert "no longer the primary" in await refusal_of(f"redis+sentinel://{sentinel.address}/main")


async def test_the_sentinel_with_the_latest_epoch_is_believed_whatever_ails_the_others(start):
    old, new = await start(), await start()
    behind, dead, frozen = [await start(watching=port) for port in [old.port] * 3]
    informed = await start({"sentinel config-epoch": "main 1"}, watching=new.port)
    dead.kill()
    hosts = ",".join(one.address for one in (dead, frozen, behind, informed))
    async with opened(f"redis+sentinel://{hosts}/main") as store:

        async def has_found_it():
            return (await store.router.nodes())[0] == new.address

        with frozen.frozen():
            await eventually(has_found_it)
