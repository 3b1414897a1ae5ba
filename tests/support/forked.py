"""`python -m venire` in a real process of its own, forked from one that has done the imports.

Importing is most of a start, and the tests start the command some two hundred times. The tests in
`tests/docs` and `tests/released` also start new interpreters, as benchmarks do.
"""

import multiprocessing
import os
import runpy
import signal
import subprocess
import sys

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [
        "pytest",  # a child imports the main script again
        __name__,
        "venire._cli.calibrate",
        "venire._cli.in_process",
        "venire._cli.judge",
        "venire._cli.serve",
        "venire._stats.bias.report",
        "venire._stats.fitting.fit",
        "venire._stats.rates.report",
        "venire._workflows.history.history",
    ]
)


class ForkedVenire:
    """As much of `subprocess.Popen` as the tests use. `stdout` and `stderr` are paths."""

    def __init__(self, arguments, *, env, stdout, stderr):
        for path in (stdout, stderr):
            path.touch()
        self._arguments = arguments
        self._process = _context.Process(target=_run, args=(arguments, env, stdout, stderr))
        self._process.daemon = True
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self._arguments, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(arguments, env, stdout, stderr):
    os.environ.clear()
    os.environ.update(env)
    for path, stream in ((stdout, sys.stdout), (stderr, sys.stderr)):
        with path.open("ab") as file:
            os.dup2(file.fileno(), stream.fileno())
    sys.argv[1:] = arguments
    runpy.run_module("venire", run_name="__main__", alter_sys=True)
