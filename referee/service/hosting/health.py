"""The standard health service, which follows whether Redis would take a write."""

import logging

from grpc_health.v1 import health
from grpc_health.v1.health_pb2 import HealthCheckResponse

from referee_store.errors import Unavailable
from referee_store.logs import Store

logger = logging.getLogger(__name__)


class Health:
    def __init__(self, store: Store, services: tuple[str, ...]) -> None:
        self.servicer = health.aio.HealthServicer()
        self._store = store
        self._services = ("", *services)
        # What has been logged since Redis last took writes.
        self._causes: set[str] = set()

    async def check(self) -> bool:
        try:
            await self._store.ping()
        except Unavailable as error:
            # A lost connection is worded in many ways, and is one cause.
            cause = "lost" if "can't be reached" in str(error) else str(error)
            if cause not in self._causes:
                logger.error("Not serving: %s", error)
            self._causes.add(cause)
        else:
            if self._causes:
                logger.info("Serving again: Redis takes writes")
            self._causes.clear()
        status = HealthCheckResponse.NOT_SERVING if self._causes else HealthCheckResponse.SERVING
        for service in self._services:
            await self.servicer.set(service, status)
        return not self._causes
