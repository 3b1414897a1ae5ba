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
    snippets = "".join(examples("how-to/integrations.md", "yaml", "promptfoo"))
    assertions = yaml.safe_load(snippets.replace("http://127.0.0.1:8000", service.url))
    negated = [each | {"type": f"not-{each['type']}"} for each in assertions]
    outputs = [RIGHT, WRONG, DOUBTFUL, REFUSED]
    config = {
        "prompts": ["Which planet is largest?"],
        "providers": ["echo"],
        "tests": [
            {"providerOutput": output, "vars": {"expected": "THE-GOLD"}, "assert": [assertion]}
            for assertion in [*assertions, *negated]
            for output in outputs
        ],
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
    script, webhook, not_script, not_webhook = (results[at : at + 4] for at in range(0, 16, 4))
    for tests, vendor in ((script, keyed.vendor), (webhook, service.vendor)):
        assert [(test["success"], test["score"]) for test in tests] == [(True, 1)] + [
            (False, 0)
        ] * 3
        assert "gpt: fail, 90% sure. As shown." in tests[1]["gradingResult"]["reason"]
        assert all("THE-GOLD" in call.user for call in vendor.calls)
        assert "The answer is true" in vendor.calls[0].system + vendor.calls[0].user
    # Errors, not grades: this version inverts no grade of a script, but later ones do.
    for tests in (script, not_script):
        assert "Abstained (low_confidence)" in tests[2]["error"]
        assert "Failed: item_rejected" in tests[3]["error"]
        assert [(test["success"], test.get("gradingResult")) for test in tests[2:]] == [
            (False, None)
        ] * 2
    assert [test["success"] for test in not_webhook] == [False, True, False, False]
    assert [test["gradingResult"]["reason"] for test in webhook[2:]] == [
        f"Webhook error: Webhook response status: {status}" for status in (409, 422)
    ]
