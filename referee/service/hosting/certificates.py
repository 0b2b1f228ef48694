"""Reads and tries the TLS files, since gRPC would start with any, and not say what is wrong with them."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import grpc
from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
)
from cryptography.x509.oid import ExtendedKeyUsageOID, PublicKeyAlgorithmOID

from referee.errors import BadInput
from referee.files import read_text
from referee.locales.wording import say

_LEAST_RSA_BITS = 2048
_HANDSHAKE_SECONDS = 30
# Which authorities it trusts, and by what name it calls.
_CLIENTS_AFFAIR = re.compile(r"unable to get|verification check|peer name", re.I)


def read_tls(certificate_file: Path, key_file: Path) -> tuple[str, str]:
    """The private key and the certificate chain, as clean PEM."""
    try:
        chain = x509.load_pem_x509_certificates(read_text(certificate_file).encode())
    except ValueError:
        raise BadInput(say("{file} holds no certificate in PEM form.", file=certificate_file)) from None
    try:
        key = load_pem_private_key(read_text(key_file).encode(), password=None)
    except TypeError:
        raise BadInput(
            say("{file} is locked with a passphrase. Give a copy without one.", file=key_file)
        ) from None
    except (ValueError, UnsupportedAlgorithm):
        raise BadInput(say("{file} holds no private key in PEM form.", file=key_file)) from None
    if key.public_key() != _key_of(chain[0]):
        if key.public_key() in map(_key_of, chain):
            raise BadInput(
                say(
                    "{file} is in the wrong order. Put the server's own certificate first, then its issuers.",
                    file=certificate_file,
                )
            )
        raise BadInput(
            say(
                "{key} is not the key of the first certificate in {file}.",
                key=key_file,
                file=certificate_file,
            )
        )
    pair = (
        key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode(),
        "".join(certificate.public_bytes(Encoding.PEM).decode() for certificate in chain),
    )
    _check_dates(chain, certificate_file)
    if failure := _flaw(key, chain[0]) or _handshake_failure(*pair):
        raise BadInput(
            say(
                "Clients can't connect with {file}, whose key is {kind}: {why}. Get a certificate for a "
                "server, with a key that is ECDSA P-256 or P-384, or plain RSA of 2,048 bits or more.",
                file=certificate_file,
                kind=_kind_of(chain[0]),
                why=failure,
            )
        )
    return pair


def _key_of(certificate: x509.Certificate) -> object:
    try:
        return certificate.public_key()
    except (ValueError, UnsupportedAlgorithm):
        return None


def _kind_of(certificate: x509.Certificate) -> str:
    key = certificate.public_key()
    if isinstance(key, rsa.RSAPublicKey):
        is_pss = certificate.public_key_algorithm_oid == PublicKeyAlgorithmOID.RSASSA_PSS
        return f"{'RSA-PSS' if is_pss else 'RSA'} {key.key_size}"
    if isinstance(key, ec.EllipticCurvePublicKey):
        return "ECDSA " + re.sub(r"secp(\d+)r1", r"P-\1", key.curve.name)
    return type(key).__name__.removesuffix("PublicKey")


def _check_dates(chain: list[x509.Certificate], file: Path) -> None:
    """Of the server's own and its issuer's. Beyond those, a client may know a better path."""
    now = datetime.now(UTC)
    for copies in (chain[:1], [one for one in chain if one.subject == chain[0].issuer]):
        if copies and not any(one.not_valid_before_utc <= now <= one.not_valid_after_utc for one in copies):
            raise BadInput(
                say(
                    "The certificate {name} in {file} has expired, or is not valid yet: it holds from "
                    "{start} to {end}, and it is now {now}. Renew it, or set this machine's clock.",
                    name=copies[0].subject.rfc4514_string(),
                    file=file,
                    start=f"{copies[0].not_valid_before_utc:%Y-%m-%d %H:%M}",
                    end=f"{copies[0].not_valid_after_utc:%Y-%m-%d %H:%M}",
                    now=f"{now:%Y-%m-%d %H:%M} UTC",
                )
            )


def _flaw(key: object, certificate: x509.Certificate) -> str:
    """What a trial handshake, which trusts the certificate outright, would let pass."""
    if isinstance(key, rsa.RSAPrivateKey) and key.key_size < _LEAST_RSA_BITS:
        return say("the key is too short")
    with suppress(x509.ExtensionNotFound, ValueError):
        uses = certificate.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
        if ExtendedKeyUsageOID.SERVER_AUTH not in uses:
            return say("its extended key usage lacks serverAuth")
    return ""


def _handshake_failure(key: str, chain: str) -> str:
    """Of a gRPC client with a server that has nothing to serve."""
    with ThreadPoolExecutor(1) as pool:
        server = grpc.server(pool, options=[("grpc.so_reuseport", 0)])
        try:
            credentials = grpc.ssl_server_credentials([(key.encode(), chain.encode())])
            port = server.add_secure_port("127.0.0.1:0", credentials)
        except RuntimeError:
            return say("gRPC can't load it")
        server.start()
        try:
            trust = grpc.ssl_channel_credentials(chain.encode())
            with grpc.secure_channel(f"127.0.0.1:{port}", trust, [("grpc.enable_http_proxy", 0)]) as channel:
                channel.unary_unary("/none/None", bytes, bytes)(b"", timeout=_HANDSHAKE_SECONDS)
        except grpc.RpcError as error:
            is_cut = error.code() == grpc.StatusCode.UNAVAILABLE
            if is_cut and not _CLIENTS_AFFAIR.search(error.details() or ""):
                return say("a trial handshake failed")
        finally:
            server.stop(None).wait()
    return ""
