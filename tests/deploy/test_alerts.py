"""Each alert fires on its fault and stays quiet on the nearest thing to it, by `promtool`."""

import re
import subprocess

import yaml

from tests.deploy.shipped import DEPLOY, ROOT, alerts, program, read_yaml

MINUTES = 90


def steady(value):
    return f"{value}+0x{MINUTES}"


def rising(a_minute):
    return f"0+{a_minute}x{MINUTES}"


def lately(before, after, *, minutes):
    return f"{before}+0x{MINUTES - minutes} {after}+0x{minutes}"


def up(job, *replicas):
    return {f'up{{job="venire-{job}", instance="{n}"}}': each for n, each in enumerate(replicas)}


def requests(*, good, bad, status=503, route="/v1/evaluations"):
    return {
        'venire_requests_total{route="/v1/evaluations", status="200"}': rising(good),
        f'venire_requests_total{{route="{route}", status="{status}"}}': rising(bad),
    }


def durations(*, slow_in_100, route="/v1/evaluations"):
    name = f'venire_request_duration_seconds_bucket{{route="{route}", le="%s"}}'
    return {
        name % 30: rising(100 - slow_in_100),
        name % 60: rising(100),
        name % "+Inf": rising(100),
    }


def calls(*, made, failed):
    return {
        'venire_judge_calls_total{judge="a"}': rising(made),
        'venire_judge_errors_total{judge="a", error="timeout"}': rising(failed),
    }


def abstaining(before, after, *, of=100):
    def counts(first, then):
        return f"0+{first}x59 {60 * first}+{then}x30"

    name = 'venire_evaluations_total{task="check", status="%s"}'
    return {
        name % "abstained": counts(before, after),
        name % "decided": counts(of - before, of - after),
    }


def passing(before, after, *, of=100, other="fail"):
    def counts(first, then):
        return f"0+{first}x59 {60 * first}+{then}x30"

    name = 'venire_verdicts_total{monitor="support", verdict="%s"}'
    return {name % "pass": counts(before, after), name % other: counts(of - before, of - after)}


def backlog(rows, **a_minute):
    """As each of two workers reports it."""
    series = {
        f'venire_job_backlog_rows{{kind="batch", instance="{n}"}}': steady(rows) for n in "ab"
    }
    name = 'venire_job_rows_total{kind="batch", outcome="%s"}'
    return series | {name % outcome: rising(pace) for outcome, pace in a_minute.items()}


BREAKER = 'venire_judge_breaker_open{judge="a"}'
COST = 'venire_judge_cost_usd_total{judge="a"}'
REDIS = 'venire_redis_up{instance="a"}'
HISTORY = 'venire_history_up{instance="a"}'
ACROSS_NAMESPACES = {"VenireDown", "VenireNoWorker"}
# alert: (cases in which it fires, cases in which it stays quiet)
CASES = {
    "VenireDown": (
        [up("api", steady(0), steady(0)), up("worker", steady(1))],
        [up("api", steady(0), steady(1))],
    ),
    "VenireReplicaDown": (
        [up("api", steady(0), steady(1)), up("worker", steady(0))],
        [up("api", lately(1, 0, minutes=3))],
    ),
    "VenireErrors": (
        [requests(good=90, bad=10)],
        [
            requests(good=97, bad=3),
            requests(good=1, bad=0.2),
            requests(good=50, bad=50, status=422),
            requests(good=50, bad=50, route="/readyz"),
        ],
    ),
    "VenireSlow": (
        [durations(slow_in_100=10)],
        [durations(slow_in_100=3), durations(slow_in_100=90, route="/v1/batches")],
    ),
    "VenireJudgeDown": (
        [{BREAKER: steady(1)}],
        [{BREAKER: steady(0)}, {BREAKER: lately(0, 1, minutes=2)}],
    ),
    "VenireJudgeFailing": (
        [calls(made=100, failed=30)],
        [calls(made=100, failed=20), calls(made=1, failed=1)],
    ),
    "VenireAbstentionSurge": (
        [abstaining(10, 50), abstaining(0, 40)],
        [abstaining(40, 40), abstaining(10, 20), abstaining(0, 1, of=1)],
    ),
    "VenirePassRateFalling": (
        [passing(90, 50), passing(100, 60), passing(9, 0, of=10)],
        [
            passing(40, 40),
            passing(90, 82),
            passing(50, 90),
            passing(5, 0, of=5),
            passing(90, 50, other="failed"),
        ],
    ),
    "VenireCalibrationDrift": (
        [{"venire_calibrations_alerting": steady(1)}],
        [{"venire_calibrations_alerting": steady(0)}],
    ),
    "VenireCalibrationStale": (
        [{"venire_calibrations_stale": steady(1)}],
        [{"venire_calibrations_stale": lately(0, 1, minutes=10)}],
    ),
    "VenireSpendHigh": ([{COST: rising(1)}], [{COST: rising(0.7)}]),
    "VenireSpendCapReached": (
        [{'venire_problems_total{code="spend_cap_reached"}': rising(1)}],
        [
            {'venire_problems_total{code="spend_cap_reached"}': steady(9)},
            {'venire_problems_total{code="rate_limited"}': rising(1)},
        ],
    ),
    "VenireRedisDown": (
        [{REDIS: steady(0), 'venire_redis_up{instance="b"}': steady(1)}],
        [{REDIS: steady(1)}, {REDIS: lately(1, 0, minutes=1)}],
    ),
    "VenireHistoryDown": (
        [{HISTORY: steady(0), 'venire_history_up{instance="b"}': steady(1)}],
        [{HISTORY: steady(1)}, {HISTORY: lately(1, 0, minutes=2)}],
    ),
    "VenireHistoryDropped": (
        [{"venire_history_dropped_total": lately(0, 1, minutes=2)}],
        [{"venire_history_dropped_total": lately(0, 9, minutes=30)}],
    ),
    "VenireNoWorker": (
        [up("worker", steady(0)), up("api", steady(1))],
        [up("worker", steady(0), steady(1))],
    ),
    "VenireBatchBacklog": (
        [backlog(200_000, decided=300, postponed=900)],
        [backlog(200_000, decided=600), backlog(10, decided=0)],
    ),
    "VenireBatchStalled": (
        [backlog(10), backlog(10, decided=0, postponed=5)],
        [backlog(0, decided=0), backlog(10, decided=1)],
    ),
}


def promtool(*arguments):
    run = subprocess.run([program("promtool"), *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def unit_test(cases, *, minutes):
    """Run cases side by side, each in a namespace of its own: promtool is slow to start one."""
    series, expectations = [], []
    for alert, namespace, inputs, fires in cases:
        for name, values in inputs.items():
            metric, _, labels = name.removesuffix("}").partition("{")
            series.append(
                {"series": f'{metric}{{namespace="{namespace}", {labels}}}', "values": values}
            )
        where = f'alertname="{alert}", alertstate="firing", namespace=~"{namespace}|"'
        samples = [{"labels": "{}", "value": 1}] if fires else []
        expectations.append(
            {
                "expr": f"group(ALERTS{{{where}}})",
                "eval_time": f"{minutes}m",
                "exp_samples": samples,
            }
        )
    return {"interval": "1m", "input_series": series, "promql_expr_test": expectations}


def test_prometheus_accepts_the_config_and_its_rules():
    promtool("check", "config", "--lint-fatal", DEPLOY / "prometheus/prometheus.yml")


def test_each_alert_fires_on_its_fault_and_on_no_less(tmp_path):
    assert CASES.keys() == alerts().keys()
    cases = [
        (alert, f"{alert}-{'fires' if fires else 'quiet'}-{number}", inputs, fires)
        for alert, (faults, calms) in CASES.items()
        for fires, each in ((True, faults), (False, calms))
        for number, inputs in enumerate(each, start=1)
    ]
    tests = [unit_test([case], minutes=12) for case in cases if case[0] in ACROSS_NAMESPACES]
    tests.append(
        unit_test([case for case in cases if case[0] not in ACROSS_NAMESPACES], minutes=MINUTES)
    )
    suite = {"rule_files": [str(DEPLOY / "prometheus/rules.yml")], "tests": tests}
    (tmp_path / "suite.yml").write_text(yaml.safe_dump(suite))
    promtool("test", "rules", tmp_path / "suite.yml")


def test_each_alert_points_to_its_entry_in_the_runbook():
    entries = re.findall(
        r"^## (Venire\w+)$", (ROOT / "docs/how-to/runbook.md").read_text(), re.MULTILINE
    )
    assert entries == list(alerts())
    for name, rule in alerts().items():
        assert rule["annotations"]["runbook"] == f"docs/how-to/runbook.md#{name.lower()}"


def test_kubernetes_has_the_same_rules():
    wrapped = read_yaml("kubernetes/monitoring/rules.yaml")["spec"]
    assert wrapped == read_yaml("prometheus/rules.yml"), "run kubernetes/monitoring/write-rules"
