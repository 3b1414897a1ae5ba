"""Runs a Langfuse experiment whose task says each argument, and prints the evaluations."""

# ruff: noqa: T201 - what it prints is what the test reads

import json
import sys

from langfuse import Langfuse

from venire_client.integrations.langfuse import venire_evaluator

langfuse = Langfuse()
material = {"input": {"question": "THE-INPUT"}, "expected_output": "THE-GOLD"}
result = langfuse.run_experiment(
    name="outcomes",
    data=[
        material | {"metadata": {"output": output, "docs": sys.argv[1:2]}}
        for output in sys.argv[1:]
    ],
    task=lambda *, item, **_: item["metadata"]["output"],
    evaluators=[
        venire_evaluator(),
        venire_evaluator(name="stars", scale=(1, 5)),
        venire_evaluator(name="claims", claims=True, context_key="docs"),
        venire_evaluator(name="broken", panel="absent"),
    ],
)
langfuse.shutdown()
print(json.dumps([{e.name: e.value for e in item.evaluations} for item in result.item_results]))
