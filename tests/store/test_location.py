import pytest

from venire._schema.errors import ConfigError
from venire._store.location import Node, parse_url


@pytest.mark.parametrize(
    ("url", "topology", "seeds", "db"),
    [
        ("redis://cache", "standalone", [("cache", 6379)], 0),
        (" REDIS://cache:7000/3\n", "standalone", [("cache", 7000)], 3),
        ("rediss://[::1]:7000/", "standalone", [("::1", 7000)], 0),
        ("unix:///run/my%20redis.sock?db=2", "standalone", [("/run/my redis.sock", None)], 2),
        ("redis+sentinel://a,[::1]:5000/main/4", "sentinel", [("a", 26379), ("::1", 5000)], 4),
        ("rediss+cluster://a:1,b:2", "cluster", [("a", 1), ("b", 2)], 0),
    ],
)
def test_a_url_names_the_topology_the_nodes_and_the_database(url, topology, seeds, db):
    location = parse_url(url)
    assert location.topology == topology
    assert location.seeds == tuple(Node(*seed) for seed in seeds)
    assert location.login.db == db


def test_sentinels_and_data_have_separate_logins():
    location = parse_url("redis+sentinel://me:p%2F@ss:+@a/main?sentinel_password=x+y")
    assert (location.login.username, location.login.password) == ("me", "p/@ss:+")
    assert location.sentinel_login.password == "x+y"
    assert "x+y" not in repr(location)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("hunter2@cache:6379", "scheme"),
        ("http://:hunter2@cache", "scheme"),
        ("redis://:hunter2@", "host"),
        ("redis://me:hunter2", "port"),
        ("redis://:hunter2@cache:99999", "port"),
        ("redis://:hunter2@[::1", "host"),
        ("redis://:hunter2/x@cache", "Percent-encode"),
        ("redis://:x?hunter2@cache", "Percent-encode"),
        ("redis://:hunter2@cache/first", "database"),
        ("redis://:hunter2@a,b", "several hosts"),
        ("redis://:hunter2@cache?ssl_ca_certs=ca.pem", "unknown option"),
        ("rediss://:hunter2@cache?ssl_ca_certs=/no/such.pem", "does not exist"),
        ("rediss://:hunter2@cache?ssl_check_hostname=maybe", "ssl_check_hostname"),
        ("rediss://:hunter2@cache?ssl_cert_reqs=maybe", "ssl_cert_reqs"),
        ("redis+sentinel://:hunter2@cache", "master"),
        ("redis+cluster://:hunter2@cache/1", "database 0"),
        ("unix://:hunter2@redis.sock", "absolute"),
    ],
)
async def test_a_malformed_url_names_its_cause_and_never_the_password(opened, url, cause):
    with pytest.raises(ConfigError, match=f"^REDIS_URL: .*{cause}") as raised:
        await opened(url).__aenter__()
    assert "hunter2" not in str(raised.value)
    assert raised.value.__context__ is None
