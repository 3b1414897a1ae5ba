"""A file that `--output` wrote, as a baseline. Its verdicts are there, so it costs no call."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from venire._datafiles.read.data_file import DataFile
from venire._datafiles.write.findings import JudgedRow
from venire._schema.api.rates import Interval, Note
from venire._schema.api.report import Difference, Report
from venire._stats.rates.reasons import Reasons, ids_to_explain, reasons_in, with_reasons
from venire._stats.rates.rows import ReportRow, measure_of

_OF_THE_SCALE = ("scale", "pass_mark", "calibration")
_STANDARD = ("criteria", "rubric", "checklist", "pass_mark", "calibration", "min_confidence")


class SavedRun(Struct, frozen=True):
    name: str
    rows: list[JudgedRow]

    def pairs_with(self, data: DataFile) -> Iterator[tuple[dict[str, Any], JudgedRow]]:
        saved = {row.result.custom_id: row for row in self.rows if row.result.custom_id}
        for row in data.rows():
            if not row.fault and (old := saved.get(_text(row.request.get("custom_id")) or "")):
                yield row.request, old

    def changed_standards(self, data: DataFile) -> list[str]:
        """Return the fields by which some row would now be judged otherwise."""
        changed = {
            field
            for request, old in self.pairs_with(data)
            for field in _STANDARD
            if is_whole(old) and old.request.get(field) != request.get(field)
        }
        return [field for field in _STANDARD if field in changed]


def is_whole(row: JudgedRow) -> bool:
    """`--format jsonl`, and `--output` in version 0.1.0, save a result without its request."""
    return "candidates" in row.request


def difference_from(
    saved: SavedRun, data: DataFile, rows: Callable[[], Iterator[JudgedRow]], report: Report
) -> Difference:
    """Give what the service would, had it both batches. Raise `ProblemError` as it would."""
    from venire._stats.rates.difference import paired_difference  # loads NumPy and SciPy

    scale = report.rate.scale if report.rate else None
    # A row without its request is taken to have asked what its partner does.
    asked = {
        old.result.custom_id: {name: request.get(name) for name in _OF_THE_SCALE}
        for request, old in saved.pairs_with(data)
    }
    old = [
        _counted(row, row.request if is_whole(row) else asked.get(row.result.custom_id, {}), scale)
        for row in saved.rows
    ]
    new = [_counted(row, row.request, scale) for row in rows()]
    unreached = Counter(_text(row.request.get("custom_id")) for row in data.rows())
    unreached -= Counter(row.custom_id for row in new)
    new += [ReportRow(line=0, custom_id=name) for name in unreached.elements()]
    difference = paired_difference(new, old, confidence=report.confidence)
    ids = ids_to_explain(difference)
    before, after = _reasons(saved.rows, ids), _reasons(rows(), ids)
    notes = [*difference.notes, *_notes_on_judges(_models(saved.rows), _models(rows()))]
    return replace(with_reasons(difference, before=before, after=after), notes=notes)


def _counted(row: JudgedRow, request: dict[str, Any], usual_scale: Interval | None) -> ReportRow:
    """`usual_scale` stands in where a calibration supplied the scale."""
    result = row.result
    named = ReportRow(
        line=result.line, custom_id=result.custom_id, group=_text(request.get("group")) or None
    )
    if (evaluation := result.evaluation) is None:
        return replace(named, status="failed")
    mark = request.get("pass_mark")
    scale = request.get("scale") or (usual_scale if request.get("calibration") else None)
    measure = measure_of(evaluation.task, scale, mark)
    scaled = replace(named, task=measure.task, scale=(measure.low, measure.high), pass_mark=mark)
    return scaled.judged(evaluation)


def _reasons(rows: Iterable[JudgedRow], ids: set[str]) -> dict[str, Reasons]:
    results = (row.result for row in rows if row.result.custom_id in ids)
    return {str(each.custom_id): reasons_in(each.evaluation) for each in results if each.evaluation}


def _models(rows: Iterable[JudgedRow]) -> set[str]:
    evaluations = filter(None, (row.result.evaluation for row in rows))
    return {ballot.model for each in evaluations for ballot in each.ballots}


def _notes_on_judges(before: set[str], now: set[str]) -> Iterator[Note]:
    if before and now and before != now:
        yield Note(
            "different_judges",
            f"The baseline has ballots of {', '.join(sorted(before))}, and this run of "
            f"{', '.join(sorted(now))}. That may itself move the rate.",
        )


def _text(name: object) -> str | None:
    return None if name is None else str(name)
