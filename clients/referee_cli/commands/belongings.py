"""What a player's commands keep on the device: a key, and receipts."""

import secrets
from hashlib import sha256
from pathlib import Path

import platformdirs

from referee.errors import BadInput
from referee.files import write_whole
from referee.games.seats import SPECTATOR, letter, seat_of
from referee.locales.wording import say
from referee.service.failures import Unauthenticated
from referee.text.typed import fold
from referee.v1.log_pb2 import ROLE_PLAYER, Receipt
from referee_cli.output import terminal
from referee_client import PlayerKey, ReceiptFile, Referee


def key_given(path: Path | None, *, may_make: bool = False) -> PlayerKey | None:
    """Only a command that claims makes one: elsewhere, a missing file is a slip of the finger."""
    if path is None:
        return None
    is_new = not path.exists()
    if is_new and not may_make:
        raise BadInput(
            say(
                "There is no key in {path}. `referee claim` makes one, and claims your seat with it.",
                path=path,
            )
        )
    key = PlayerKey.from_file(path)
    if is_new:
        terminal.warn(
            say(
                "Made a new key, {fingerprint}, in {path}. Keep it to yourself.",
                fingerprint=key.fingerprint,
                path=path,
            )
        )
    return key


async def keep_seat_receipts(player: Referee, match_id: str, given: Path | None = None) -> Path:
    """From now on. Raises Unauthenticated unless the token has a seat."""
    # The role is asked first, since a judge's view would be a logged look.
    is_player = (await player.server_info()).role == ROLE_PLAYER
    if not is_player or (view := await player.view(match_id)).viewer == SPECTATOR:
        raise Unauthenticated(say("This needs the token of a seat in this match: give it with --token."))
    kept = ReceiptFile(given or _receipts_path(f"{view.match_id}-{letter(seat_of(view.viewer))}"))
    player.keep = kept.keep
    return kept.path


def keep_in_own_file(receipt: Receipt, seat_letter: str = "") -> None:
    """Beside the other receipts of its seat, or of its place in an event."""
    if receipt.tournament_id:
        # An id is the organiser's text, which is no file name.
        name = f"{receipt.tournament_id}-{receipt.player_id.encode().hex()[:64]}"
    else:
        name = f"{receipt.match_id}-{seat_letter or letter(receipt.seat)}"
    ReceiptFile(_receipts_path(name)).keep(receipt)


def sign_up_id(link: str, name: str) -> str:
    """A secret request id that this device keeps for one name at one event, whatever its link."""
    event = link.split(".")[1:2]
    which = sha256("\n".join([*event, fold(name)]).encode(errors="replace")).hexdigest()[:32]
    path = platformdirs.user_data_path("referee") / "sign-ups" / which
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(path, secrets.token_hex(16).encode())
    return path.read_text("utf-8")


def receipts_folder() -> Path:
    return platformdirs.user_data_path("referee") / "receipts"


def _receipts_path(name: str) -> Path:
    if not name.replace("-", "").isalnum():
        raise BadInput(say("The referee has given an id that no match or event has."))
    return receipts_folder() / f"{name}.receipts"
