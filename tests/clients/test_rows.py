"""Data frames, flat rows, NaN and NumPy values, through the Python client and the real service."""

import io
import math

import numpy as np
import pandas as pd
import polars as pl
import pytest

from tests.clients.panel import QUESTION, RIGHT, WRONG, row

pytestmark = pytest.mark.filterwarnings("ignore:No judge sees")

TABLE = {
    "id": [1, 2, None],
    "input": [QUESTION, None, QUESTION],
    "output": [RIGHT, WRONG, None],
    "context": [["FRAME-SOURCE"], None, None],
    "min_confidence": [0.6, None, None],
    "latency": [0.5, math.nan, 2.0],
}


@pytest.mark.parametrize(
    "rows",
    [
        pd.DataFrame(TABLE),
        pd.DataFrame(TABLE).convert_dtypes(),
        pd.DataFrame(TABLE).to_dict("records"),
        pl.DataFrame(TABLE),
    ],
    ids=["pandas", "nullable", "records", "polars"],
)
def test_a_table_is_judged_row_by_row_and_an_empty_output_cell_is_not(client, rows):
    with pytest.warns(UserWarning, match="`metadata`: latency"):
        right, wrong, empty = client.run_batch(rows).results

    assert (right.custom_id, right.evaluation.passed) == ("1", True)
    assert (wrong.custom_id, wrong.evaluation.passed) == ("2", False)
    assert (right.evaluation.metadata, wrong.evaluation.metadata) == ({"latency": 0.5}, {})
    assert (empty.status, "output" in empty.error.detail) == ("failed", True)


def test_results_come_back_as_a_table_with_the_rows_text(client):
    frame = pl.DataFrame({"output": [RIGHT, WRONG]})
    batch = client.run_batch(frame, name="planets").batch

    table = pl.read_csv(io.BytesIO(client.export_batch(batch.id)))

    assert batch.name == "planets"
    assert table["output", "verdict"].rows() == [(RIGHT, "pass"), (WRONG, "fail")]


def test_flat_rows_take_their_task_from_their_columns_and_no_output_shifts(client):
    rows = [
        {"output_a": WRONG, "output_b": RIGHT, "author_b": "gpt-6-luna"},
        {"output": WRONG, "scale": np.array([1, 5])},
        {"output": RIGHT, "labels": np.array(["star", "planet"])},
        {"output_a": WRONG, "output_b": RIGHT, "output_c": f"{WRONG} Or Mars."},
        {"output_a": WRONG, "output_c": RIGHT},
    ]

    *judged, with_gap = client.run_batch(pd.DataFrame(rows)).results

    pair, score, label, ranking = (each.evaluation for each in judged)
    assert (pair.verdict, pair.panel.recused) == ("b", ["gpt"])
    assert (score.verdict, label.verdict, ranking.places[0]) == (1, "planet", [1])
    assert with_gap.status == "failed"


def test_nan_is_never_judged_as_an_output(client):
    rows = [row(math.nan), row(None, reference=math.nan, custom_id=np.int64(3))]

    lost, null = client.run_batch(rows).results

    assert (lost.status, null.custom_id, null.error) == ("failed", "3", None)


def test_labels_in_a_frame_take_the_calibrations_task(client):
    client.put_calibration("frame", task="score")
    frame = pd.DataFrame({"output": [RIGHT, WRONG], "label": [5, 1], "group": [1, None]})

    assert client.add_labels("frame", frame.assign(reviewer="ann")).added == 2

    stored = [(e["label"], e.get("group"), e["reviewer"]) for e in client.get_labels("frame")]
    assert stored == [(5, "1", "ann"), (1, None, "ann")]


def test_one_item_may_come_from_a_frames_cells(client, service):
    day = pd.Timestamp("2026-01-02")
    metadata = {"n": np.int64(2), "p": np.float32(0.8), "ok": np.True_, "day": day}

    evaluation = client.check(
        np.str_(RIGHT),
        author=pd.NA,
        reference=math.nan,
        context=np.array(["CELL-SOURCE"]),
        metadata=metadata,
    )

    assert evaluation.metadata == {"n": 2, "p": 0.8, "ok": True, "day": "2026-01-02T00:00:00"}
    assert all("CELL-SOURCE" in c.user and "<reference" not in c.user for c in service.vendor.calls)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (pd.DataFrame({"answer": [RIGHT]}), "The columns are answer"),
        (pd.DataFrame([[RIGHT, WRONG]], columns=["output"] * 2), "Two columns"),
        ([{"output": RIGHT, "output_a": WRONG}], "not both"),
        ([{"output_a": RIGHT, "output_b": WRONG, "author": "gpt-6-luna"}], "belongs to no output"),
        ([{"output": RIGHT}, {"output": np.float32("inf")}], "in row 2"),
    ],
)
def test_a_table_with_no_one_meaning_is_not_sent(client, rows, cause):
    with pytest.raises(ValueError, match=cause):
        client.create_batch(rows)
