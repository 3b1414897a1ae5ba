"""This replica's judges, as far as a version depends on them."""

import hashlib
from collections.abc import Mapping

from msgspec import structs

from venire._engine.guarded_judge import GuardedJudge
from venire._engine.perplexity import PerplexityClient
from venire._judges.llm.fingerprint import prompt_parts
from venire._panel.panel import Panel
from venire._schema.api.calibration import Calibration, FittedJudge
from venire._schema.api.seal import sealed
from venire._schema.errors import ProblemError
from venire._workflows.calibrations.standing import JudgesAtHand


class StalenessChecker:
    def __init__(
        self,
        panels: Mapping[str, Panel],
        judges: Mapping[str, GuardedJudge],
        readers: Mapping[str, PerplexityClient],
    ) -> None:
        self.panels = panels
        self.readers = readers
        self._judges = judges

    def panel(self, name: str) -> Panel:
        if name not in self.panels:
            detail = f"The scope's panel is not configured. There are: {', '.join(self.panels)}."
            raise ProblemError("unknown_panel", detail, field="panel")
        return self.panels[name]

    def retired(self) -> frozenset[str]:
        """Return the judges whose vendors have lately said that their models are gone."""
        health = {name: judge.health() for name, judge in self._judges.items()}
        return frozenset(
            name
            for name, h in health.items()
            if h.last_error == "retired" and h.breaker != "closed"
        )

    def fingerprint(self, judge: str, *, familiar: bool) -> str:
        """A digest, since versions are exported. Where familiarity counts, so does its model."""
        reader = self.readers.get(judge) if familiar else None
        parts = (self._judges[judge].fingerprint, reader.fingerprint if reader else "")
        return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]

    def signed(self, calibration: Calibration) -> Calibration:
        """Tie a new version to the perplexity models and the parts of the prompt that it used."""
        judges = [
            structs.replace(j, fingerprint=self._fingerprint_of(j)) for j in calibration.judges
        ]
        parts = prompt_parts(calibration.materials)
        return sealed(structs.replace(calibration, judges=judges, prompt_parts=parts))

    def at_hand(self, retired: frozenset[str]) -> JudgesAtHand:
        return JudgesAtHand(self.panels, self._fingerprint_of, retired)

    def _fingerprint_of(self, judge: FittedJudge) -> str:
        return self.fingerprint(judge.name, familiar=bool(judge.familiarity))
