"""The methods that back up and restore calibrations, and their replies."""

from venire_client._connection import Connection
from venire_client._evidence import Reply
from venire_client._plans import Plan, operation
from venire_client._wire import JSON_LINES, decode


class RestoredCalibration(Reply, frozen=True, kw_only=True):
    """`renumbered` has the versions whose numbers were taken, and their new ones."""

    name: str
    labels_added: int
    labels_updated: int
    versions_added: int
    renumbered: dict[str, int]
    version: int | None
    withdrawn: bool


class RestoreReceipt(Reply, frozen=True, kw_only=True):
    calibrations: list[RestoredCalibration]


class Backups:
    _connection: Connection

    @operation
    def get_backup(self) -> Plan[bytes]:
        """Return every stored calibration as one file, which holds the labels' text."""
        return (yield from self._connection.call("GET", "/v1/backup")).content

    @operation
    def restore_backup(self, backup: bytes) -> Plan[RestoreReceipt]:
        """Merge a backup into what is stored. It deletes nothing, and calls no judge."""
        response = yield from self._connection.call(
            "POST", "/v1/restore", body=backup, media_type=JSON_LINES
        )
        return decode(response, RestoreReceipt)
