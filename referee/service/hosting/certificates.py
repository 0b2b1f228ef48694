"""Reads the TLS files, since gRPC would not say what is wrong with them."""

from pathlib import Path

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
)

from referee.errors import BadInput
from referee.files import read_text


def read_tls(certificate_file: Path, key_file: Path) -> tuple[str, str]:
    """The private key and the certificate chain, as clean PEM."""
    try:
        chain = x509.load_pem_x509_certificates(read_text(certificate_file).encode())
    except ValueError:
        raise BadInput(f"{certificate_file} holds no certificate in PEM form.") from None
    try:
        key = load_pem_private_key(read_text(key_file).encode(), password=None)
    except TypeError:
        raise BadInput(f"{key_file} is locked with a passphrase. Give a copy without one.") from None
    except (ValueError, UnsupportedAlgorithm):
        raise BadInput(f"{key_file} holds no private key in PEM form.") from None
    if key.public_key() != chain[0].public_key():
        raise BadInput(f"{key_file} is not the key of the first certificate in {certificate_file}.")
    return (
        key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode(),
        "".join(certificate.public_bytes(Encoding.PEM).decode() for certificate in chain),
    )
