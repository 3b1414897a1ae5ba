"""Opens the listening socket, and keeps a service without keys off the network."""

import ipaddress
import socket

from venire._schema.errors import ConfigError


def bind(host: str, port: int, *, loopback_only: bool) -> socket.socket:
    """Bind before anything slow starts, so that a port in use is reported at once."""
    try:
        found = socket.getaddrinfo(host or "0.0.0.0", port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise ConfigError("--host", "is no known address", hint="Try 127.0.0.1.") from None
    family, _, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    if loopback_only and not ipaddress.ip_address(address[0]).is_loopback:
        raise ConfigError(
            "--host",
            f"{host} would let anyone on the network spend your vendor keys",
            hint="Set VENIRE_API_KEYS, or pass --trust-gateway if only a gateway can reach it.",
        )
    listener = socket.socket(family, socket.SOCK_STREAM)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
        listener.listen()
    except OSError as error:
        listener.close()
        fault = f"cannot listen on {host}:{port} ({error.strerror})"
        raise ConfigError("--port", fault, hint="Choose another host or port.") from None
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
