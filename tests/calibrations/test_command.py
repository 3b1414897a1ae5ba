import json

from tests.calibrations.labelling import Calibration, config, labels
from tests.support.redis_servers import wait_until
from tests.support.service import Service, run_venire


def write_csv(path, rows, *more):
    lines = [f"{row['candidates'][0]['output']},{row['label']}" for row in rows]
    path.write_text("\n".join(["output,label", *lines, *more]))
    return path


def test_what_the_command_fits_is_found_by_judge_and_serve_and_outlives_a_kill(tmp_path, vendor):
    file = write_csv(tmp_path / "support.csv", labels(40), "poor item 0,pass", "unlabelled,")
    export = tmp_path / "support.json"

    run = run_venire(tmp_path, "calibrate", file, "--export", export, config=config(vendor))

    assert run.returncode == 0, run.stderr
    assert "support@1: 41 labels" in run.stdout
    assert "Fitted panel" in run.stdout
    assert "Line 42 has the label pass" in run.stderr
    assert "Left out 1 row" in run.stderr
    rows = tmp_path / "rows.jsonl"
    rows.write_text('{"task": "check", "output": "GOOD", "calibration": "support"}')
    judged = run_venire(tmp_path, "judge", rows, "--format=jsonl", config=config(vendor))
    assert '"confidence_source":"calibrated"' in judged.stdout, judged.stderr

    with Service(tmp_path, config(vendor)) as service:
        support = Calibration(service, "support")
        wait_until(lambda: support.call("GET").is_success)
        assert support.export() == json.loads(export.read_text())
        support.add(labels(5, start=40))
        service.kill()
    with Service(tmp_path, config(vendor)) as service:
        support = Calibration(service, "support")
        state = wait_until(lambda: (reply := support.call("GET")).is_success and reply.json())
        assert (state["state"], state["labels"]) == ("ready", 45)


def test_a_fit_that_cannot_be_made_ends_with_2_and_keeps_the_labels(tmp_path, service, new):
    file = write_csv(tmp_path / "few.csv", labels(5))

    run = run_venire(tmp_path, "calibrate", file, "--url", service.url, "--name", new.name)

    assert (run.returncode, run.stdout) == (2, "")
    assert "at least 20 labels" in run.stderr
    assert new.state()["labels"] == 5
