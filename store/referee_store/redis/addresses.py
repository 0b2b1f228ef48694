"""Reads Redis URLs. No message shows a password."""

import re
from typing import Any, NamedTuple
from urllib.parse import unquote

from redis.asyncio.connection import AbstractConnection, Connection, parse_url

from referee_store.errors import BadAddress
from referee_store.redis.tls import NamedConnection

_FORMS = {
    "": "redis://[USER:PASSWORD@]HOST:PORT[/DB]",
    "sentinel": "redis+sentinel://[USER:PASSWORD@]HOST:PORT,HOST:PORT/SERVICE[/DB]",
    "cluster": "redis+cluster://[USER:PASSWORD@]HOST:PORT,HOST:PORT",
}
_PATHS = {
    "": r"(?:/(?P<db>\d+))?/?",
    "sentinel": r"/(?P<service>[^/]+)(?:/(?P<db>\d+))?/?",
    "cluster": r"(?:/0)?/?",
}
_SCHEME = re.compile(r"(?P<scheme>rediss?)(?:\+(?P<kind>sentinel|cluster))?://", re.IGNORECASE)
_HOST = r"(?:[\w.-]+|\[[\w:.%]+\])(?::\d{1,5})?"
# The credentials end at the first @ after which the rest makes sense, so a password needs no escaping.
_REST = re.compile(
    rf"(?:(?P<credentials>.*?)@)??(?P<hosts>{_HOST}(?:, ?{_HOST})*)(?P<path>/[^?@]*)?(?P<query>\?\w+=.*)?"
)
# Timeouts and retries are the batching connection's business: a blind retry could hide an unknown outcome.
_FIXED: dict[str, Any] = {
    "protocol": 2,
    "decode_responses": False,
    "socket_timeout": None,
    "socket_connect_timeout": 3,
}


class Address(NamedTuple):
    # Without credentials, for messages.
    name: str
    # "sentinel", "cluster", or empty for one server.
    kind: str
    # Each is HOST:PORT, or the path of a Unix socket.
    nodes: list[str]
    service: str
    options: dict[str, Any]
    sentinel_options: dict[str, Any]


def read_address(url: str) -> Address:
    url = url.strip()
    try:
        address = _read_socket(url) if url.lower().startswith("unix://") else _read_hosts(url)
        connection_to(address.nodes[0], address.options)
    except TypeError as error:
        unknown = re.search(r"keyword argument '(\w+)'", str(error))
        raise _bad(url, f"it has no option {unknown[1]}" if unknown else "its options don't fit") from None
    except ValueError as error:
        raise _bad(url, str(error).rstrip(".")) from None
    return address


def connection_to(node: str, options: dict[str, Any]) -> AbstractConnection:
    """Not yet open."""
    options = {**options, **_FIXED}
    if "path" not in options:
        host, _, port = node.rpartition(":")
        options.update(host=host.strip("[]"), port=int(port))
    connection: AbstractConnection = options.pop("connection_class", Connection)(**options)
    return connection


def node_at(host: bytes, port: bytes | int) -> str:
    """A node's name, from what Redis says of it."""
    name = host.decode()
    return f"[{name}]:{int(port)}" if ":" in name else f"{name}:{int(port)}"


def without_password(url: str) -> str:
    return re.sub(r"^(\w[\w+]*://)?.*@", r"\1", re.sub(r"(?<=password=)[^&]*", "***", url))


def _read_socket(url: str) -> Address:
    options = dict(parse_url(url))
    if "path" not in options:
        raise ValueError("write it as unix:///PATH")
    return Address(without_password(url), "", [str(options["path"])], "", options, {})


def _read_hosts(url: str) -> Address:
    if not (start := _SCHEME.match(url)):
        raise ValueError(f"write it as {', '.join(_FORMS.values())} or unix:///PATH, with rediss for TLS")
    kind = (start["kind"] or "").lower()
    rest = _REST.fullmatch(url, start.end())
    path = rest and re.fullmatch(_PATHS[kind], rest["path"] or "")
    if not rest or not path or ("," in rest["hosts"] and not kind):
        raise ValueError(f"write it as {_FORMS[kind]}")
    default_port = 26379 if kind == "sentinel" else 6379
    nodes = [_with_port(host.strip(), default_port) for host in rest["hosts"].split(",")]

    options: dict[str, Any] = dict(parse_url(f"{start['scheme'].lower()}://{rest['query'] or ''}"))
    if start["scheme"].lower() == "rediss":
        # The URL's hosts are trusted to say where the data is, so their certificates serve for it too.
        hosts = [node.rpartition(":")[0].strip("[]") for node in nodes]
        named = [one.strip() for one in options.get("ssl_names", "").split(",") if one.strip()]
        options.update(connection_class=NamedConnection, ssl_names=[*named, *hosts])
    sentinel_options = {name: value for name, value in options.items() if name.startswith(("ssl_", "conn"))}
    for name in ("username", "password"):
        if kind == "sentinel" and f"sentinel_{name}" in options:
            sentinel_options[name] = options.pop(f"sentinel_{name}")
    username, _, password = (rest["credentials"] or "").partition(":")
    given = {"username": unquote(username), "password": unquote(password), "db": path.groupdict().get("db")}
    options.update({name: value for name, value in given.items() if value})
    options["db"] = int(options.get("db", 0))
    name = f"{start[0].lower()}{rest['hosts']}{rest['path'] or ''}"
    return Address(name, kind, nodes, unquote(path.groupdict().get("service", "")), options, sentinel_options)


def _with_port(host: str, default: int) -> str:
    if not (port := re.search(r":(\d+)$", host)):
        return f"{host}:{default}"
    if not 0 < int(port[1]) < 2**16:
        raise ValueError("a port is between 1 and 65535")
    return host


def _bad(url: str, why: str) -> BadAddress:
    return BadAddress(f"{without_password(url)} is not a Redis URL: {why}.")
