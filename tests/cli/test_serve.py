"""Starting and stopping `venire serve`."""

import os
import pty
import socket
import subprocess
import sys

import psutil
import pytest

from tests.support.redis_servers import wait_until
from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import Service, check, environment, fair, judges, run_venire
from tests.support.small_model import SMALL_MODEL, small_gguf


@pytest.fixture
def vendor():
    with ScriptedVendor(fair) as vendor:
        yield vendor


def test_a_config_mistake_stops_start_up_in_one_line(tmp_path):
    ended = run_venire(tmp_path, "serve", config={"judges": {"luna": {"provider": "openai"}}})

    assert ended.returncode == 2
    assert ended.stderr.endswith(".toml: judges.luna.model: is missing. Add it.\n")
    assert ended.stderr.count("\n") == 1


def test_without_keys_it_will_not_listen_beyond_loopback(tmp_path, vendor):
    ended = run_venire(tmp_path, "serve", "--host", "0.0.0.0", config=judges(vendor))

    assert ended.returncode == 2
    assert "VENIRE_API_KEYS" in ended.stderr
    assert "--trust-gateway" in ended.stderr


def test_a_port_in_use_is_named(tmp_path, vendor):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ended = run_venire(tmp_path, "serve", "--port", port, config=judges(vendor))

    assert ended.returncode == 2
    assert f"cannot listen on 127.0.0.1:{port}" in ended.stderr


def test_one_vendor_key_is_enough_and_starting_costs_nothing(tmp_path, vendor):
    variables = {"OPENAI_API_KEY": "scripted", "OPENAI_BASE_URL": vendor.base_url()}
    with Service(tmp_path, env=variables) as service:
        assert (service.client.get("/readyz").status_code, vendor.calls) == (200, [])
        reply = service.evaluate(check()).json()

    assert (reply["verdict"], len(reply["panel"]["seated"])) == ("pass", 2)
    assert [warning["code"] for warning in reply["warnings"]] == ["single_family"]
    assert service.process.returncode == 0


def test_the_private_redis_keeps_the_cache_but_never_outlives_the_service(tmp_path, vendor):
    asked = check()
    with Service(tmp_path, judges(vendor)) as first:
        first.evaluate(asked)
    with Service(tmp_path, judges(vendor)) as second:
        assert second.evaluate(asked).json()["cached"]
        children = psutil.Process(second.process.pid).children(recursive=True)
        assert any(child.name().endswith("-server") for child in children)
        second.kill()
        wait_until(lambda: all(map(has_ended, children)))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_with_no_redis_at_all_it_judges_and_says_so_once(tmp_path, vendor):
    with Service(tmp_path, judges(vendor), env={"PATH": str(tmp_path)}) as service:
        assert [service.evaluate(check()).json()["verdict"] for _ in range(3)] == ["pass"] * 3
        assert len(service.logs("redis_down")) == 1


def test_limits_for_a_misspelt_tenant_are_pointed_out(tmp_path, vendor):
    config = judges(vendor) | {"tenants": {"acme": {}, "acmee": {"daily_spend_usd": 0}, "*": {}}}
    with Service(tmp_path, config, env={"VENIRE_API_KEYS": "acme:key"}) as service:
        [warning] = service.logs("tenant_unused")

    assert "[tenants.acmee]" in warning["detail"]


def test_the_log_is_readable_on_a_terminal(tmp_path, vendor):
    variables = environment(tmp_path, OPENAI_API_KEY="key", OPENAI_BASE_URL=vendor.base_url())
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "venire", "serve", "--port=0"]
    with (
        subprocess.Popen(command, env=variables, stdout=terminal) as process,
        os.fdopen(screen) as lines,
    ):
        os.close(terminal)
        try:
            line = next(line for line in lines if "listening" in line)
        finally:
            process.kill()

    assert "http://127.0.0.1" in line
    assert not line.startswith("{")


@pytest.mark.timeout(600)  # the first run downloads the model
async def test_a_real_model_judges_end_to_end(tmp_path):
    await small_gguf()
    config = {"judges": {"small": {"provider": "local", "model": SMALL_MODEL}}}
    asked = {
        "task": "compare",
        "input": "What is the capital of France?",
        "candidates": [{"output": "Paris."}, {"output": "Bananas are yellow."}],
        "min_confidence": 0,
    }
    with Service(tmp_path, config) as service:
        service.wait_for_log("ready")
        reply = service.evaluate(asked).json()
        mirrored = service.evaluate(asked | {"candidates": asked["candidates"][::-1]}).json()

    assert [(b["outcome"], b["confidence_source"]) for b in reply["ballots"]] == [
        ("vote", "tokens")
    ] * 2
    assert (reply["usage"]["input_tokens"] > 50, reply["usage"]["cost_usd"]) == (True, 0)
    assert mirrored["score"]["adjusted"] == pytest.approx(1 - reply["score"]["adjusted"])


def test_it_is_alive_but_not_ready_while_a_model_is_fetched(tmp_path):
    config = {"judges": {"slow": {"provider": "local", "model": "someone/some-model"}}}
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        variables = {
            "HF_ENDPOINT": f"http://127.0.0.1:{silent_hub.getsockname()[1]}",
            "VENIRE_MODELS_DIR": str(tmp_path / "models"),
        }
        with Service(tmp_path, config, env=variables) as service:
            assert service.client.get("/healthz").status_code == 200
            for response in (service.client.get("/readyz"), service.evaluate(check())):
                assert (response.status_code, response.json()["code"]) == (503, "warming_up")
                assert "retry-after" in response.headers

    assert service.process.returncode == 0


def test_a_model_that_cannot_be_loaded_stops_the_service(tmp_path):
    broken = tmp_path / "broken.gguf"
    broken.write_bytes(b"GGUF but no more")
    config = {"judges": {"broken": {"provider": "local", "model": str(broken)}}}
    ended = run_venire(tmp_path, "serve", "--port=0", config=config)

    assert ended.returncode == 2
    assert "broken.gguf" in ended.stderr
    assert "Traceback" not in ended.stderr
