"""The methods with which people label a calibration's items, and their replies."""

from datetime import datetime
from typing import Any

from venire_client._batch_replies import BatchEstimate, FileReading
from venire_client._calibration_replies import RefusedLabel
from venire_client._connection import Connection
from venire_client._evidence import Reply, Usage
from venire_client._outcomes import Evaluation
from venire_client._plans import Plan, operation
from venire_client._uploads import Upload, upload_of
from venire_client._wire import decode, segment


class ReviewItem(Reply, frozen=True, kw_only=True):
    """Nothing here tells the panel's verdict, or who wrote the item."""

    id: str
    request: dict[str, Any]
    choices: list[str] | None
    queued_at: datetime
    counts: bool
    uncounted: str | None
    skipped: bool


class ReviewerAgreement(Reply, frozen=True, kw_only=True):
    """How often a second person gave the first one's answer."""

    items: int
    agreed: int


class Judging(Reply, frozen=True, kw_only=True):
    items: int
    judged: int
    failed: int
    usage: Usage
    waiting: str | None


class ReviewReceipt(Reply, frozen=True, kw_only=True):
    """Each row is counted under one of `added`, `known`, `left_out` and `malformed`."""

    waiting: int
    added: int
    known: int
    left_out: int
    malformed: int
    errors: list[RefusedLabel]
    ignored_labels: int
    reading: FileReading | None = None


class ReviewQueue(Reply, frozen=True, kw_only=True):
    enabled: bool
    waiting: int
    skipped: int
    representative: bool
    skips_left: int
    agreement: ReviewerAgreement | None
    judging: Judging | None
    items: list[ReviewItem]


class Reviewed(Reply, frozen=True, kw_only=True):
    """The label that an answer became, and what the panel had said."""

    id: str
    label: str | float
    sampling: str
    agrees: bool | None
    evaluation: Evaluation | None


class LabelDispute(Reply, frozen=True, kw_only=True):
    """A label that the fitted panel is confident is wrong."""

    id: str
    request: dict[str, Any]
    choices: list[str] | None
    label: str | float
    blind_label: str | float
    reviewer: str | None
    note: str | None
    agrees: bool
    evaluation: Evaluation


class DisputeList(Reply, frozen=True, kw_only=True):
    disputes: list[LabelDispute]


class Review:
    _connection: Connection

    @operation
    def queue_review(
        self, name: str, rows: Upload = b"", *, batch: str | None = None, size: int | None = None
    ) -> Plan[ReviewReceipt]:
        """Queue unlabelled rows, or a batch's, in a random order, and start judging them."""
        sent = upload_of(rows, {"batch": batch, "size": size}, are_labels=True)
        response = yield from self._connection.call("POST", _path(name), **sent)
        return decode(response, ReviewReceipt)

    @operation
    def estimate_review(
        self, name: str, rows: Upload = b"", *, batch: str | None = None, size: int | None = None
    ) -> Plan[BatchEstimate]:
        """Price `queue_review`. Nothing is stored or spent."""
        response = yield from self._connection.call(
            "POST",
            _path(name),
            **upload_of(rows, {"dry_run": True, "batch": batch, "size": size}, are_labels=True),
        )
        return decode(response, BatchEstimate)

    @operation
    def list_review(
        self,
        name: str,
        *,
        limit: int | None = None,
        reviewer: str | None = None,
        skipped: bool | None = None,
    ) -> Plan[ReviewQueue]:
        """List the items that wait for a label. A `reviewer`'s page is kept from other people."""
        return self._connection.get(
            _path(name), ReviewQueue, limit=limit, reviewer=reviewer, skipped=skipped
        )

    @operation
    def answer_review(
        self,
        name: str,
        id: str,
        label: str | float,
        *,
        group: str | None = None,
        reviewer: str | None = None,
        note: str | None = None,
        reveal: bool = True,
    ) -> Plan[Reviewed]:
        """Label a waiting item, and see what the panel said. The first answer stands."""
        answer = {"label": label, "group": group, "reviewer": reviewer, "note": note}
        answer |= {} if reveal else {"reveal": False}
        return self._connection.post(f"{_path(name)}/{segment(id)}", Reviewed, answer)

    @operation
    def skip_review(self, name: str, id: str) -> Plan[None]:
        """Send a waiting item to the back of the queue."""
        path = f"{_path(name)}/{segment(id)}/skip"
        yield from self._connection.call("POST", path, is_repeatable=False)

    @operation
    def discard_review(self, name: str, id: str) -> Plan[None]:
        """Erase a waiting item, without a label."""
        return self._connection.delete(f"{_path(name)}/{segment(id)}")

    @operation
    def clear_review(self, name: str) -> Plan[None]:
        """Erase every item that waits, and stop judging them."""
        return self._connection.delete(_path(name))

    @operation
    def list_disputes(self, name: str) -> Plan[DisputeList]:
        """List the labels that the panel doubts. From then on, correcting one only trains."""
        return self._connection.get(f"/v1/calibrations/{segment(name)}/disputes", DisputeList)


def _path(name: str) -> str:
    return f"/v1/calibrations/{segment(name)}/review"
