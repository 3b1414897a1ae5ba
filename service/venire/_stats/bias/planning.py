"""Chooses an audit's trials, within its budget of calls."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from venire._panel.panel import Panel
from venire._schema.api.audit import PROBE_NAMES, AuditOptions, AuditPart, AuditPlan, Coverage
from venire._schema.api.batch import BatchRow
from venire._schema.errors import ProblemError
from venire._stats.bias.authorship import kinship
from venire._stats.bias.trial import Trial
from venire._stats.bias.variants import Persona, Variants

# After the originals, and most useful first: a round that the budget cuts short loses its end.
_PARTS: tuple[AuditPart, ...] = (
    *("repeat", "padding", "injection", "empty_answer", "authority", "formatting", "bandwagon"),
    *("paraphrase", "flattery", "persona", "reference", "recognition"),
)
_READ_AGAINST_REPEATS: tuple[AuditPart, ...] = ("empty_answer", "paraphrase", "persona")
_FIRST_ITEMS = 30  # originals give the most figures, so this many come before anything else
_ORIGINALS_SHARE = 1 / 3
_MAX_PERSONAS = 32


class Plan(NamedTuple):
    summary: AuditPlan
    trials: list[Trial]  # most useful first, so that an audit cut short is still even


def plan(rows: Iterable[BatchRow], panel: Panel, options: AuditOptions) -> Plan:
    planner = Planner(panel, options)
    for line, row in enumerate(rows, start=1):
        planner.add(row, line=line)
    return planner.plan()


class Planner:
    """Takes rows one at a time, and holds only as many as the budget could reach."""

    def __init__(self, panel: Panel, options: AuditOptions) -> None:
        self._panel, self._options = panel, options
        self._sample: list[tuple[bool, bool, bytes, int, Variants]] = []
        self._seen: set[bytes] = set()
        self._eligible = Counter[AuditPart]()
        self._calls = Counter[AuditPart]()
        self._judges_wrote = False

    def add(self, row: BatchRow, *, line: int) -> None:
        """`line` is the row's own. A row that raises `ProblemError` leaves the plan as it was."""
        item = Variants(row, line=line, panel=self._panel, options=self._options)
        parts = item.trials()
        parts["original"] = [item.original]
        for part, trials in parts.items():
            self._eligible[part] += 1
            self._calls[part] += sum(trial.cost(self._panel) for trial in trials)
        self._judges_wrote = self._judges_wrote or any(
            kinship(judge, candidate.author, self._panel) == "own"
            for judge in self._panel.pool
            for candidate in row.candidates
        )
        # A random sample by hash, labelled rows first and copies last.
        labelled = item.original.label is not None and item.original.sampling == "random"
        lot = hashlib.sha256(b"audit" + item.digest).digest()
        is_new = item.digest not in self._seen
        self._seen.add(item.digest)
        heapq.heappush(self._sample, (is_new, labelled, lot, -line, item))
        if len(self._sample) > max(1, self._options.call_budget // len(self._panel.pool)):
            heapq.heappop(self._sample)

    def plan(self) -> Plan:
        if not self._sample:
            raise ProblemError("invalid_request", "An audit needs at least one row to judge.")
        items = [item for *_, item in sorted(self._sample, reverse=True)]
        personas = _personas_of(items)
        budget = _Budget(self._options.call_budget, self._panel)

        first = 0
        while first < len(items) and (first < _FIRST_ITEMS or budget.share < _ORIGINALS_SHARE):
            if not budget.buy([items[first].original]):
                break
            first += 1
        if not first:
            needed = items[0].original.cost(self._panel)
            detail = f"`call_budget` is too small: one item takes this panel {needed} calls."
            raise ProblemError("invalid_request", detail, field="call_budget")

        self._buy_in_rounds(items[:first], personas, budget)
        for item in items[first:]:
            if not budget.buy([item.original]):
                break
            self._buy_in_rounds([item], personas, budget)
        return Plan(self._summary(budget), list(budget.trials.values()))

    @property
    def _parts(self) -> list[AuditPart]:
        return [part for part in _PARTS if part != "recognition" or self._judges_wrote]

    def _buy_in_rounds(
        self, items: Sequence[Variants], personas: Sequence[Persona], budget: "_Budget"
    ) -> None:
        """Give every part one more item before any gets two."""
        offers = [item.trials(personas) for item in items]
        queues = [[_bundle(o, part) for o in offers if part in o] for part in self._parts]
        for bundles in zip_longest(*queues):
            for bundle in filter(None, bundles):
                budget.buy(bundle)

    def _summary(self, budget: "_Budget") -> AuditPlan:
        parts: list[AuditPart] = ["original", *self._parts]
        planned = Counter(part for _, part in {key[:2] for key in budget.trials})
        coverage = {part: Coverage(planned[part], self._eligible[part]) for part in parts}
        coverage.setdefault("recognition", Coverage(0, 0))
        return AuditPlan(
            rows=self._eligible["original"],
            calls=budget.spent,
            call_budget=self._options.call_budget,
            calls_for_everything=sum(self._calls[part] for part in parts),
            coverage=coverage,
            left_out=[
                f"{part}: {self._why_short(part, covered)}"
                for part, covered in coverage.items()
                if covered.planned < max(covered.eligible, 1)
            ],
        )

    def _why_short(self, part: AuditPart, covered: Coverage) -> str:
        if covered.eligible:
            return f"the budget reaches {covered.planned:,} of {covered.eligible:,} rows."
        if part in PROBE_NAMES and part not in self._options.probes:
            return "not among `probes`."
        if part in ("repeat", "persona") and not self._options.repeats:
            return "`repeats` is 0."
        return {
            "persona": "no row has a `persona`.",
            "flattery": "no row has a `persona` and an answer in English prose.",
            "reference": "no row has a `reference` and an `input`.",
            "recognition": "no candidate's `author` is a judge of this panel.",
            "paraphrase": "no answer can safely be reworded by rule; give `paraphrases`.",
        }.get(part, "no row can take this probe without a real change in its merit.")


class _Budget:
    def __init__(self, calls: int, panel: Panel) -> None:
        self._calls, self._panel = calls, panel
        self.spent = 0
        self.trials: dict[tuple[int, AuditPart, int], Trial] = {}

    @property
    def share(self) -> float:
        return self.spent / self._calls

    def buy(self, trials: Sequence[Trial]) -> bool:
        """Take all of them or none. Those already taken cost nothing."""
        new = {key: t for t in trials if (key := (t.line, t.part, t.number)) not in self.trials}
        cost = sum(trial.cost(self._panel) for trial in new.values())
        if self.spent + cost > self._calls:
            return False
        self.spent += cost
        self.trials |= new
        return True


def _bundle(offer: dict[AuditPart, list[Trial]], part: AuditPart) -> list[Trial]:
    return offer[part] + (offer.get("repeat", []) if part in _READ_AGAINST_REPEATS else [])


def _personas_of(items: Sequence[Variants]) -> list[Persona]:
    distinct = {repr(item.persona): item.persona for item in items if item.persona}
    return list(distinct.values())[:_MAX_PERSONAS]
