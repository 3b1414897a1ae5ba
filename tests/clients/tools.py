"""Installs the tools of the heavy tests from their locks, once, and runs them on loopback only.

They are kept in `VENIRE_TEST_TOOLS`, by default `.venv/tools`.
"""

import os
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TYPESCRIPT = ROOT / "clients" / "typescript"
_TOOLS = Path(os.environ.get("VENIRE_TEST_TOOLS") or ROOT / ".venv" / "tools")
_CONFINEMENT = Path(__file__).with_name("confinement")
_QUIET = {
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
    "DEEPEVAL_UPDATE_WARNING_OPT_IN": "0",
    "DEEPEVAL_DISABLE_DOTENV": "1",
    "PROMPTFOO_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_UPDATE": "1",
    "PROMPTFOO_DISABLE_SHARING": "1",
    "PROMPTFOO_DISABLE_REMOTE_GENERATION": "1",
}


def run(*command, cwd=ROOT, env=None, statuses=(0,)):
    """Return the standard output, or fail with the command."""
    words = [str(word) for word in command]
    if not shutil.which(words[0]):
        pytest.fail(f"{words[0]} is missing. Run: scripts/ensure-programs {words[0]}")
    done = subprocess.run(words, cwd=cwd, env=env, capture_output=True, text=True)
    if done.returncode not in statuses:
        output = done.stdout[-5000:] + done.stderr[-5000:]
        pytest.fail(f"In {cwd}, this failed: {shlex.join(words)}\n{output}", pytrace=False)
    return done.stdout


def confined(home, **variables):
    """The environment of a tool: no key, proxy or setting of the developer's, and no network."""
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "PYTHONPATH": os.pathsep.join(map(str, [_CONFINEMENT, ROOT / "clients" / "python"])),
        "NODE_OPTIONS": f'--require "{_CONFINEMENT / "loopback.cjs"}"',
        **_QUIET,
        **variables,
    }


def python_with(lock, *, is_whole=True):
    """Return the interpreter of an environment that holds what the lock names.

    Where the lock is not whole, pip adds what it lacks.
    """
    folder = _TOOLS / lock.stem
    python = folder / "bin" / "python"
    if not _is_installed(folder, lock):
        venv.create(folder, symlinks=True, clear=True)
        pip(python, "install", *["--no-deps"] * is_whole, "--no-compile", "-r", lock)
        shutil.copy(lock, folder / "installed")
    return python


def pip(python, *arguments):
    return run(sys.executable, "-m", "pip", "--python", python, *arguments)


def node_modules_of(project, *, compiled=()):
    """Only the packages that are named as `compiled` get to run their install scripts."""
    folder, lock = _TOOLS / project.name, project / "package-lock.json"
    if not _is_installed(folder, lock):
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("package.json", lock.name):
            shutil.copy(project / name, folder)
        run("npm", "ci", "--omit=optional", "--ignore-scripts", "--no-audit", cwd=folder)
        # From source, or a binary is fetched that no lock covers. Unoptimised, it builds sooner.
        flags = {"npm_config_build_from_source": "true", "CFLAGS": "-O0", "CXXFLAGS": "-O0"}
        for package in compiled:
            run("npm", "rebuild", package, cwd=folder, env=os.environ | flags)
        shutil.copy(lock, folder / "installed")
    return folder / "node_modules"


def copy_of_typescript_client(folder):
    """Return a copy in which npm's scripts can run, so that the checkout stays clean."""
    copy = folder / "clients" / "typescript"
    shutil.copytree(TYPESCRIPT, copy, ignore=shutil.ignore_patterns("node_modules", "dist"))
    (copy / "node_modules").symlink_to(node_modules_of(TYPESCRIPT))
    return copy


def project_with_typescript_client(folder):
    """Return a new npm project that has installed the packed client, and nothing else."""
    project = folder / "project"
    project.mkdir()
    (project / "package.json").write_text('{"private": true, "type": "module"}')
    run("npm", "pack", "--pack-destination", folder, cwd=copy_of_typescript_client(folder))
    run("npm", "install", "--offline", "--no-audit", next(folder.glob("*.tgz")), cwd=project)
    return project


def _is_installed(folder, lock):
    stamp = folder / "installed"
    return stamp.exists() and stamp.read_bytes() == lock.read_bytes()
