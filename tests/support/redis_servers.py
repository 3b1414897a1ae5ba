"""Real Redis servers on loopback, alone and in groups, with the means to break them."""

import asyncio
import contextlib
import inspect
import queue
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import redis
import trustme
from redis.backoff import NoBackoff
from redis.crc import REDIS_CLUSTER_HASH_SLOTS
from redis.retry import Retry

from venire._schema.errors import StoreError

HOST = "127.0.0.1"


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, *, seconds=30):
    deadline = time.monotonic() + seconds
    while True:
        with contextlib.suppress(redis.RedisError):
            if result := condition():
                return result
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)


class RedisServer:
    """`with RedisServer("--maxmemory", "1mb") as server:` runs one, with any extra arguments."""

    def __init__(self, *arguments, password=None, tls=False, certified=(HOST,), config=""):
        self.port = free_port()
        self._arguments = [str(argument) for argument in arguments]
        self._password = password
        self._tls = tls
        self._certified = certified
        self._config = config
        self._clients = []
        self._process = None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="redis-"))
        self.ca_file = self.folder / "ca.pem"
        lines = [f"bind {HOST}", 'save ""', "logfile redis.log"]
        if self._password:
            lines += [f'requirepass "{self._password}"', f'masterauth "{self._password}"']
        lines += self._tls_settings() if self._tls else [f"port {self.port}"]
        (self.folder / "redis.conf").write_text("\n".join([*lines, self._config, ""]))
        try:
            self.restart()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def url(self):
        login = f":{self._password}@" if self._password else ""
        if self._tls:
            return f"rediss://{login}{HOST}:{self.port}?ssl_ca_certs={self.ca_file}"
        return f"redis://{login}{HOST}:{self.port}"

    def client(self):
        client = redis.Redis.from_url(
            self.url + "&ssl_check_hostname=false" * self._tls,
            protocol=2,
            socket_timeout=5,
            retry=Retry(NoBackoff(), 0),
        )
        self._clients.append(client)
        return client

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def restart(self):
        self.kill()
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        assert program, "these tests need redis-server or valkey-server on PATH"
        self._process = subprocess.Popen([program, "redis.conf", *self._arguments], cwd=self.folder)
        client = self.client()
        wait_until(lambda: self._process.poll() is not None or client.ping())
        assert self._process.poll() is None, "Redis exited on starting"
        client.close()

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def _tls_settings(self):
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        certificate = authority.issue_cert(*self._certified)
        certificate.private_key_and_cert_chain_pem.write_to_path(self.folder / "server.pem")
        return [
            "port 0",
            f"tls-port {self.port}",
            "tls-cert-file server.pem",
            "tls-key-file server.pem",
            "tls-auth-clients no",
        ]


class DelayingProxy:
    """Adds `delay_seconds` to each round trip. It and `server` may be changed at any time.

    It runs on threads, so that a test's busy event loop adds no delay of its own.
    """

    def __init__(self, server, *, delay_seconds=0.0):
        self.server = server
        self.delay_seconds = delay_seconds
        self._sockets = []

    def __enter__(self):
        self._listener = socket.create_server((HOST, 0))
        self.url = f"redis://{HOST}:{self._listener.getsockname()[1]}"
        _in_background(self._accept)
        return self

    def __exit__(self, *_):
        for end in [self._listener, *self._sockets]:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def _accept(self):
        while True:
            client, _ = self._listener.accept()
            self._sockets.append(client)
            try:
                upstream = socket.create_connection((HOST, self.server.port))
            except OSError:
                client.close()
                continue
            self._sockets.append(upstream)
            for source, target in [(client, upstream), (upstream, client)]:
                target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                chunks = queue.SimpleQueue()
                _in_background(self._receive, source, chunks, source is upstream)
                _in_background(self._deliver, chunks, target)

    def _receive(self, source, chunks, delayed):
        try:
            while chunk := source.recv(65536):
                chunks.put((time.monotonic() + (self.delay_seconds if delayed else 0), chunk))
        finally:
            chunks.put(None)

    def _deliver(self, chunks, target):
        for due, chunk in iter(chunks.get, None):
            time.sleep(max(0, due - time.monotonic()))
            target.sendall(chunk)
        target.shutdown(socket.SHUT_RDWR)


def _in_background(work, *arguments):
    def until_closed():
        with contextlib.suppress(OSError):
            work(*arguments)

    threading.Thread(target=until_closed, daemon=True).start()


class SentinelGroup:
    """A master, its replica and one sentinel, which has a password of its own."""

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            start = stack.enter_context
            self.master = start(RedisServer("--repl-diskless-sync-delay", 0, password="data"))
            self.replica = start(
                RedisServer("--replicaof", HOST, self.master.port, password="data")
            )
            replica = self.replica.client()
            wait_until(lambda: replica.info()["master_link_status"] == "up")
            config = f"""
                requirepass watch
                sentinel monitor main {HOST} {self.master.port} 1
                sentinel auth-pass main data
                sentinel down-after-milliseconds main 1000
                sentinel failover-timeout main 2000
            """
            self.sentinel = start(_Sentinel(config))
            sentinel = self.sentinel.client()
            wait_until(
                lambda: (
                    [r["master-link-status"] for r in sentinel.sentinel_slaves("main")] == ["ok"]
                )
            )
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    @property
    def url(self):
        return f"redis+sentinel://:data@{HOST}:{self.sentinel.port}/main?sentinel_password=watch"


class _Sentinel(RedisServer):
    def __init__(self, config):
        super().__init__("--sentinel", config=config)

    @property
    def url(self):
        return f"redis://:watch@{HOST}:{self.port}"


class RedisCluster:
    """Three masters that share the slots evenly."""

    def __enter__(self):
        self.nodes = []
        with contextlib.ExitStack() as self._stack:
            masters = [self._start_node() for _ in range(3)]
            for index, master in enumerate(masters):
                first, end = (REDIS_CLUSTER_HASH_SLOTS * i // 3 for i in (index, index + 1))
                master.client().execute_command("CLUSTER", "ADDSLOTS", *range(first, end))
            self._wait_for_agreement()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    @property
    def url(self):
        return "redis+cluster://" + ",".join(f"{HOST}:{node.port}" for node in self.nodes)

    def add_replica(self, master):
        replica = self._start_node()
        client, master_id = replica.client(), node_id(master)
        wait_until(lambda: client.execute_command("CLUSTER", "REPLICATE", master_id))
        wait_until(lambda: client.info()["master_link_status"] == "up")
        self._wait_for_agreement()
        return replica

    def _start_node(self):
        bus_port = free_port()
        config = f"""
            cluster-enabled yes
            cluster-port {bus_port}
            cluster-node-timeout 1500
            repl-diskless-sync-delay 0
        """
        node = self._stack.enter_context(RedisServer(config=config))
        client = node.client()
        client.execute_command("CLUSTER", "SET-CONFIG-EPOCH", len(self.nodes) + 1)
        for other in self.nodes:
            other.client().execute_command("CLUSTER", "MEET", HOST, node.port, bus_port)
        self.nodes.append(node)
        return node

    def _wait_for_agreement(self):
        for client in [node.client() for node in self.nodes]:
            wait_until(lambda c=client: b"cluster_state:ok" in c.execute_command("CLUSTER", "INFO"))


def node_id(node):
    return node.client().execute_command("CLUSTER", "MYID")


async def eventually(condition, *, seconds=30):
    """`wait_until` for a running event loop. The condition may be async, and may meet an outage."""
    async with asyncio.timeout(seconds):
        while True:
            with contextlib.suppress(StoreError, redis.RedisError):
                result = condition()
                if result := await result if inspect.isawaitable(result) else result:
                    return result
            await asyncio.sleep(0.02)


@contextlib.contextmanager
def busy_loop(*, turn_seconds):
    loop = asyncio.get_running_loop()

    def hog():
        nonlocal handle
        time.sleep(turn_seconds)
        handle = loop.call_soon(hog)

    handle = loop.call_soon(hog)
    try:
        yield
    finally:
        handle.cancel()
