"""Checks the certificate of a node that was announced by its IP address."""

import ipaddress
import ssl
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from redis.asyncio.connection import SSLConnection


class AnnouncedNodeConnection(SSLConnection):
    """Azure's clusters, for one, announce addresses while their certificates name the URL's host.

    A certificate for the address itself is accepted too.
    """

    def __init__(self, *, url_hosts: tuple[str, ...], **options: Any) -> None:
        super().__init__(**options)
        is_announced = _is_address(self.host) and self.host not in url_hosts
        self._other_names = url_hosts if is_announced else ()
        self._expected_name = self.host

    async def _connect(self) -> None:
        for name in self._other_names:
            self._expected_name = name
            with suppress(ssl.SSLCertVerificationError):
                await super()._connect()  # type: ignore[no-untyped-call]
                return
        self._expected_name = self.host
        await super()._connect()  # type: ignore[no-untyped-call]

    def _connection_arguments(self) -> Mapping[str, Any]:
        return {**super()._connection_arguments(), "server_hostname": self._expected_name}


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
