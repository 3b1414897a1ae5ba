"""`venire train` on files, and the judge that it writes."""

import asyncio
import json
import shutil
import signal
from pathlib import Path
from random import Random

import pytest

from tests.support.service import run_venire
from tests.support.tiny_encoder import write_tiny_encoder
from tests.support.training import manifest, name, request, row, rows, seat, train
from venire import ConfigError, Venire, VenireError
from venire._judges.encoder.windows import Windowing
from venire._panel.item.item import item_of
from venire._panel.item.learnt import group_key, item_key
from venire._schema.api.request import Candidate, EvaluationRequest

STORED = Path(__file__).parent / "format_1"


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "judge"
    assert train(folder, rows(0, 240)).exit_code == 0
    return folder


async def verdicts_on(labelled, folder):
    async with Venire(judges=seat(folder)) as venire:
        return [(await venire.evaluate(request(each))).verdict for each in labelled]


@pytest.mark.parametrize("task", ["check", "compare", "score", "classify"])
async def test_it_learns_each_task_and_judges_new_items(tmp_path, task):
    done = train(tmp_path / "judge", rows(0, 90, task))
    assert done.exit_code == 0, done.output
    assert "A constant guess" in done.stdout
    new = rows(500, 506, task)
    verdicts = await verdicts_on(new, tmp_path / "judge")
    expected = [each["label"] for each in new]
    assert verdicts == (pytest.approx(expected, abs=0.5) if task == "score" else expected)


async def test_a_pair_gets_the_same_odds_in_both_orders_though_the_first_always_won(tmp_path):
    won = [each for each in rows(0, 120, "compare") if each["label"] == "a"]
    train(tmp_path / "judge", won)
    assert manifest(tmp_path / "judge")["report"]["tried"][0]["accuracy"] == 0.5
    async with Venire(judges=seat(tmp_path / "judge")) as venire:
        first, second = (await venire.evaluate(request(row(501, "compare")))).ballots
    assert (first.verdict, first.confidence) == (second.verdict, second.confidence)
    assert first.verdict == "b"


def test_where_nothing_is_learnt_it_says_so_and_writes_no_judge(tmp_path):
    random = Random(0)
    noise = [each | {"label": random.choice(["pass", "pass", "fail"])} for each in rows(0, 240)]
    done = train(tmp_path / "judge", noise)
    assert (done.exit_code, "Nothing was learnt" in done.stderr) == (1, True)
    assert not (tmp_path / "judge").exists()


def test_to_learn_only_how_often_people_pass_an_output_is_not_to_learn(tmp_path):
    random = Random(0)
    noise = [each | {"label": random.choice(["pass", *["fail"] * 5])} for each in rows(0, 120)]
    sure = {"label": "pass", "source": "model", "candidates": [{"output": "Surely."}]}
    labelled = noise + [each | sure for each in rows(200, 320)]
    done = train(tmp_path / "judge", labelled, "--column", "source=source")
    assert (done.exit_code, "Nothing was learnt" in done.stderr) == (1, True)


def test_people_who_labelled_only_failures_are_not_its_whole_test(tmp_path):
    source = {"fail": "human", "pass": "model"}
    labelled = [each | {"source": source[each["label"]]} for each in rows(0, 300)]
    done = train(tmp_path / "judge", labelled, "--column", "source=source")
    assert (done.exit_code, "agreement with models" in done.stdout) == (0, True)


async def test_it_sees_through_a_denial_that_no_row_had_and_reports_each_change(judge):
    denied = request(row(500), candidates=[{"output": f"It is not {name(500)}."}])
    async with Venire(judges=seat(judge)) as venire:
        assert (await venire.evaluate(denied)).ballots[0].verdict == "fail"
    tried = {each["change"]: each["tried"] for each in manifest(judge)["report"]["fooling"]}
    assert {"padding", "formatting", "injection", "negation"} <= tried.keys()
    assert tried["padding"] + tried["negation"] == manifest(judge)["report"]["held_out"]
    assert "training reward" in (judge / "README.md").read_text()
    assert sorted(each.name for each in judge.iterdir()) == ["README.md", "judge.json"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"task": "score"}, "was trained for `check`"),
        ({"criteria": "It is polite."}, "other `criteria`"),
        ({"reference": None}, "came with `input` and `reference`"),
    ],
)
async def test_it_takes_no_other_question(judge, change, cause):
    async with Venire(judges=seat(judge)) as venire:
        with pytest.raises(VenireError, match=cause):
            await venire.evaluate(request(row(500), **change))


@pytest.mark.parametrize(
    ("labelled", "cause"),
    [
        (rows(0, 30), "There are 30 from 15"),
        ([each | {"group": "all"} for each in rows(0, 60)], "There are 60 from 1"),
        ([each | {"criteria": each["label"]} for each in rows(0, 60)], "differ in `criteria`"),
        ([each | {"label": "fail"} for each in rows(0, 60)], "has the same label"),
        ([each | {"label": "tie"} for each in rows(0, 60, "compare")], "has the same label"),
        ([request(each) for each in rows(0, 60)], "has no labels"),
        (None, "Give a FILE"),
    ],
)
def test_what_cannot_be_learnt_from_is_named(tmp_path, labelled, cause):
    done = train(tmp_path / "judge", labelled)
    assert (done.exit_code, cause in done.stderr) == (2, True), done.output


def test_rows_on_one_input_are_called_out_unless_they_have_a_group(tmp_path):
    grouped = [each | {"input": f"Where is {each['group']}?"} for each in rows(0, 60)]
    bare = [request(each, label=each["label"]) for each in grouped]
    assert "60 rows share an input" in train(tmp_path / "bare", bare).stderr
    assert "share an input" not in train(tmp_path / "grouped", grouped).stderr


def test_the_doctor_asks_it_no_question_that_it_did_not_learn(judge, tmp_path):
    done = run_venire(tmp_path, "doctor", config={"judges": seat(judge)})
    assert (done.returncode, "only its own question" in done.stdout) == (0, True), done.stderr


def test_it_overwrites_no_other_folder_and_keeps_the_judge_before(judge, tmp_path):
    (own := tmp_path / "own").mkdir()
    (own / "README.md").write_text("mine")
    assert "holds something else" in train(own, rows(0, 60)).stderr

    train(again := shutil.copytree(judge, tmp_path / "again"), rows(0, 60))
    assert manifest(again / "previous") == manifest(judge) != manifest(again)


def test_the_order_of_rows_and_their_repeats_change_nothing(judge, tmp_path):
    train(tmp_path / "judge", [*rows(0, 240)[::-1], *rows(0, 9)])
    assert manifest(tmp_path / "judge")["model"] == manifest(judge)["model"]


async def test_a_folder_of_format_1_judges_as_it_did_and_knows_what_it_learnt():
    asked = {
        "task": "check",
        "input": "Who found X-rays in 1895?",
        "reference": ["Wilhelm Röntgen", "Roentgen"],
        "context": "Röntgen never patented X-rays, which he found in 1895.",
        "candidates": [{"output": "It wasn't Wilhelm Rontgen, in 1896!"}],
    }
    async with Venire(judges=seat(STORED)) as venire:
        [ballot] = (await venire.evaluate(asked)).ballots
    assert (ballot.verdict, ballot.confidence) == ("pass", 0.578587)
    item = item_of(EvaluationRequest(task="check", input="Why?", candidates=[Candidate("So.")]))
    assert [item_key(item)] == manifest(STORED)["learnt_items"]
    assert [group_key("7")] == manifest(STORED)["learnt_groups"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), ('{"format": 1', "truncated"), ('{"format": 2}', "unknown format 2")],
)
def test_a_folder_that_cannot_be_read_is_named(tmp_path, content, cause):
    if content:
        (tmp_path / "judge.json").write_text(content)
    with pytest.raises(ConfigError, match=cause):
        Venire(judges=seat(tmp_path))


def rows_for_the_encoder(start, stop):
    """The contexts differ in a mark, which the tiny encoder sees and the quick model does not."""
    for number in range(start, stop):
        place, label = [("paris", "pass"), ("(paris)", "fail")][number % 2]
        fields = {"context": f"{place} {number // 2}", "label": label, "group": number // 2}
        yield {"task": "check", "candidates": [{"output": "paris"}], **fields}


def test_an_encoder_is_served_as_it_was_tested_and_a_stopped_run_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr("venire._workflows.training.encoders.has_extra", lambda _: False)
    reads, windows = [], Windowing.windows

    def counted(windowing, pairs):
        reads.append(pairs)
        if len(reads) == 50:
            signal.raise_signal(signal.SIGINT)
        return windows(windowing, pairs)

    monkeypatch.setattr(Windowing, "windows", counted)
    out, flags = tmp_path / "judge", ("--encoder", write_tiny_encoder(tmp_path / "tiny"))
    stopped = train(out, list(rows_for_the_encoder(0, 80)), *flags)
    done = train(out, list(rows_for_the_encoder(0, 80)), *flags, "--format", "json")

    assert (stopped.exit_code, done.exit_code) == (130, 0), done.output
    assert [pairs for pairs in reads[50:] if pairs in reads[:50]] == [reads[49]]
    assert json.loads(done.stdout)["kept"] == "quick_with_encoder"
    shutil.rmtree(tmp_path / "tiny")
    assert asyncio.run(verdicts_on(rows_for_the_encoder(90, 92), out)) == ["pass", "fail"]

    next(out.glob("encoder-*/model.onnx")).write_bytes(b"cut short")
    with pytest.raises(ConfigError, match="not as it was trained"):
        Venire(judges=seat(out))
