import asyncio
import json
import os
import signal

import pytest
from click.testing import CliRunner

from tests.support.redis_servers import wait_until
from tests.support.service import Service, check, environment, run_venire
from tests.workflows.calibrations.labelling import Calibration, config, labels
from venire import ProblemError, Venire
from venire._cli import main


def write_csv(path, rows, *more):
    lines = [f"{row['candidates'][0]['output']},{row['label']}" for row in rows]
    path.write_text("\n".join(["output,label", *lines, *more]))
    return path


async def confidence_source(tables, **options):
    async with Venire(tables, **options) as venire:
        return (await venire.evaluate(check(calibration="support"))).confidence_source


def test_what_the_command_fits_is_found_by_judge_python_and_serve_and_outlives_a_kill(
    tmp_path, vendor, monkeypatch
):
    file = write_csv(tmp_path / "support.csv", labels(40), "poor item 0,pass", "unlabelled,")
    export = tmp_path / "support.json"

    run = run_venire(tmp_path, "calibrate", file, "--export", export, config=config(vendor))

    assert run.returncode == 0, run.stderr
    assert "support@1: 40 labels" in run.stdout
    assert "Fitted panel" in run.stdout
    assert "Line 42 has the label pass" in run.stderr
    assert "Left out 1 row" in run.stderr
    rows = tmp_path / "rows.jsonl"
    rows.write_text('{"task": "check", "output": "GOOD", "calibration": "support"}')
    judged = run_venire(tmp_path, "judge", rows, "--format=jsonl", config=config(vendor))
    assert '"confidence_source":"calibrated"' in judged.stdout, judged.stderr

    monkeypatch.setattr(os, "environ", environment(tmp_path))
    mounted = config(vendor) | {"calibrations": {"support": {"file": str(export)}}}
    assert asyncio.run(confidence_source(mounted)) == "calibrated"
    assert asyncio.run(confidence_source(config(vendor), private_redis=True)) == "calibrated"
    with pytest.raises(ProblemError, match="private_redis=True") as raised:
        asyncio.run(confidence_source(config(vendor)))
    assert raised.value.code == "store_unavailable"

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


@pytest.fixture
def venire(service):
    """Run a command in this process."""
    handlers = {n: signal.getsignal(n) for n in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}

    def run(*arguments):
        command = [*map(str, arguments), "--url", service.url]
        return CliRunner().invoke(main, command, env={"no_proxy": "*"}, catch_exceptions=False)

    yield run
    for number, handler in handlers.items():
        signal.signal(number, handler)


def test_a_dry_run_stores_nothing_and_counts_the_calls_of_the_fit(venire, tmp_path, vendor, new):
    file = write_csv(tmp_path / "priced.csv", labels(24, start=7000))
    command = ("calibrate", file, "--name", new.name, "--criteria", "Priced.", "--format", "json")
    calls = len(vendor.calls)

    estimate = json.loads(venire(*command, "--dry-run").stdout)

    assert (new.call("GET").status_code, len(vendor.calls)) == (404, calls)
    fit = json.loads(venire(*command).stdout)["fit"]
    assert estimate["usage"]["calls"] == fit["usage"]["calls"] == 72


def test_exported_labels_take_new_criteria_and_keep_who_gave_them(venire, tmp_path, new):
    rows = labels(24, start=7100)
    rows[0] |= {"source": "model", "reviewer": "small", "note": "Unsure."}
    rows[1] |= {"count": 3}
    new.define(criteria="Old.").add(rows)
    exported, file = new.labels(), tmp_path / "export.jsonl"
    file.write_text("\n".join(map(json.dumps, exported)))
    command = ("calibrate", file, "--name", new.name, "--criteria", "New.")

    refused, kept = venire(*command), venire(*command, "--keep-labels")

    assert (refused.exit_code, "`--keep-labels`" in refused.stderr) == (2, True)
    assert "24 already stored" in kept.stderr
    assert new.export()["scope"]["criteria"] == "New."
    assert new.labels() == [row | {"criteria": "New."} for row in exported]


def test_a_files_columns_are_a_labels_fields_only_when_named(venire, tmp_path, new):
    file = tmp_path / "mixed.csv"
    file.write_text("output,label,Source,why\nx,pass,Model,Sure.\n")

    def stored(*options):
        new.call("DELETE")
        run = venire("calibrate", file, "--name", new.name, *options)
        [row] = new.labels()
        return row.get("source"), row.get("note"), "--column source=Source" in run.stderr

    assert stored() == (None, None, True)
    assert stored("--source", "model") == ("model", None, False)
    assert stored("--column", "source=source", "--column", "note=why") == ("model", "Sure.", False)


@pytest.mark.parametrize("name", ["fitted", "fitted@1"])
def test_an_error_that_is_not_certified_is_refused_before_any_call(
    venire, tmp_path, vendor, fitted, name
):
    file = tmp_path / "rows.csv"
    file.write_text(f"output\nGOOD for {name}\n")
    command, calls = ("judge", file, "--calibration", name, "--max-error"), len(vendor.calls)

    run = venire(*command, "0.001")

    assert (run.exit_code, len(vendor.calls)) == (2, calls)
    lowest = fitted.state()["report"]["lowest_error"]
    assert f"Its lowest is {lowest:g}." in run.stderr
    assert venire(*command, lowest).exit_code == 0


def test_a_fit_that_cannot_be_made_ends_with_2_and_keeps_the_labels(tmp_path, service, new):
    file = write_csv(tmp_path / "few.csv", labels(5))

    run = run_venire(tmp_path, "calibrate", file, "--url", service.url, "--name", new.name)

    assert (run.returncode, run.stdout) == (2, "")
    assert "at least 20 labels" in run.stderr
    assert new.state()["labels"] == 5
