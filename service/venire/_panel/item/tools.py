"""The tools that a candidate had, in one form whichever vendor's they came in."""

from collections.abc import Sequence
from typing import Any

from venire._schema.errors import ProblemError

_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")


def neutral_tools(tools: Sequence[dict[str, Any]] | None) -> list[dict[str, Any]]:
    """Return each tool's `name`, and its `description` and `parameters` where it has them."""
    return [_neutral(tool, field=f"tools[{index}]") for index, tool in enumerate(tools or ())]


def _neutral(tool: dict[str, Any], *, field: str) -> dict[str, Any]:
    kind = tool.get("type", "function")
    is_callers = kind in ("function", "custom")
    own = tool[kind] if is_callers and isinstance(tool.get(kind), dict) else tool
    # A tool that the vendor hosts, such as `web_search`, may have only a type.
    name = own.get("name") or (None if is_callers else kind)
    if not (isinstance(name, str) and name.strip()):
        detail = "A tool needs a `name`. Send each tool in OpenAI's or Anthropic's form."
        raise ProblemError("invalid_request", detail, field=field)
    schema = next((own[key] for key in _SCHEMA_KEYS if own.get(key)), None)
    neutral = {"name": name, "description": own.get("description"), "parameters": schema}
    return {key: value for key, value in neutral.items() if value}
