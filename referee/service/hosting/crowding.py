"""Says when the referee has all the connections that it takes, since gRPC turns more away in silence."""

import asyncio
import logging

import psutil

logger = logging.getLogger(__name__)

_LOOK_SECONDS = 2
_QUIET_SECONDS = 60


async def warn_when_full(port: int, most: int) -> None:
    process = psutil.Process()

    def connections() -> int:
        return sum(bool(one.raddr) and one.laddr.port == port for one in process.net_connections("tcp"))

    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        # Files are far cheaper to count than connections.
        if await asyncio.to_thread(process.num_fds) > most:
            if await asyncio.to_thread(connections) >= most:
                logger.warning("The referee is refusing connections: it has %d. See --max-connections.", most)
                await asyncio.sleep(_QUIET_SECONDS)
            await asyncio.sleep(4 * _LOOK_SECONDS)
