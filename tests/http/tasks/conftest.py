import pytest

from tests.http.tasks.scripts import wise
from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import JUDGES, Service, judges

HOUSE_RUBRIC = {"criteria": "It rhymes.", "levels": ["No rhyme.", "Some rhyme.", "All rhyme."]}
SPECIALIST = {
    "reply": "prometheus-2",
    "templates": {"compare": "{input} {criteria} A: {response_a} B: {response_b}"},
}


@pytest.fixture(scope="session")
def tasks_vendor():
    with ScriptedVendor() as vendor:
        yield vendor


@pytest.fixture
def vendor(tasks_vendor):
    tasks_vendor.script = wise
    tasks_vendor.calls.clear()
    return tasks_vendor


@pytest.fixture(scope="session")
def tasks_service(tasks_vendor, tmp_path_factory):
    config = judges(tasks_vendor, JUDGES)
    tables = config["judges"]
    tables["odds"] = tables["llama"] | {"token_probabilities": True}
    tables["thrice"] = tables["llama"] | {"samples": 3}
    tables["tuned"] = tables["llama"] | {"specialist": SPECIALIST}
    tables["decisions"] = tables["gpt"] | {"provider": "openai-decisions"}
    panels = {name: {"judges": [name]} for name in ("odds", "thrice", "tuned", "decisions")} | {
        "mixed": {"judges": ["tuned", "gpt"], "quorum": 1},
        "default": {"judges": ["gpt", "claude", "gemini"]},
        "five": {"judges": list(JUDGES)},
        "one": {"judges": ["gpt"]},
        "blind": {"judges": ["llama", "qwen"]},
    }
    config |= {"panels": panels, "rubrics": {"rhyme": HOUSE_RUBRIC}}
    with Service(tmp_path_factory.mktemp("tasks"), config) as service:
        yield service


@pytest.fixture
def service(tasks_service, vendor):
    return tasks_service
