"""Where `venire train` finds its examples: a file, a calibration's labels, and history."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec import structs

from venire._cli.display import Display
from venire._cli.ending import CannotRunError
from venire._cli.remote import Remote
from venire._datafiles.read.containers import STANDARD_INPUT
from venire._datafiles.read.label_file import LabelFile
from venire._datafiles.read.results import read_results
from venire._datafiles.write.figures import count
from venire._panel.calibrated.scope import within_scope
from venire._panel.rubrics import Library
from venire._schema.api.calibration import Scope
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.history import EvaluationList, StoredEvaluation
from venire._schema.api.labels import CalibrationState, LabelRow
from venire._schema.api.request import DEFAULT_SCALE
from venire._schema.api.rubric import RubricList
from venire._schema.decoding import invalid
from venire._schema.errors import ProblemError
from venire._workflows.calibrations.question import plain_scope
from venire._workflows.history.export import given_fields
from venire._workflows.training.examples import MOST_EXAMPLES, ExampleCollector

_CHOOSING = ("task", "criteria", "rubric", "labels", "scale")


class TrainingSources:
    def __init__(self, rubrics: Library, display: Display) -> None:
        self.collector, self._display = ExampleCollector(rubrics), display
        self._calibration: str | None = None
        self._scope: Scope | None = None

    def add_calibration(self, remote: Remote, name: str) -> None:
        """Its scope then holds for the other sources too."""
        path = f"/v1/calibrations/{quote(name, safe='')}"
        self._calibration = name
        self._scope = plain_scope(remote.call("GET", path, CalibrationState).scope)
        self._display.status(f"Reading the labels of {name}")
        with TemporaryDirectory() as folder:
            remote.download(f"{path}/labels", labels := Path(folder, "labels"))
            with labels.open("rb") as lines:
                for line in lines:
                    self._add(msgspec.json.decode(line))

    def add_file(self, file: LabelFile, path: Path) -> None:
        """A file that `venire judge --output` wrote has the panel's verdicts too."""
        saved = read_results(path) if path != STANDARD_INPUT and path.is_file() else None
        if saved is not None and len(saved) != len(file.data.lines):
            raise CannotRunError(f"{file.name} changed while it was read.")
        if saved is None:
            file.require_labels()
        for number, row in enumerate(file.data.rows()):
            if row.fault:
                self.collector.left_out["It cannot be read."] += 1
                continue
            fields = file.as_label(row.request)
            if self._lacks_its_calibration(fields):
                raise CannotRunError(
                    f"Line {row.line} names a calibration, which holds its question. "
                    "Give that one as `--calibration`."
                )
            if saved and fields.get("label") is None:
                request, result = saved[number]
                asked = None if request.get("calibration") else request
                self._add(fields, result.evaluation, asked=asked)
            else:
                self._add(fields)

    def add_history(
        self, remote: Remote, *, query: Mapping[str, str], asked: Mapping[str, Any]
    ) -> None:
        """Take the newest evaluations whose requests have what is `asked`."""
        params = {**query, "limit": "1000"}
        while True:
            self._display.status(f"Reading history: {count(len(self.collector), 'example')}")
            page = remote.call("GET", "/v1/evaluations", EvaluationList, params=params)
            for stored in (each for each in page.items if _is_asked(each, asked)):
                if len(self.collector) == MOST_EXAMPLES:
                    self._display.say(f"Only the newest {MOST_EXAMPLES:,} examples are taken.")
                    return
                self._add(row := _row_of(stored), stored.evaluation, asked=row)
            if page.next is None:
                return
            params["after"] = page.next

    def _lacks_its_calibration(self, fields: Mapping[str, Any]) -> bool:
        name = str(fields.get("calibration") or "").partition("@")[0]
        has_own_question = fields.get("criteria") or fields.get("rubric")
        return name not in ("", self._calibration) and not has_own_question

    def _add(
        self,
        fields: dict[str, Any],
        evaluation: Evaluation | None = None,
        *,
        asked: Mapping[str, Any] | None = None,
    ) -> None:
        """`asked` is the request as it was judged, before a scope or a flag filled it in."""
        try:
            # Any panel's verdict teaches, whichever panel the calibration has.
            row = msgspec.convert({k: v for k, v in fields.items() if k != "panel"}, LabelRow)
            if self._scope:
                scoped = within_scope(row, self._scope)
                assert isinstance(scoped, LabelRow)
                row = scoped
            elif not row.task:
                raise CannotRunError("These rows have no `task`. Give `--calibration` or `--task`.")
        except msgspec.ValidationError as error:
            self.collector.left_out[invalid(LabelRow, error).detail] += 1
        except ProblemError as error:
            self.collector.left_out[error.detail] += 1
        else:
            if asked is None or _standard_in(asked) == _standard_in(structs.asdict(row)):
                self.collector.add(row, evaluation)
            else:
                self.collector.left_out[
                    "It was judged by other criteria, or on another scale."
                ] += 1


def rubrics_of(remote: Remote) -> Library:
    rubrics = remote.call("GET", "/v1/rubrics", RubricList).rubrics
    return Library({f"{each.name}@{each.version}": each for each in rubrics})


def _is_asked(stored: StoredEvaluation, asked: Mapping[str, Any]) -> bool:
    def plain(field: str, value: Any) -> Any:
        return sorted(value) if value and field in ("labels", "scale") else value

    wanted = (field for field in _CHOOSING if field in asked)
    return all(plain(f, getattr(stored.request, f)) == plain(f, asked[f]) for f in wanted)


def _standard_in(request: Mapping[str, Any]) -> tuple[object, ...]:
    criteria = (request.get("criteria") or "").strip()
    return criteria, request.get("rubric"), tuple(request.get("scale") or DEFAULT_SCALE)


def _row_of(stored: StoredEvaluation) -> dict[str, Any]:
    """With no `sampling` of `random`: only a calibration's own labels certify."""
    row: dict[str, Any] = msgspec.to_builtins(given_fields(stored.request))
    labelled, group = stored.label or stored.batch, stored.batch and stored.batch.group
    label = labelled and labelled.label
    return row | {"label": label, "group": group, "sampling": "targeted"}
