"""Opens a data folder's store."""

import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path

import platformdirs

from referee.errors import BadInput
from referee.files import give_to_owner_of
from referee.locales.wording import say
from referee.service.auth import ownership
from referee.service.auth.keys import Keys, load_keys, make_folder
from referee.service.logs.archived import StoreWithArchive
from referee_store.embedded.installing import find_redis_server
from referee_store.embedded.server import FolderInUse, embedded_redis
from referee_store.errors import Unavailable
from referee_store.logs import Store

_REDIS_FOLDER = "redis"
_tell = partial(print, file=sys.stderr)


class Taken(Unavailable):
    """A referee is running on the folder's own Redis."""


def or_default(given: Path | None) -> Path:
    return given or platformdirs.user_data_path("referee")


@asynccontextmanager
async def redis_for(
    folder: Path, redis_url: str = "", *, may_share: bool = False, say: Callable[[str], None] = _tell
) -> AsyncIterator[str]:
    """The operator's Redis, or else the folder's own. With `may_share`, that may be running already."""
    async with AsyncExitStack() as stack:
        if not redis_url:
            program, own = await find_redis_server(say), folder / _REDIS_FOLDER
            make_folder(folder)
            # Under sudo, Redis's files and its socket stay the service's: now, and once Redis has stopped.
            owners = own if own.exists() and own.stat().st_uid else folder
            stack.callback(give_to_owner_of, owners, own)
            try:
                redis_url = await stack.enter_async_context(embedded_redis(program, own))
                give_to_owner_of(owners, own)
            except FolderInUse as in_use:
                if not may_share:
                    raise _taken(folder, in_use.url) from None
                redis_url = in_use.url
        yield redis_url


def _taken(folder: Path, url: str) -> Taken:
    return Taken(
        say(
            "Another referee is using {folder}. To run beside it, add --redis {url}",
            folder=(folder / _REDIS_FOLDER).resolve(),
            url=url,
        )
    )


@asynccontextmanager
async def open_store(folder: Path, redis_url: str = "", *, may_share: bool = False) -> AsyncIterator[Store]:
    async with redis_for(folder, redis_url, may_share=may_share) as url:
        store = StoreWithArchive(url)
        try:
            yield store
        finally:
            await store.close()


def has_own_redis(folder: Path) -> bool:
    return (folder / _REDIS_FOLDER).is_dir()


def existing_store(folder: Path, redis_url: str) -> AbstractAsyncContextManager[Store]:
    """A referee's store, whether it runs or not. Never a new, empty one, which would pass for it."""
    if not (redis_url or has_own_redis(folder)):
        raise BadInput(
            say(
                "{folder} has no Redis of its own. If the referee runs with --redis, give that here.",
                folder=folder,
            )
        )
    return open_store(folder, redis_url, may_share=True)


@asynccontextmanager
async def store_and_keys(folder: Path, redis_url: str) -> AsyncIterator[tuple[Store, Keys]]:
    """As `existing_store`. Raises BadInput unless the folder's keys are that store's."""
    load_keys(folder)
    async with existing_store(folder, redis_url) as store:
        yield store, await ownership.checked_keys(folder, store)
