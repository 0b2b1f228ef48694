"""Holds a data folder's keys against its store, so that nothing is signed or given out with any others."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from google.protobuf.message import DecodeError

from referee.errors import BadInput
from referee.locales.wording import say
from referee.service.auth.keys import KEYS_FILE, ORGANISER_TOKEN_FILE, Keys, load_keys, load_or_make_keys
from referee.service.auth.mark import Mark, name_of, read_mark, replace_mark
from referee.service.auth.tokens import Tokens
from referee.service.failures import UNREADABLE
from referee.text.prose import paragraph
from referee.tournament.kind import TOURNAMENT
from referee.v1.tournament_pb2 import TournamentRecord
from referee_store import maintenance
from referee_store.logs import Store

logger = logging.getLogger(__name__)

_TOURNAMENTS_TRIED = 200


class WrongKeys(BadInput):
    pass


class OlderKeys(WrongKeys):
    """They were the store's, until they were changed."""


class OlderSigningKey(OlderKeys):
    """Tokens are unaffected, and what it signs still verifies."""


async def keys_to_serve(folder: Path, store: Store) -> Keys:
    """The folder's keys, which the store is then marked with. Only a new store gets new ones."""
    path, had_keys = folder / KEYS_FILE, (folder / KEYS_FILE).exists()
    mark = await read_mark(store)
    is_new = mark is None and not await maintenance.has_logs(store)
    # Another process may have made both just now.
    if not (is_new or path.exists()):
        raise WrongKeys(
            paragraph(
                say(
                    "Redis at {redis} holds a referee's data, but {path} is missing.",
                    redis=name_of(store),
                    path=path,
                ),
                _way_on(),
            )
        )
    keys = await asyncio.to_thread(load_or_make_keys, folder)
    try:
        now = await claim(store, keys, path, mark)
    except WrongKeys:
        if is_new and not had_keys:
            # A first start elsewhere has won, and these keys have never been used.
            path.unlink(missing_ok=True)
        raise
    facts = {"facts": {"public_key": keys.signer.public_key}}
    if is_new and had_keys:
        logger.warning(
            "Redis is empty, though %s was there. If it had data, check --redis", path, extra=facts
        )
    elif is_new:
        logger.info("Made new keys for a new store", extra=facts)
    elif mark is None:
        logger.warning(
            "An earlier release wrote this store: it now takes only the keys in %s", path, extra=facts
        )
    if now.adopted_ms:
        when = datetime.fromtimestamp(now.adopted_ms // 1000, UTC).isoformat()
        logger.warning("This store's earlier keys were given up at %s, with adopt-keys", when, extra=facts)
    return keys


async def checked_keys(folder: Path, store: Store) -> Keys:
    """For a command that signs or gives out tokens. It writes nothing."""
    # The mark comes first: a rotation changes the file before it.
    mark = await read_mark(store)
    keys = load_keys(folder)
    if mark is None and not await maintenance.has_logs(store):
        raise BadInput(
            say("Redis at {redis} holds no referee's data. Check --data and --redis.", redis=name_of(store))
        )
    await check(store, keys, folder / KEYS_FILE, mark)
    return keys


async def claim(store: Store, keys: Keys, path: Path, mark: Mark | None) -> Mark:
    """Checks the keys, and brings the mark, which was read before they were, up to them."""
    while True:
        await check(store, keys, path, mark)
        wanted = mark.with_keys(keys) if mark else Mark.of(keys)
        if wanted == mark or await replace_mark(store, mark, wanted):
            return wanted
        mark = await read_mark(store)


async def check(store: Store, keys: Keys, path: Path, mark: Mark | None) -> None:
    """Raises WrongKeys."""
    redis, ours = name_of(store), Mark.of(keys)
    if mark is None:
        if await _made_its_tournaments(store, keys) is not False:
            return
    elif mark.is_restoring:
        raise unfinished_restore(store)
    elif ours.follows(mark):
        return
    elif mark.follows(ours):
        raise (OlderSigningKey if ours.has_secret_of(mark) else OlderKeys)(
            say(
                "{path} is out of date: the keys of Redis at {redis} have been changed since. Copy "
                "{file} from "
                "the machine where that was done. If it is lost for good, run `referee admin adopt-keys`.",
                file=KEYS_FILE,
                path=path,
                redis=redis,
            )
        )
    if mark is None or ours.public_keys[: len(mark.public_keys)] == mark.public_keys:
        why = say("Its token secret is another.")
    else:
        why = say("The data's public key is {public_key}.", public_key=mark.public_keys[-1])
    what = say("{path} doesn't hold the keys of the data in Redis at {redis}.", path=path, redis=redis)
    raise WrongKeys(paragraph(what, why, _way_on()))


def unfinished_restore(store: Store) -> WrongKeys:
    return WrongKeys(
        say(
            "A restore into Redis at {redis} has not finished. If it was cut off, run `referee admin "
            "restore` again.",
            redis=name_of(store),
        )
    )


async def _made_its_tournaments(store: Store, keys: Keys) -> bool | None:
    """None if there is none that tells. A tournament's id is all that a log keeps of any secret."""
    tokens, verdict = Tokens(keys.token_secret, "", keys.id_secret), None
    for name in (await maintenance.log_names(store, TOURNAMENT.log_name("")))[:_TOURNAMENTS_TRIED]:
        with suppress(*UNREADABLE, DecodeError, BadInput):
            command = TournamentRecord.FromString((await store.entry(name, 1)).data).command
            if command.request_id:
                if tokens.derive_id("tournament", command.request_id) == TOURNAMENT.id_of(name):
                    return True
                verdict = False
    return verdict


def _way_on() -> str:
    return say(
        "Check --data and --redis. Copy {keys} and {token} from another of this referee's machines, "
        "or get the "
        "keys from a backup with `referee admin restore-keys`. If they are lost for good, run `referee admin "
        "adopt-keys`.",
        keys=KEYS_FILE,
        token=ORGANISER_TOKEN_FILE,
    )
