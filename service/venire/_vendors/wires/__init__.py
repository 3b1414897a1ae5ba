"""The wire formats, by the name that a preset gives."""

from venire._vendors.wires import anthropic, gemini, openai
from venire._vendors.wires.answer import Answer, Wire

WIRES: dict[str, Wire] = {"openai": openai, "anthropic": anthropic, "gemini": gemini}

__all__ = ["WIRES", "Answer"]
