"""This replica's judges, as far as a version depends on them."""

import hashlib
from collections.abc import Mapping

from msgspec import structs

from venire._contract.calibration import Calibration
from venire._contract.seal import sealed
from venire._engine.familiarity import Reader
from venire._engine.line import Line
from venire._errors import ProblemError
from venire._judging.calibrated.scope import staleness
from venire._judging.panel import Panel


class Pool:
    def __init__(
        self, panels: Mapping[str, Panel], lines: Mapping[str, Line], readers: Mapping[str, Reader]
    ) -> None:
        self.panels = panels
        self.readers = readers
        self._lines = lines

    def panel(self, name: str) -> Panel:
        if name not in self.panels:
            detail = f"The scope's panel is not configured. There are: {', '.join(self.panels)}."
            raise ProblemError("unknown_panel", detail, field="panel")
        return self.panels[name]

    def retired(self) -> frozenset[str]:
        """Return the judges whose vendors have lately said that their models are gone."""
        health = {name: line.health() for name, line in self._lines.items()}
        return frozenset(
            name
            for name, h in health.items()
            if h.last_error == "retired" and h.breaker != "closed"
        )

    def fingerprint(self, judge: str, *, familiar: bool) -> str:
        """A digest, since versions are exported. Where familiarity counts, so does its reader."""
        reader = self.readers.get(judge) if familiar else None
        parts = (self._lines[judge].fingerprint, reader.fingerprint if reader else "")
        return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]

    def signed(self, calibration: Calibration) -> Calibration:
        """Tie a new version to its readers, now that it is known whose familiarity it kept."""
        judges = [
            structs.replace(j, fingerprint=self.fingerprint(j.name, familiar=bool(j.familiarity)))
            for j in calibration.judges
        ]
        return sealed(structs.replace(calibration, judges=judges))

    def staleness(self, calibration: Calibration, retired: frozenset[str]) -> str | None:
        fingerprints = {
            judge.name: self.fingerprint(judge.name, familiar=bool(judge.familiarity))
            for judge in calibration.judges
            if judge.name in self._lines and judge.name not in retired
        }
        try:
            return staleness(calibration, self.panels.get(calibration.scope.panel), fingerprints)
        except ProblemError as error:
            return f"Its scope can no longer be judged. {error.problem.detail}"
