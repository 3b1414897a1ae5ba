"""scripts/ensure-programs, with a package manager that only records what it is asked."""

import shutil
import subprocess

import pytest

from tests.deploy.shipped import ROOT


@pytest.fixture
def ensure(tmp_path):
    """Run a copy whose /usr/sbin is `tmp_path`, with nothing else on PATH."""
    script = tmp_path / "ensure-programs"
    script.write_text(
        (ROOT / "scripts/ensure-programs").read_text().replace("/usr/sbin", str(tmp_path))
    )
    for name in "sed", "rm", "chmod":
        (tmp_path / name).symlink_to(shutil.which(name))

    def run(*programs, user=0, status=0):
        stand_ins = {
            "id": f"echo {user}",
            "apt-get": f'[ $1 = update ] && exit; policy-rc.d; echo "policy $? $*"; exit {status}',
            "systemctl": f'echo "$*" >>{tmp_path}/units',
        }
        for name, body in stand_ins.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        command, variables = ["/bin/sh", script, *programs], {"PATH": str(tmp_path)}
        return subprocess.run(command, env=variables, capture_output=True, text=True)

    return run


def test_only_what_is_missing_is_installed_and_no_daemon_starts_now_or_at_boot(ensure, tmp_path):
    output = ensure("redis", "sed", "nginx").stdout
    assert output == "policy 101 install -y -qq --no-install-recommends redis-server nginx\n"
    assert (tmp_path / "units").read_text() == "disable redis-server\ndisable nginx\n"
    assert not (tmp_path / "policy-rc.d").exists()


def test_a_failed_install_fails_and_leaves_the_system_as_it_was(ensure, tmp_path):
    assert ensure("nginx", status=100).returncode == 100
    assert not (tmp_path / "policy-rc.d").exists()


def test_a_policy_of_the_systems_own_is_kept(ensure, tmp_path):
    (tmp_path / "policy-rc.d").write_text("mine")
    assert ensure("nginx").returncode == 0
    assert (tmp_path / "policy-rc.d").read_text() == "mine"


def test_without_root_the_command_is_printed(ensure, tmp_path):
    run = ensure("sed", "nginx", user=1000)
    assert (run.returncode, run.stdout) == (1, "")
    assert f"sudo {tmp_path}/ensure-programs nginx" in run.stderr
