"""The error rates that are tested for a rise, by the monitor and by each refit alike."""

from typing import Literal, NamedTuple, get_args

from venire._stats.drift.baseline import Baseline, ErrorRate
from venire._stats.drift.cusum import FALSE_PASS_LIMIT, PANEL_LIMIT, Cusum, judge_limit
from venire._stats.drift.observation import Observation
from venire._stats.drift.state import DriftEvidence

ErrorKind = Literal["panel_error", "false_passes", "judge_error"]
ERROR_KINDS = get_args(ErrorKind)


class ErrorTest(NamedTuple):
    kind: ErrorKind
    judge: str | None
    fitted: ErrorRate | None  # None without a held-out label
    limit: float
    withdraws: bool = True

    @property
    def labels(self) -> str:
        """What it counts, in words."""
        return "`fail` labels" if self.kind == "false_passes" else "labels"

    def loss(self, seen: Observation) -> float | None:
        if self.judge is not None:
            return seen.judges.get(self.judge)
        return seen.false_pass if self.kind == "false_passes" else seen.panel

    def sum_in(self, monitor: DriftEvidence) -> Cusum:
        if self.judge is not None:
            return monitor.judges.get(self.judge) or Cusum()
        return monitor.false_passes if self.kind == "false_passes" else monitor.panel

    def keep(self, monitor: DriftEvidence, cusum: Cusum) -> None:
        if self.judge is not None:
            monitor.judges[self.judge] = cusum
        elif self.kind == "false_passes":
            monitor.false_passes = cusum
        else:
            monitor.panel = cusum


def error_tests(baseline: Baseline) -> list[ErrorTest]:
    """The panel's comes first. It alone would miss two ways in which a guarantee breaks.

    Where bad outputs are rare, far more of them can pass with little change in the whole error.
    And it hears the other judges correct the first, where an early stop may not.
    """
    tests = [ErrorTest("panel_error", None, baseline.panel, PANEL_LIMIT)]
    if baseline.false_passes:
        tests.append(ErrorTest("false_passes", None, baseline.false_passes, FALSE_PASS_LIMIT))
    limit = judge_limit(len(baseline.judges))
    return tests + [
        ErrorTest("judge_error", judge, fitted, limit, withdraws=judge == baseline.first_judge)
        for judge, fitted in baseline.judges.items()
    ]
