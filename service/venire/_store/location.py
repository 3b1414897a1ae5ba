"""Where Redis is and how to log in, read from a URL."""

import ssl
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from msgspec import Struct

from venire._schema.errors import ConfigError

Topology = Literal["standalone", "sentinel", "cluster"]

_TOPOLOGY_OF_SCHEME: dict[str, Topology] = {
    "redis": "standalone",
    "rediss": "standalone",
    "unix": "standalone",
    "redis+sentinel": "sentinel",
    "rediss+sentinel": "sentinel",
    "redis+cluster": "cluster",
    "rediss+cluster": "cluster",
}
_TLS_FILES = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile")
_TLS_OPTIONS = (*_TLS_FILES, "ssl_password", "ssl_cert_reqs", "ssl_check_hostname")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_ENCODE_THE_PASSWORD = "Percent-encode any / ? # [ or ] in the password."


class Node(NamedTuple):
    """A host and its port, or the path of a Unix socket and None."""

    host: str
    port: int | None


class RedisLogin(Struct, frozen=True, kw_only=True):
    username: str | None = None
    password: str | None = None
    db: int = 0
    tls: dict[str, Any] | None = None

    def __repr__(self) -> str:
        return "RedisLogin(...)"  # tracebacks may print local variables


class Location(Struct, frozen=True, kw_only=True):
    topology: Topology
    seeds: tuple[Node, ...]
    login: RedisLogin = RedisLogin()
    master_name: str = ""
    sentinel_login: RedisLogin = RedisLogin()


def parse_url(url: str) -> Location:
    """No error quotes the URL: in a malformed one, any part may be a piece of the password."""
    scheme, separator, rest = url.strip().partition("://")
    scheme = scheme.lower()
    topology = _TOPOLOGY_OF_SCHEME.get(scheme)
    if topology is None or not separator:
        schemes = ", ".join(f"{name}://" for name in _TOPOLOGY_OF_SCHEME)
        raise _url_error("the scheme is not known", f"Start the URL with one of {schemes}.")
    # Split by hand, since `urlsplit` refuses a list of hosts that holds an IPv6 address.
    rest, _, query = rest.partition("?")
    authority, slash, path = rest.partition("/")
    credentials, _, hosts = authority.rpartition("@")
    username, _, password = credentials.partition(":")
    if "@" in path and scheme != "unix":
        raise _url_error("there is an @ after the host", _ENCODE_THE_PASSWORD)
    options = _read_options(query, scheme)

    master_name = ""
    if scheme == "unix":
        if hosts or not path:
            raise _url_error("the socket's path is not absolute", "Write unix:///path/to/socket.")
        seeds: tuple[Node, ...] = (Node(unquote(slash + path), None),)
        path = ""
    else:
        seeds = _read_hosts(hosts, topology)
    if topology == "sentinel":
        master_name, _, path = path.partition("/")
        if not master_name:
            raise _url_error("the master has no name", "Write redis+sentinel://host:port/NAME.")

    tls = None
    if scheme.startswith("rediss"):
        tls = _read_tls(options) | {"url_hosts": tuple(dict.fromkeys(host for host, _ in seeds))}
    return Location(
        topology=topology,
        seeds=seeds,
        login=RedisLogin(
            username=unquote(username) or options.get("username"),
            password=unquote(password) or options.get("password"),
            db=_read_db(options.get("db") or path.rstrip("/") or "0", topology),
            tls=tls,
        ),
        master_name=unquote(master_name),
        sentinel_login=RedisLogin(
            username=options.get("sentinel_username"),
            password=options.get("sentinel_password"),
            tls=tls,
        ),
    )


def _read_options(query: str, scheme: str) -> dict[str, str]:
    known = ["db", "username", "password"]
    if scheme.startswith("rediss"):
        known += _TLS_OPTIONS
    if scheme.endswith("+sentinel"):
        known += ["sentinel_username", "sentinel_password"]
    # A plus in a password is a plus, not a form's space.
    options = dict(parse_qsl(query.replace("+", "%2B"), keep_blank_values=True))
    if not options.keys() <= set(known):
        raise _url_error(
            "the query holds an unknown option",
            f"{scheme}:// takes {', '.join(known)}. {_ENCODE_THE_PASSWORD}",
        )
    return options


def _read_hosts(hosts: str, topology: Topology) -> tuple[Node, ...]:
    default_port = 26379 if topology == "sentinel" else 6379
    nodes = []
    for host in hosts.split(","):
        try:
            parts = urlsplit(f"//{host.strip()}")
            name, port = parts.hostname, parts.port
        except ValueError:
            name = port = None
        if not name or port == 0 or "#" in host:
            raise _url_error(
                "a host or port is not valid", f"Write host:port. {_ENCODE_THE_PASSWORD}"
            )
        nodes.append(Node(name, port or default_port))
    if topology == "standalone" and len(nodes) > 1:
        raise _url_error("there are several hosts", "Use redis+sentinel:// or redis+cluster://.")
    return tuple(nodes)


def _read_db(db: str, topology: Topology) -> int:
    if not (db.isascii() and db.isdigit() and len(db) < 10):
        raise _url_error("the database is not a number", "End the URL with /0, or with the port.")
    if topology == "cluster" and int(db):
        raise _url_error("a cluster has only database 0", "Leave the database out.")
    return int(db)


def _read_tls(options: dict[str, str]) -> dict[str, Any]:
    tls: dict[str, Any] = {name: options[name] for name in _TLS_OPTIONS if name in options}
    for name in _TLS_FILES:
        if name in tls and not Path(tls[name]).exists():
            raise _url_error(f"{name} names a file that does not exist", "Correct the path.")
    if "ssl_check_hostname" in tls:
        tls["ssl_check_hostname"] = _BOOLEANS.get(tls["ssl_check_hostname"].lower())
        if tls["ssl_check_hostname"] is None:
            raise _url_error("ssl_check_hostname is not valid", "Write true or false.")
    if "ssl_cert_reqs" in tls:
        mode = "CERT_" + tls["ssl_cert_reqs"].upper().removeprefix("CERT_")
        if mode not in ssl.VerifyMode.__members__:
            raise _url_error("ssl_cert_reqs is not valid", "Write required, optional or none.")
        tls["ssl_cert_reqs"] = ssl.VerifyMode[mode]
    return tls


def _url_error(fault: str, hint: str) -> ConfigError:
    return ConfigError("", fault, hint=hint, source="REDIS_URL")
