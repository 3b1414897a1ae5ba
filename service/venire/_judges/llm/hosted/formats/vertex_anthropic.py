"""Anthropic's Messages on Vertex: the model moves to the path, and the version to the body."""

from typing import Any
from urllib.parse import quote

from venire._judges.llm.hosted.formats import anthropic
from venire._judges.llm.hosted.parameters import Parameters
from venire._judges.llm.hosted.presets import presets
from venire._schema.completion import Prompt

spellings = anthropic.spellings
read = anthropic.read


def url(base_url: str, model: str) -> str:
    return f"{base_url}/publishers/anthropic/models/{quote(model, safe='@')}:rawPredict"


def body(model: str, prompt: Prompt, parameters: Parameters) -> dict[str, Any]:
    fields = anthropic.body(model, prompt, parameters)
    del fields["model"]
    return fields | {"anthropic_version": presets()["anthropic"].headers["anthropic-version"]}
