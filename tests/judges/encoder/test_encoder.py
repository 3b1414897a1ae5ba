"""An encoder on a panel, through the public class."""

import asyncio
import json
import threading

import pytest

from tests.support.tiny_encoder import write_tiny_encoder
from venire import ConfigError, Venire, VenireError
from venire._judges.encoder.batcher import Batcher
from venire._judges.encoder.windows import Windowing

FILLER = "rain falls " * 200


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_tiny_encoder(tmp_path_factory.mktemp("encoder"))


def seated(folder, **keys):
    return Venire(judges={"nli": {"provider": "encoder", "model": str(folder), **keys}})


def request(*outputs, task="check", **fields):
    return {"task": task, "candidates": [{"output": each} for each in outputs], **fields}


async def test_it_judges_every_task(folder):
    context = {"context": "Paris is in France"}
    asked = [
        (request("Paris is in France", **context), "pass"),
        (request("Paris is in Spain", **context), "fail"),
        (request("Lyon", "Paris", task="compare", **context), "b"),
        (request("Paris", "France", task="compare", **context), "tie"),
        (request("Paris", task="score", **context), pytest.approx(4.81, abs=0.01)),
        (request("it is Paris", reference=["Lyon", "Paris"]), "pass"),
        (request("the sky is blue", criteria="sky blue"), "pass"),
        (request("this is about blue x", task="classify", labels=["blue x", "rain x"]), "blue x"),
    ]
    async with seated(folder) as venire:
        for body, verdict in asked:
            assert (await venire.evaluate(body)).verdict == verdict, body


async def test_a_long_context_is_read_to_its_end_and_the_window_is_named(folder):
    async with seated(folder) as venire:
        found = await venire.evaluate(request("Paris is", context=[FILLER, "Paris is in France"]))
    assert found.verdict == "pass"
    assert found.ballots[0].justification.endswith(f"to {len(FILLER) + 20}.")


async def test_a_long_output_fails_on_its_last_word(folder):
    async with seated(folder) as venire:
        whole = await venire.evaluate(request(FILLER, context=FILLER))
        spoilt = await venire.evaluate(request(FILLER + "Spain", context=FILLER))
    assert (whole.verdict, spoilt.verdict) == ("pass", "fail")


async def test_too_many_windows_are_a_failure_and_nothing_to_read_an_abstention(folder):
    async with seated(folder) as venire:
        with pytest.raises(VenireError) as raised:
            await venire.evaluate(request(FILLER * 40, context=FILLER * 40))
        bare = await venire.evaluate(request("Paris"))
    assert [ballot.error for ballot in raised.value.ballots] == ["too_long"]
    assert bare.status == "abstained"
    assert "needs `context` or `reference`" in bare.ballots[0].justification


async def test_a_reward_model_reads_the_input_unless_told_otherwise(tmp_path):
    folder = write_tiny_encoder(tmp_path, labels={"0": "LABEL_0", "1": "LABEL_1"})
    body = request("Paris", input="Paris", reference="Lyon")
    async with seated(folder) as usual, seated(folder, reads="reference") as told:
        verdicts = [(await each.evaluate(body)).verdict for each in (usual, told)]
    assert verdicts == ["pass", "fail"]


async def test_the_good_class_is_found_by_its_name_and_never_guessed(tmp_path):
    async with seated(write_tiny_encoder(tmp_path / "a", labels={"0": "Safe", "1": "x"})) as venire:
        assert (await venire.evaluate(request("Lyon rain", input="Paris"))).verdict == "pass"
    toxic = write_tiny_encoder(tmp_path / "b", labels={"0": "neutral", "1": "toxic"})
    with pytest.raises(VenireError, match="which of its classes is the good one: neutral, toxic"):
        async with seated(toxic) as venire:
            await venire.evaluate(request("Paris", input="Paris"))


@pytest.mark.parametrize(
    "lengths", [(0, 1), (1, 0), (61, 1), (60, 1), (500, 3), (3, 500), (99, 99)]
)
def test_windows_fit_and_leave_no_token_out(folder, lengths):
    first, second = ("rain " * lengths[0], "sky " * lengths[1])
    [table] = Windowing(folder, window_tokens=64).windows([(first, second)])
    assert all(len(window.ids) <= 64 for row in table for window in row)
    assert sum(sum(row[0].types) - 1 for row in table) >= lengths[1]
    for row in table:
        read = {at for window in row for at in range(window.start, window.end + 1)}
        assert read >= set(range(len(first)))


async def test_calls_share_a_batch_off_the_event_loop_and_a_long_one_takes_turns():
    batches = []

    def work(given):
        batches.append((threading.current_thread(), list(given)))
        return [-each for each in given]

    batcher = Batcher(work, size=8)
    many, one = await asyncio.gather(batcher.results(range(1, 21)), batcher.results([99]))

    assert (many, one) == ([-n for n in range(1, 21)], [-99])
    assert batches[0][1] == [1, 2, 99]
    assert threading.current_thread() not in {thread for thread, _ in batches}


async def test_what_cannot_be_seated_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("VENIRE_MODELS_DIR", str(tmp_path / "models"))
    with pytest.raises(ConfigError, match="neither a folder nor a name"):
        async with seated(tmp_path / "absent"):
            pass
    folder = write_tiny_encoder(tmp_path / "embedder")
    (folder / "config.json").write_text(json.dumps({"architectures": ["BertModel"]}))
    (folder / "model.onnx").unlink()
    with pytest.raises(VenireError, match="has no classifier"):
        async with seated(folder) as venire:
            await venire.evaluate(request("Paris", context="Paris"))
