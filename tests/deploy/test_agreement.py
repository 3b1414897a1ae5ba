"""The figures that the deployment repeats agree with the service's own."""

import re
import shutil
import subprocess
from urllib.parse import urlsplit

import msgspec
import pytest
import yaml

from tests.deploy.shipped import DEPLOY, compose_service, read_yaml, service_config
from venire._http.incoming import _MAX_SILENCE_SECONDS
from venire._http.server import _KEEP_ALIVE_SECONDS
from venire._schema.api.request import EvaluationRequest
from venire._schema.config.tables import ConfigFile
from venire._service.settings.api_keys import read_api_keys

CONFIG = msgspec.convert(service_config(), ConfigFile)
CLOSING_SECONDS = 5  # after the drain, to cache calls and hand back rows


def directive(name, file="nginx.conf"):
    [value] = re.findall(
        rf"^ *{name} ([^;]+);", (DEPLOY / "gateway" / file).read_text(), re.MULTILINE
    )
    return value


def seconds(text):
    return int(text.removesuffix("s"))


def pod(name):
    deployment = next(yaml.safe_load_all((DEPLOY / f"kubernetes/base/{name}.yaml").read_text()))
    return deployment["spec"]["template"]["spec"]


@pytest.mark.parametrize(
    ("file", "limit"), [("repeatable.conf", "max_body_bytes"), ("nginx.conf", "max_batch_bytes")]
)
def test_the_gateway_takes_the_bodies_that_the_service_takes(file, limit):
    megabytes = int(directive("client_max_body_size", file).removesuffix("m"))
    assert megabytes * 2**20 == getattr(CONFIG.limits, limit)


def test_the_gateway_sets_the_header_that_the_service_believes():
    assert directive(f"proxy_set_header {CONFIG.server.tenant_header}") == "$tenant"


def test_the_gateway_closes_idle_connections_first():
    assert seconds(directive("keepalive_timeout")) < _KEEP_ALIVE_SECONDS


def test_the_service_times_out_before_the_gateway():
    fields = msgspec.json.schema(EvaluationRequest)["$defs"]["EvaluationRequest"]["properties"]
    longest = max(each.get("maximum", 0) for each in fields["timeout_seconds"]["anyOf"])
    assert seconds(directive("proxy_read_timeout")) > longest > 0
    assert seconds(directive("client_body_timeout")) > _MAX_SILENCE_SECONDS


@pytest.mark.parametrize(
    ("service", "deployment"), [("api-1", "api"), ("api-2", "api"), ("worker", "worker")]
)
def test_a_replica_starts_alike_in_both_and_is_not_killed_while_it_drains(service, deployment):
    drain = CONFIG.server.drain_delay_seconds + CONFIG.server.drain_timeout_seconds
    assert seconds(compose_service(service)["stop_grace_period"]) >= drain + CLOSING_SECONDS
    assert pod(deployment)["terminationGracePeriodSeconds"] >= drain + CLOSING_SECONDS
    assert pod(deployment)["containers"][0]["args"] == compose_service(service)["command"]


def test_the_gateway_drains_for_longer_than_a_replica_and_is_not_killed_meanwhile():
    drain = seconds(directive("worker_shutdown_timeout"))
    _, delay = pod("gateway")["containers"][0]["lifecycle"]["preStop"]["exec"]["command"]
    assert drain > CONFIG.server.drain_timeout_seconds
    assert seconds(compose_service("gateway")["stop_grace_period"]) > drain
    assert pod("gateway")["terminationGracePeriodSeconds"] > int(delay) + drain


def test_the_autoscaler_asks_for_what_the_adapter_serves_and_acts_before_shedding():
    wanted = read_yaml("kubernetes/base/autoscaler.yaml")["spec"]["metrics"][0]["pods"]
    [rule] = read_yaml("kubernetes/monitoring/adapter-values.yaml")["rules"]["custom"]
    assert wanted["metric"]["name"] == rule["name"]["as"]
    assert 2 * int(wanted["target"]["averageValue"]) < CONFIG.limits.max_in_flight


def test_grafana_is_given_the_dashboard_and_a_prometheus_that_it_can_reach():
    grafana = compose_service("grafana")
    [source] = read_yaml("grafana/provisioning/datasources/prometheus.yml")["datasources"]
    [provider] = read_yaml("grafana/provisioning/dashboards/venire.yml")["providers"]
    scrape_interval = read_yaml("prometheus/prometheus.yml")["global"]["scrape_interval"]

    assert f"../grafana/dashboards:{provider['options']['path']}:ro" in grafana["volumes"]
    assert set(grafana["networks"]) & set(
        compose_service(urlsplit(source["url"]).hostname)["networks"]
    )
    assert source["jsonData"]["timeInterval"] == scrape_interval


def test_secrets_are_new_for_each_copy_private_and_never_overwritten(tmp_path):
    def write(folder):
        folder.mkdir(exist_ok=True)
        subprocess.run([shutil.copy(DEPLOY / "compose/write-secrets", folder)], check=True)
        assert (folder / ".env").stat().st_mode & 0o077 == 0
        return dict(line.split("=") for line in (folder / ".env").read_text().split())

    first, again, other = write(tmp_path / "a"), write(tmp_path / "a"), write(tmp_path / "b")
    assert first == again
    assert len({*first.values(), *other.values()}) == 8
    (tmp_path / "a/.env").write_text("REDIS_PASSWORD=older")
    older = write(tmp_path / "a")
    assert (older["REDIS_PASSWORD"], len(older["POSTGRES_PASSWORD"])) == ("older", 48)
    assert [len(key) for key in read_api_keys(first["VENIRE_API_KEYS"])] == [48]
