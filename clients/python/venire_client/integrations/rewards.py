"""Reward functions for TRL and verl. Neither trainer is imported, and each can be pickled.

The reward is the adjusted score: the probability of a pass, or the score on `scale`. For `rank` it
is the share of its rivals that a completion beat. One prompt's completions share a `seat_key`, so
that their advantages reflect them and not who judged each.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from venire_client._clients import Client
from venire_client._errors import VenireError
from venire_client.integrations._question import JudgeOptions
from venire_client.integrations._rewarding import Completion, Reward, Rewarder, RewardTask

__all__ = ["trl_reward", "verl_batch_reward", "verl_reward"]

_FLAGS = ("leaned", "abstained", "failed")
_log = logging.getLogger(__name__)


def trl_reward(
    *,
    name: str = "venire",
    task: RewardTask | None = None,
    together: bool = False,
    reference_column: str | None = None,
    context_column: str | None = None,
    concurrency: int = 32,
    max_failed_calls: int = 5,
    client: Client | None = None,
    **options: Unpack[JudgeOptions],
) -> Callable[..., list[float | None]]:
    """Return a function for `reward_funcs`. It gives None where the panel does not even lean.

    With `together`, each judge scores a prompt's completions in one call. It raises once
    `max_failed_calls` calls in a row have judged nothing, since training would have no signal.
    """
    rewarder = Rewarder(client, options, task=task, together=together, concurrency=concurrency)
    return _TrlReward(name, rewarder, reference_column, context_column, max_failed_calls)


def verl_reward(
    *,
    unscored_reward: float,
    task: RewardTask | None = None,
    prompt_key: str = "question",
    context_key: str | None = None,
    client: Client | None = None,
    **options: Unpack[JudgeOptions],
) -> Callable[..., dict[str, float]]:
    """Return a `compute_score`. The prompt is `extra_info[prompt_key]`.

    verl needs a number for every sample, so one without a reward gets `unscored_reward`, and is
    flagged in the result as `abstained` or `failed`.
    """
    if task == "rank" or "together" in options:
        raise ValueError("This function sees one completion at a time. Use `verl_batch_reward`.")
    rewarder = Rewarder(client, options, task=task, together=False, concurrency=1)
    return _VerlReward(rewarder, unscored_reward, prompt_key, context_key).score_one


def verl_batch_reward(
    *,
    unscored_reward: float,
    task: RewardTask | None = None,
    together: bool = False,
    prompt_key: str = "question",
    context_key: str | None = None,
    concurrency: int = 32,
    client: Client | None = None,
    **options: Unpack[JudgeOptions],
) -> Callable[..., list[dict[str, float]]]:
    """`verl_reward` for verl's `batch` reward manager, which allows `together` and `rank`."""
    rewarder = Rewarder(client, options, task=task, together=together, concurrency=concurrency)
    return _VerlReward(rewarder, unscored_reward, prompt_key, context_key).score_many


@dataclass(eq=False)
class _TrlReward:
    name: str
    rewarder: Rewarder
    reference_column: str | None
    context_column: str | None
    max_failed_calls: int
    failed_calls: int = 0

    def __post_init__(self) -> None:
        self.__name__ = self.name  # TRL names its logs by this

    def __call__(
        self,
        prompts: Sequence[Any],
        completions: Sequence[Any],
        log_metric: Callable[[str, float], object] | None = None,
        **columns: Any,
    ) -> list[float | None]:
        more = (
            _column(columns, name, len(prompts))
            for name in (self.reference_column, self.context_column)
        )
        rows = zip(prompts, completions, *more, strict=True)
        if not (rewards := self.rewarder.rewards([Completion(*row) for row in rows])):
            return []
        if log_metric:
            for flag in _FLAGS:
                share = sum(reward.status == flag for reward in rewards) / len(rewards)
                log_metric(f"{self.name}/{flag}", share)
            log_metric(f"{self.name}/cost_usd", sum(reward.cost_usd for reward in rewards))
        self._require_signal(rewards)
        return [reward.value for reward in rewards]

    def _require_signal(self, rewards: Sequence[Reward]) -> None:
        """A call may hold only one prompt's completions, so one call can fail for its prompt."""
        if any(reward.status != "failed" for reward in rewards):
            self.failed_calls = 0
            return
        self.failed_calls += 1
        if self.failed_calls >= self.max_failed_calls:
            raise VenireError(
                f"No completion could be judged, in {self.failed_calls} calls in a row. "
                f"{rewards[0].fault}"
            )
        _log.warning("No completion could be judged in this call. %s", rewards[0].fault)


@dataclass(eq=False)
class _VerlReward:
    rewarder: Rewarder
    unscored_reward: float
    prompt_key: str
    context_key: str | None

    def score_one(
        self,
        data_source: Any,
        solution_str: str,
        ground_truth: Any,
        extra_info: Mapping[str, Any] | None = None,
        **_: Any,
    ) -> dict[str, float]:
        return self.score_many([data_source], [solution_str], [ground_truth], [extra_info])[0]

    def score_many(
        self,
        data_sources: Sequence[Any],
        solution_strs: Sequence[str],
        ground_truths: Sequence[Any],
        extra_infos: Sequence[Mapping[str, Any] | None],
        **_: Any,
    ) -> list[dict[str, float]]:
        completions = [
            Completion(
                prompt=_entry(extra, self.prompt_key, "prompt_key"),
                output=solution,
                reference=truth,
                context=self.context_key and _entry(extra, self.context_key, "context_key"),
            )
            for solution, truth, extra in zip(
                solution_strs, ground_truths, extra_infos, strict=True
            )
        ]
        return [
            {
                "score": float(self.unscored_reward if reward.value is None else reward.value),
                **{flag: float(reward.status == flag) for flag in _FLAGS},
                "cost_usd": reward.cost_usd,
            }
            for reward in self.rewarder.rewards(completions)
        ]


def _column(columns: Mapping[str, Any], name: str | None, rows: int) -> Any:
    if name and name not in columns:
        raise ValueError(f"The dataset has no column {name!r}.")
    return columns[name] if name else [None] * rows


def _entry(extra_info: Mapping[str, Any] | None, key: str, option: str) -> Any:
    if not extra_info or key not in extra_info:
        raise ValueError(f"`extra_info` has no {key!r}: give the right `{option}`.")
    return extra_info[key]
