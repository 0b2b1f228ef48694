"""Keeps a running referee on its store's keys: through rotations, and when Redis is emptied or replaced."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from referee.errors import BadInput
from referee.service.auth import ownership
from referee.service.auth.access import Access
from referee.service.auth.keys import KEYS_FILE, load_keys
from referee.service.auth.mark import Mark, read_mark
from referee.service.logs.matches import Matches
from referee_store.errors import Unavailable
from referee_store.logs import Store

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.5


class KeyFollower:
    def __init__(self, folder: Path, store: Store) -> None:
        self.keys = load_keys(folder)
        # Why this process must not serve.
        self.objection = ""
        self._folder = folder
        self._store = store
        self._was_marked = False
        self._complaints: set[str] = set()

    async def run(self, matches: Matches, access: Access) -> None:
        while True:
            matches.signer, matches.cache.store.router.refusal = self.keys.signer, self.objection
            access.tokens.secret, access.objection = self.keys.token_secret, self.objection
            await asyncio.sleep(_POLL_SECONDS)
            await self.look()

    async def look(self) -> None:
        complaints: list[str] = []
        try:
            # The mark comes first: a rotation changes the file before it.
            mark = await read_mark(self._store)
            complaints += await self._reload()
            await ownership.claim(self._store, self.keys, self._folder / KEYS_FILE, mark)
            if mark is None and self._was_marked:
                logger.error("Redis has been emptied, or replaced by one that these keys had not marked")
            self._was_marked, self.objection = True, ""
        except Unavailable:
            # Health says so. A stolen secret must end even now.
            complaints += await self._reload()
        except ownership.OlderSigningKey as error:
            self.objection = ""
            complaints.append(f"Still signing with the key that was loaded: {error}")
        except BadInput as error:
            self.objection = str(error)
            complaints.append(f"Refusing every call: {error}")
        for complaint in set(complaints) - self._complaints:
            logger.error("%s", complaint)
        self._complaints = set(complaints)

    async def _reload(self) -> list[str]:
        """All must soon sign with a new key: a seal by the old one doesn't vouch for its receipts."""
        old = self.keys
        try:
            new = await asyncio.to_thread(load_keys, self._folder)
            if not Mark.of(new).follows(Mark.of(old)):
                return [
                    f"Going on with the keys that were loaded: those in {self._folder} don't follow from them"
                ]
        except BadInput as error:
            return [f"Going on with the keys that were loaded: {error}"]
        self.keys = new
        if new.signer.public_key != old.signer.public_key:
            logger.info("Signing with a new key", extra={"facts": {"public_key": new.signer.public_key}})
        if new.token_secret != old.token_secret:
            logger.warning("The token secret has been changed: only the organiser's token still works")
        return []


@asynccontextmanager
async def following_keys(folder: Path, redis_url: str, replicas: int) -> AsyncIterator[KeyFollower]:
    """On a connection of its own, since the referee's is shut while the keys are wrong."""
    store = Store(redis_url, replicas=replicas)
    try:
        follower = KeyFollower(folder, store)
        await follower.look()
        yield follower
    finally:
        await store.close()
