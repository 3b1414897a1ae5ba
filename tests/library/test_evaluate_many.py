import asyncio
import re
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

from tests.support.scripted_vendor import Reply
from tests.support.service import ballot, check, compare, fair, judge_of, judges
from venire import Candidate, EvaluationRequest, ProblemError, Venire


def moody(call):
    if "REFUSED" in call.user:
        return Reply(status=400)
    return ballot("pass", 55) if "UNSURE" in call.user else fair(call)


@pytest.fixture
async def venire(vendor):
    vendor.script = moody
    async with Venire(judges(vendor, ["gpt"])) as venire:
        yield venire


async def test_requests_and_flat_rows_mix_and_their_own_fields_win(venire, vendor):
    rows = [
        check(custom_id=7, label="fail"),
        EvaluationRequest(task="check", candidates=[Candidate("poor")]),
        {"id": "x", "Output": "GOOD", "criteria": "Its own.", "team": "red", "label": 3},
        {"output_a": "poor", "output_b": "GOOD"},
    ]
    results = await venire.evaluate_many(iter(rows), criteria="Common.", metadata={"run": 1})

    found = [(each.custom_id, each.verdict) for each in results]
    assert found == [("7", "pass"), (None, "fail"), ("x", "pass"), (None, "b")]
    assert results[2].evaluation.metadata == {"run": 1, "team": "red"}
    assert sum("Common." in call.system + call.user for call in vendor.calls) == 4
    assert results.usage.calls == len(vendor.calls) == 5


async def test_a_failed_row_is_neither_an_abstention_nor_the_end_of_the_run(venire):
    rows = [check("UNSURE"), check("REFUSED"), check(critera="x"), {"output": None}, 5, check()]
    results = await venire.evaluate_many(rows)

    assert [each.status for each in results] == ["abstained", *["failed"] * 4, "decided"]
    assert [each.error.code for each in results[1:5]] == [
        "judges_misconfigured",
        *["invalid_request"] * 3,
    ]
    assert results[2].error.field == "critera"
    assert repr(results) == "<Results: 1 decided, 1 abstained, 4 failed>"


@pytest.mark.parametrize(
    ("fault", "faults", "lost"),
    [(Reply(status=503), 15, 5), (Reply(status=429, headers={"retry-after": "0.3"}), 2, 0)],
)
async def test_rows_wait_for_a_judge_that_worked_and_is_paused(
    venire, vendor, monkeypatch, fault, faults, lost
):
    for module in ("limits.admission", "guarded_judge"):
        monkeypatch.setattr(f"venire._engine.{module}.MAX_WAIT_SECONDS", 0.1)
    monkeypatch.setattr("venire._engine.limits.breaker._FIRST_WAIT_SECONDS", 0.5)
    monkeypatch.setattr("venire._engine.limits.retries._FIRST_BACKOFF_SECONDS", 0)
    vendor.script = lambda call: fault if 1 < len(vendor.calls) <= 1 + faults else fair(call)
    results = await venire.evaluate_many([check(f"GOOD {n}") for n in range(9)], concurrency=1)

    statuses = ["decided", *["failed"] * lost, *["decided"] * (8 - lost)]
    assert [each.status for each in results] == statuses
    assert results.usage.calls == len(vendor.calls)


async def test_rows_do_not_wait_for_a_judge_that_never_answered(venire, vendor):
    vendor.script = lambda call: Reply(status=429, headers={"retry-after": "60"})
    results = await venire.evaluate_many([check(f"GOOD {n}") for n in range(9)], concurrency=1)
    assert ({each.error.code for each in results}, len(vendor.calls)) == ({"no_quorum"}, 1)


async def test_rows_wait_out_a_pause_that_comes_before_the_first_answer(
    venire, vendor, monkeypatch
):
    for module in ("limits.admission", "guarded_judge"):
        monkeypatch.setattr(f"venire._engine.{module}.MAX_WAIT_SECONDS", 0.1)
    pause = Reply(status=429, headers={"retry-after": "0.3"})
    vendor.script = lambda call: pause if len(vendor.calls) == 2 else fair(call, delay=0.1)
    results = await venire.evaluate_many([check(f"GOOD {n}") for n in range(5)], concurrency=2)
    assert {each.status for each in results} == {"decided"}


async def test_a_refused_row_is_not_paid_for_again_while_another_judge_is_dead(vendor, monkeypatch):
    monkeypatch.setattr("venire._engine.limits.retries._FIRST_BACKOFF_SECONDS", 0)
    monkeypatch.setattr("venire._service.patience._PATIENCE_SECONDS", 5)

    def script(call):
        if judge_of(call) == "gemini":
            return Reply(status=503)
        is_refused = judge_of(call) == "gpt" and "REFUSED" in call.user
        return Reply(finish="refusal") if is_refused else fair(call)

    vendor.script = script
    rows = [*(check(f"GOOD {n}") for n in range(20)), check("REFUSED")]
    async with Venire(judges(vendor)) as venire:
        results = await venire.evaluate_many(rows, concurrency=1)
    assert repr(results) == "<Results: 20 decided, 0 abstained, 1 failed>"
    assert sum(judge_of(call) == "gpt" and "REFUSED" in call.user for call in vendor.calls) == 1


async def test_order_is_kept_and_concurrency_is_bounded(venire, vendor):
    in_flight, seen = set(), []

    async def slowest_first(call):
        in_flight.add(number := int(re.search(r"row (\d+)", call.user)[1]))
        seen.append(len(in_flight))
        await asyncio.sleep(0.1 / (1 + number))
        in_flight.remove(number)
        return fair(call)

    vendor.script = slowest_first
    rows = [{"output": f"row {n}", "n": n} for n in range(12)]
    results = await venire.evaluate_many(rows, concurrency=3)
    assert [each.evaluation.metadata["n"] for each in results] == list(range(12))
    assert max(seen) <= 3


async def test_a_pandas_frame_with_gaps_and_numpy_values_goes_in_and_comes_back(venire, vendor):
    frame = pd.DataFrame(
        {
            "output": ["GOOD", np.int64(51), np.nan, "UNSURE"],
            "reference": pd.array([pd.NA, "52", "x", None], dtype="string"),
            "context": [np.array(["first passage", "second"]), None, np.nan, pd.NA],
            "min_confidence": np.array([np.nan, 0.8, 0.8, 0.8], dtype="float32"),
            "at": pd.to_datetime(["2026-01-02", None, None, None]),
            7: [object(), np.float32(0.8), np.True_, np.inf],
        },
        index=[9, 3, 3, 1],
    )
    results = await venire.evaluate_many(frame)
    judged = results.to_pandas()

    assert list(judged.index) == [9, 3, 3, 1]
    assert list(judged.status) == ["decided", "decided", "failed", "abstained"]
    assert list(judged.reason[2:]) == ["invalid_request", "low_confidence"]
    assert (judged.passed.mean(), judged.passed.count()) == (0.5, 2)
    assert results[0].evaluation.metadata == {"at": "2026-01-02T00:00:00", "7": "<object>"}
    assert results[1].evaluation.metadata == {"7": 0.8}
    shown = "\n".join(call.user for call in vendor.calls)
    assert "first passage" in shown
    assert not re.search(r"\b(nan|NaN|NA|None|null)\b", shown)


async def test_a_polars_frame_goes_in_and_comes_back(venire):
    frame = pl.DataFrame({"answer": ["GOOD", "poor", None], "min_confidence": [np.nan, None, 0.5]})
    results = await venire.evaluate_many(frame, columns={"output": "answer"}, scale=(1, 5))
    assert results.to_polars().select("status", "verdict").rows() == [
        ("decided", 5.0),
        ("decided", 1.0),
        ("failed", None),
    ]


async def test_mixed_tasks_and_no_rows_make_frames_too(venire):
    mixed = await venire.evaluate_many([check(), check(task="score"), compare()])
    assert mixed.to_polars()["verdict"].to_list() == ["pass", "5.0", "a"]
    assert list(mixed.to_pandas().verdict) == ["pass", 5, "a"]
    empty = await venire.evaluate_many([])
    assert empty.to_pandas().shape == empty.to_polars().shape == (0, 9)


@pytest.mark.parametrize(
    ("rows", "options", "kind", "message"),
    [
        ([{"outptu": "x"}], {}, ProblemError, "columns={'output': 'outptu'}"),
        ([{"output": "x"}], {"columns": {"input": "q"}}, ProblemError, "`columns` names `q`"),
        ([{"output": "x"}], {"critera": "x"}, ProblemError, "Did you mean `criteria`"),
        (pd.DataFrame([[1, 2]], columns=["output"] * 2), {}, ProblemError, "Two columns"),
        ({"output": ["x"]}, {}, TypeError, "not dict"),
        (pl.LazyFrame({"output": ["x"]}), {}, TypeError, "not LazyFrame"),
        ([{"output": "x"}], {"concurrency": 0}, ValueError, "at least 1"),
    ],
)
async def test_a_mistake_in_the_call_costs_nothing(venire, vendor, rows, options, kind, message):
    with pytest.raises(kind, match=re.escape(message)):
        await venire.evaluate_many(rows, **options)
    assert vendor.calls == []


async def test_a_column_that_judges_will_not_see_draws_a_warning(venire):
    with pytest.warns(UserWarning, match="columns={'reference': 'solution'}"):
        await venire.evaluate_many([{"output": "GOOD", "solution": "x"}])


async def test_a_file_is_read_as_the_command_reads_it(venire, vendor, tmp_path):
    (path := tmp_path / "run.json").write_text(
        '{"old": [{"answer": "poor"}], "new": [{"question": "Why?", "answer": "GOOD"}]}'
    )
    with pytest.raises(ProblemError, match="`rows_at='old'`"):
        await venire.evaluate_many(path)

    assert [row.verdict for row in await venire.evaluate_many(path, rows_at="new")] == ["pass"]
    assert "Why?" in vendor.calls[0].user


@pytest.mark.parametrize(
    ("is_terminal", "progress", "is_shown"),
    [(False, None, False), (True, None, True), (True, False, False), (False, True, True)],
)
async def test_progress_is_for_terminals(
    venire, capsys, monkeypatch, is_terminal, progress, is_shown
):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    await venire.evaluate_many([check(), {"output": None}], progress=progress)
    out, err = capsys.readouterr()
    last = "[############] 2 of 2: 1 decided, 0 abstained, 1 failed\n"
    assert (out, err.rpartition("\r")[2]) == ("", last if is_shown else "")


async def test_rules_are_decided_with_no_judges_and_nothing_else_is():
    checklist = [{"name": "right", "rule": {"kind": "equals", "value_from": "reference"}}]
    rows = [{"output": "51", "reference": 51}, {"output": "41", "reference": 51}]
    async with Venire(judges={}) as venire:
        results = await venire.evaluate_many(rows, checklist=checklist)
        [unjudged] = await venire.evaluate_many(rows[:1], criteria="It is right.")
    assert [each.evaluation.verdict for each in results] == ["pass", "fail"]
    assert "There are no judges" in unjudged.error.detail
