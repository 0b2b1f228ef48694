"""Fills a store from a backup."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import islice
from pathlib import Path

from referee.errors import BadInput
from referee.locales.wording import say
from referee.log.kinds import spoken
from referee.service.auth import keys
from referee.service.auth.mark import Mark, name_of, overwrite_mark, read_mark, replace_mark
from referee.service.failures import Archived
from referee_admin import backup_file, data_folder
from referee_admin.backup_file import ArchivedLog, Item, count, new_outcome
from referee_admin.indexes import rebuild_indexes
from referee_admin.outcome import Outcome, batches
from referee_store import maintenance
from referee_store.errors import Damaged, Unavailable
from referee_store.logs import Store, Tip
from referee_store.maintenance import WholeLog
from referee_store.steadiness import steady

_RESTORED_AT_ONCE = 32


async def restore(folder: Path, redis_url: str, path: Path) -> Outcome:
    """It overwrites no log. Until it has ended no referee serves the store, and it can be run again."""
    secrets, outcome = backup_file.read_secrets(path), new_outcome()
    tips = {item.name: _tip(item) for item in backup_file.read_items(path, outcome.problems.append)}
    backed_up = keys.keys_from(secrets.keys, path)
    latest = _latest_keys(folder, backed_up)
    async with _store_to_fill(folder, redis_url) as store:
        async with steady(store):
            names = await maintenance.log_names(store)
            for batch in batches(names):
                await asyncio.gather(*(_check_is_ours(store, name, tips) for name in batch))
            mark = Mark.of(latest)._replace(lost_public_keys=secrets.lost_public_keys)
            found = await read_mark(store)
            if found is not None and found.follows(mark) and not mark.follows(found):
                raise BadInput(
                    say(
                        "The keys of Redis at {redis} have been changed since this backup. Copy the latest "
                        "{file} into {folder} first.",
                        redis=name_of(store),
                        file=keys.KEYS_FILE,
                        folder=folder,
                    )
                )
            if latest is backed_up:
                keys.store_keys(folder, secrets.keys, may_replace=True)
            if secrets.organiser_token:
                keys.load_or_make_organiser_token(folder, secrets.organiser_token)
            await overwrite_mark(store, mark._replace(is_restoring=True))
            items = backup_file.read_items(path)
            while some := list(islice(items, _RESTORED_AT_ONCE)):
                await asyncio.gather(*(_put(store, item, outcome) for item in some))
            outcome.problems += (await rebuild_indexes(store)).problems
        if not await replace_mark(store, mark._replace(is_restoring=True), mark):
            raise BadInput(
                say(
                    "Redis at {redis} was emptied or changed during the restore. Run it again.",
                    redis=name_of(store),
                )
            )
    return outcome


@asynccontextmanager
async def _store_to_fill(folder: Path, redis_url: str) -> AsyncIterator[Store]:
    try:
        async with data_folder.open_store(folder, redis_url) as store:
            yield store
    except data_folder.Taken:
        raise Unavailable(
            say("A referee is using {folder}. Stop it, and restore into a new folder.", folder=folder)
        ) from None


def _latest_keys(folder: Path, backed_up: keys.Keys) -> keys.Keys:
    """The folder's, if they are the backup's or have been rotated since."""
    if not (folder / keys.KEYS_FILE).exists():
        return backed_up
    present = keys.load_keys(folder)
    if Mark.of(present).follows(Mark.of(backed_up)):
        return present
    if Mark.of(backed_up).follows(Mark.of(present)):
        return backed_up
    raise BadInput(say("{folder} holds another referee's keys. Restore into a new folder.", folder=folder))


def _tip(item: Item) -> Tip | None:
    return item.tips[0] if isinstance(item, WholeLog) else None


async def _check_is_ours(store: Store, name: str, tips: dict[str, Tip | None]) -> None:
    with suppress(Damaged, Archived):
        if (tip := tips.get(name)) is None:
            if name in tips and await maintenance.marker_of(store, name):
                return
        elif await store.read(name, tip) == []:
            return
    raise _not_empty(name)


async def _put(store: Store, item: Item, outcome: Outcome) -> None:
    if isinstance(item, ArchivedLog):
        await maintenance.put_marker(store, item.name, item.marker)
    else:
        try:
            await maintenance.put(store, item, {})
        except maintenance.Occupied:
            raise _not_empty(item.name) from None
    count(item, outcome)


def _not_empty(name: str) -> BadInput:
    return BadInput(
        say(
            "This Redis is in use: its log of {name} is not as the backup has it. Restore into a new "
            "folder, or an empty Redis.",
            name=spoken(name),
        )
    )
