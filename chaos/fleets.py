"""Redis in each topology, as real nodes on loopback with a relay in front of each."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from chaos.child import LOOPBACK
from chaos.network import Network
from chaos.node import Node
from chaos.waiting import until
from referee_store.redis.cluster import SLOTS
from referee_store.redis.discovery import as_fields, info_fields

SERVICE = "referee"
_CLUSTER_SLOTS = 16_384
_DURABLE = {
    "appendonly": "yes",
    "appendfsync": "always",
    "aof-load-truncated": "no",
    "save": '""',
    "repl-diskless-sync-delay": 0,
}
# Sentinel's own rhythm, quickened from seconds to fractions of one.
_BRISK = {
    "info-period": 300,
    "ping-period": 200,
    "ask-period": 200,
    "publish-period": 200,
    "tilt-period": 1000,
    "min-link-reconnect-period": 1000,
}


class Layout(NamedTuple):
    # "single", "sentinel" or "cluster".
    topology: str
    # Of each primary.
    replicas: int = 0
    is_persistent: bool = True
    # How long a primary is silent before it is replaced.
    failover_ms: int = 1_000
    has_wrong_clocks: bool = False


class Fleet:
    """One primary that nothing replaces. The other topologies build on it."""

    def __init__(self, layout: Layout, program: str, folder: Path, network: Network) -> None:
        self.layout = layout
        self.network = network
        self.nodes: list[Node] = []
        self.sentinels: list[Node] = []
        self._program = program
        self._folder = folder

    @property
    def url(self) -> str:
        return f"redis://{self.nodes[0].address}"

    async def start(self) -> None:
        await self._start_group()

    async def primary(self, shard: int = 0) -> Node:
        return self.nodes[0]

    async def failovers(self) -> int:
        """So far."""
        return 0

    async def settle(self) -> None:
        """Waits until every node is up and agreed on its part, and every replica is level."""
        await until(self._is_settled, "Redis has settled")

    async def replicas_of(self, primary: Node) -> list[Node]:
        ports = [int(port) for _, port, _ in (await primary.ask("ROLE"))[2]]
        return [node for node in self.nodes if node.public_port in ports]

    async def replaced(self, old: Node, shard: int = 0) -> None:
        async def has_successor() -> bool:
            return await self.primary(shard) is not old

        await until(has_successor, f"{old.folder.name} has been replaced")

    async def _is_settled(self) -> bool:
        for info in await asyncio.gather(*(node.info() for node in self.nodes)):
            if info["role"] == "master":
                online = [value for value in info.values() if "state=online" in value]
                is_level = len(online) == self.layout.replicas
            else:
                is_level = info["master_link_status"] == "up"
            # After a full copy, a replica has nothing on disk until it has rewritten its file.
            if not is_level or "1" in (info["aof_rewrite_in_progress"], info["aof_rewrite_scheduled"]):
                return False
        return True

    async def _start_group(self) -> None:
        for number in range(1 + self.layout.replicas):
            node = await self._add_node()
            self._configure(node, {"replicaof": f"{LOOPBACK} {self.nodes[0].public_port}"} if number else {})
            await node.start()

    def _new_node(self, name: str) -> Node:
        number = len(self.nodes) + len(self.sentinels)
        return Node(self._program, self._folder / f"{name}-{number}", number)

    async def _add_node(self) -> Node:
        node = self._new_node("redis")
        self.nodes.append(node)
        if self.layout.has_wrong_clocks:
            node.let_clock_move()
        node.public_port = await self.network.relay(node.port)
        return node

    def _configure(self, node: Node, settings: Mapping[str, object]) -> None:
        announced = {"replica-announce-ip": LOOPBACK, "replica-announce-port": node.public_port}
        persistence = {} if self.layout.is_persistent else {"appendonly": "no"}
        node.configure({**_DURABLE, **persistence, **announced, **settings})

    def _at(self, port: int | bytes) -> Node:
        return next(node for node in self.nodes if node.public_port == int(port))


class SentinelFleet(Fleet):
    @property
    def url(self) -> str:
        return f"redis+sentinel://{','.join(one.address for one in self.sentinels)}/{SERVICE}"

    async def start(self) -> None:
        await self._start_group()
        for _ in range(3):
            self.sentinels.append(self._new_node("sentinel"))
            self.sentinels[-1].command = [*self.sentinels[-1].command, "--sentinel"]
            self.sentinels[-1].configure(
                {
                    "sentinel announce-ip": LOOPBACK,
                    "sentinel monitor": f"{SERVICE} {LOOPBACK} {self.nodes[0].public_port} 2",
                    "sentinel down-after-milliseconds": f"{SERVICE} {self.layout.failover_ms}",
                    "sentinel failover-timeout": f"{SERVICE} 2000",
                }
            )
        await asyncio.gather(*map(self.start_sentinel, self.sentinels))

    async def start_sentinel(self, sentinel: Node) -> None:
        await sentinel.start()
        for name, milliseconds in _BRISK.items():
            await sentinel.ask("SENTINEL", "DEBUG", name, milliseconds)

    async def primary(self, shard: int = 0) -> Node:
        latest = max(await self._opinions(), key=lambda one: int(one["config-epoch"]))
        return self._at(int(latest["port"]))

    async def failovers(self) -> int:
        return sum(one.said.count("+promoted-slave") for one in self.sentinels)

    async def _opinions(self) -> list[dict[str, str]]:
        running = [one for one in self.sentinels if one.is_running]
        return [as_fields(await one.ask("SENTINEL", "MASTER", SERVICE)) for one in running]

    async def _is_settled(self) -> bool:
        primary = await self.primary()
        expected = ("master", primary.public_port, self.layout.replicas, len(self.sentinels) - 1)
        for one in await self._opinions():
            if (
                one["flags"],
                *map(int, (one["port"], one["num-slaves"], one["num-other-sentinels"])),
            ) != expected:
                return False
        for sentinel in self.sentinels:
            for replica in map(as_fields, await sentinel.ask("SENTINEL", "REPLICAS", SERVICE)):
                if (replica["flags"], replica["master-link-status"]) != ("slave", "ok"):
                    return False
        return await primary.is_primary() and await super()._is_settled()


class ClusterFleet(Fleet):
    _PRIMARIES = 3

    @property
    def url(self) -> str:
        return f"redis+cluster://{','.join(node.address for node in self.nodes[:2])}"

    async def start(self) -> None:
        for _ in range(self._PRIMARIES * (1 + self.layout.replicas)):
            node = await self._add_node()
            node.public_bus_port = await self.network.relay(node.bus_port)
            settings = {
                "enabled": "yes",
                "port": node.bus_port,
                "announce-ip": LOOPBACK,
                "announce-port": node.public_port,
                "announce-bus-port": node.public_bus_port,
                "node-timeout": self.layout.failover_ms,
                "require-full-coverage": "no",
                "replica-validity-factor": 0,
                "allow-replica-migration": "no",
            }
            self._configure(node, {f"cluster-{name}": value for name, value in settings.items()})
        await asyncio.gather(*(node.start() for node in self.nodes))
        for number, node in enumerate(self.nodes[: self._PRIMARIES]):
            first, beyond = (_CLUSTER_SLOTS * edge // self._PRIMARIES for edge in (number, number + 1))
            await node.ask("CLUSTER", "ADDSLOTSRANGE", first, beyond - 1)
            await node.ask("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
        for number, node in enumerate(self.nodes):
            for other in self.nodes[:number]:
                await node.ask("CLUSTER", "MEET", LOOPBACK, other.public_port, other.public_bus_port)
        await asyncio.gather(*map(self._become_replica, range(self._PRIMARIES, len(self.nodes))))

    async def primary(self, shard: int = 0) -> Node:
        """As most of the running nodes have it."""
        owners = [await self._owner(node, SLOTS[shard]) for node in self.nodes if node.is_running]
        return max(owners, key=owners.count)

    async def failovers(self) -> int:
        return sum(node.said.count("Failover election won") for node in self.nodes)

    @asynccontextmanager
    async def moving(self, shard: int, source: Node, target: Node) -> AsyncIterator[None]:
        """Moves a shard's slot as `redis-cli --cluster reshard` does. Inside, its keys are on the target."""
        slot = SLOTS[shard]
        source_id, target_id = [(await node.ask("CLUSTER", "MYID")).decode() for node in (source, target)]
        await target.ask("CLUSTER", "SETSLOT", slot, "IMPORTING", source_id)
        await source.ask("CLUSTER", "SETSLOT", slot, "MIGRATING", target_id)
        while keys := await source.ask("CLUSTER", "GETKEYSINSLOT", slot, 100):
            await source.ask("MIGRATE", LOOPBACK, target.port, "", 0, 20_000, "KEYS", *keys)
        yield
        for node in (target, source):
            await node.ask("CLUSTER", "SETSLOT", slot, "NODE", target_id)

    async def _become_replica(self, number: int) -> None:
        primary_id = (await self.nodes[number % self._PRIMARIES].ask("CLUSTER", "MYID")).decode()
        await until(lambda: self.nodes[number].ask("CLUSTER", "REPLICATE", primary_id), "the nodes have met")

    async def _owner(self, node: Node, slot: int) -> Node:
        ranges = await node.ask("CLUSTER", "SLOTS")
        return next(self._at(owner[1]) for first, last, owner, *_ in ranges if first <= slot <= last)

    async def _is_settled(self) -> bool:
        pictures = set()
        for node in self.nodes:
            members = [line.split() for line in (await node.ask("CLUSTER", "NODES")).decode().splitlines()]
            flags = sorted(member[2].removeprefix("myself,") for member in members)
            if flags != ["master"] * self._PRIMARIES + ["slave"] * (len(self.nodes) - self._PRIMARIES):
                return False
            if info_fields(await node.ask("CLUSTER", "INFO"))["cluster_state"] != "ok":
                return False
            pictures.add(frozenset((member[0], member[3], *member[8:]) for member in members))
        return len(pictures) == 1 and await super()._is_settled()


@asynccontextmanager
async def running_fleet(layout: Layout, program: str, folder: Path) -> AsyncIterator[Fleet]:
    kind = {"single": Fleet, "sentinel": SentinelFleet, "cluster": ClusterFleet}[layout.topology]
    fleet = kind(layout, program, folder, Network())
    try:
        await fleet.start()
        await fleet.settle()
        yield fleet
    finally:
        for node in (*fleet.nodes, *fleet.sentinels):
            node.close()
        fleet.network.close()
