"""Ed25519 over plain-text statements. docs/evidence.md is the reference for what each says."""

from collections.abc import Sequence
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from referee.games.seats import Seat, letter
from referee.v1.log_pb2 import Receipt


class FormerKey(NamedTuple):
    """A retired key, and its signature over the handover to the key after it."""

    public_key: str
    signature: str


class Signer:
    def __init__(self, private_key: bytes, former_keys: Sequence[FormerKey] = ()) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(private_key)
        self.public_key = self._key.public_key().public_bytes_raw().hex()
        self.former_keys = tuple(former_keys)

    def sign(self, statement: bytes) -> str:
        return self._key.sign(statement).hex()

    def receipt(self, match_id: str, seq: int, record_hash: bytes, seat: Seat, notation: str) -> Receipt:
        receipt = Receipt(
            match_id=match_id,
            seq=seq,
            record_hash=record_hash.hex(),
            seat=seat,
            action=notation,
            public_key=self.public_key,
        )
        receipt.signature = self.sign(receipt_statement(receipt))
        return receipt

    def hand_over(self, next_public_key: str) -> FormerKey:
        return FormerKey(self.public_key, self.sign(handover_statement(next_public_key)))


def is_signed(statement: bytes, signature: str, public_key: str) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key)).verify(
            bytes.fromhex(signature), statement
        )
    except (InvalidSignature, ValueError):
        return False
    return True


def receipt_statement(receipt: Receipt) -> bytes:
    return (
        f"referee-receipt-v1\n{receipt.match_id}\n{receipt.seq}\n{receipt.record_hash}\n"
        f"{letter(receipt.seat)}\n{receipt.action}"
    ).encode()


def handover_statement(next_public_key: str) -> bytes:
    return f"referee-handover-v1\n{next_public_key}".encode()
