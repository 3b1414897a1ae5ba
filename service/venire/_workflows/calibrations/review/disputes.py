"""The labels that a fitted panel is confident are wrong."""

from collections.abc import Sequence

from venire._panel.case import Case, open_case
from venire._panel.deliberation import Call, conclude
from venire._panel.panel import Panel
from venire._panel.result import PanelResult
from venire._panel.tasks import read_label, task_of
from venire._panel.tasks.shapes import TIE
from venire._schema.api.ballots import Ballot, Verdict
from venire._schema.api.calibration import Calibration
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.request import EvaluationRequest
from venire._workflows.calibrations.labels.entries import labelled_request
from venire._workflows.calibrations.records import JudgedLabel
from venire._workflows.calibrations.review.items import PanelsWord

_CONFIDENT = 0.8
_MOST_DISPUTES = 100


def disputed_among(
    judged: Sequence[JudgedLabel], version: Calibration, panel: Panel
) -> dict[str, PanelsWord]:
    """Return the most confident, by id. Only a person's label is worth a second look."""
    found: list[tuple[str, Evaluation]] = []
    for each in judged:
        request, row = labelled_request(each.label, version.scope)
        label = read_label(row.label, request)
        if label == TIE and version.scope.ties == "either":
            continue  # no verdict goes against it
        case = open_case(request, panel, calibration=version, familiarity=each.familiarity)
        said = evaluation_on(case, each.ballots)
        is_confident = said and said.confidence >= _CONFIDENT and row.source == "human"
        if is_confident and agrees(said, label, request) is False:
            assert said
            found.append((each.label.row["id"], said))
    found.sort(key=lambda pair: -pair[1].confidence)
    return {id: PanelsWord(evaluation=said) for id, said in found[:_MOST_DISPUTES]}


def evaluation_on(case: Case, ballots: Sequence[Ballot]) -> Evaluation | None:
    """Return what the panel would have served, given the whole pool's ballots."""
    outcome = conclude(case, {Call(ballot.judge, ballot.order): ballot for ballot in ballots})
    return outcome.evaluation if isinstance(outcome, PanelResult) else None


def agrees(evaluation: Evaluation | None, label: Verdict, asked: EvaluationRequest) -> bool | None:
    """Whether the verdict, or else the leaning, is the label. None with neither."""
    if evaluation is None:
        return None
    said = evaluation.abstention.leaning if evaluation.abstention else evaluation.verdict
    return task_of(asked).shape.agree(said, label) if isinstance(said, str | float) else None
