"""The reward functions, called with the arguments of TRL 1.20 and verl 0.9."""

import json
import math
import pickle

import httpx
import numpy as np
import pytest

from tests.clients.panel import DOUBTFUL, QUESTION, REFUSED, RIGHT, WRONG
from tests.support.service import vote
from venire_client import Client, InvalidRequestError, VenireError
from venire_client.integrations.rewards import trl_reward, verl_batch_reward, verl_reward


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

    assert rewards == pytest.approx([0.9, 0.1, 0.9, 0.55, None])
    assert logged.pop("helpful/cost_usd") > 0
    assert logged == {"helpful/leaned": 0.2, "helpful/abstained": 0, "helpful/failed": 0.2}
    assert reward.__name__ == "helpful"


def test_there_is_no_reward_below_a_bar_that_was_set_or_without_a_leaning(client, service):
    strict = trl_reward(client=client, min_confidence=0.7)
    assert as_trl_calls(strict, [QUESTION] * 2, [RIGHT, DOUBTFUL]) == pytest.approx([0.9, None])

    service.vendor.script = vote("cannot_judge")
    assert as_trl_calls(trl_reward(client=client, cache="off"), [QUESTION], [RIGHT]) == [None]


def test_together_each_judge_is_called_once_for_a_prompts_completions(client, service):
    completions = [f"{text} {n}" for n, text in enumerate([RIGHT, WRONG, WRONG, DOUBTFUL] * 2)]
    reward, logged = trl_reward(client=client, together=True, cache="off"), {}

    rewards = as_trl_calls(reward, [QUESTION] * 8, completions, log_metric=logged.__setitem__)

    assert (rewards, len(service.vendor.calls)) == ([5, 1, 1, 5] * 2, 3)
    assert logged["venire/cost_usd"] == pytest.approx(3 * (100 * 1 + 20 * 5) / 1e6)


def test_together_keeps_prompts_apart_and_splits_a_group_of_more_than_eight(client, service):
    prompts = [QUESTION, "Another?"] * 2 + [QUESTION] * 7
    completions = [f"{WRONG if n % 3 else RIGHT} {n}" for n in range(11)]

    rewards = as_trl_calls(trl_reward(client=client, together=True), prompts, completions)

    assert rewards == [1 if n % 3 else 5 for n in range(11)]
    sizes = [len(call.schema["required"]) for call in service.vendor.calls]
    assert sorted(sizes) == [2] * 3 + [4] * 3 + [5] * 3


def test_one_refused_completion_leaves_the_rest_of_its_group_their_rewards(client):
    reward = trl_reward(client=client, together=True)

    assert as_trl_calls(reward, [QUESTION] * 3, [RIGHT, REFUSED, WRONG]) == [5, None, 1]


@pytest.mark.parametrize(
    ("completions", "expected"),
    [
        ([WRONG, RIGHT, f"{RIGHT} Yes."], [0, 0.75, 0.75]),
        ([WRONG, RIGHT], [0.1, 0.9]),
        ([WRONG, RIGHT, REFUSED], [None] * 3),
        ([RIGHT], [None]),
    ],
)
def test_a_ranking_rewards_the_share_of_rivals_beaten(client, completions, expected):
    reward = trl_reward(client=client, task="rank")

    rewards = as_trl_calls(reward, [QUESTION] * len(completions), completions)

    assert rewards == pytest.approx(expected)


@pytest.mark.parametrize("prompt", [REFUSED, [{"role": "nobody"}], object(), math.nan])
def test_training_survives_a_bad_prompt(client, prompt, caplog):
    reward = trl_reward(client=client, max_failed_calls=2)

    for _ in range(2):
        assert as_trl_calls(reward, [prompt] * 2, [RIGHT, WRONG]) == [None, None]
        assert as_trl_calls(reward, [QUESTION], [RIGHT]) == pytest.approx([0.9])
    assert "No completion could be judged" in caplog.text


def test_judges_see_the_context_that_is_named(client, service):
    reward = trl_reward(client=client, context_column="docs")
    as_trl_calls(reward, [QUESTION], [RIGHT], docs=[np.array(["TRL-SOURCE"])])
    compute_score = verl_reward(client=client, unscored_reward=0, context_key="docs")
    compute_score("set", RIGHT, None, {"question": QUESTION, "docs": "VERL-SOURCE"})

    shown = [call.user for call in service.vendor.calls]
    assert [sum(text in user for user in shown) for text in ("TRL-S", "VERL-S")] == [3, 3]


def test_reward_functions_can_be_pickled_without_the_environments_key(service, monkeypatch):
    monkeypatch.setenv("VENIRE_API_KEY", "the-secret")
    pickled = pickle.dumps((trl_reward(name="truth"), verl_reward(unscored_reward=0)))
    monkeypatch.delenv("VENIRE_API_KEY")
    with_client = pickle.dumps(trl_reward(client=Client(service.url)))

    reward, compute_score = pickle.loads(pickled)
    monkeypatch.delenv("VENIRE_URL")

    assert b"the-secret" not in pickled
    assert reward.__name__ == "truth"
    for each in (reward, pickle.loads(with_client)):
        assert as_trl_calls(each, [QUESTION], [RIGHT]) == pytest.approx([0.9])
    assert compute_score("set", WRONG, None, {"question": QUESTION})["score"] == pytest.approx(0.1)


def test_options_that_cannot_go_together_are_refused_before_training(client):
    with pytest.raises(ValueError, match="check, score or rank"):
        trl_reward(client=client, task="classify")
    with pytest.raises(ValueError, match="`calibration` needs each completion"):
        trl_reward(client=client, together=True, calibration="truth")
    with pytest.raises(ValueError, match="verl_batch_reward"):
        verl_reward(client=client, unscored_reward=0, task="rank")


def test_verls_batch_manager_can_score_together(client, service):
    compute_score = verl_batch_reward(client=client, unscored_reward=0, together=True, cache="off")

    results = compute_score(
        data_sources=["planets"] * 2,
        solution_strs=[WRONG, RIGHT],
        ground_truths=["Jove"] * 2,
        extra_infos=np.array([{"question": QUESTION}] * 2),
    )

    assert ([each["score"] for each in results], len(service.vendor.calls)) == ([1, 5], 3)


def test_a_checklist_rewards_its_verdict(client):
    checklist = [{"name": "true", "criteria": "True."}, {"name": "short", "criteria": "Short."}]
    reward = trl_reward(client=client, checklist=checklist, pass_mark=0.5)

    assert as_trl_calls(reward, [QUESTION] * 3, [RIGHT, WRONG, DOUBTFUL]) == [1, 0, 0.55]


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
    reward = trl_reward(client=client)
    assert [as_trl_calls(reward, [QUESTION], [REFUSED]) for _ in range(4)] == [[None]] * 4
    with pytest.raises(VenireError, match="No completion could be judged, in 5 calls in a row"):
        as_trl_calls(reward, [QUESTION], [REFUSED])
    with pytest.raises(ValueError, match="no column 'gold'"):
        as_trl_calls(trl_reward(client=client, reference_column="gold"), [QUESTION], [RIGHT])
    with pytest.raises(InvalidRequestError, match="unknown_panel"):
        verl_reward(client=client, unscored_reward=0, panel="no")("", RIGHT, "", {"question": "?"})
    with pytest.raises(ValueError, match="prompt_key"):
        verl_reward(client=client, unscored_reward=0)("set", RIGHT, "Jupiter")


@pytest.mark.parametrize(
    ("solution", "expected"),
    [
        (RIGHT, {"score": 0.9, "leaned": 0, "abstained": 0, "failed": 0}),
        ("", {"score": 0, "leaned": 0, "abstained": 0, "failed": 0}),
        (DOUBTFUL, {"score": 0.25, "leaned": 0, "abstained": 1, "failed": 0}),
        (REFUSED, {"score": 0.25, "leaned": 0, "abstained": 0, "failed": 1}),
    ],
)
def test_verl_always_gets_the_same_keys_with_the_unscored_flagged(client, solution, expected):
    compute_score = verl_reward(client=client, unscored_reward=0.25, min_confidence=0.7)

    result = compute_score(
        data_source="planets",
        solution_str=solution,
        ground_truth=np.array(["Jupiter", "Jove"]),
        extra_info={"question": QUESTION, "index": np.int64(3)},
    )

    assert result.pop("cost_usd") >= 0
    assert result == pytest.approx(expected)
