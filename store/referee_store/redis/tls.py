"""TLS to a node that its cluster or Sentinel names by address, while its certificate names a host."""

import ssl
from collections.abc import Mapping, Sequence
from typing import Any

from redis.asyncio.connection import SSLConnection
from redis.exceptions import ConnectionError as RedisConnectionError

# OpenSSL's codes for a certificate that is sound, but for another host name, or another address.
_MISMATCHES = (62, 64)


class NamedConnection(SSLConnection):
    """Takes a certificate for the node's own address, or for any of the operator's `ssl_names`."""

    def __init__(self, *, ssl_names: Sequence[str], **options: Any) -> None:
        super().__init__(**options)
        self._names = list(dict.fromkeys([self.host, *ssl_names]))
        self._name = self.host

    def _connection_arguments(self) -> Mapping[str, Any]:
        return {**super()._connection_arguments(), "server_hostname": self._name}

    async def _connect(self) -> None:
        # The one that last served comes first.
        for name in dict.fromkeys([self._name, *self._names]):
            self._name = name
            try:
                await super()._connect()  # type: ignore[no-untyped-call]
                return
            except ssl.SSLCertVerificationError as error:
                if error.verify_code not in _MISMATCHES:
                    raise
        raise RedisConnectionError(
            f"its certificate is for none of {', '.join(self._names)}. "
            "Add ssl_names=NAME,NAME to the URL's options, with the host names in the nodes' certificates"
        )
