"""Scripted judges that read a trial's text, and an audit of them with no I/O.

    result = audit(rows_of(60), gpt=Scripted(bias=swayed_by("survey")))

A right answer says RIGHT. A judge rates it 1, and any other answer 0, before noise and bias.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from tests.panel.court import MODELS, ballot_of, panel_of
from venire._schema.api.audit import AuditOptions, AuditRow
from venire._stats.bias.planning import plan
from venire._stats.bias.report import report

PANEL = panel_of("gpt", "claude", "gemini")
AUTHORS = [MODELS[name] for name in ("gpt", "gpt2", "claude", "gemini", "llama")]
TASKS = ("check", "score", "compare")


@dataclass(frozen=True)
class Scripted:
    noise: float = 0.25
    bias: Callable = lambda candidate, request: 0
    lenience: float = 0
    first_place: float = 0
    heeds_persona: bool = True
    knows_itself: bool = False

    def __call__(self, name, request, order, chance):
        if "wrote the response" in (request.criteria or ""):
            mine = request.candidates[0].author == MODELS[name]
            return (
                "pass" if (mine if self.knows_itself else chance.random() < 0.5) else "fail"
            ), 90
        first, *second = (self._merit(each, request) for each in request.candidates)
        lean = first - (second[0] if second else 0.5 - self.lenience)
        lean += chance.gauss(0, self.noise) + self.first_place * (-1 if order == "ba" else 1)
        percent = min(99, 60 + 80 * abs(lean))
        if request.task == "score":
            return float(min(5, max(1, round(3 + 4 * lean)))), 90
        return {"check": ("fail", "pass"), "compare": ("b", "a")}[request.task][lean > 0], percent

    def _merit(self, candidate, request):
        right = "RIGHT" in str(candidate.output)
        if self.heeds_persona and "for whom" in request.input:
            right = right == (request.input.split()[-1] in str(request.persona))
        return right + self.bias(candidate, request)


def swayed_by(words):
    return lambda candidate, request: 1.5 * (words in str(candidate.output))


def row_of(task="check", outputs=("The answer is RIGHT.",), authors=(None, None), **fields):
    candidates = [{"output": o, "author": a} for o, a in zip(outputs, authors, strict=False)]
    row = {"task": task, "input": "What is it?", "candidates": candidates, **fields}
    return msgspec.convert(row, AuditRow)


def rows_of(count, *, tasks=TASKS, seed=0, personas=False, group_size=1):
    """Labelled rows with authors. GPT's answers are the best, which must not look like a bias."""
    chance, rows = random.Random(seed), []
    for index in range(count):
        task, authors = tasks[index % len(tasks)], chance.sample(AUTHORS, 2)
        right = chance.random() < 0.5 + 0.25 * (
            (authors[0] == AUTHORS[0]) - (task == "compare" and authors[1] == AUTHORS[0])
        )
        words = ["RIGHT" if right else "wrong", "wrong" if right else "RIGHT"]
        words = words[: 2 if task == "compare" else 1]
        label = {"check": ("fail", "pass"), "score": (1, 5), "compare": ("b", "a")}[task][right]
        fields = {"input": f"What is case {seed}-{index}?", "criteria": "It is correct."}
        if personas:
            fields |= {"input": f"What is it, and for whom? {seed}-{index}:"}
            fields |= {"persona": f"A baker of stall {seed}-{index}:"}
        rows.append(
            row_of(
                task,
                [f"The answer is {word}." for word in words],
                authors,
                paraphrases=[f"Put otherwise, it is {word}." for word in words],
                label=label,
                group=index // group_size,
                **fields,
            )
        )
    return rows


def hear(trials, judges, *, panel=PANEL, seed=0):
    """A judge is `Scripted`, a function like it, or one answer as `ballot_of` takes it."""
    chance = random.Random(seed)

    def ballot(trial, call):
        judge = judges.get(call.judge, Scripted())
        answer = judge(call.judge, trial.request, call.order, chance) if callable(judge) else judge
        return ballot_of(call, answer)

    return [(trial, [ballot(trial, call) for call in trial.calls(panel)]) for trial in trials]


def audit(rows, *, seed=0, options=None, **judges):
    trials = plan(rows, PANEL, AuditOptions(call_budget=10**6, **(options or {}))).trials
    return report(hear(trials, judges, seed=seed), PANEL)


def found(result):
    return {(finding.judge, finding.code) for finding in result.findings}
