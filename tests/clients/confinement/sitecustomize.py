"""Keeps a Python tool on loopback, whatever its own switches for telemetry do."""

import sys

_LOOPBACK = ("127.0.0.1", b"127.0.0.1", "::1", "localhost", None)


def _refuse_other_hosts(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in _LOOPBACK:
        raise ConnectionRefusedError(f"A test may not reach {host}.")


sys.addaudithook(_refuse_other_hosts)
