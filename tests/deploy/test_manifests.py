"""The manifests and the Compose file, as their own tools render them."""

import json
import os
import shutil
import subprocess
import venv
from pathlib import Path

import pytest
import yaml

from tests.deploy.shipped import DEPLOY, ROOT, program

pytestmark = pytest.mark.heavy
VALIDATOR = "kubernetes-validate==1.37.0"  # 100 MB of schemas, so not among the dev packages
OPERATOR_KINDS = {"PrometheusRule", "ServiceMonitor"}  # for which it has none


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def render(folder):
    rendering = run(program("kubectl"), "kustomize", folder)
    assert (rendering.returncode, rendering.stderr) == (0, "")
    return list(yaml.safe_load_all(rendering.stdout))


@pytest.fixture(scope="module")
def resources():
    return render(DEPLOY / "kubernetes")


def of_kind(resources, *kinds):
    return {each["metadata"]["name"]: each for each in resources if each["kind"] in kinds}


def templates(resources):
    workloads = of_kind(resources, "Deployment", "StatefulSet")
    assert len(workloads) == 5
    return {name: each["spec"]["template"] for name, each in workloads.items()}


def chosen(selector, things):
    def matches(labels):
        terms = selector.get("matchExpressions", ())
        return selector.get("matchLabels", {}).items() <= labels.items() and all(
            labels.get(term["key"]) in term["values"] for term in terms
        )

    return {name for name, each in things.items() if matches(each["metadata"]["labels"])}


def test_the_manifests_meet_the_schemas_of_old_and_new_clusters(resources, tmp_path):
    venv.create(tmp_path / "venv", with_pip=True)
    subprocess.run([tmp_path / "venv/bin/pip", "install", "--quiet", VALIDATOR], check=True)

    def validate(documents, version):
        (tmp_path / "all.yaml").write_text(yaml.safe_dump_all(documents))
        validator = tmp_path / "venv/bin/kubernetes-validate"
        return run(validator, "--strict", "-k", version, tmp_path / "all.yaml")

    built_in = [each for each in resources if each["kind"] not in OPERATOR_KINDS]
    for version in "1.27", "1.37":
        outcome = validate(built_in, version)
        assert outcome.returncode == 0, outcome.stdout + outcome.stderr
        assert outcome.stdout.count("passed for resource") == len(built_in)
    api = of_kind(resources, "Deployment")["venire-api"]
    assert validate([api | {"spec": api["spec"] | {"replica": 2}}], "1.37").returncode != 0


def test_every_pod_is_confined_probed_and_given_its_config(resources):
    assert not of_kind(resources, "Secret")
    for name, template in templates(resources).items():
        pod = template["spec"]
        [container] = pod["containers"]
        assert pod["securityContext"]["runAsNonRoot"]
        assert container["securityContext"]["readOnlyRootFilesystem"]
        assert container["securityContext"]["capabilities"] == {"drop": ["ALL"]}
        assert container.keys() >= {"readinessProbe", "livenessProbe", "resources"}
        configs = [each["configMap"]["name"] for each in pod["volumes"] if "configMap" in each]
        assert len(configs) == (name != "venire-postgresql")
        assert set(configs) <= of_kind(resources, "ConfigMap").keys()


def test_every_selector_finds_what_it_is_named_for(resources):
    pods, services = templates(resources), of_kind(resources, "Service")
    for name, service in services.items():
        assert chosen({"matchLabels": service["spec"]["selector"]}, pods) == {name}
    for name, budget in of_kind(resources, "PodDisruptionBudget").items():
        assert chosen(budget["spec"]["selector"], pods) == {name}
    [monitor] = of_kind(resources, "ServiceMonitor").values()
    assert chosen(monitor["spec"]["selector"], services) == {"venire-api", "venire-worker"}


@pytest.mark.parametrize(
    ("pod", "expected"),
    [
        ("venire-api", {"venire-gateway", "prometheus"}),
        ("venire-worker", {"prometheus"}),
        ("venire-redis", {"venire-api", "venire-worker"}),
        ("venire-postgresql", {"venire-api", "venire-worker"}),
    ],
)
def test_only_those_who_must_can_reach_a_pod(resources, pod, expected):
    others = {
        name: {"metadata": {"labels": {"app.kubernetes.io/name": name}}}
        for name in ("prometheus", "stranger")
    }
    pods, admitted = templates(resources) | others, set()
    for policy in of_kind(resources, "NetworkPolicy").values():
        if pod in chosen(policy["spec"]["podSelector"], pods):
            for rule in policy["spec"]["ingress"]:
                admitted.update(*(chosen(peer["podSelector"], pods) for peer in rule["from"]))
    assert admitted == expected


def test_only_judging_pods_may_reach_the_clouds_credentials_and_only_on_request(resources):
    [policy] = render(DEPLOY / "kubernetes" / "machine-identity")

    opened = {
        (peer["ipBlock"]["cidr"], port["port"])
        for rule in policy["spec"]["egress"]
        for peer in rule["to"]
        for port in rule["ports"]
    }
    pods = chosen(policy["spec"]["podSelector"], templates(resources))
    assert pods == {"venire-api", "venire-worker"}
    assert opened == {
        ("169.254.169.254/32", 80),
        ("169.254.170.23/32", 80),
        ("fd00:ec2::23/128", 80),
        ("169.254.169.252/32", 988),
    }
    assert policy["metadata"]["name"] not in of_kind(resources, "NetworkPolicy")


def test_the_documented_overlay_sets_the_image_and_the_config(tmp_path):
    shutil.copytree(DEPLOY, tmp_path / "deploy")
    page = (ROOT / "docs/how-to/deploy.md").read_text()
    (tmp_path / "production").mkdir()
    (tmp_path / "production/kustomization.yaml").write_text(
        page.split("```yaml\n")[1].split("```")[0]
    )
    (tmp_path / "production/venire.toml").write_text("# mine")

    resources = render(tmp_path / "production")
    for name in "venire-api", "venire-worker":
        pod = templates(resources)[name]["spec"]
        config = of_kind(resources, "ConfigMap")[pod["volumes"][0]["configMap"]["name"]]
        assert pod["containers"][0]["image"].startswith("registry.example.com/")
        assert config["data"] == {"venire.toml": "# mine"}


def test_compose_wants_secrets_and_then_publishes_only_on_loopback(tmp_path):
    shutil.copytree(DEPLOY, tmp_path / "deploy", ignore=shutil.ignore_patterns("*.env"))
    folder = tmp_path / "deploy/compose"
    has_plugin = shutil.which("docker") and run("docker", "compose", "version").returncode == 0
    compose = ["docker", "compose"] if has_plugin else [program("docker-compose")]
    variables = {name: os.environ[name] for name in ("PATH", "HOME")}

    def config():
        return run(*compose, "config", "--format=json", cwd=folder, env=variables)

    assert "write-secrets" in config().stderr
    subprocess.run([folder / "write-secrets"], check=True)
    rendering = config()
    assert (rendering.returncode, rendering.stderr) == (0, "")

    services = json.loads(rendering.stdout)["services"]
    ports = {name: each["ports"] for name, each in services.items() if "ports" in each}
    assert ports.keys() == {"gateway", "prometheus", "grafana"}
    assert {port["host_ip"] for each in ports.values() for port in each} == {"127.0.0.1"}
    addresses = [services[name]["networks"]["api"]["ipv4_address"] for name in ("api-1", "api-2")]
    replicas = services["gateway"]["environment"]["GATEWAY_REPLICAS"]
    assert replicas.split() == [f"{address}:8000" for address in addresses]
    for service in services.values():
        assert service["read_only"]
        for volume in service["volumes"]:
            assert volume["type"] == "volume" or Path(volume["source"]).is_dir()
