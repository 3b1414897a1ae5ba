"""The processes that the speed figures need."""

import subprocess
import sys
from argparse import Namespace
from contextlib import contextmanager
from dataclasses import dataclass

from tests.support.redis_servers import RedisServer
from tests.support.service import Service, environment

_MODELS = ("llama-3.3-70b", "qwen3-32b", "gemma-3-27b", "granite-3.3-8b", "mistral-small")


@dataclass
class Rig:
    folder: str
    options: Namespace
    redis: RedisServer
    vendor_url: str

    def service(self, mode="steady", *, pool=3, database_url=None):
        place = {"provider": "openai-compatible", "base_url": f"{self.vendor_url}/{mode}/v1"}
        terms = {"max_concurrency": 1024, "price": {"input": 0.1, "output": 0.5}}
        judges = {model: place | terms | {"model": model} for model in _MODELS[:pool]}
        env = {"DATABASE_URL": database_url}
        return Service(self.folder, {"judges": judges}, redis_url=self.redis.url, env=env)

    def measure(self, module, *arguments, python=sys.executable):
        """Run a contender that prints its CPU seconds for each unit of work."""
        command = _command(python, module, *arguments, self.options.seconds)
        return float(subprocess.check_output(command, env=environment(self.folder)))


@contextmanager
def open_rig(folder, options):
    memory = ("--maxmemory", "256mb", "--maxmemory-policy", "volatile-lru", "--appendonly", "yes")
    with RedisServer(*memory) as redis, listening("vendor") as (_, url):
        yield Rig(folder, options, redis, url)


@contextmanager
def listening(module, *arguments):
    """Run a server that prints its port."""
    command = _command(sys.executable, module, *arguments)
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield process, f"http://127.0.0.1:{int(process.stdout.readline())}"
        finally:
            process.kill()


def _command(python, module, *arguments):
    return [python, "-m", f"tests.benchmarks.speed.{module}", *map(str, arguments)]
