"""The way to a referee: straight or through a proxy, on as many connections as its streams need."""

import ipaddress
import json
import os
import re
import socket
from contextlib import suppress

import grpc

from referee.locales.wording import say

_TLS = "tls://"
_SAY_SO = "REFEREE_INSECURE_PROXY"
# Those that gRPC obeys.
_PROXY_VARIABLES = ("grpc_proxy", "https_proxy", "http_proxy")
# A proxy carries about a hundred streams on a connection, and further ones would wait for ever.
_MOST_CONNECTIONS = 500
_OPTIONS = (
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.min_reconnect_backoff_ms", 3_000),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    # Pings find a frozen server, or a dead link under a quiet stream.
    ("grpc.keepalive_time_ms", 5_000),
    ("grpc.keepalive_timeout_ms", 5_000),
    ("grpc.http2.ping_timeout_ms", 5_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.max_receive_message_length", 64 * 1024 * 1024),
    ("grpc.max_connections_per_subchannel_cap", _MOST_CONNECTIONS),
    (
        "grpc.service_config",
        json.dumps({"connectionScaling": {"maxConnectionsPerSubchannel": _MOST_CONNECTIONS}}),
    ),
)
_HUNG_UP = re.compile(
    r"reset by peer|socket closed|end of tcp stream|broken pipe|handshake read failed", re.I
)


def open_channel(address: str, ca: bytes | None) -> grpc.aio.Channel:
    target, has_tls = address.removeprefix(_TLS), address.startswith(_TLS)
    may_use_proxy = not _is_on_this_machine(target) and (has_tls or os.environ.get(_SAY_SO) == "1")
    options = (*_OPTIONS, ("grpc.enable_http_proxy", int(may_use_proxy)))
    if has_tls:
        return grpc.aio.secure_channel(target, grpc.ssl_channel_credentials(ca), options)
    return grpc.aio.insecure_channel(target, options)


def advice(address: str, details: str) -> str:
    """What may lie behind gRPC's account of a failure to connect; often nothing."""
    if not details.startswith("failed to connect") and "resolv" not in details:
        return ""
    if _HUNG_UP.search(details):
        return say(
            "It hung up at once. Either it has all the connections that it takes (--max-connections), "
            "or the address is wrong about tls://."
        )
    if "CERTIFICATE_VERIFY_FAILED" in details and re.search("self.signed|local issuer", details):
        return say(
            "No authority known here signed its certificate. If that is your own, name its file in "
            "REFEREE_CA_FILE, or give it to the SDK as `ca`."
        )
    is_exempt = address.startswith(_TLS) or _is_on_this_machine(address) or os.environ.get(_SAY_SO) == "1"
    if not is_exempt and any(map(os.environ.get, _PROXY_VARIABLES)):
        return say(
            "Your proxy was not used, since it could read your token. Use tls://, or set {variable}=1.",
            variable=_SAY_SO,
        )
    return ""


def _is_on_this_machine(target: str) -> bool:
    if target.startswith(("unix:", "unix-abstract:")):
        return True
    place = re.sub(r"^(dns:(//[^/]*/)?|ipv[46]:/*)(?!\d+$)", "", target)
    host = re.sub(r":\d+$", "", place).strip("[]").rstrip(".").lower()
    with suppress(OSError, ValueError):
        host = socket.inet_ntoa(socket.inet_aton(host))  # 127.1 is an address too.
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified
