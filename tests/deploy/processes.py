"""nginx and Prometheus, run on the shipped files."""

import http.client
import json
import os
import random
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx

from tests.deploy.shipped import DEPLOY, program
from tests.support.redis_servers import HOST, wait_until

KEYS = {
    "acme": "Key-of-acme-0123456789",
    "globex": "Key/of+globex~012345==",
    "initech": "i" * 16,
    "broke": "b" * 255,
}
API_KEYS = ",".join(f"{tenant}:{key}" for tenant, key in KEYS.items())
START_GATEWAY = ["sh", DEPLOY / "gateway/start"]


def bearer(tenant):
    return {"Authorization": f"Bearer {KEYS[tenant]}"}


def lasting_ports(count):
    """Ports below those that the kernel hands out, so none is taken while its server restarts."""
    ports = set()
    while len(ports) < count:
        with (
            suppress(OSError),
            socket.create_server((HOST, random.randrange(15000, 30000))) as held,
        ):
            ports.add(held.getsockname()[1])
    return list(ports)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


class Gateway:
    """Started as its container starts it: by the shipped script, from the environment."""

    def __init__(self, replica_ports):
        self._replicas = " ".join(f"{HOST}:{port}" for port in replica_ports)

    def __enter__(self):
        nginx = Path(program("nginx"))
        [self.port] = lasting_ports(1)
        # Not under pytest's folder, which the workers of an nginx run by root may not enter.
        self._folder = Path(tempfile.mkdtemp(prefix="gateway-"))
        self._folder.chmod(0o711)
        variables = {
            "PATH": f"{nginx.parent}:{os.environ['PATH']}",
            "VENIRE_API_KEYS": API_KEYS,
            "GATEWAY_REPLICAS": self._replicas,
            "GATEWAY_LISTEN": f"{HOST}:{self.port}",
            "GATEWAY_DIR": str(self._folder / "run"),
        }
        with (self._folder / "log").open("ab") as log:
            self.process = subprocess.Popen(START_GATEWAY, env=variables, stdout=log, stderr=log)
        wait_until(lambda: self.process.poll() is not None or is_listening(self.port))
        assert self.process.poll() is None, self.output
        url = f"http://{HOST}:{self.port}"
        self.client = httpx.Client(
            base_url=url, headers=bearer("acme"), timeout=60, trust_env=False
        )
        return self

    def __exit__(self, *_):
        self.client.close()
        self.process.send_signal(signal.SIGTERM)
        self.process.wait()
        shutil.rmtree(self._folder)

    @property
    def output(self):
        return (self._folder / "log").read_text()

    def logs(self):
        return [json.loads(line) for line in self.output.split("\n")[:-1] if line.startswith("{")]

    def connect(self):
        return socket.create_connection((HOST, self.port), timeout=60)

    def send(self, head):
        """Send a request's head as it is spelled, which no client library would."""
        with self.connect() as connection:
            connection.sendall(f"{head}\r\nHost: venire\r\n\r\n".encode())
            return read_reply(connection)


def read_reply(connection):
    with closing(http.client.HTTPResponse(connection)) as reply:
        reply.begin()
        return httpx.Response(reply.status, headers=reply.getheaders(), content=reply.read())


@contextmanager
def prometheus(folder, port_of_target):
    """Yield a client of its API. Only the targets' addresses are changed."""
    shutil.copytree(DEPLOY / "prometheus", folder)
    config = (folder / "prometheus.yml").read_text()
    for target, port in port_of_target.items():
        assert target in config
        config = config.replace(target, f"{HOST}:{port}")
    (folder / "prometheus.yml").write_text(config)
    [port] = lasting_ports(1)
    command = [
        program("prometheus"),
        f"--config.file={folder}/prometheus.yml",
        f"--storage.tsdb.path={folder}/data",
        f"--web.listen-address={HOST}:{port}",
        "--log.level=warn",
    ]
    with (
        subprocess.Popen(command) as process,
        httpx.Client(
            base_url=f"http://{HOST}:{port}/api/v1", timeout=60, trust_env=False
        ) as client,
    ):
        try:
            yield client
        finally:
            process.kill()
