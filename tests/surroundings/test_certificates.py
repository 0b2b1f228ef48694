"""A certificate that no client could use is refused at the start, with its cause."""

from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from referee.errors import BadInput
from referee.service.hosting.certificates import read_tls
from tests.support.processes import referee

AUTHORITY = ec.generate_private_key(ec.SECP256R1())


def issued(name, key, days=(-1, 1), use=x509.ExtendedKeyUsageOID.SERVER_AUTH):
    issuer, subject = (x509.Name.from_rfc4514_string(f"CN={one}") for one in ("authority", name))
    start, end = (datetime.now(UTC) + timedelta(day) for day in days)
    builder = x509.CertificateBuilder(issuer, subject, key.public_key(), 1, start, end)
    builder = builder.add_extension(x509.ExtendedKeyUsage([use]), critical=False)
    builder = builder.add_extension(x509.BasicConstraints(key is AUTHORITY, None), critical=True)
    return builder.sign(AUTHORITY, hashes.SHA256()).public_bytes(Encoding.PEM)


def test_each_kind_of_unusable_certificate_is_named(tmp_path):
    def files(key, chain=b""):
        paths = tmp_path / "chain.pem", tmp_path / "key.pem"
        paths[0].write_bytes(chain or issued("hall.example", key))
        paths[1].write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
        return paths

    good = ec.generate_private_key(ec.SECP384R1())
    own, authority = issued("hall.example", good), issued("authority", AUTHORITY)
    lapsed = issued("authority", AUTHORITY, (-9, -1))
    for usable in ((good, own), (good, own + authority), (rsa.generate_private_key(65537, 2048),)):
        read_tls(*files(*usable))
    for key, chain, words in [
        (ec.generate_private_key(ec.SECP521R1()), b"", "P-521: a trial handshake failed.*P-256 or P-384"),
        (ec.generate_private_key(ec.SECP256K1()), b"", "secp256k1: gRPC can't load it"),
        (rsa.generate_private_key(65537, 1024), b"", "RSA 1024: the key is too short"),
        (good, authority + own, "wrong order"),
        (good, issued("hall.example", good, (-9, -1)), "CN=hall.example .* has expired"),
        (good, issued("hall.example", good, (1, 9)), "not valid yet"),
        (good, own + lapsed, "CN=authority .* has expired"),
        (good, issued("hall.example", good, use=x509.ExtendedKeyUsageOID.CLIENT_AUTH), "lacks serverAuth"),
    ]:
        with pytest.raises(BadInput, match=words):
            read_tls(*files(key, chain))

    chain, key = files(ed25519.Ed25519PrivateKey.generate())
    for command in (["serve", "--data", tmp_path / "data"], ["console"]):
        ran = referee(*command, "--port", 0, "--tls-cert", chain, "--tls-key", key)
        assert (ran.status, "whose key is Ed25519" in ran.err) == (2, True), ran.err
