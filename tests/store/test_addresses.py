import pytest

from referee_store.errors import BadAddress
from referee_store.redis.addresses import read_address


@pytest.mark.parametrize(
    ("url", "kind", "nodes", "service", "db"),
    [
        ("redis://db.example", "", ["db.example:6379"], "", 0),
        (" REDIS://db.example:7000/3\n", "", ["db.example:7000"], "", 3),
        ("redis://db.example/?db=2", "", ["db.example:6379"], "", 2),
        ("redis://[::1]", "", ["[::1]:6379"], "", 0),
        ("unix:///run/my%20redis.sock?db=1", "", ["/run/my redis.sock"], "", 1),
        ("redis+sentinel://a:1,b/main", "sentinel", ["a:1", "b:26379"], "main", 0),
        ("rediss+sentinel://a:1, [::1]:2/my%20set/4", "sentinel", ["a:1", "[::1]:2"], "my set", 4),
        ("redis+cluster://a:1,b_2/", "cluster", ["a:1", "b_2:6379"], "", 0),
    ],
)
def test_each_form_is_read(url, kind, nodes, service, db):
    address = read_address(url)
    assert (address.kind, address.nodes, address.service, address.options["db"]) == (kind, nodes, service, db)


@pytest.mark.parametrize("password", ["plain", "p@ss", "a/b", "a?b", "a#b", "a:b", "a,b", "合言葉"])
@pytest.mark.parametrize(
    "form", ["redis://{}@a:1", "redis+sentinel://{}@a:1,b:2/main", "redis+cluster://{}@a:1"]
)
def test_a_password_needs_no_escaping_and_is_in_no_name(form, password):
    address = read_address(form.format(f"ann:{password}"))
    assert (address.options["username"], address.options["password"]) == ("ann", password)
    assert address.name == form.replace("{}@", "")


def test_sentinels_have_credentials_of_their_own_and_share_the_tls_settings():
    address = read_address("rediss+sentinel://:d%40ta@a/main/2?sentinel_password=w@tch&ssl_ca_certs=/ca.pem")
    assert address.options["password"] == "d@ta"
    assert address.sentinel_options == {
        "password": "w@tch",
        "ssl_ca_certs": "/ca.pem",
        "ssl_names": ["a"],
        "connection_class": address.options["connection_class"],
    }
    assert address.name == "rediss+sentinel://a/main/2"


@pytest.mark.parametrize(
    ("url", "why"),
    [
        (":secret@a:6379", "write it as redis://"),
        ("http://:secret@a", "redis+cluster://"),
        ("redis://:secret@a:1,b:2", "write it as redis://"),
        ("redis://:secret@a/main", "[/DB]"),
        ("redis://:secret@a:port", "HOST:PORT"),
        ("redis://:secret@a:70000", "between 1 and 65535"),
        ("redis://a?password=secret&colour=red", "no option colour"),
        ("redis://a?password=x@secret&db=many", "'db'"),
        ("redis+sentinel://:secret@a:1,b:2", "/SERVICE"),
        ("redis+cluster://:secret@a:1/2", "write it as redis+cluster://"),
        ("unix://", "unix:///PATH"),
    ],
)
def test_a_bad_url_is_explained_without_its_password(url, why):
    with pytest.raises(BadAddress) as caught:
        read_address(url)
    assert why in str(caught.value)
    assert "secret" not in str(caught.value)
