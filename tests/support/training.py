"""Rows whose labels a small model can learn, and `venire train` in this process."""

import json
import signal
from random import Random

from click.testing import CliRunner

from venire._cli import main

_LETTERS = "bcdfghklmprstvz"


def name(seed):
    return "".join(Random(str(seed)).choices(_LETTERS, k=7))


def answer(number, *, is_right):
    return f"The capital is {name(number if is_right else f'not {number}')}."


def row(number, task="check"):
    """Every third is bad. Two rows share a group."""
    is_right = number % 3 > 0
    outputs = [answer(number, is_right=is_right)]
    labels = {"check": ("fail", "pass"), "score": (1, 5), "compare": ("b", "a")}
    if task == "classify":
        label, topic = [("billing", "invoice"), ("bug", "crash"), ("sales", "price")][number % 3]
        candidates = [{"output": f"About the {topic}, says {name(number)}"}]
        fields = {"labels": ["sales", "bug", "billing"], "label": label}
        return {"task": task, "candidates": candidates, **fields}
    if task == "compare":
        outputs.append(answer(number, is_right=not is_right))
    return {
        "task": task,
        "input": f"What is the capital of land {number}?",
        "reference": name(number),
        "candidates": [{"output": each} for each in outputs],
        "label": labels[task][is_right],
        "group": f"g{number // 2}",
    }


def rows(start, stop, task="check"):
    return [row(number, task) for number in range(start, stop)]


def request(labelled, **fields):
    return {k: v for k, v in labelled.items() if k not in ("label", "group")} | fields


def json_lines(labelled):
    return "".join(json.dumps(each) + "\n" for each in labelled)


def train(out, labelled, *flags):
    """With no encoder, unless one is named."""
    arguments = ["train", "--out", out, *flags, *(["--quick"] * ("--encoder" not in flags))]
    if labelled is not None:
        (file := out.with_suffix(".jsonl")).write_text(json_lines(labelled))
        arguments.append(file)
    handlers = {n: signal.getsignal(n) for n in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    try:
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def seat(folder):
    return {"own": {"provider": "trained", "model": str(folder)}}


def manifest(folder):
    return json.loads((folder / "judge.json").read_text())
