"""One file's labels, stored and fitted. What comes back speaks of the file's own lines."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec import structs

from venire._cli.display import Display
from venire._cli.ending import CannotRunError
from venire._cli.remote import Remote, ServiceError
from venire._datafiles.read.data_file import FileRow
from venire._datafiles.read.label_file import LabelFile
from venire._datafiles.write.figures import count
from venire._schema.api.batch import BatchEstimate
from venire._schema.api.calibration import Calibration, Scope
from venire._schema.api.labels import CalibrationState, LabelConflict, LabelReceipt

_MOST_TOLD = 10
_LONGEST_POLL_SECONDS = 1.0
_OUTAGE_SECONDS = 600
_OUTAGE_FROM_THE_START_SECONDS = 45


def scope_in(rows: Iterator[FileRow], file_name: str) -> dict[str, Any]:
    """Return the scope fields that the rows give, which must be the same on all."""
    if (first := next(rows, None)) is None:
        raise CannotRunError(f"{file_name} has no row that can be read.")
    for row in rows:
        for field in Scope.__struct_fields__:
            if row.request.get(field) != first.request.get(field):
                raise CannotRunError(
                    f"A calibration has one `{field}`, but lines {first.line} and {row.line} of "
                    f"{file_name} differ. Split the file."
                )
    return {f: first.request[f] for f in Scope.__struct_fields__ if f in first.request}


def find(remote: Remote, name: str) -> CalibrationState | None:
    try:
        return remote.call("GET", path_of(name), CalibrationState)
    except ServiceError as error:
        if error.code != "not_found":
            raise
        return None


def store_labels(
    remote: Remote,
    name: str,
    scope: dict[str, Any],
    file: LabelFile,
    display: Display,
    *,
    replace: bool,
    keep_labels: bool,
) -> None:
    """A calibration that exists keeps whatever `scope` leaves out."""
    known = find(remote, name)
    if known and (known.labels or known.version):
        scope = msgspec.to_builtins(known.scope) | scope
    try:
        keeping = {"keep_labels": "true"} if keep_labels else None
        remote.call("PUT", path_of(name), CalibrationState, json=scope, params=keeping)
    except ServiceError as error:
        if error.code != "scope_fixed":
            raise
        raise CannotRunError(str(error).replace("keep_labels=true", "--keep-labels")) from None
    display.status(f"Sending {file.name}")
    receipt = remote.call(
        "POST",
        f"{path_of(name)}/labels",
        LabelReceipt,
        params={"replace": "true"} if replace else None,
        json_lines=file.json_lines,
    )
    _tell(receipt, file, display, replace=replace)


def estimate(
    remote: Remote, name: str, file: LabelFile, *, familiarity: bool | None
) -> BatchEstimate:
    params = {"dry_run": "true"} | (
        {} if familiarity is None else {"familiarity": str(familiarity)}
    )
    found = remote.call(
        "POST", f"{path_of(name)}/fit", BatchEstimate, params=params, json_lines=file.json_lines
    )
    return with_lines(found, [row.line for row in file.rows()])


def with_lines(found: BatchEstimate, lines: Sequence[int]) -> BatchEstimate:
    errors = [structs.replace(each, line=lines[each.line - 1]) for each in found.errors]
    return structs.replace(found, errors=errors)


def fit(remote: Remote, name: str, display: Display, *, activate: bool) -> CalibrationState:
    """Return the state with the new version. Never leave the fit running."""
    try:
        staging = None if activate else {"activate": "false"}
        state = remote.call("POST", f"{path_of(name)}/fit", CalibrationState, params=staging)
        state = _follow(remote, state, display)
    except BaseException:
        with suppress(CannotRunError):
            remote.call("POST", f"{path_of(name)}/fit/cancel", CalibrationState)
        raise
    if state.error:
        raise CannotRunError(f"The labels are stored, but the fit failed. {state.error.detail}")
    if state.fit is None:
        raise CannotRunError("The labels are stored, but someone else cancelled the fit.")
    return state


def fitted_version(remote: Remote, state: CalibrationState) -> Calibration:
    path = f"{path_of(state.name)}/versions/{state.staged or state.version}"
    return remote.call("GET", path, Calibration)


def export(remote: Remote, version: Calibration, *, into: Path) -> None:
    remote.download(f"{path_of(version.name)}/versions/{version.version}", into)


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
        state = remote.call("GET", path_of(state.name), CalibrationState)
    return state


def _tell(receipt: LabelReceipt, file: LabelFile, display: Display, *, replace: bool) -> None:
    lines = [row.line for row in file.rows()]
    if left_out := len(file.data.lines) - len(lines):
        display.warn(f"Left out {count(left_out, 'row')} with no label that can be read.")
    for refused in receipt.errors[:_MOST_TOLD]:
        display.warn(f"Line {lines[refused.line - 1]} is left out: {refused.error.detail}")
    for conflict in receipt.conflicts[:_MOST_TOLD]:
        fate = _fate(conflict, replace=replace)
        display.warn(
            f"Line {lines[conflict.line - 1]} has the {conflict.field} {conflict.sent}, but the "
            f"same item was stored with {conflict.stored}, which is {fate}."
        )
    display.say(
        f"Labels: {receipt.added:,} added, {receipt.duplicates:,} already stored, "
        f"{receipt.conflicting:,} conflicting, {receipt.malformed:,} refused; "
        f"{receipt.labels:,} in all."
    )


def _fate(conflict: LabelConflict, *, replace: bool) -> str:
    if conflict.field == "source":
        return "replaced" if conflict.sent == "human" else "kept: a model never overrules a person"
    return "replaced" if replace else "kept; `--replace` would overrule it"


def path_of(name: str) -> str:
    return f"/v1/calibrations/{quote(name, safe='')}"
