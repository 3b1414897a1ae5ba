"""A real PostgreSQL on loopback, with the means to break it."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil
import psycopg

from tests.support.redis_servers import HOST, free_port, wait_until

_USER = "nobody" if os.getuid() == 0 else None  # it refuses to run as root
_numbers = count()


def _program(name):
    """Debian keeps them off the PATH."""
    return shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))


class PostgresServer:
    """`with PostgresServer() as server:` runs one. Unless it is `durable`, it never syncs."""

    def __init__(self, *, durable=False):
        self.port = free_port()
        self._settings = ["-h", HOST, "-p", str(self.port), "-k", "", *([] if durable else ["-F"])]

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="postgres-", dir="/tmp"))
        if _USER:
            shutil.chown(self.folder, _USER)
        options = [
            "--no-sync",
            "--auth=trust",
            "--username=venire",
            "--encoding=UTF8",
            "--locale=C",
        ]
        assert self._run("initdb", *options).wait() == 0
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        self.process = self._run("postgres", *self._settings)
        wait_until(self._answers, seconds=60)

    def crash(self):
        """Stop with no checkpoint, as after a power cut."""
        self.process.send_signal(signal.SIGQUIT)
        self.thaw()
        self.process.wait()

    def freeze(self):
        self._signal_all(signal.SIGSTOP)

    def thaw(self):
        self._signal_all(signal.SIGCONT)

    def new_database(self):
        """Return the URL of an empty one."""
        name = f"history_{next(_numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _signal_all(self, number):
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(self.process.pid)
            parent.send_signal(number)
            for child in parent.children():
                with suppress(psutil.NoSuchProcess):
                    child.send_signal(number)

    def _url(self, name):
        return f"postgresql://venire@{HOST}:{self.port}/{name}"

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self._url("postgres")):
            return True

    def _run(self, name, *arguments):
        command = [_program(name), "-D", self.folder, *arguments]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, user=_USER, cwd=self.folder, **quiet)
