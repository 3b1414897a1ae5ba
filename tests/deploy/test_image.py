"""The Dockerfile's own steps, run in a clean folder instead of a container."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.deploy.processes import API_KEYS, bearer, is_listening, lasting_ports
from tests.deploy.shipped import ROOT
from tests.support.redis_servers import HOST, wait_until
from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import check, environment, fair, judges, write_config


class Image:
    """Every stage shares one root, under which the Dockerfile's absolute paths are moved."""

    def __init__(self, root):
        self.root = self.folder = root
        self.variables, self.arguments, self.settings, self.skipped = {}, {}, {}, []
        self.path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        lines = (ROOT / ".dockerignore").read_text().split()
        self.context = {line.removeprefix("!") for line in lines if line.startswith("!")}

    def build(self):
        text = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
        text = re.sub(r"(?<![\w/])/(?=opt|source|data)", f"{self.root}/", text)
        for instruction, rest in re.findall(r"^([A-Z]+) +(.*)", text, re.MULTILINE):
            self._follow(instruction, rest)

    def _follow(self, instruction, rest):
        match instruction, rest.split():
            case "ARG" | "ENV", _:
                pairs = shlex.split(rest)
                table = self.arguments if instruction == "ARG" else self.variables
                table.update(pair.replace("$PATH", os.defpath).split("=", 1) for pair in pairs)
            case "WORKDIR", [folder]:
                self.folder = Path(folder)
                self.folder.mkdir(parents=True)
            case "COPY", [stage, source, target] if stage.startswith("--from="):
                assert source == target
                self._keep_only(Path(target))
            case "COPY", [*sources, target]:
                for source in sources:
                    assert source in self.context, ".dockerignore leaves it out"
                    copy = shutil.copytree if (ROOT / source).is_dir() else shutil.copy
                    copy(ROOT / source, self.folder / target)
            case "RUN", ["apt-get", *_]:
                self.skipped.append(rest)
            case "RUN", _:
                variables = os.environ | self.arguments | {"PATH": self.path}
                subprocess.run(["sh", "-c", rest], cwd=self.folder, env=variables, check=True)
            case _:
                self.settings[instruction] = rest

    def _keep_only(self, kept):
        """The last stage has nothing of the first but what it copies."""
        for each in [*self.root.iterdir(), *kept.parent.iterdir()]:
            if not kept.is_relative_to(each):
                shutil.rmtree(each)


@pytest.mark.heavy
def test_the_dockerfile_installs_a_service_that_starts_guarded_and_stops_cleanly(tmp_path):
    image = Image(tmp_path / "root")
    image.build()
    assert len(image.skipped) == 1, "only the system's packages and the user are left out"
    assert "libgomp1" in image.skipped[0]
    extras = "import botocore.auth, google.auth.transport.requests, pyarrow.parquet"
    subprocess.run(["python", "-c", extras], env=image.variables, check=True)
    command = json.loads(image.settings["ENTRYPOINT"]) + json.loads(image.settings["CMD"])
    [port] = lasting_ports(1)
    probe = json.loads(image.settings["HEALTHCHECK"].partition("CMD")[2].replace("8000", str(port)))

    with ScriptedVendor(fair) as vendor:
        config = write_config(tmp_path, judges(vendor))
        variables = environment(tmp_path, VENIRE_CONFIG=str(config)) | image.variables
        keyless = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=90)
        assert keyless.returncode == 2
        assert "VENIRE_API_KEYS" in keyless.stderr
        assert subprocess.run(probe, env=variables, capture_output=True).returncode != 0

        variables["VENIRE_API_KEYS"] = API_KEYS
        command += [f"--host={HOST}", f"--port={port}"]
        with subprocess.Popen(command, env=variables, cwd=image.root) as process:
            try:
                wait_until(lambda: is_listening(port), seconds=90)
                wait_until(lambda: subprocess.run(probe, env=variables).returncode == 0)
                url = f"http://{HOST}:{port}/v1/evaluations"
                reply = httpx.post(
                    url, json=check(), headers=bearer("acme"), trust_env=False, timeout=60
                )
                assert reply.json()["verdict"] == "pass"
            finally:
                process.terminate()
        assert process.returncode == 0
