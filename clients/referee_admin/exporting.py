"""Evidence straight from the store, for when no referee runs."""

import secrets
from collections.abc import Callable
from pathlib import Path

from referee.errors import BadInput
from referee.log.ids import is_id
from referee.log.signing import Signer
from referee.match.kind import MATCH
from referee.service.auth.keys import KEYS_FILE, load_keys
from referee.service.logs.exports import export_log
from referee.text.typed import quoted
from referee_admin import data_folder


async def export_from_store(
    match_id: str, named: Path | None, redis_url: str, warn: Callable[[str], None]
) -> bytes:
    """`named` is the data folder, if the user gave one."""
    if not is_id(match_id):
        raise BadInput(f"There is no match {quoted(match_id)}: a match id is 24 hex digits.")
    folder = data_folder.or_default(named)
    has_keys = bool(named) or (folder / KEYS_FILE).exists()
    signer = load_keys(folder).signer if has_keys else Signer(secrets.token_bytes(32))
    async with data_folder.existing_store(folder, redis_url) as store:
        evidence = b"".join(await export_log(store, MATCH.log_name(match_id), signer))
    if not named:
        key = f"the key in {folder}" if has_keys else "a key made for this file alone"
        warn(f"warning: sealed with {key}. To seal it with a referee's own key, add --data DIR.")
    return evidence
