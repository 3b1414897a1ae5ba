"""The assertion, in the pytest that runs it."""

import pytest

from tests.clients.panel import DOUBTFUL, REFUSED, RIGHT, WRONG
from venire_client import AbstainedError, PanelError
from venire_client.integrations.pytest import assert_passes


def test_a_pass_returns_the_evaluation(service):
    assert assert_passes(RIGHT, criteria="It is true.").verdict == "pass"


def test_a_fail_prints_each_judges_justification_at_the_callers_line(client):
    with pytest.raises(AssertionError) as caught:
        assert_passes(WRONG, client=client)

    assert "claude: fail, 90% sure. As shown." in str(caught.value)
    assert [entry.path.name for entry in caught.traceback.filter(caught)] == ["test_pytest.py"]


@pytest.mark.parametrize(("output", "error"), [(DOUBTFUL, AbstainedError), (REFUSED, PanelError)])
def test_an_abstention_and_a_failure_neither_pass_nor_look_like_a_fail(client, output, error):
    with pytest.raises(error, match="gemini: ") as caught:
        assert_passes(output, client=client)

    assert not isinstance(caught.value, AssertionError)


def test_a_score_passes_by_its_mark(client):
    assert assert_passes(RIGHT, client=client, pass_mark=4).verdict == 5
    with pytest.raises(AssertionError, match="Verdict: 1"):
        assert_passes(WRONG, client=client, pass_mark=4)
    with pytest.raises(ValueError, match="pass_mark"):
        assert_passes(RIGHT, client=client, scale=(1, 5))
