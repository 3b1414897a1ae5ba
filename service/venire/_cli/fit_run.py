"""One file's labels, stored and fitted. What comes back speaks of the file's own lines."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from venire._cli.display import Display
from venire._cli.ending import CannotRunError
from venire._cli.remote import Remote, ServiceError
from venire._contract.calibration import Scope
from venire._contract.labels import CalibrationState, LabelReceipt
from venire._export.figures import count
from venire._files.data_file import DataFile, FileRow

_MOST_TOLD = 10
_LONGEST_POLL_SECONDS = 1.0
_OUTAGE_SECONDS = 600
_OUTAGE_FROM_THE_START_SECONDS = 45


def scope_in(file: DataFile) -> dict[str, Any]:
    """Return the scope fields that the labelled rows give, which must be the same on all."""
    rows = _labelled(file)
    if (first := next(rows, None)) is None:
        raise CannotRunError(
            f"{file.name} has no labels. Add a `label` column, or name one: `--column label=NAME`."
        )
    for row in rows:
        for field in Scope.__struct_fields__:
            if row.request.get(field) != first.request.get(field):
                raise CannotRunError(
                    f"A calibration has one `{field}`, but lines {first.line} and {row.line} of "
                    f"{file.name} differ. Split the file."
                )
    return {f: first.request[f] for f in Scope.__struct_fields__ if f in first.request}


def store_labels(
    remote: Remote,
    name: str,
    scope: dict[str, Any],
    file: DataFile,
    display: Display,
    *,
    replace: bool,
) -> None:
    """A calibration that exists keeps whatever `scope` leaves out."""
    try:
        known = remote.call("GET", _path(name), CalibrationState)
        if known.labels or known.version:
            scope = msgspec.to_builtins(known.scope) | scope
    except ServiceError as error:
        if error.code != "not_found":
            raise
    remote.call("PUT", _path(name), CalibrationState, json=scope)
    display.status(f"Sending {file.name}")
    receipt = remote.call(
        "POST",
        f"{_path(name)}/labels",
        LabelReceipt,
        params={"replace": "true"} if replace else None,
        json_lines=lambda: (msgspec.json.encode(row.request) + b"\n" for row in _labelled(file)),
    )
    _tell(receipt, file, display)


def fit(remote: Remote, name: str, display: Display) -> CalibrationState:
    """Return the state with the new version. Never leave the fit running."""
    try:
        state = remote.call("POST", f"{_path(name)}/fit", CalibrationState)
        state = _follow(remote, state, display)
    except BaseException:
        with suppress(CannotRunError):
            remote.call("POST", f"{_path(name)}/fit/cancel", CalibrationState)
        raise
    if state.error:
        raise CannotRunError(f"The labels are stored, but the fit failed. {state.error.detail}")
    if state.fit is None:
        raise CannotRunError("The labels are stored, but someone else cancelled the fit.")
    return state


def export(remote: Remote, state: CalibrationState, *, into: Path) -> None:
    remote.download(f"{_path(state.name)}/versions/{state.version}", into)


def _follow(remote: Remote, state: CalibrationState, display: Display) -> CalibrationState:
    pause, judged, judged_at = 0.05, 0, time.monotonic()
    while state.state == "fitting" and (progress := state.fit):
        if progress.judged > judged:
            judged, judged_at = progress.judged, time.monotonic()
        patience = _OUTAGE_SECONDS if judged else _OUTAGE_FROM_THE_START_SECONDS
        waiting = f" Waiting: {progress.waiting}" if progress.waiting else ""
        if waiting and time.monotonic() > judged_at + patience:
            raise CannotRunError(
                f"No label was judged for {patience} seconds, so the fit is cancelled.{waiting}"
            )
        told = f"Judged {judged:,} of {count(progress.labels, 'label')}.{waiting}"
        display.status(told, done=judged, total=progress.labels)
        time.sleep(pause)
        pause = min(1.2 * pause, _LONGEST_POLL_SECONDS)
        state = remote.call("GET", _path(state.name), CalibrationState)
    return state


def _tell(receipt: LabelReceipt, file: DataFile, display: Display) -> None:
    lines = [row.line for row in _labelled(file)]
    if left_out := len(file.lines) - len(lines):
        display.warn(f"Left out {count(left_out, 'row')} with no label that can be read.")
    for refused in receipt.errors[:_MOST_TOLD]:
        display.warn(f"Line {lines[refused.line - 1]} is left out: {refused.error.detail}")
    fate = "replaced" if receipt.replaced else "kept; `--replace` would overrule it"
    for conflict in receipt.conflicts[:_MOST_TOLD]:
        display.warn(
            f"Line {lines[conflict.line - 1]} has the {conflict.field} {conflict.sent}, but the "
            f"same item was stored with {conflict.stored}, which is {fate}."
        )
    display.say(
        f"Labels: {receipt.added:,} added, {receipt.duplicates:,} already stored, "
        f"{receipt.conflicting:,} conflicting, {receipt.malformed:,} refused; "
        f"{receipt.labels:,} in all."
    )


def _labelled(file: DataFile) -> Iterator[FileRow]:
    return (row for row in file.rows() if row.request.get("label") is not None and not row.fault)


def _path(name: str) -> str:
    return f"/v1/calibrations/{quote(name, safe='')}"
