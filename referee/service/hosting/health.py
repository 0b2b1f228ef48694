"""The standard health service, which follows Redis."""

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
        self._was_healthy = True

    async def check(self) -> bool:
        trouble = None
        try:
            await self._store.ping()
        except Unavailable as error:
            trouble = error
        if trouble is not None and self._was_healthy:
            logger.error("Not serving: %s", trouble)
        elif trouble is None and not self._was_healthy:
            logger.info("Serving again: Redis answers")
        self._was_healthy = trouble is None
        status = HealthCheckResponse.SERVING if self._was_healthy else HealthCheckResponse.NOT_SERVING
        for service in self._services:
            await self.servicer.set(service, status)
        return self._was_healthy
