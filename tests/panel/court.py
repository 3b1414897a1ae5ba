"""Builds panels, cases and ballots, and drives a deliberation with no I/O.

    case = case_of("compare", authors=["gpt-6", None], panel=panel_of("gpt", "claude", "gemini"))
    ruling = hear(case, {"claude": ("a", 90), "gemini": [("a", 90), "timeout"]})

An answer is `(verdict, percent)`, `CANNOT` or a failure's kind. A list gives one for each order.
"""

import msgspec
from hypothesis import HealthCheck, settings

from venire._judges.llm.prompts import prompt_for
from venire._panel.case import open_case
from venire._panel.deliberation import Ask, deliberate
from venire._panel.families import families_of
from venire._panel.item.item import item_of
from venire._panel.panel import JudgeInfo, Panel
from venire._schema.api.ballots import AbstentionBallot, FailureBallot, VoteBallot
from venire._schema.api.request import EvaluationRequest

CANNOT = "cannot_judge"
MODELS = {
    "gpt": "gpt-6-luna",
    "gpt2": "gpt-6-sol",
    "claude": "claude-haiku-5-5",
    "claude2": "claude-sonnet-5",
    "gemini": "gemini-3-flash",
    "llama": "llama-3.3-70b",
    "qwen": "qwen3-32b",
}


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def judge_of(name, *, model=None, families=None, self_bias=None):
    model = model or MODELS.get(name, name)
    kin = frozenset(families or families_of(model))
    return JudgeInfo(name=name, model=model, families=kin, self_bias=self_bias)


def panel_of(*judges, seats=None, quorum=None):
    pool = tuple(judge_of(judge) if isinstance(judge, str) else judge for judge in judges)
    seats = seats or min(3, len(pool))
    return Panel(name="default", pool=pool, seats=seats, quorum=quorum or seats // 2 + 1)


def request_of(task="check", *, outputs=None, authors=None, **fields):
    outputs = outputs or (["51", "41"] if task == "compare" else ["51"])
    pairs = zip(outputs, authors or [None] * len(outputs), strict=True)
    candidates = [{"output": output, "author": author} for output, author in pairs]
    return msgspec.convert({"task": task, "candidates": candidates, **fields}, EvaluationRequest)


def case_of(task="check", *, panel=None, **fields):
    return open_case(request_of(task, **fields), panel or panel_of("gpt", "claude", "gemini"))


def shown(output="51", **fields):
    """What a judge reads of a `check` of this output."""
    return prompt_for(item_of(request_of(outputs=[output], **fields)), None).user


def ballot_of(call, answer, *, served_model=None):
    if isinstance(answer, list):
        answer = answer[call.order == "ba"]
    heading = {"judge": call.judge, "model": MODELS.get(call.judge, call.judge)}
    heading |= {"order": call.order, "served_model": served_model}
    if answer == CANNOT:
        return AbstentionBallot(**heading, justification="No source is given.")
    if isinstance(answer, str):
        return FailureBallot(**heading, error=answer, detail="scripted")
    verdict, percent, *said = answer
    return VoteBallot(
        **heading, verdict=verdict, confidence=percent / 100, justification=next(iter(said), None)
    )


def hear(case, answers, *, served=None, arrival=list):
    """`answers` is one for all, or one for each judge. `arrival` picks which calls land next."""
    ballots = {}
    while isinstance(step := deliberate(case, ballots), Ask):
        for call in arrival(step.calls):
            answer = answers[call.judge] if isinstance(answers, dict) else answers
            ballots[call] = ballot_of(call, answer, served_model=(served or {}).get(call.judge))
    return step


def decide(task, *answers, **fields):
    """The evaluation that one unrelated judge for each answer gives."""
    names = ["gpt", "claude", "gemini", "llama", "qwen"][: len(answers)]
    case = case_of(task, panel=panel_of(*names, seats=len(names)), **fields)
    return hear(case, dict(zip(names, answers, strict=True))).evaluation


def deltas_of(evaluation):
    return {adjustment.kind: adjustment.delta for adjustment in evaluation.score.adjustments}


def warnings_of(evaluation):
    return [warning.code for warning in evaluation.warnings]
