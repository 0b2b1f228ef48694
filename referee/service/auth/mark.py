"""A store's mark: which keys are its own. It is a stored format, and holds no secret."""

import json
from typing import Any, NamedTuple

from referee.errors import BadInput
from referee.locales.wording import say
from referee.service.auth.keys import Keys
from referee_store import notes
from referee_store.errors import Damaged
from referee_store.logs import Store

_NOTE = "keys"
_VERSION = 1


class Mark(NamedTuple):
    # Both oldest first.
    public_keys: list[str]
    secret_hashes: list[str]
    # A restore is under way, or was cut off.
    is_restoring: bool = False
    # When an operator last gave up the store's keys for others, and the public keys given up so far.
    adopted_ms: int = 0
    lost_public_keys: tuple[str, ...] = ()

    @classmethod
    def of(cls, keys: Keys) -> "Mark":
        return cls(keys.public_keys, keys.secret_hashes)

    def follows(self, other: "Mark") -> bool:
        """It is the same, or what rotations have made of it."""
        return _begins(self.public_keys, other.public_keys) and self.has_secret_of(other)

    def has_secret_of(self, other: "Mark") -> bool:
        return _begins(self.secret_hashes, other.secret_hashes)

    def with_keys(self, keys: Keys) -> "Mark":
        return self._replace(public_keys=keys.public_keys, secret_hashes=keys.secret_hashes)


class DamagedMark(BadInput):
    pass


async def read_mark(store: Store) -> Mark | None:
    """None for a new store, and for one that only releases up to 1.4 have served."""
    try:
        if not (note := await notes.read(store, _NOTE)):
            return None
        stored: Any = json.loads(note)
        version = stored.pop("version")
        if version > _VERSION:
            raise BadInput(say("{path} was written by a later version of referee.", path=name_of(store)))
        mark = Mark(**stored)
        if not (mark.public_keys[-1] and mark.secret_hashes[-1] and _packed(mark) == note):
            raise ValueError
        return mark
    except (Damaged, ValueError, LookupError, TypeError, AttributeError):
        raise DamagedMark(
            say(
                "The note of its keys in Redis at {redis} is damaged. If this folder's keys are the "
                "right ones, "
                "run `referee admin adopt-keys`.",
                redis=name_of(store),
            )
        ) from None


async def replace_mark(store: Store, seen: Mark | None, mark: Mark) -> bool:
    """False if another process has changed it since."""
    return await notes.replace(store, _NOTE, b"" if seen is None else _packed(seen), _packed(mark))


async def overwrite_mark(store: Store, mark: Mark) -> None:
    await notes.overwrite(store, _NOTE, _packed(mark))


def name_of(store: Store) -> str:
    return store.router.topology.name


def _packed(mark: Mark) -> bytes:
    return json.dumps({"version": _VERSION, **mark._asdict()}).encode()


def _begins(line: list[str], start: list[str]) -> bool:
    return line[: len(start)] == start
