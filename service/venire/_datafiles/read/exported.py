"""What Venire exports, read as a file: a calibration's labels, and history."""

import re
from collections.abc import Mapping
from typing import Any

_LABEL_ID = re.compile(r"lb_[0-9a-f]{32}")
_EVALUATION_ID = re.compile(r"ev_[0-9a-f]{24}(/\d)?")


def is_exported_history(cells: Mapping[str, Any]) -> bool:
    id = cells.get("custom_id")
    return "candidates" in cells and isinstance(id, str) and bool(_EVALUATION_ID.fullmatch(id))


def is_exported_label(row: Mapping[str, Any]) -> bool:
    """Its `id` is read as `custom_id`, or else as metadata where it has one of those too."""
    ids = (row.get("custom_id"), row.get("metadata", {}).get("id"))
    return any(isinstance(id, str) and _LABEL_ID.fullmatch(id) for id in ids)
