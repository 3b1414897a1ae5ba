"""The wire formats, by the name that a preset gives."""

from venire._judges.llm.hosted.formats import (
    anthropic,
    bedrock,
    decisions,
    gemini,
    openai,
    responses,
    vertex_anthropic,
)
from venire._judges.llm.hosted.formats.answer import VendorAnswer, Wire
from venire._judges.llm.hosted.presets import WireName

WIRES: dict[WireName, Wire] = {
    "openai": openai,
    "responses": responses,
    "decisions": decisions,
    "anthropic": anthropic,
    "vertex-anthropic": vertex_anthropic,
    "gemini": gemini,
    "bedrock": bedrock,
}

__all__ = ["WIRES", "VendorAnswer"]
