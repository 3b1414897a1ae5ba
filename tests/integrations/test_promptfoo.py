"""The webhook and the JavaScript assertion, as the docs give them, in the real promptfoo."""

import json
from pathlib import Path

import pytest
import yaml

from tests.clients.manual import examples
from tests.clients.panel import DOUBTFUL, REFUSED, RIGHT, WRONG, running_service
from tests.clients.tools import confined, node_modules_of, project_with_typescript_client, run

pytestmark = pytest.mark.heavy

PROMPTFOO = Path(__file__).parent / "tools" / "promptfoo"
TESTS_FAILED = 100


def test_both_assertions_pass_only_on_a_pass(service, tmp_path):
    promptfoo = node_modules_of(PROMPTFOO, compiled=["better-sqlite3"]) / ".bin" / "promptfoo"
    project = project_with_typescript_client(tmp_path)
    snippets = "".join(examples("integrations.md", "yaml", "promptfoo"))
    assertions = yaml.safe_load(snippets.replace("http://127.0.0.1:8000", service.url))
    outputs = [RIGHT, WRONG, DOUBTFUL, REFUSED]
    config = {
        "prompts": ["Which planet is largest?"],
        "providers": ["echo"],
        "defaultTest": {"assert": assertions},
        "tests": [{"providerOutput": o, "vars": {"expected": "THE-GOLD"}} for o in outputs],
    }
    (project / "promptfooconfig.yaml").write_text(yaml.safe_dump(config))

    # The JavaScript assertion goes to a second service, which wants a key.
    with running_service(project, env={"VENIRE_API_KEYS": "team:the-teams-secret-key"}) as keyed:
        variables = {"VENIRE_URL": keyed.url, "VENIRE_API_KEY": "the-teams-secret-key"}
        env = confined(project, WEBHOOK_TIMEOUT="60000", **variables)
        command = [promptfoo, "eval", "--no-cache", "--no-share", "--output", "results.json"]
        run(*command, cwd=project, env=env, statuses=[TESTS_FAILED])

    results = json.loads((project / "results.json").read_text())["results"]["results"]
    results.sort(key=lambda result: result["testIdx"])
    script, webhook = zip(*(r["gradingResult"]["componentResults"] for r in results), strict=True)
    for grades, vendor in ((script, keyed.vendor), (webhook, service.vendor)):
        assert [(grade["pass"], grade["score"]) for grade in grades] == [(True, 1)] + [
            (False, 0)
        ] * 3
        assert "gpt: fail, 90% sure. As shown." in grades[1]["reason"]
        assert grades[2]["reason"].startswith("Abstained (low_confidence)")
        assert all("THE-GOLD" in call.user for call in vendor.calls)
        assert "The answer is true" in vendor.calls[0].system + vendor.calls[0].user
    assert [grade["metadata"]["status"] for grade in script[1:]] == [
        "decided",
        "abstained",
        "failed",
    ]
    assert webhook[3]["reason"] == "Webhook error: Webhook response status: 422"
