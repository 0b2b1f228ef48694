"""What stands in Redis for an archived match, and what a caller is told of it."""

from collections.abc import Mapping
from typing import NoReturn

from referee.log.kinds import spoken
from referee.service.failures import Archived
from referee_store.errors import Damaged
from referee_store.logs import Entry, Store, Tip
from referee_store.maintenance import WholeLog, marker_of

# Enough of a hash that no other history can be brought back in a match's place.
_HASH_BYTES = 16


def marker_text(log: WholeLog, shelf: str) -> str:
    """A stored format: the folder in the archive, then how each of the two chains ends."""
    return " ".join([shelf, *(tip.hash[:_HASH_BYTES].hex() or "-" for tip in log.tips)])


def shelf_of(text: str) -> str:
    return text.partition(" ")[0]


class StoreWithArchive(Store):
    """Tells an archived log from a damaged one, at no cost to the others."""

    async def append(
        self,
        log: str,
        seen: tuple[Tip, Tip],
        entry: Entry,
        *,
        side: bool = False,
        indexes: Mapping[str, int | None] | None = None,
    ) -> bool:
        try:
            return await super().append(log, seen, entry, side=side, indexes=indexes)
        except Damaged as damage:
            await self._explain(log, damage)

    async def read(self, log: str, after: Tip, *, side: bool = False) -> list[Entry] | None:
        try:
            return await super().read(log, after, side=side)
        except Damaged as damage:
            await self._explain(log, damage)

    async def entry(self, log: str, number: int, *, side: bool = False) -> Entry:
        try:
            return await super().entry(log, number, side=side)
        except Damaged as damage:
            await self._explain(log, damage)

    async def _explain(self, log: str, damage: Damaged) -> NoReturn:
        marker = await marker_of(self, log)
        if marker is None:
            raise damage
        raise Archived(
            f"{spoken(log).capitalize()} is over, and has been archived in the folder "
            f"{shelf_of(marker.text)}. The operator can bring it back with `referee admin unarchive`."
        ) from None
