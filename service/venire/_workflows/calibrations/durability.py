"""Says where this Redis could lose labels."""

import time
from math import inf

from venire._schema.api.labels import CalibrationWarning
from venire._store import Store, StoreDiagnosis
from venire._telemetry.logs import get_logger

_TRUST_SECONDS = 30
_MAY_EVICT = CalibrationWarning(
    "labels_may_be_evicted",
    "This Redis may evict labels when it is full. Set maxmemory-policy to volatile-lru, "
    "and keep an export.",
)
_MAY_LOSE = CalibrationWarning(
    "labels_may_be_lost",
    "This Redis loses recent labels when it restarts. Set appendonly to yes, and keep an export.",
)


class DurabilityCheck:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._warnings: list[CalibrationWarning] = []
        self._checked_at = -inf

    async def warnings(self) -> list[CalibrationWarning]:
        if time.monotonic() > self._checked_at + _TRUST_SECONDS:
            diagnosis = await self._store.diagnose()
            if diagnosis.reachable:
                known, self._warnings = self._warnings, _risks(diagnosis)
                self._checked_at = time.monotonic()
                for risk in set(self._warnings) - set(known):
                    get_logger().warning(risk.code, detail=risk.detail)
        return self._warnings


def _risks(diagnosis: StoreDiagnosis) -> list[CalibrationWarning]:
    evicts = (diagnosis.eviction_policy or "").startswith("allkeys")
    return [_MAY_EVICT] * evicts + [_MAY_LOSE] * (diagnosis.append_only is False)
