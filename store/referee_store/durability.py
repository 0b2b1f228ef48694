"""What an operator's own Redis could lose, going by its settings."""

from referee_store.errors import Unavailable
from referee_store.keys import CHANGES_CHANNEL
from referee_store.redis.discovery import as_fields, info_fields
from referee_store.redis.routing import Router

_SETTINGS = (
    "appendonly",
    "appendfsync",
    "no-appendfsync-on-rewrite",
    "maxmemory-policy",
    "aof-load-truncated",
)


async def risks(router: Router) -> list[str]:
    """Plain warnings; none if every acknowledged write is kept. Raises Unavailable if Redis is unusable."""
    found = []
    for node in sorted(set(await router.nodes())):
        connection = router.connection(node)
        await connection.send(("PING",))
        said = []
        try:
            said += _of_settings(as_fields(await connection.send(("CONFIG", "GET", *_SETTINGS))))
        except Unavailable:
            said.append("doesn't show its settings (CONFIG GET), so what it can lose is unknown.")
        try:
            said += _of_replication(info_fields(await connection.send(("INFO", "replication"))), router)
        except Unavailable:
            said.append("doesn't show its replicas (INFO), so what a failover can lose is unknown.")
        try:
            await connection.send(("PUBLISH", CHANGES_CHANNEL, router.origin))
        except Unavailable:
            said.append(
                f"refuses the channel {CHANGES_CHANNEL}: watchers hear of other referees' records late."
            )
        found += [f"Redis at {node} {risk}" for risk in said]
    return found


def _of_settings(settings: dict[str, str]) -> list[str]:
    found = []
    if settings.get("appendonly") != "yes":
        found.append(
            "has persistence off (appendonly no): a crash loses every action since its last snapshot."
        )
    elif settings.get("appendfsync") != "always":
        found.append(
            f"doesn't sync every write (appendfsync {settings.get('appendfsync')}): "
            "a power cut loses the last accepted actions."
        )
    elif settings.get("no-appendfsync-on-rewrite") == "yes":
        found.append(
            "stops syncing while it rewrites its file (no-appendfsync-on-rewrite yes): "
            "a power cut then loses accepted actions."
        )
    if settings.get("appendonly") == settings.get("aof-load-truncated") == "yes":
        found.append(
            "mends a torn file by itself (aof-load-truncated yes): "
            "after a crash in mid-write, a second restart can lose accepted actions."
        )
    if settings.get("maxmemory-policy", "").startswith("allkeys"):
        found.append(
            f"may evict keys (maxmemory-policy {settings['maxmemory-policy']}): "
            "whole matches are lost when it is full."
        )
    return found


def _of_replication(info: dict[str, str], router: Router) -> list[str]:
    if info.get("role") != "master":
        return ["is a replica: it takes no action, and what it shows may be behind."]
    present, awaited = int(info.get("connected_slaves", 0)), router.replicas
    if present < awaited:
        return [f"has {present} of the {awaited} replicas to wait for: nothing is answered until they join."]
    if not awaited and (present or router.topology.address.kind == "sentinel"):
        return ["is not waited on for its replicas (--wait-replicas): a failover loses the last actions."]
    if present > awaited:
        return [
            f"has {present} replicas, and answers wait for {awaited}: "
            "a failover while it is cut off but running can lose accepted actions."
        ]
    return []
