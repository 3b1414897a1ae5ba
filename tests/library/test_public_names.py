import subprocess
import sys

import pytest

import venire


def test_the_public_names_are_these_and_each_is_documented():
    assert venire.__all__ == [
        "Candidate",
        "ConfigError",
        "Evaluation",
        "EvaluationRequest",
        "Judge",
        "ProblemError",
        "Results",
        "RowResult",
        "Venire",
        "VenireError",
        "__version__",
    ]
    assert all(getattr(venire, name).__doc__ for name in venire.__all__)
    assert not hasattr(venire, "Evaluator")
    methods = [name for name in dir(venire.Venire) if not name.startswith("_")]
    assert methods == ["evaluate", "evaluate_many"]


@pytest.mark.parametrize("arguments", [["-c", "import venire"], ["-m", "venire", "--help"]])
def test_starting_loads_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", *arguments]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "venire" in loaded
    assert not loaded & {"litestar", "numpy", "scipy", "redis", "aiohttp"}
