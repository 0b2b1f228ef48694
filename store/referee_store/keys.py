"""Key names. They are a stored format.

Logs are spread over shards, each a cluster hash tag with indexes of its own. So one atomic
step can append to a log and update its indexes, on a cluster too.
"""

import re
from functools import lru_cache
from zlib import crc32

SHARDS = 64
CHANGES_CHANNEL = "referee:changes"

_LOG_NAME = re.compile(r"[a-z]+(:[a-z0-9]+)?")


@lru_cache(maxsize=32_768)
def shard_of(log: str) -> int:
    return crc32(log.encode()) % SHARDS


def is_log_of(shard: int, name: str) -> bool:
    return bool(_LOG_NAME.fullmatch(name)) and shard_of(name) == shard


def shard_key(shard: int, name: str) -> str:
    return f"referee:{{{shard}}}:{name}"


def index_key(shard: int, index: str) -> str:
    return shard_key(shard, f"index:{index}")


@lru_cache(maxsize=32_768)
def stream_keys(log: str) -> tuple[str, str]:
    """A log's main stream, and its side stream."""
    if not _LOG_NAME.fullmatch(log):
        raise ValueError(f"not a log name: {log!r}")
    base = shard_key(shard_of(log), log)
    return f"{base}:records", f"{base}:refusals"
