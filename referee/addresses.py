"""Hosts and ports, as people write them."""

import ipaddress


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def bare_host(host: str) -> str:
    return "127.0.0.1" if host == "localhost" else host.strip("[]")


def address_of(host: str, port: int) -> str:
    host = bare_host(host)
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
