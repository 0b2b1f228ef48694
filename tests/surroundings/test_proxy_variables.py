"""With a proxy named in the environment: a mock that notes what it is asked for, and refuses."""

import asyncio
import os

import pytest

from referee_client import Connection, Referee, RefereeError
from tests.clients.admin.operating import free_port
from tests.clients.node import programs
from tests.support.node import install_packages, needs_node

# A name that is never looked up: only the mock hears of it.
ELSEWHERE = "referee.invalid:50051"


@pytest.fixture
async def asked(monkeypatch):
    lines = []

    async def note(reader, writer):
        lines.append((await reader.readline()).decode().split()[1])
        writer.write(b"HTTP/1.1 403 Forbidden\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(note, "127.0.0.1", 0) as proxy:
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        for name in ("http_proxy", "https_proxy", "grpc_proxy", "all_proxy"):
            for spelling in (name, name.upper()):
                monkeypatch.setenv(spelling, f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        yield lines


async def outcome(address):
    connection = Connection(address, first_patience=0)
    try:
        return (await Referee(connection).server_info()).public_key and "answered"
    except RefereeError as error:
        return error.message
    finally:
        await connection.close()


async def test_only_tls_to_another_machine_goes_by_the_proxy_unasked(service, asked, monkeypatch, tmp_path):
    port = service.running.address.rpartition(":")[2]
    for host in ("127.0.0.1", "localhost", "dns:///localhost", "ipv4:127.0.0.1"):
        assert await outcome(f"{host}:{port}") == "answered"
    monkeypatch.setenv("REFEREE_INSECURE_PROXY", "1")
    for host in ("127.0.0.1", "tls://127.0.0.1", "tls://LocalHost", "tls://[::ffff:127.0.0.1]"):
        await outcome(f"{host}:{port}")
    await outcome(f"unix:{tmp_path}/none")
    assert asked == []

    await outcome(ELSEWHERE)
    assert set(asked) == {ELSEWHERE}
    monkeypatch.delenv("REFEREE_INSECURE_PROXY")
    await outcome(f"tls://tls.{ELSEWHERE}")
    assert set(asked) == {ELSEWHERE, f"tls.{ELSEWHERE}"}

    # The referee stands in for one on another machine.
    monkeypatch.setattr("referee_client.channels._is_on_this_machine", lambda _: False)
    assert await outcome(service.running.address) == "answered"
    assert "Your proxy was not used" in await outcome(f"127.0.0.1:{free_port()}")
    assert len(set(asked)) == 2


@pytest.fixture(scope="module")
def node_packages():
    """Before the proxy is named, which npm would obey."""
    install_packages(programs.CLIENT)


@needs_node
async def test_the_node_client_goes_straight_to_this_machine(node_packages, service, asked):
    script = f"""
        import {{ Connection }} from "{programs.CLIENT}/lib/play/connection.js";
        for (const server of ["{service.running.address}", "tls://{ELSEWHERE}"]) {{
            const connection = new Connection(server, "{service.organiser.token}", 0);
            console.log(await connection.call("GetServerInfo").then(() => "answered", () => "failed"));
        }}
        process.exit();
    """
    node = await asyncio.create_subprocess_exec("node", "--input-type=module", "-e", script, stdout=-1)
    assert (await node.communicate())[0].split() == [b"answered", b"failed"]
    assert set(asked) == {ELSEWHERE}
