"""Runs an Inspect evaluation of a model that says each argument, and prints the scores."""

# ruff: noqa: T201 - what it prints is what the test reads

import json
import math
import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageAssistant,
    ChatMessageTool,
    ChatMessageUser,
    ContentAudio,
    ContentImage,
    ContentText,
    ModelOutput,
)
from inspect_ai.solver import solver
from inspect_ai.tool import ToolCall, ToolCallError

from venire_client import Client
from venire_client.integrations.inspect_ai import venire_scorer


@solver
def recite():
    async def solve(state, generate):
        state.output = ModelOutput.from_content("model", state.metadata["output"])
        return state

    return solve


def summary(score):
    value = None if math.isnan(score.value) else score.value
    return {"value": value, "reason": score.reason, "explanation": score.explanation}


PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
picture = ContentImage(image=f"data:image/png;base64,{PIXEL}")
speech = ChatMessageUser(content=[ContentAudio(audio="data:audio/wav;base64,AAAA", format="wav")])
calls = [ToolCall(id, "THE_TOOL", {"city": f"CITY-{id}"}) for id in "ab"]
chat = [
    ChatMessageUser(content=[ContentText(text="THE-INPUT"), picture]),
    ChatMessageAssistant(content="", tool_calls=calls),
    ChatMessageTool(content="THE-RESULT", tool_call_id="b"),
    ChatMessageTool(content="", tool_call_id="a", error=ToolCallError("timeout", "THE-ERROR")),
]
docs = {"docs": sys.argv[1:2]}
samples = [
    Sample(chat, target=["GOLD-1", "GOLD-2"], metadata={"output": o} | docs) for o in sys.argv[1:]
]
samples.append(Sample([speech], metadata={"output": sys.argv[1]} | docs))
scorers = [venire_scorer(client=Client(api_key="THE-KEY")), venire_scorer(scale=(1, 5))]
scorers.append(venire_scorer(claims=True, context_key="docs"))

(log,) = eval(Task(samples, solver=recite(), scorer=scorers), model="mockllm/model", display="none")

assert log.status == "success", log.error.message
assert "THE-KEY" not in log.model_dump_json()
checks, scores, claims = zip(
    *(map(summary, each.scores.values()) for each in log.samples), strict=True
)
mean = log.results.scores[0].metrics["mean"].value
print(json.dumps({"checks": checks, "scores": scores, "claims": claims, "mean": mean}))
