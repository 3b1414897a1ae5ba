"""The reward functions, called with the arguments of TRL 1.20 and verl 0.9. No trainer runs."""

import json

import httpx
import numpy as np
import pytest

from tests.clients.panel import DOUBTFUL, QUESTION, REFUSED, RIGHT, WRONG
from venire_client import Client, InvalidRequestError, VenireError
from venire_client.integrations.rewards import trl_reward, verl_reward


class Recorder(httpx.HTTPTransport):
    def __init__(self):
        super().__init__()
        self.sent = []

    def handle_request(self, request):
        self.sent.append(json.loads(request.content))
        return super().handle_request(request)


def as_trl_calls(reward, prompts, completions, **more):
    ids = [[1]] * len(prompts)
    return reward(
        prompts=prompts, completions=completions, completion_ids=ids, trainer_state=None, **more
    )


def test_trl_gets_the_adjusted_score_or_none(client):
    reward, logged = trl_reward(name="helpful", client=client), {}
    completions = [RIGHT, WRONG, RIGHT, DOUBTFUL, REFUSED]

    rewards = as_trl_calls(reward, [QUESTION] * 5, completions, log_metric=logged.__setitem__)

    assert rewards == pytest.approx([0.9, 0.1, 0.9, None, None])
    assert logged == {"helpful/abstained": 0.2, "helpful/failed": 0.2}
    assert reward.__name__ == "helpful"


def test_a_checklist_rewards_its_verdict(client):
    checklist = [{"name": "true", "criteria": "True."}, {"name": "short", "criteria": "Short."}]
    reward = trl_reward(client=client, checklist=checklist, pass_mark=0.5)

    assert as_trl_calls(reward, [QUESTION] * 3, [RIGHT, WRONG, DOUBTFUL]) == [1, 0, None]


def test_one_prompts_completions_share_a_seat_key(service):
    prompts = [[{"role": "user", "content": text}] for text in (QUESTION, QUESTION, "Another?")]
    completions = [[{"role": "assistant", "content": text}] for text in (RIGHT, WRONG, RIGHT)]
    recorder = Recorder()
    with Client(transport=recorder) as client:
        reward = trl_reward(client=client, scale=(1, 5), reference_column="gold", concurrency=1)
        rewards = as_trl_calls(reward, prompts, completions, gold=["x", "y", "z"])

    first, second, other = (request["seat_key"] for request in recorder.sent)
    assert rewards == [5, 1, 5]
    assert first == second != other
    assert [request["reference"] for request in recorder.sent] == ["x", "y", "z"]


def test_training_stops_where_it_would_get_no_signal(client):
    with pytest.raises(VenireError, match="No completion could be judged"):
        as_trl_calls(trl_reward(client=client), [QUESTION], [REFUSED])
    with pytest.raises(ValueError, match="no column 'gold'"):
        as_trl_calls(trl_reward(client=client, reference_column="gold"), [QUESTION], [RIGHT])
    with pytest.raises(InvalidRequestError, match="unknown_panel"):
        verl_reward(client=client, unscored_reward=0, panel="no")("", RIGHT, "", {"question": "?"})
    with pytest.raises(ValueError, match="prompt_key"):
        verl_reward(client=client, unscored_reward=0)("set", RIGHT, "Jupiter")


@pytest.mark.parametrize(
    ("solution", "expected"),
    [
        (RIGHT, {"score": 0.9, "abstained": 0, "failed": 0}),
        ("", {"score": 0, "abstained": 0, "failed": 0}),
        (DOUBTFUL, {"score": 0.25, "abstained": 1, "failed": 0}),
        (REFUSED, {"score": 0.25, "abstained": 0, "failed": 1}),
    ],
)
def test_verl_always_gets_the_same_keys_with_the_unscored_flagged(client, solution, expected):
    compute_score = verl_reward(client=client, unscored_reward=0.25)

    result = compute_score(
        data_source="planets",
        solution_str=solution,
        ground_truth=np.array(["Jupiter", "Jove"]),
        extra_info={"question": QUESTION, "index": np.int64(3)},
    )

    assert result == pytest.approx(expected)
