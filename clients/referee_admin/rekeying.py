"""Changes a referee's token secret, gives out tokens again, and mends or replaces lost keys."""

import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

from referee.errors import BadInput
from referee.files import read_bytes, writing_whole
from referee.games.seats import SEATS, letter
from referee.locales.wording import say
from referee.match.kind import MATCH
from referee.match.practice import is_practice
from referee.service.auth import keys, ownership
from referee.service.auth.keys import KEYS_FILE, Keys
from referee.service.auth.mark import DamagedMark, Mark, overwrite_mark, read_mark
from referee.service.auth.tokens import Tokens
from referee.service.failures import UNREADABLE
from referee.service.logs.match_log import MatchLog
from referee_admin import backup_file, data_folder
from referee_admin.exporting import check_id
from referee_store import maintenance
from referee_store.errors import Unavailable


class SeatToken(NamedTuple):
    match_id: str
    seat: str
    name: str
    token: str


async def rotate_key(folder: Path, redis_url: str) -> Keys:
    """It needs no store, since the first referee to see the new key marks it. One at hand is checked."""
    if not (redis_url or data_folder.has_own_redis(folder)):
        return keys.rotate_signing_key(folder)
    return await _rotate(folder, redis_url, keys.rotate_signing_key)


async def rotate_secret(folder: Path, redis_url: str) -> Keys:
    """The store is marked at once, so that a referee with the old secret stops believing it."""
    return await _rotate(folder, redis_url, keys.rotate_token_secret)


async def _rotate(folder: Path, redis_url: str, change: Callable[[Path], Keys]) -> Keys:
    keys.load_keys(folder)
    async with data_folder.existing_store(folder, redis_url) as store:
        mark = await read_mark(store)
        await ownership.check(store, keys.load_keys(folder), folder / KEYS_FILE, mark)
        changed = change(folder)
        # If Redis fails just now, the first referee to see the file does this.
        with suppress(Unavailable):
            await ownership.claim(store, changed, folder / KEYS_FILE, mark)
    return changed


async def seat_tokens(folder: Path, redis_url: str, match_ids: Sequence[str]) -> list[SeatToken]:
    """With no ids, of every match that is on, but for tournaments' and practice games."""
    found = []
    for match_id in match_ids:
        check_id(MATCH.name, match_id)
    async with data_folder.store_and_keys(folder, redis_url) as (store, checked):
        tokens = Tokens(checked.token_secret, "")
        names = [MATCH.log_name(one) for one in match_ids]
        for name in names or await maintenance.log_names(store, MATCH.log_name(""), with_markers=False):
            with nullcontext() if names else suppress(*UNREADABLE):
                log = MatchLog(store, name)
                await log.refresh()
                match, setup = log.latest, log.latest.setup
                if setup.tournament.tournament_id:
                    if names:
                        raise BadInput(
                            say(
                                "Match {match_id} is a tournament's: its players use their own tokens.",
                                match_id=setup.match_id,
                            )
                        )
                elif names or (match.result is None and not is_practice(setup.match_id)):
                    for seat, player in zip(map(letter, SEATS), setup.names, strict=True):
                        token = tokens.for_seat(setup.match_id, seat, match.heading.badge)
                        found.append(SeatToken(setup.match_id, seat, player, token))
    return found


async def restore_keys(folder: Path, redis_url: str, path: Path) -> Keys:
    """Only the secrets of a backup, and only if they are the store's."""
    saved = backup_file.read_secrets(path)
    for _ in backup_file.read_items(path):
        pass  # Only its end tells that it is undamaged.
    backed_up = keys.keys_from(saved.keys, path)
    async with data_folder.existing_store(folder, redis_url) as store:
        try:
            await ownership.check(store, backed_up, path, await read_mark(store))
        except ownership.OlderKeys:
            raise BadInput(
                say(
                    "{path} is from before the keys were changed. If the later ones are lost for good, "
                    "restore it into a spare folder, copy that folder's {file} here, and run "
                    "`referee admin adopt-keys`.",
                    path=path,
                    file=KEYS_FILE,
                )
            ) from None
    if saved.organiser_token and not (folder / keys.ORGANISER_TOKEN_FILE).exists():
        keys.load_or_make_organiser_token(folder, saved.organiser_token)
    with suppress(BadInput):
        if Mark.of(present := keys.load_keys(folder)).follows(Mark.of(backed_up)):
            return present
    _set_aside(folder / KEYS_FILE)
    keys.store_keys(folder, saved.keys, may_replace=True)
    return backed_up


async def adopt_keys(folder: Path, redis_url: str) -> tuple[Keys, bool]:
    """Gives the store the folder's keys, or new ones if none can be read. Returns whether that changed it."""
    async with data_folder.existing_store(folder, redis_url) as store:
        mark = None
        with suppress(DamagedMark):
            mark = await read_mark(store)
        if mark and mark.is_restoring:
            raise ownership.unfinished_restore(store)
        try:
            adopted = keys.load_or_make_keys(folder)
        except keys.DamagedKeys:
            _set_aside(folder / KEYS_FILE)
            keys.store_keys(folder, keys.new_keys(), may_replace=True)
            adopted = keys.load_keys(folder)
        ours = Mark.of(adopted)
        if mark and ours.follows(mark):
            await overwrite_mark(store, mark.with_keys(adopted))
            return adopted, False
        lost = [*mark.lost_public_keys, *mark.public_keys] if mark else []
        now = time.time_ns() // 1_000_000
        await overwrite_mark(store, ours._replace(adopted_ms=now, lost_public_keys=tuple(lost)))
    return adopted, True


def _set_aside(path: Path) -> None:
    """They may be the only copy of another store's keys."""
    if path.is_file():
        aside = path.with_name(f"{path.name}.replaced-{secrets.token_hex(4)}")
        with writing_whole(aside, keeps_owner=True) as file:
            file.write(read_bytes(path))
        # What replaces it takes its mode, which may be no more than an editor's default.
        with suppress(OSError):
            path.chmod(path.stat().st_mode & 0o770)
