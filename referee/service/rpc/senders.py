"""The address that a call came from, through the console or a proxy on this machine."""

import time
from functools import lru_cache
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import unquote

import psutil

from referee.service.failures import Context


def sender_of(context: Context) -> str:
    """Empty for a caller on this machine. An IPv6 subscriber has a whole network, which counts as one."""
    told = (str(value) for key, value in context.invocation_metadata() or () if key == "x-forwarded-for")
    peer = unquote(context.peer()).partition(":")[2].rpartition(":")[0]
    ours = _own_addresses(minute=int(time.monotonic()) // 60)
    # Each hop adds the one before it, and only ours are believed.
    for hop in reversed([*",".join(told).split(","), peer]):
        try:
            address = ip_address(hop.strip(" []").partition("%")[0])
        except ValueError:
            break
        if isinstance(address, IPv6Address):
            address = address.ipv4_mapped or address
        if not (address.is_loopback or str(address) in ours):
            return str(address if address.version == 4 else ip_network((address, 64), strict=False))
    return ""


@lru_cache(1)
def _own_addresses(minute: int) -> frozenset[str]:
    return frozenset(one.address.partition("%")[0] for each in psutil.net_if_addrs().values() for one in each)
