"""`venire label`."""

import signal

import httpx
import pytest

from tests.support.redis_servers import wait_until
from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import Service, fair, judges, run_venire
from venire._panel.calibrated.scope import best_defaults


@pytest.fixture(scope="module")
def vendor():
    with ScriptedVendor(fair) as vendor:
        yield vendor


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "my replies.csv"
    path.write_text("question,answer\n" + "".join(f"q{n},GOOD {n}\n" for n in range(8)))
    return str(path)


def test_it_serves_the_queue_and_a_second_run_goes_on_from_there(tmp_path, vendor, file):
    def sitting(*options):
        arguments = [file, "--yes", "--no-browser", *options]
        command = Service(tmp_path, judges(vendor), command="label", arguments=arguments)
        try:
            wait_until(lambda: "Ctrl-C stops" in command.output, seconds=90)
            page = command.output.split("Label them at ")[1].split()[0]
            root, _, view = page.partition("/#/")
            assert view == "review/my-replies"
            path = f"{root}/v1/calibrations/my-replies"
            with httpx.Client(base_url=path, timeout=90, trust_env=False) as client:
                wait_until(
                    lambda: client.get("review").json()["judging"]["judged"] == 8, seconds=60
                )
                queue = client.get("review").json()
                client.post(
                    f"review/{queue['items'][0]['id']}", json={"label": 4}
                ).raise_for_status()
                scope = client.get(path).json()["scope"]
            command.process.send_signal(signal.SIGINT)
            assert command.process.wait(60) == 0
        finally:
            command.kill()
        return queue["waiting"], scope["task"], scope["criteria"], scope["target_error"]

    first = sitting("--task", "score", "--criteria", "Kind.", "--target-error", "10%")
    assert (first, sitting()) == ((8, "score", "Kind.", 0.1), (7, "score", "Kind.", 0.1))


def test_nothing_is_stored_or_spent_until_the_cost_is_accepted(tmp_path, vendor, file):
    with Service(tmp_path, judges(vendor)) as service:
        line, calls = ["label", file, "--url", service.url, "--no-browser"], len(vendor.calls)
        unasked = run_venire(tmp_path, *line, input="")
        assert (unasked.returncode, "24 calls" in unasked.stderr) == (2, True)
        assert "--yes" in unasked.stderr
        assert service.client.get("/v1/calibrations").json()["calibrations"] == []
        assert len(vendor.calls) == calls

        accepted = run_venire(tmp_path, *line, "--yes", "--size", "5")
        assert accepted.stdout == f"Label them at {service.url}/#/review/my-replies\n"
        assert "5 to label" in accepted.stderr
        scope = service.client.get("/v1/calibrations/my-replies").json()["scope"]
        assert best_defaults("check").items() <= scope.items()

        other = run_venire(tmp_path, *line, "--yes", "--criteria", "Another question.")
        assert (other.returncode, "`criteria`" in other.stderr) == (2, True)
