"""Reward functions for TRL and verl. Neither trainer is imported.

The reward is the adjusted score: the probability of a pass, or the score on `scale`. One prompt's
completions share a `seat_key`, so that their advantages reflect them and not who judged each.
"""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Unpack

from venire_client._clients import Client
from venire_client._errors import VenireError
from venire_client.integrations._question import Finding, JudgeOptions, Question, as_input

__all__ = ["trl_reward", "verl_reward"]

_UNSCORED = ("abstained", "failed")


def trl_reward(
    *,
    name: str = "venire",
    reference_column: str | None = None,
    concurrency: int = 32,
    client: Client | None = None,
    **options: Unpack[JudgeOptions],
) -> Callable[..., list[float | None]]:
    """Return a function for `reward_funcs`. It gives None for an abstention or a failure.

    It raises where every completion failed, since training would go on with no signal.
    """
    question = Question(client, options)

    def reward(
        prompts: Sequence[Any],
        completions: Sequence[Any],
        log_metric: Callable[[str, float], object] | None = None,
        **columns: Any,
    ) -> list[float | None]:
        if reference_column and reference_column not in columns:
            raise ValueError(f"The dataset has no column {reference_column!r}.")
        references = columns[reference_column] if reference_column else [None] * len(prompts)
        items = list(zip(prompts, completions, references, strict=True))
        if not items:
            return []
        with ThreadPoolExecutor(concurrency) as pool:
            findings = list(pool.map(lambda item: _ask(question, *item), items))
        statuses: list[str] = [finding.status for finding in findings]
        if set(statuses) == {"failed"}:
            raise VenireError(f"No completion could be judged. {findings[0].explanation}")
        if log_metric:
            for status in _UNSCORED:
                log_metric(f"{name}/{status}", statuses.count(status) / len(statuses))
        return [_reward_of(finding) for finding in findings]

    reward.__name__ = name  # TRL names its logs by this
    return reward


def verl_reward(
    *,
    unscored_reward: float,
    prompt_key: str = "question",
    client: Client | None = None,
    **options: Unpack[JudgeOptions],
) -> Callable[..., dict[str, float]]:
    """Return a `compute_score`. The prompt is `extra_info[prompt_key]`.

    verl needs a number for every sample, so an abstention and a failure get `unscored_reward`, and
    are flagged in the result as `abstained` and `failed`.
    """
    question = Question(client, options)

    def compute_score(
        data_source: Any,
        solution_str: str,
        ground_truth: Any,
        extra_info: Mapping[str, Any] | None = None,
        **_: Any,
    ) -> dict[str, float]:
        if not extra_info or prompt_key not in extra_info:
            raise ValueError(f"`extra_info` has no {prompt_key!r}: name the prompt's `prompt_key`.")
        finding = _ask(question, extra_info[prompt_key], solution_str, ground_truth)
        reward = _reward_of(finding)
        flags = {status: float(finding.status == status) for status in _UNSCORED}
        return {"score": float(unscored_reward if reward is None else reward), **flags}

    return compute_score


def _ask(question: Question, prompt: Any, completion: Any, reference: Any) -> Finding:
    prompt, reference = _plain(prompt), _plain(reference)
    seat_key = hashlib.sha256(json.dumps(prompt, sort_keys=True).encode()).hexdigest()
    return question.ask(completion, input=as_input(prompt), reference=reference, seat_key=seat_key)


def _plain(value: Any) -> Any:
    """Columns that were read from Parquet hold NumPy's arrays and numbers."""
    return json.loads(json.dumps(value, default=_listed))


def _listed(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"A {type(value).__name__} cannot be sent to be judged.")
    return value.tolist()


def _reward_of(finding: Finding) -> float | None:
    if (evaluation := finding.evaluation) is None:
        return None
    if evaluation.leaning_score is not None:
        return evaluation.score.adjusted
    # A checklist may have a verdict without a score.
    return float(evaluation.passed if evaluation.task == "check" else evaluation.verdict)
