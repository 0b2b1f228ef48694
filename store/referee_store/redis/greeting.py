"""Opens a connection, and makes sure that the server is the kind that the URL promised."""

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError

from referee_store import scripts, time_scripts
from referee_store.redis.discovery import as_fields, ask

OLDEST_VERSION = 7


async def greet(connection: AbstractConnection, kind: str) -> None:
    """`kind` is the address's. Raises RedisError."""
    # Unlike ROLE and INFO, HELLO is open to every user.
    server = as_fields(await ask(connection, "HELLO", 2))
    if int(server["version"].partition(".")[0]) < OLDEST_VERSION:
        raise RedisError(f"it is version {server['version']}, and referee needs {OLDEST_VERSION} or later")
    if server["mode"] == "sentinel":
        raise RedisError("it is a Sentinel: write redis+sentinel://HOST:PORT/SERVICE")
    if server["mode"] == "cluster" and kind != "cluster":
        raise RedisError("it is a node of a cluster: write redis+cluster://HOST:PORT")
    # A demoted primary would still answer reads. Sentinel closes its connections, which brings us here.
    if kind == "sentinel" and server["role"] != "master":
        raise RedisError("it is no longer the primary")
    # A restart or a failover makes Redis forget its scripts.
    for script in (*scripts.ALL, *time_scripts.ALL):
        await ask(connection, "SCRIPT", "LOAD", script.source)
