"""The real service in a process of its own, with scripted judges.

    with ScriptedVendor(vote("pass")) as vendor, Service(folder, judges(vendor)) as service:
        service.evaluate(check("Paris"))  # an httpx.Response
        service.client, service.url, service.process
        service.logs("request"), service.metric("venire_judge_calls_total", judge="gpt")

With no `redis_url` it runs its private Redis, in `folder`.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.forked import ForkedVenire
from tests.support.scripted_vendor import Reply

# name: provider, model. Five families, in three wire formats.
JUDGES = {
    "gpt": ("openai", "gpt-6-luna"),
    "claude": ("anthropic", "claude-haiku-5-5"),
    "gemini": ("gemini", "gemini-3.5-flash-lite"),
    "llama": ("openai-compatible", "llama-3.3-70b"),
    "qwen": ("openai-compatible", "qwen3-32b"),
}
VENDOR_KEY = "scripted-vendor-key"
_INHERITED = ("PATH", "HOME", "HF_", "SSL_", "XDG_", "VENIRE_MODELS_DIR", "COVERAGE_", "TMPDIR")
_START_SECONDS = 90
_numbers = count()


def judges(vendor, names=("gpt", "claude", "gemini"), **settings):
    """Return the config's tables for judges that the scripted vendor plays."""
    common = {"api_key_env": "SCRIPTED_KEY", "price": {"input": 1, "output": 5}} | settings
    tables = {}
    for name in names:
        provider, model = JUDGES[name]
        place = {"provider": provider, "model": model, "base_url": vendor.base_url(provider)}
        tables[name] = place | common
    return {"judges": tables}


def judge_of(call):
    return next(name for name, (_, model) in JUDGES.items() if model == call.model)


def ballot(verdict, confidence=90, **reply):
    key = "verdict" if isinstance(verdict, str) else "score"
    return Reply({"justification": "As shown.", key: verdict, "confidence": confidence}, **reply)


def vote(verdict, confidence=90, **reply):
    return lambda call: ballot(verdict, confidence, **reply)


def fair(call, **reply):
    """Judge any task by whether, and where, the word GOOD stands."""
    if "<response_B " in call.user:
        first, second = ("GOOD" in part for part in call.user.split("<response_B ", 1))
        return ballot("tie" if first == second else "A" if first else "B", **reply)
    if '"score"' in call.system:
        return ballot(5 if "GOOD" in call.user else 1, **reply)
    return ballot("pass" if "GOOD" in call.user else "fail", **reply)


def check(output=None, **fields):
    """A request. Without an output it passes `fair`, and no cache has seen it."""
    output = f"GOOD {next(_numbers)}" if output is None else output
    return {"task": "check", "candidates": [{"output": output}], **fields}


def compare(first=None, second="poor", **fields):
    first = f"GOOD {next(_numbers)}" if first is None else first
    return {"task": "compare", "candidates": [{"output": first}, {"output": second}], **fields}


def environment(folder, **variables):
    """No vendor key or proxy of the developer's gets in, so no live call can be made."""
    inherited = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
    own = {"SCRIPTED_KEY": VENDOR_KEY, "VENIRE_DATA_DIR": str(Path(folder) / "data")}
    return inherited | own | {name: value for name, value in variables.items() if value is not None}


def write_config(folder, config):
    path = Path(folder) / f"venire-{next(_numbers)}.toml"
    path.write_text("".join(f"{key} = {_toml(value)}\n" for key, value in config.items()))
    return path


def run_venire(folder, *arguments, config=None, env=None, **options):
    """Run a command to its end."""
    line = [*map(str, arguments)]
    if config is not None:
        line += ["--config", str(write_config(folder, config))]
    variables = environment(folder, **env or {})
    if options or not _may_fork(variables):
        command = [sys.executable, "-m", "venire", *line]
        return subprocess.run(command, env=variables, capture_output=True, text=True, **options)
    with tempfile.TemporaryDirectory() as streams:
        stdout, stderr = Path(streams, "stdout"), Path(streams, "stderr")
        status = ForkedVenire(line, env=variables, stdout=stdout, stderr=stderr).wait()
        return subprocess.CompletedProcess(line, status, stdout.read_text(), stderr.read_text())


def _may_fork(variables):
    """Not in a benchmark, and not with settings that only a new interpreter reads."""
    is_tuned = any(name.startswith("PYTHON") for name in variables)
    return "PYTEST_CURRENT_TEST" in os.environ and not is_tuned


class Service:
    def __init__(
        self,
        folder,
        config=None,
        *,
        redis_url=None,
        env=None,
        arguments=(),
        command="serve",
        python=None,
    ):
        """Start the process. Entering waits until it listens, so several can start at once."""
        self._log = Path(folder) / f"service-{next(_numbers)}.log"
        line = [command, "--port=0", *arguments]
        if config is not None:
            line += ["--config", str(write_config(folder, config))]
        variables = environment(folder, REDIS_URL=redis_url, **env or {})
        if _may_fork(variables) and not python:
            self.process = ForkedVenire(line, env=variables, stdout=self._log, stderr=self._log)
            return
        line = [python or sys.executable, "-m", "venire", *line]
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(line, env=variables, stdout=log, stderr=log)

    def __enter__(self):
        try:
            self.url = self.wait_for_log("listening")["url"]
        except BaseException:
            self.kill()
            raise
        self.client = httpx.Client(base_url=self.url, timeout=100, trust_env=False)
        return self

    def __exit__(self, *_):
        self.client.close()
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def evaluate(self, request, **options):
        return self.client.post("/v1/evaluations", json=request, **options)

    @property
    def output(self):
        return self._log.read_text()

    def logs(self, event=None):
        lines = self.output.split("\n")[:-1]
        events = [json.loads(line) for line in lines if line.startswith("{")]
        return [each for each in events if event in (None, each["event"])]

    def wait_for_log(self, event, *, seconds=_START_SECONDS, **fields):
        deadline = time.monotonic() + seconds
        while True:
            has_ended = self.process.poll() is not None
            for each in self.logs(event):
                if fields.items() <= each.items():
                    return each
            if has_ended or time.monotonic() > deadline:
                raise AssertionError(f"no `{event}` line in:\n{self.output[-3000:]}")
            time.sleep(0.02)

    def metric(self, name, **labels):
        """Sum the samples of this name that carry these labels."""
        families = text_string_to_metric_families(self.client.get("/metrics").text)
        return sum(
            sample.value
            for family in families
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )


def _toml(value):
    if isinstance(value, dict):
        members = (f"{json.dumps(k)} = {_toml(v)}" for k, v in value.items() if v is not None)
        return f"{{ {', '.join(members)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False)
