"""Ed25519 over plain-text statements. docs/evidence.md is the reference for what each says."""

from collections.abc import Sequence
from typing import NamedTuple

from nacl.bindings import crypto_sign, crypto_sign_BYTES, crypto_sign_seed_keypair

from referee.statements import receipt_statement
from referee.v1.log_pb2 import Receipt


class FormerKey(NamedTuple):
    """A retired key, and its signature over the handover to the key after it."""

    public_key: str
    signature: str


class Signer:
    def __init__(self, private_key: bytes, former_keys: Sequence[FormerKey] = ()) -> None:
        # libsodium makes the same signatures as OpenSSL, in under half the time.
        public_key, self._key = crypto_sign_seed_keypair(private_key)
        self.public_key = public_key.hex()
        self.former_keys = tuple(former_keys)

    def sign(self, statement: bytes) -> str:
        return crypto_sign(statement, self._key)[:crypto_sign_BYTES].hex()

    def signed(self, receipt: Receipt) -> Receipt:
        """In place."""
        receipt.public_key = self.public_key
        receipt.signature = self.sign(receipt_statement(receipt))
        return receipt

    def hand_over(self, next_public_key: str) -> FormerKey:
        return FormerKey(self.public_key, self.sign(handover_statement(next_public_key)))


def handover_statement(next_public_key: str) -> bytes:
    return f"referee-handover-v1\n{next_public_key}".encode()
