"""The methods that fit a panel to labels."""

from collections.abc import Callable
from typing import Any, Unpack

from venire_client._batch_replies import BatchEstimate
from venire_client._calibration_replies import (
    Calibration,
    CalibrationList,
    LabelReceipt,
    StoredLabel,
    VersionList,
)
from venire_client._connection import Connection
from venire_client._errors import UnfinishedError
from venire_client._options import Scope
from venire_client._plans import Plan, operation
from venire_client._uploads import Upload, upload_of
from venire_client._wire import decode, decode_lines, json_body, segment

_Progress = Callable[[Calibration], object] | None
_CALIBRATIONS = "/v1/calibrations"


class Calibrations:
    _connection: Connection

    @operation
    def put_calibration(
        self, name: str, *, keep_labels: bool | None = None, **scope: Unpack[Scope]
    ) -> Plan[Calibration]:
        """Make a calibration, or set its scope. To reword its `criteria`, set `keep_labels`."""
        query, body = {"keep_labels": keep_labels}, json_body(scope)
        response = yield from self._connection.call("PUT", _path(name), query=query, body=body)
        return decode(response, Calibration)

    @operation
    def get_calibration(self, name: str) -> Plan[Calibration]:
        return self._connection.get(_path(name), Calibration)

    @operation
    def list_calibrations(
        self, *, after: str | None = None, limit: int | None = None
    ) -> Plan[CalibrationList]:
        """List one page of calibrations, by name. Pass its `next` as `after`."""
        return self._connection.get(_CALIBRATIONS, CalibrationList, after=after, limit=limit)

    @operation
    def delete_calibration(self, name: str) -> Plan[None]:
        """Erase a calibration, with its labels and its versions."""
        return self._connection.delete(_path(name))

    @operation
    def add_labels(self, name: str, rows: Upload, *, replace: bool = False) -> Plan[LabelReceipt]:
        """Store labelled rows. The receipt lists those that conflict or are malformed."""
        sent = upload_of(rows, {"replace": replace}, are_labels=True)
        response = yield from self._connection.call("POST", f"{_path(name)}/labels", **sent)
        return decode(response, LabelReceipt)

    @operation
    def get_labels(self, name: str) -> Plan[list[dict[str, Any]]]:
        """Export the labels, each with its `id`, in a form that `add_labels` takes."""
        response = yield from self._connection.call("GET", f"{_path(name)}/labels")
        return decode_lines(response, dict[str, Any])

    @operation
    def get_label(self, name: str, id: str) -> Plan[StoredLabel]:
        """See one label, with who gave it and when, and what it said before."""
        return self._connection.get(f"{_path(name)}/labels/{segment(id)}", StoredLabel)

    @operation
    def change_label(
        self,
        name: str,
        id: str,
        label: str | float,
        *,
        reviewer: str | None = None,
        note: str | None = None,
    ) -> Plan[StoredLabel]:
        """Correct a label or its note. Once the panel's verdict was shown, that only trains."""
        path = f"{_path(name)}/labels/{segment(id)}"
        body = json_body({"label": label, "reviewer": reviewer, "note": note})
        return decode((yield from self._connection.call("PUT", path, body=body)), StoredLabel)

    @operation
    def delete_label(self, name: str, id: str) -> Plan[None]:
        return self._connection.delete(f"{_path(name)}/labels/{segment(id)}")

    @operation
    def delete_labels(self, name: str) -> Plan[None]:
        """Erase every label, and stop a fit under way. Versions stay."""
        return self._connection.delete(f"{_path(name)}/labels")

    @operation
    def export_fine_tuning(self, name: str) -> Plan[bytes]:
        """Return the labels as a JSON Lines file of chats, for training a judge."""
        return (yield from self._connection.call("GET", f"{_path(name)}/fine-tuning")).content

    @operation
    def estimate_fit(
        self, name: str, rows: Upload = b"", *, familiarity: bool | None = None
    ) -> Plan[BatchEstimate]:
        """Price a fit on the stored labels and on `rows`. Nothing is stored or spent."""
        response = yield from self._connection.call(
            "POST",
            f"{_path(name)}/fit",
            **upload_of(rows, {"dry_run": True, "familiarity": familiarity}, are_labels=True),
        )
        return decode(response, BatchEstimate)

    @operation
    def run_fit(
        self, name: str, *, progress: _Progress = None, wait_seconds: float | None = None
    ) -> Plan[Calibration]:
        """Fit and wait. Raise `UnfinishedError` unless a new version is active afterwards."""
        before = yield from self._connection.get(_path(name), Calibration)
        yield from self._fit(name)
        after = yield from self._connection.poll(
            _path(name), Calibration, until=_is_idle, progress=progress, wait_seconds=wait_seconds
        )
        if after.error or after.version == before.version:
            cause = after.error.detail if after.error else "It was cancelled."
            raise UnfinishedError(f"The fit made no new version. {cause}")
        return after

    @operation
    def fit_calibration(self, name: str, *, activate: bool = True) -> Plan[Calibration]:
        """Start a fit, and return at once. `activate=False` stages the new version."""
        return self._fit(name, activate=activate)

    @operation
    def cancel_fit(self, name: str) -> Plan[Calibration]:
        response = yield from self._connection.call("POST", f"{_path(name)}/fit/cancel")
        return decode(response, Calibration)

    @operation
    def list_versions(self, name: str) -> Plan[VersionList]:
        return self._connection.get(f"{_path(name)}/versions", VersionList)

    @operation
    def export_version(self, name: str, version: int) -> Plan[bytes]:
        """Return a file to import or mount. It holds no item and no label."""
        response = yield from self._connection.call("GET", f"{_path(name)}/versions/{version:d}")
        return response.content

    @operation
    def import_version(self, name: str, exported: bytes) -> Plan[Calibration]:
        """Import and activate a version. This makes the calibration if need be."""
        response = yield from self._connection.call(
            "POST", f"{_path(name)}/versions", body=exported, is_repeatable=False
        )
        return decode(response, Calibration)

    @operation
    def activate_version(self, name: str, version: int) -> Plan[Calibration]:
        """Roll back, or forward, to a version."""
        path = f"{_path(name)}/versions/{version:d}/activate"
        return decode((yield from self._connection.call("POST", path)), Calibration)

    def _fit(self, name: str, *, activate: bool = True) -> Plan[Calibration]:
        path, query = f"{_path(name)}/fit", None if activate else {"activate": "false"}
        response = yield from self._connection.call("POST", path, query=query, is_repeatable=False)
        return decode(response, Calibration)


def _path(name: str) -> str:
    return f"{_CALIBRATIONS}/{segment(name)}"


def _is_idle(calibration: Calibration) -> bool:
    return calibration.state != "fitting"
