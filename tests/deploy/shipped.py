"""The files under deploy/, as data, and the programs that read them."""

import json
import os
import shutil
import tomllib
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
_FROM_APT = "scripts/ensure-programs redis nginx prometheus"
_FROM_CONDA = "micromamba create -y -p DIR -c conda-forge {}, and add DIR/bin to PATH"
_INSTALL = {
    "nginx": _FROM_APT,
    "prometheus": _FROM_APT,
    "promtool": _FROM_APT,
    "kubectl": _FROM_CONDA.format("kubernetes-client"),
    "docker-compose": _FROM_CONDA.format("docker-compose"),
}


def program(name):
    path = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    return path or pytest.fail(f"{name} is missing. Run: {_INSTALL[name]}", pytrace=False)


def read_yaml(path):
    return yaml.safe_load((DEPLOY / path).read_text())


def service_config():
    return tomllib.loads((DEPLOY / "service/venire.toml").read_text())


def compose_service(name):
    return read_yaml("compose/compose.yaml")["services"][name]


def alerts():
    groups = read_yaml("prometheus/rules.yml")["groups"]
    return {rule["alert"]: rule for group in groups for rule in group["rules"]}


def dashboard():
    return json.loads((DEPLOY / "grafana/dashboards/venire.json").read_text())
