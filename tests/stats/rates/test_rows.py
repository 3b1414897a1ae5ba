import struct
import subprocess
import sys

import msgspec
import pytest

from venire._panel.tasks import read_label
from venire._schema.api.ballots import FailureBallot, VoteBallot
from venire._schema.api.evaluation import Abstention, Evaluation, Score, SeatedPanel, Usage
from venire._schema.api.request import Candidate, Criterion, EvaluationRequest
from venire._schema.errors import ProblemError
from venire._stats.rates.rows import ReportRow, report_row
from venire._stats.rates.style import measure_style


def request(task="check", output="51", **fields):
    candidates = [Candidate(output, "one"), Candidate("41", "other")]
    return EvaluationRequest(task=task, candidates=candidates[: 1 + (task == "compare")], **fields)


def vote(judge, order, verdict):
    return VoteBallot(judge=judge, model="m", order=order, verdict=verdict, confidence=0.9)


ABSTAINED = Evaluation(
    id="ev_1",
    task="compare",
    status="abstained",
    verdict=None,
    confidence=0.6,
    confidence_source="stated",
    score=Score(0.9, 0.6, []),
    abstention=Abstention("low_confidence", "a", ""),
    guarantee=None,
    warnings=[],
    panel=SeatedPanel("default", ["steady", "swayed"], [], []),
    ballots=[
        vote("steady", "ab", "a"),
        vote("steady", "ba", "a"),
        vote("swayed", "ab", "a"),
        vote("swayed", "ba", "b"),
        vote("halved", "ab", "a"),
        FailureBallot(judge="halved", model="m", order="ba", error="timeout", detail=""),
    ],
    usage=Usage(6, 600, 60, 0.25),
    cached=False,
    metadata={},
)


def test_a_judged_row_keeps_the_outcome_and_the_votes_cast_in_both_orders():
    row = report_row(request("compare"), line=1).judged(ABSTAINED)
    assert (row.status, row.verdict, row.score) == ("abstained", None, 0.6)
    assert (row.reason, row.author_a, row.author_b) == ("low_confidence", "one", "other")
    assert row.votes == {"steady": 1, "swayed": 0.5}


def test_a_retried_row_still_counts_what_its_failure_cost():
    problem = ProblemError("no_quorum", "", usage=Usage(2, 200, 0, 0.5)).problem
    failed = report_row(request("compare"), line=1).failed(problem)
    assert (failed.status, failed.reason) == ("failed", "no_quorum")
    assert failed.judged(ABSTAINED).usage == Usage(8, 800, 60, 0.75)


def test_a_stored_row_is_small_however_long_its_outputs():
    long = request("compare", "word " * 10_000, metadata={"topic": "sums"})
    row = report_row(long, line=9, custom_id="r9", group="q", label="a").judged(ABSTAINED)
    stored = msgspec.msgpack.encode(row)
    assert len(stored) < 200
    assert msgspec.msgpack.decode(stored, type=ReportRow) == row


def test_only_scalar_metadata_is_kept_and_long_values_stay_apart():
    metadata = {"t": "话", "n": 10**30, "b": True, "none": None, "list": [1]}
    kept = report_row(request(metadata=metadata), line=1).metadata
    assert kept == {"t": "话", "n": str(10**30), "b": "true"}
    long = report_row(request(metadata={k: "x" * 999 + k for k in "ab"}), line=1).metadata
    assert long["a"] != long["b"]
    assert len(long["a"]) < 120


def test_the_digest_follows_the_content_alone():
    def digest(output, **fields):
        return report_row(request(output=output, **fields), line=1).digest

    assert digest({"x": 1, "y": 2}) == digest({"y": 2, "x": 1}, metadata={"run": 2})
    assert len({digest("51"), digest(51), digest("51", criteria="Right.")}) == 3


@pytest.mark.parametrize("given", [None, request("score", scale=(5, 5))])
def test_a_malformed_row_has_no_measure_and_no_label(given):
    row = report_row(given, line=3, label=5)
    assert (row.measure, row.label, row.random_label) == (None, None, False)


def test_a_targeted_label_is_not_a_random_one():
    assert report_row(request(), line=1, label="pass").random_label
    assert not report_row(request(), line=1, label="pass", sampling="targeted").random_label


@pytest.mark.parametrize(
    ("task", "value", "label"),
    [
        *[("check", value, "pass") for value in ("pass", " Pass ", True, "TRUE", "yes", 1)],
        *[("check", value, "fail") for value in ("FAIL", False, "false", "No", 0)],
        ("compare", "A", "a"),
        ("compare", "Tie", "tie"),
        ("score", 5, 5),
        ("score", "2.5", 2.5),
    ],
)
def test_a_label_with_one_meaning_is_read(task, value, label):
    assert read_label(value, request(task)) == label


@pytest.mark.parametrize(
    ("task", "value"),
    [
        *[("check", value) for value in ("a", "", 0.5, 2, None, ["pass"])],
        *[("compare", value) for value in ("pass", True, 1)],
        *[("score", value) for value in (0, 5.1, True, "nan", float("inf"), 10**400, "2,5", {})],
    ],
    ids=lambda value: str(value)[:10],
)
def test_any_other_label_is_refused(task, value):
    with pytest.raises(ProblemError, match="must be") as raised:
        read_label(value, request(task))
    assert (raised.value.problem.code, raised.value.problem.field) == ("invalid_request", "label")


@pytest.mark.parametrize(
    ("output", "counts"),
    [
        ("答案是五十一", (18, 0, 0, 0)),
        ("it is  51\n", (6, 0, 0, 0)),
        ("# T\n- a\n2. **b**", (11, 1, 2, 1)),
        ([{"content": "x\n# T\n- a"}, None, 51], (7, 1, 1, 0)),
    ],
)
def test_style_is_length_in_any_script_then_headings_list_items_and_bold(output, counts):
    assert struct.unpack("<4I", measure_style(output)) == counts


def test_rows_and_the_correction_from_counts_load_no_numpy():
    code = (
        "import sys, venire._stats.rates.rows, venire._stats.rates.correction; print(*sys.modules)"
    )
    assert "numpy" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_a_score_is_no_label_for_a_row_that_a_must_pass_can_fail():
    checklist = [Criterion(name="safe", criteria="Safe.", weight=0, must_pass=True)]
    asked = request("score", pass_mark=4, checklist=checklist)
    for score in (5, 1, "1"):
        with pytest.raises(ProblemError, match="must_pass"):
            read_label(score, asked)
    assert report_row(asked, line=1, label=read_label(False, asked)).label == "fail"
