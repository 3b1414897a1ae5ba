"""Human review and the fine-tuning export, on the real service."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import msgspec
import pytest

from tests.support.redis_servers import RedisServer, wait_until
from tests.support.scripted_vendor import Reply
from tests.support.service import Service, ballot
from tests.workflows.calibrations.labelling import Calibration, config, item, skilled
from venire._panel.item.item import item_of
from venire._schema.api.request import EvaluationRequest
from venire._workflows.calibrations.review.fine_tuning import examples_of

ROOM = 12
PIXEL = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA"
    "60e6kgAAAABJRU5ErkJggg=="
)
_numbers = count()


class Queue(Calibration):
    def page(self):
        return self.call("GET", "/review", params={"limit": 100}).raise_for_status().json()

    def filled(self, outputs, waiting, **fields):
        for output in outputs:
            self.evaluate(output, **fields).raise_for_status()
        return wait_until(lambda: (page := self.page())["waiting"] >= waiting and page["items"])

    def answer(self, waiting, label="pass", **fields):
        return self.call("POST", f"/review/{waiting['id']}", json={"label": label, **fields})


def output_of(waiting):
    return waiting["request"]["candidates"][0]["output"]


@pytest.fixture(autouse=True)
def _some_items_are_murky(vendor, _usual_script):
    vendor.script = lambda call: ballot("cannot_judge") if "murky" in call.user else skilled(call)


@pytest.fixture(scope="module")
def services(tmp_path_factory, vendor):
    """Replicas of one store that draw every item, and half of them."""
    folder, review = tmp_path_factory.mktemp("review"), {"enabled": True, "max_items": ROOM}
    with RedisServer() as redis:
        every, half = (
            Service(folder, config(vendor, review=review | own), redis_url=redis.url)
            for own in ({"sample_rate": 1}, {"sample_rate": 0.5})
        )
        with every, half:
            yield every, half


@pytest.fixture(scope="module")
def version(fitted):
    return fitted.export()


@pytest.fixture
def queue(services, version):
    queue = Queue(services[0], f"review-{next(_numbers)}")
    queue.load(version)
    return queue


def test_a_calibrated_criterion_is_reviewed_as_a_plain_request(queue):
    checklist = [{"name": "own", "calibration": queue.name}, {"name": "b", "criteria": "Kind."}]
    [waiting] = queue.filled(
        ["GOOD listed"], 1, task="check", calibration=None, checklist=checklist
    )
    assert (output_of(waiting), waiting["request"].get("checklist")) == ("GOOD listed", None)
    assert queue.answer(waiting).is_success
    assert [each["label"] for each in queue.labels()] == ["pass"]


def test_a_request_that_is_not_to_be_stored_is_not_drawn(queue):
    queue.evaluate("murky and private", store=False).raise_for_status()
    assert list(map(output_of, queue.filled(["GOOD public"], 1))) == ["GOOD public"]


def test_nothing_is_kept_unless_the_operator_switches_review_on(service, fitted):
    queue = Queue(service, fitted.name)
    assert queue.evaluate("murky").json()["status"] == "abstained"
    page = queue.page()
    assert [page[f] for f in ("enabled", "waiting", "representative", "items")] == [
        False,
        0,
        True,
        [],
    ]


def test_requests_feed_the_queue_of_a_calibration_that_has_no_fit(services):
    queue = Queue(services[0], "unfitted").define()
    [waiting] = queue.filled(["GOOD early"], 1)
    assert queue.answer(waiting).json()["agrees"] is True


def test_an_answer_reveals_the_panel_and_becomes_a_label_that_drift_counts(queue):
    candidates = [{"output": "GOOD text", "author": "some-model"}]
    [waiting] = queue.filled(["-"], 1, candidates=candidates, metadata={"hint": "secret"})
    assert (output_of(waiting), waiting["choices"]) == ("GOOD text", ["pass", "fail"])
    assert not any(word in json.dumps(waiting) for word in ("some-model", "secret", "ballots"))

    assert queue.answer(waiting, "maybe").json()["field"] == "label"
    reviewed = queue.answer(waiting, "fail", group="g").json()
    assert (reviewed["sampling"], reviewed["agrees"]) == ("random", False)
    assert reviewed["evaluation"]["verdict"] == "pass"
    [label] = queue.labels()
    assert (label["label"], label["group"], label["candidates"]) == ("fail", "g", candidates)
    assert wait_until(lambda: queue.state()["drift"]["panel"]["error"]) == 1


def test_answers_from_two_browsers_make_one_label(queue, services):
    [waiting] = queue.filled(["GOOD once"], 1)
    desks = [Queue(service, queue.name) for service in services]
    said = ["pass", "fail", "fail", "pass"] * 2
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda d, label: d.answer(waiting, label), desks * 4, said))
    [label] = queue.labels()
    assert [r.status_code for r in replies] == [200 if s == label["label"] else 409 for s in said]
    assert len({reply.text for reply in replies if reply.is_success}) == 1
    assert queue.call("DELETE", f"/review/{waiting['id']}").json()["code"] == "already_answered"
    assert queue.answer({"id": "unknown"}).status_code == 404


def test_the_draw_ignores_the_outcome_and_abstentions_cannot_crowd_it_out(services, fitted, vendor):
    def kept(script, outputs, waiting):
        vendor.script = script
        queue = Queue(services[1], "half")
        queue.load(fitted.export())
        items = queue.filled(outputs, waiting, cache="off")
        marks = {output_of(each): queue.answer(each).json()["sampling"] for each in items}
        queue.call("DELETE")
        return marks

    outputs = [f"GOOD {n}" for n in range(50)]
    decided = kept(skilled, outputs[:ROOM], 1)
    abstained = kept(lambda call: ballot("cannot_judge"), outputs, 2 * ROOM)
    assert 0 < len(decided) < ROOM
    assert decided == {o: "random" for o in outputs[:ROOM] if abstained[o] == "random"}
    assert sorted(abstained.values()) == ["random"] * ROOM + ["targeted"] * ROOM


@pytest.mark.parametrize(("method", "part"), [("POST", "/skip"), ("DELETE", "")])
def test_what_is_left_after_passing_over_the_hard_items_does_not_certify(queue, method, part):
    items = queue.filled([f"GOOD {n}" for n in range(7)], 7)
    assert queue.call(method, f"/review/{items[0]['id']}{part}").status_code == 204
    assert queue.page()["items"] == items[1:] + ([items[0] | {"skipped": True}] if part else [])
    assert queue.answer(items[1]).json()["sampling"] == "random"
    for hard in items[2:4]:
        queue.call(method, f"/review/{hard['id']}{part}")
    assert queue.answer(items[4]).json()["sampling"] == "targeted"
    assert not queue.page()["representative"]
    if part:
        assert {queue.answer(items[n]).json()["sampling"] for n in (0, 2, 3, 5)} == {"random"}


def test_an_item_that_is_labelled_or_discarded_does_not_come_back(queue):
    labelled, discarded = queue.filled(["GOOD a", "GOOD b"], 2)
    queue.add([item("GOOD a", label="pass")])
    queue.call("DELETE", f"/review/{discarded['id']}")
    assert queue.answer(labelled).json()["code"] == "already_answered"
    left = queue.filled(["GOOD a", "GOOD b", "GOOD c"], 1, cache="off")
    assert [output_of(each) for each in left] == ["GOOD c"]


def test_waiting_items_are_bounded_in_bytes_and_in_age(tmp_path, vendor, fitted):
    review = {"enabled": True, "sample_rate": 1, "max_bytes": 1, "retention_seconds": 3}
    with Service(tmp_path, config(vendor, review=review)) as service:
        queue = Queue(service, "brief")
        queue.load(fitted.export())
        assert len(queue.filled(["GOOD a", "GOOD b"], 1)) == 1
        wait_until(lambda: not queue.page()["waiting"])
        assert [output_of(each) for each in queue.filled(["GOOD c"], 1)] == ["GOOD c"]


def test_an_exported_example_keeps_its_image():
    image = {"type": "image_url", "image_url": {"url": PIXEL}}
    row = item("A dot.", task="check", input=[{"role": "user", "content": [image]}])
    [example] = examples_of(item_of(msgspec.convert(row, EvaluationRequest)), "pass")
    assert image in example.messages[1].content


@pytest.mark.parametrize(
    ("scope", "row", "label", "replies"),
    [
        ({"task": "check"}, item("x"), "fail", ["fail"]),
        ({"task": "score"}, item("x"), 4, [4]),
        ({"task": "classify", "labels": ["spam", "ham"]}, item("x"), "ham", None),
        ({"task": "compare"}, {"candidates": [{"output": "x"}, {"output": "y"}]}, "b", ["B", "A"]),
    ],
    ids=["check", "score", "classify", "compare"],
)
def test_a_judge_that_learned_the_export_gives_the_label(new, vendor, scope, row, label, replies):
    def learned(call):
        known = {(system, user): reply for system, user, reply in examples}
        return Reply(known[call.system, call.user])

    new.define(**scope).add([row | {"label": label}])
    lines = new.call("GET", "/fine-tuning").raise_for_status().text.splitlines()
    examples = [[turn["content"] for turn in json.loads(line)["messages"]] for line in lines]
    written = [json.loads(reply) for _, _, reply in examples]
    assert {each["justification"] for each in written} == {""}
    assert replies in (None, [each.get("verdict", each.get("score")) for each in written])
    vendor.script = learned
    assert new.service.evaluate(scope | row).json()["verdict"] == label


def test_deleting_a_models_label_erases_its_item_from_the_queue_too(services, fitted):
    queue = Queue(services[0], "erased")
    queue.load(fitted.export())
    queue.add([item("GOOD but private", label="pass", source="model")])
    [waiting] = queue.filled(["GOOD but private"], 1)

    queue.call("DELETE", f"/labels/{waiting['id']}")

    assert queue.page()["waiting"] == 0


def test_a_backup_carries_the_items_that_wait(services, fitted):
    queue = Queue(services[0], "backed-up")
    queue.load(fitted.export())
    waiting, backup = queue.filled(["GOOD one", "GOOD two"], 2), queue.back_up()
    queue.call("DELETE")

    queue.restore(backup).raise_for_status()

    assert queue.page()["items"] == waiting
