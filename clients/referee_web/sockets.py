"""WebSockets on which a broadcast is compressed once for all who get it. A binary message is a broadcast."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.extensions.permessage_deflate import PerMessageDeflate, ServerPerMessageDeflateFactory
from websockets.frames import Frame, Opcode
from websockets.typing import ExtensionParameter


class Sockets(WebSocketsSansIOProtocol):
    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.conn.available_extensions = [_DEFLATING]


class _Deflate(PerMessageDeflate):
    def encode(self, frame: Frame) -> Frame:
        if frame.opcode is not Opcode.BINARY:
            return super().encode(frame)
        # The socket's own compressor hasn't seen this message, so it may refer to nothing before it.
        self.encoder = zlib.compressobj(wbits=-self.local_max_window_bits, **self.compress_settings)
        return Frame(frame.opcode, _deflated(bytes(frame.data), self.local_max_window_bits), rsv1=True)


class _Deflating(ServerPerMessageDeflateFactory):
    def process_request_params(
        self, params: Sequence[ExtensionParameter], accepted_extensions: Sequence[Any]
    ) -> tuple[list[ExtensionParameter], PerMessageDeflate]:
        answer, agreed = super().process_request_params(params, accepted_extensions)
        return answer, _Deflate(
            agreed.remote_no_context_takeover,
            agreed.local_no_context_takeover,
            agreed.remote_max_window_bits,
            agreed.local_max_window_bits,
            agreed.compress_settings,
        )


# Small windows, since each socket has its own.
_DEFLATING = _Deflating(
    server_max_window_bits=12, client_max_window_bits=12, compress_settings={"memLevel": 5}
)


@lru_cache(16)
def _deflated(data: bytes, window_bits: int) -> bytes:
    """As RFC 7692 has it: flushed, and without the flush's last four bytes."""
    encoder = zlib.compressobj(wbits=-window_bits)
    return (encoder.compress(data) + encoder.flush(zlib.Z_SYNC_FLUSH))[:-4]
