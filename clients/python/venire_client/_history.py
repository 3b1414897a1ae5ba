"""The methods that watch live traffic."""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, TypedDict, Unpack

from venire_client._connection import Connection
from venire_client._history_replies import (
    EvaluationList,
    QueuedEvaluation,
    Sample,
    StoredEvaluation,
    Trend,
)
from venire_client._plans import Plan, operation
from venire_client._wire import decode, decode_lines, json_body, segment

_Moment = datetime | str | None


class Traffic(TypedDict, total=False):
    """Which stored evaluations. A time with no zone is in UTC."""

    monitor: str | None
    metadata: Mapping[str, str | float | bool] | None
    since: _Moment
    until: _Moment


class Selection(Traffic, total=False):
    status: str | None
    verdict: str | float | None
    batch: str | None
    labelled: bool | None


class History:
    _connection: Connection

    @operation
    def submit_evaluation(self, request: Mapping[str, Any]) -> Plan[QueuedEvaluation | None]:
        """Queue a request, and return at once. None where its `sample_rate` passed it over."""
        response = yield from self._connection.call(
            "POST",
            "/v1/evaluations",
            body=json_body(request),
            headers={"Prefer": "respond-async"},
            is_repeatable=False,
        )
        return None if response.status_code == 204 else decode(response, QueuedEvaluation)

    @operation
    def get_evaluation(self, id: str) -> Plan[StoredEvaluation]:
        return self._connection.get(_path(id), StoredEvaluation)

    @operation
    def wait_for_evaluation(
        self, id: str, *, wait_seconds: float | None = None
    ) -> Plan[StoredEvaluation]:
        """Wait until a queued request has its result."""
        return self._connection.poll(
            _path(id),
            StoredEvaluation,
            until=lambda stored: stored.status != "pending",
            progress=None,
            wait_seconds=wait_seconds,
        )

    @operation
    def list_evaluations(
        self, *, after: str | None = None, limit: int | None = None, **selection: Unpack[Selection]
    ) -> Plan[EvaluationList]:
        """List one page, newest first. Pass its `next` as `after`."""
        query = _query(selection) | {"after": after, "limit": limit}
        return self._connection.get("/v1/evaluations", EvaluationList, **query)

    @operation
    def export_evaluations(self, **selection: Unpack[Selection]) -> Plan[list[dict[str, Any]]]:
        """Return stored requests and their labels, oldest first, as rows for `run_batch`."""
        query = _query(selection)
        response = yield from self._connection.call("GET", "/v1/evaluations/export", query=query)
        return decode_lines(response, dict[str, Any])

    @operation
    def label_evaluation(
        self,
        id: str,
        label: Any,
        *,
        note: str | None = None,
        reviewer: str | None = None,
        calibration: str | None = None,
    ) -> Plan[StoredEvaluation]:
        """Attach the right answer. A `calibration` gets the item and its label too."""
        answer = {"label": label, "note": note, "reviewer": reviewer, "calibration": calibration}
        path = f"{_path(id)}/label"
        response = yield from self._connection.call("PUT", path, body=json_body(answer))
        return decode(response, StoredEvaluation)

    @operation
    def delete_evaluation(self, id: str) -> Plan[None]:
        return self._connection.delete(_path(id))

    @operation
    def create_sample(
        self,
        monitor: str,
        *,
        size: int | None = None,
        since: _Moment = None,
        until: _Moment = None,
        calibration: str | None = None,
    ) -> Plan[Sample]:
        """Draw requests at random, to be labelled by id or in a calibration's review queue."""
        asked = _query({"monitor": monitor, "since": since, "until": until})
        body = json_body(asked | {"size": size, "calibration": calibration})
        response = yield from self._connection.call(
            "POST", "/v1/samples", body=body, is_repeatable=False
        )
        return decode(response, Sample)

    @operation
    def get_trends(
        self,
        *,
        by: str | Sequence[str] = (),
        confidence: float | None = None,
        **traffic: Unpack[Traffic],
    ) -> Plan[Trend]:
        """`by` takes `hour` or `day`, `monitor`, and up to three `metadata.KEY`."""
        query = _query(traffic) | {"by": by, "confidence": confidence}
        return self._connection.get("/v1/trends", Trend, **query)


def _path(id: str) -> str:
    return f"/v1/evaluations/{segment(id)}"


def _query(selection: Mapping[str, Any]) -> dict[str, Any]:
    query: dict[str, Any] = {
        name: value.isoformat() if isinstance(value, datetime) else value
        for name, value in selection.items()
    }
    for key, value in (query.pop("metadata", None) or {}).items():
        query[f"metadata.{key}"] = value if isinstance(value, str) else json.dumps(value)
    return query
