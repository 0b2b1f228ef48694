"""Tokens and ids that are derived from a secret, so that none has to be stored."""

import hmac
import secrets
from functools import lru_cache

from referee import limits
from referee.locales.wording import say
from referee.text.typed import check_length

_USUAL_CHARACTERS = 200


class Tokens:
    def __init__(self, secret: bytes, organiser_token: str, id_secret: bytes = b"") -> None:
        # It may be changed while a referee runs. Ids never change, so that a retry finds what it made.
        self.secret = secret
        self._id_secret = id_secret or secret
        self._organiser_token = organiser_token.encode()

    @property
    def was_changed(self) -> bool:
        return self.secret != self._id_secret

    def mint(self, *claims: str) -> str:
        """Such as `seat.MATCH.a.MAC`. No claim may hold a dot."""
        body = ".".join(claims)
        return (_sealed_lately if len(body) < _USUAL_CHARACTERS else _sealed)(self.secret, body)

    def for_seat(self, match_id: str, seat_letter: str, badge: str) -> str:
        return self.mint("seat", match_id, seat_letter, *[badge] * bool(badge))

    def claims(self, token: str) -> list[str] | None:
        """What `mint` was given, or None if the token is not ours."""
        claims = token.split(".")[:-1]
        return claims if hmac.compare_digest(self.mint(*claims).encode(), token.encode()) else None

    def is_organisers(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(), self._organiser_token)

    def derive_id(self, kind: str, request_id: str) -> str:
        """An id that can't be guessed, and is the same on a retry. Without a request id, a new one."""
        check_length(request_id, limits.ID_CHARACTERS, say("The request id"))
        return _mac(self._id_secret, kind, request_id or secrets.token_hex())[:24]

    def conceal(self, digest: bytes) -> bytes:
        """A hash that nobody without the secret can test a guess against."""
        return bytes.fromhex(_mac(self._id_secret, "conceal", digest.hex()))


@lru_cache(16_384)
def counted(count: int, badge: str, *, for_earlier_releases: bool = False) -> str:
    """One claim: how often a token was replaced, and the badge of the record that gave this one.

    Earlier releases read it with `int`. For an event that they may be serving too, the badge is spelt in
    what `int` passes over: leading zeros, and underscores between them.
    """
    if not badge:
        return str(count)
    if for_earlier_releases:
        return "".join("0_" if bit == "1" else "0" for bit in f"{int(badge[:7], 16):028b}") + str(count)
    return f"{count}_{badge}"


def _sealed(secret: bytes, body: str) -> str:
    return f"{body}.{_mac(secret, 'token', body)[:32]}"


# A stream's token is checked again at every record.
_sealed_lately = lru_cache(16_384)(_sealed)


def _mac(secret: bytes, purpose: str, text: str) -> str:
    return hmac.digest(secret, f"{purpose}\n{text}".encode(), "sha256").hex()
