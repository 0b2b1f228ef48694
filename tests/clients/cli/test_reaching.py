"""A referee that a command can't reach at once."""

import asyncio
import ssl

from referee_cli.commands import children, remote
from referee_client import Connection, Referee
from tests.clients.admin.operating import certificate_files
from tests.support.service import failure_of


async def test_a_command_that_another_starts_waits_out_a_restart(monkeypatch):
    own = remote._connect("127.0.0.1:1")
    monkeypatch.setattr("os.environ", children.environment(own.address, "token", None))
    childs = remote._connect(own.address)
    assert (own.has_answered, childs.has_answered) == (False, True)
    await asyncio.gather(own.close(), childs.close())


async def test_a_certificate_of_ones_own_making_comes_with_advice(tmp_path):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*certificate_files(tmp_path))
    async with await asyncio.start_server(lambda _, out: out.close(), "127.0.0.1", 0, ssl=tls) as server:
        connection = Connection(f"tls://127.0.0.1:{server.sockets[0].getsockname()[1]}", first_patience=0)
        assert "REFEREE_CA_FILE" in (await failure_of(Referee(connection).server_info()))[1]
        await connection.close()
