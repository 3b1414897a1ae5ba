"""A reader's terminal, beside a running service with scripted judges."""

import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.docs.judges import answer
from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import Service, environment, judges, write_config

_DEFAULT_ADDRESS = re.compile(r"(http://)?(localhost|127\.0\.0\.1):8000")


class Terminal:
    def __init__(self, folder, service, config):
        self.folder, self.service = folder, service
        self._variables = environment(folder, VENIRE_CONFIG=str(write_config(folder, config)))
        self._variables["PATH"] = f"{Path(sys.executable).parent}:{self._variables['PATH']}"

    def run(self, script, *, stop_on_error=True):
        """Run shell lines against the service, and return their standard output."""
        script = _DEFAULT_ADDRESS.sub(self.service.url, script)
        script = re.sub(r"\bcurl ", "curl --fail-with-body --noproxy '*' ", script)
        ended = subprocess.run(
            ["sh", "-ec" if stop_on_error else "-c", script],
            cwd=self.folder,
            env=self._variables,
            capture_output=True,
            encoding="utf-8",
        )
        assert ended.returncode == 0, f"{script}\n{ended.stdout}\n{ended.stderr}"
        return ended.stdout


@contextmanager
def open_terminal(folder):
    with ScriptedVendor(answer) as vendor, Service(folder, judges(vendor)) as service:
        yield Terminal(folder, service, judges(vendor))
