"""The method that corrects a pass rate from counts alone, and its reply."""

from collections.abc import Mapping

from venire_client._connection import Connection
from venire_client._evidence import Interval, Note, Reply
from venire_client._plans import Plan, operation


class RateCorrection(Reply, frozen=True, kw_only=True):
    raw: float
    corrected: float
    interval: Interval
    method: str
    confidence: float
    tpr: float
    tnr: float
    notes: list[Note]


class Rates:
    _connection: Connection

    @operation
    def correct_rate(
        self,
        *,
        judged: Mapping[str, int],
        labelled: Mapping[str, int],
        confidence: float | None = None,
    ) -> Plan[RateCorrection]:
        """Take any judge's known errors out of its pass rate.

        `judged` has `positive` and `total`. `labelled` has `tp`, `fn`, `tn` and `fp`.
        """
        counts = {"judged": judged, "labelled": labelled, "confidence": confidence}
        return self._connection.post("/v1/rates", RateCorrection, counts)
