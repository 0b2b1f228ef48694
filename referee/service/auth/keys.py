"""The secrets in a data folder. Processes that share them, and a Redis, are one referee."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from referee.errors import BadInput
from referee.files import cause_of, give_to_owner_of, sync_folder, writing_whole
from referee.locales.wording import say
from referee.log.signing import FormerKey, Signer, handover_statement

# Version 2 is written only once the token secret has been changed: an earlier release must then not serve.
_FORMAT_VERSIONS = (1, 2)
_KEY_BYTES = 32
KEYS_FILE = "keys.json"
ORGANISER_TOKEN_FILE = "organiser-token"


class DamagedKeys(BadInput):
    pass


class Keys(NamedTuple):
    signer: Signer
    # Every token but the organiser's is derived from it.
    token_secret: bytes
    # The first token secret, from which ids are derived for ever.
    id_secret: bytes
    # A hash of each token secret, oldest first.
    secret_hashes: list[str]

    @property
    def public_keys(self) -> list[str]:
        """Oldest first."""
        return [*(former.public_key for former in self.signer.former_keys), self.signer.public_key]


def load_keys(folder: Path) -> Keys:
    return keys_from(stored_keys(folder), folder / KEYS_FILE)


def stored_keys(folder: Path) -> Any:
    path = folder / KEYS_FILE
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise BadInput(
            say("{folder} is not a referee's data folder: it has no {file}.", folder=folder, file=KEYS_FILE)
        ) from None
    except OSError as error:
        raise BadInput(say("Can't read {path}: {why}.", path=path, why=cause_of(error))) from None
    except (ValueError, RecursionError):
        raise _damaged(path) from None


def keys_from(stored: Any, path: Path) -> Keys:
    try:
        if stored["version"] > _FORMAT_VERSIONS[-1]:
            raise BadInput(say("{path} was written by a later version of referee.", path=path))
        signer = Signer(_secret(stored["signing_key"]), [FormerKey(**one) for one in stored["former_keys"]])
        token_secret = _secret(stored["token_secret"])
        keys = Keys(signer, token_secret, token_secret, [_hash(token_secret)])
        if stored["version"] != 1 or "id_secret" in stored:
            keys = keys._replace(
                id_secret=_secret(stored["id_secret"]), secret_hashes=stored["secret_hashes"]
            )
        _check_parts_agree(keys, stored["version"])
    except (ValueError, LookupError, TypeError, InvalidSignature):
        raise _damaged(path) from None
    return keys


def _check_parts_agree(keys: Keys, version: int) -> None:
    first, last = keys.secret_hashes[0], keys.secret_hashes[-1]
    if (first, last, version) != (_hash(keys.id_secret), _hash(keys.token_secret), 1 + (first != last)):
        raise ValueError
    for former, following in zip(keys.signer.former_keys, keys.public_keys[1:], strict=True):
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(former.public_key))
        key.verify(bytes.fromhex(former.signature), handover_statement(following))


def load_or_make_keys(folder: Path) -> Keys:
    """Only for a store that is new: `ownership.keys_to_serve` looks at it first."""
    if not (folder / KEYS_FILE).exists():
        store_keys(folder, new_keys(), may_replace=False)
    return load_keys(folder)


def new_keys() -> dict[str, object]:
    """As they are stored."""
    return {"version": 1, "signing_key": _new_secret(), "token_secret": _new_secret(), "former_keys": []}


def rotate_signing_key(folder: Path) -> Keys:
    """The old key signs its handover, and is forgotten. Tokens don't depend on it."""
    with _changing(folder) as (old, stored):
        stored["signing_key"] = _new_secret()
        handover = old.signer.hand_over(Signer(_secret(stored["signing_key"])).public_key)
        stored["former_keys"].append(handover._asdict())
    return keys_from(stored, folder / KEYS_FILE)


def rotate_token_secret(folder: Path) -> Keys:
    """Ends every token but the organiser's."""
    with _changing(folder) as (old, stored):
        stored.update(version=2, token_secret=_new_secret(), id_secret=old.id_secret.hex())
        stored["secret_hashes"] = [*old.secret_hashes, _hash(_secret(stored["token_secret"]))]
    return keys_from(stored, folder / KEYS_FILE)


@contextmanager
def _changing(folder: Path) -> Iterator[tuple[Keys, Any]]:
    """Of two changes at once, the second must follow from the first."""
    import fcntl  # Not on Windows, which only reads keys.

    load_keys(folder)
    path = folder / "keys.lock"
    try:
        lock = path.open("ab")
    except OSError as error:
        raise BadInput(say("Can't write {path}: {why}.", path=path, why=cause_of(error))) from None
    with lock:
        give_to_owner_of(folder / KEYS_FILE, path)
        fcntl.flock(lock, fcntl.LOCK_EX)
        stored = stored_keys(folder)
        yield keys_from(stored, folder / KEYS_FILE), stored
        store_keys(folder, stored, may_replace=True)


def store_keys(folder: Path, stored: Any, *, may_replace: bool) -> None:
    _write(folder / KEYS_FILE, json.dumps(stored, indent=2) + "\n", may_replace)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        cause = say("it is not a folder") if isinstance(error, FileExistsError) else cause_of(error)
        raise BadInput(say("Can't keep data in {parent}: {cause}.", parent=folder, cause=cause)) from None


def load_or_make_organiser_token(folder: Path, token: str = "") -> str:
    """`token` is kept if the folder has none yet."""
    path = folder / ORGANISER_TOKEN_FILE
    if not path.exists():
        _write(path, f"{token or 'organiser.' + secrets.token_hex(24)}\n", may_replace=False)
    return checked_organiser_token(path.read_text(encoding="utf-8-sig", errors="replace"), str(path))


def checked_organiser_token(text: str, source: str) -> str:
    token = text.strip()
    if not (token and token.isascii() and token.isprintable()):
        raise BadInput(
            say("The organiser token in {source} must be one line of ASCII, and not empty.", source=source)
        )
    return token


def _new_secret() -> str:
    return secrets.token_hex(_KEY_BYTES)


def _secret(digits: str) -> bytes:
    if len(secret := bytes.fromhex(digits)) != _KEY_BYTES:
        raise ValueError
    return secret


def _hash(secret: bytes) -> str:
    return sha256(b"referee-secret-v1\n" + secret).hexdigest()[:32]


def _write(path: Path, text: str, may_replace: bool) -> None:
    make_folder(path.parent)
    # A link stays a link: several folders may share one file.
    path = path.resolve()
    with writing_whole(path, may_replace=may_replace, keeps_owner=True) as file:
        file.write(text.encode())
    sync_folder(path.parent)


def _damaged(path: Path) -> DamagedKeys:
    return DamagedKeys(
        say(
            "{path} is damaged. Copy it from another of this referee's machines, or get it from a backup "
            "with `referee admin restore-keys`. If the keys are lost for good, run "
            "`referee admin adopt-keys`.",
            path=path,
        )
    )
