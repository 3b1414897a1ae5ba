"""The wire formats, by the name that a preset gives."""

from venire._vendors.presets import WireName
from venire._vendors.wires import (
    anthropic,
    bedrock,
    decisions,
    gemini,
    openai,
    responses,
    vertex_anthropic,
)
from venire._vendors.wires.answer import Answer, Wire

WIRES: dict[WireName, Wire] = {
    "openai": openai,
    "responses": responses,
    "decisions": decisions,
    "anthropic": anthropic,
    "vertex-anthropic": vertex_anthropic,
    "gemini": gemini,
    "bedrock": bedrock,
}

__all__ = ["WIRES", "Answer"]
