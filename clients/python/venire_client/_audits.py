"""The methods that measure judges' biases."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar, Unpack

from venire_client._audit_replies import Audit, AuditEstimate, AuditList
from venire_client._connection import Connection, idempotency_header
from venire_client._errors import UnfinishedError
from venire_client._options import AuditOptions
from venire_client._plans import Plan, operation
from venire_client._uploads import Upload, upload_of
from venire_client._wire import decode, segment

_T = TypeVar("_T")
_Progress = Callable[[Audit], object] | None
_AUDITS = "/v1/audits"


class Audits:
    _connection: Connection

    @operation
    def run_audit(
        self,
        rows: Upload = b"",
        *,
        progress: _Progress = None,
        wait_seconds: float | None = None,
        idempotency_key: str | None = None,
        **options: Unpack[AuditOptions],
    ) -> Plan[Audit]:
        """Start an audit and wait. Raise `UnfinishedError` unless it ends with a report."""
        audit = yield from self._post_audit(rows, Audit, options, idempotency_key)
        try:
            audit = yield from self._wait_for_audit(audit.id, progress, wait_seconds)
            if audit.error or audit.state != "done":
                cause = audit.error.detail if audit.error else f"It is {audit.state}."
                raise UnfinishedError(f"The audit made no report. {cause}")
        except BaseException as error:
            error.add_note(f"The service keeps the audit, as {audit.id}.")
            raise
        return audit

    @operation
    def create_audit(
        self,
        rows: Upload = b"",
        *,
        idempotency_key: str | None = None,
        **options: Unpack[AuditOptions],
    ) -> Plan[Audit]:
        """Start an audit on these rows, or with `built_in=True` on none, and return at once."""
        return self._post_audit(rows, Audit, options, idempotency_key)

    @operation
    def estimate_audit(
        self, rows: Upload = b"", **options: Unpack[AuditOptions]
    ) -> Plan[AuditEstimate]:
        """See the plan and its cost. Nothing is stored or spent."""
        return self._post_audit(rows, AuditEstimate, {**options, "dry_run": True}, None)

    @operation
    def wait_for_audit(
        self, id: str, *, progress: _Progress = None, wait_seconds: float | None = None
    ) -> Plan[Audit]:
        """Wait until an audit is done or cancelled."""
        return self._wait_for_audit(id, progress, wait_seconds)

    @operation
    def get_audit(self, id: str) -> Plan[Audit]:
        return self._connection.get(_path(id), Audit)

    @operation
    def list_audits(self, *, after: str | None = None, limit: int | None = None) -> Plan[AuditList]:
        """List one page of audits, newest first. Pass its `next` as `after`."""
        return self._connection.get(_AUDITS, AuditList, after=after, limit=limit)

    @operation
    def cancel_audit(self, id: str) -> Plan[Audit]:
        """Stop an audit. It gets no report; its ballots stay cached for the next."""
        return self._connection.post(f"{_path(id)}/cancel", Audit)

    @operation
    def delete_audit(self, id: str) -> Plan[None]:
        return self._connection.delete(_path(id))

    def _post_audit(
        self, rows: Upload, kind: type[_T], options: Mapping[str, Any], idempotency_key: str | None
    ) -> Plan[_T]:
        query = dict(options)
        if not isinstance(probes := query.get("probes"), str | None):
            query["probes"] = ",".join(probes)
        response = yield from self._connection.call(
            "POST",
            _AUDITS,
            **upload_of(rows, query),
            headers=idempotency_header(idempotency_key),
        )
        return decode(response, kind)

    def _wait_for_audit(self, id: str, progress: _Progress, seconds: float | None) -> Plan[Audit]:
        return self._connection.poll(
            _path(id), Audit, until=_is_over, progress=progress, wait_seconds=seconds
        )


def _path(id: str) -> str:
    return f"{_AUDITS}/{segment(id)}"


def _is_over(audit: Audit) -> bool:
    return audit.state == "done" or audit.finished_at is not None
