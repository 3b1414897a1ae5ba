import pytest

from tests.workflows.calibrations.labelling import Calibration, item, labels


def pair(first, second, label, **fields):
    return {"candidates": [{"output": first}, {"output": second}], "label": label, **fields}


def test_a_new_calibration_is_empty(new):
    state = new.define(criteria=" It is kind. ").state()

    assert (state["state"], state["version"], state["labels"]) == ("empty", None, 0)
    assert (state["report"], state["warnings"]) == (None, [])
    assert (state["drift"]["kendall_tau"], state["drift"]["alert"]) == (None, False)
    assert state["scope"]["criteria"] == "It is kind."
    assert new.evaluate("GOOD", max_error=0.1).json()["abstention"]["reason"] == "not_certified"


def test_an_export_holds_every_label_in_order_and_can_be_posted_again(new, service):
    rows = labels(450)
    rows[0] |= {"input": "日本語\u2028\n", "group": 7, "sampling": "targeted", "metadata": {"k": 1}}
    assert new.define().add(rows)["added"] == 450

    exported = new.labels()

    assert [row["candidates"][0]["output"] for row in exported] == [
        row["candidates"][0]["output"] for row in rows
    ]
    assert exported[0]["input"] == rows[0]["input"]
    assert (exported[0]["group"], exported[0]["sampling"]) == ("7", "targeted")
    assert new.add(exported)["duplicates"] == 450
    copy = Calibration(service, "copy").define()
    copy.add(exported)
    assert copy.labels() == exported


def test_a_swapped_pair_is_the_same_item_with_a_mirrored_label(new):
    new.define("compare").add([pair("x", "y", "a")])

    receipt = new.add([pair("y", "x", "b"), pair("y", "x", "a")])

    assert (receipt["labels"], receipt["duplicates"], receipt["conflicting"]) == (1, 1, 1)
    [conflict] = receipt["conflicts"]
    assert (conflict["line"], conflict["stored"], conflict["sent"]) == (2, "b", "a")


def test_an_item_keeps_its_highest_count_in_one_upload_through_export_and_replacement(new):
    canned = item("Sorry.", label="pass")
    rows = [canned, *labels(250), canned | {"group": "g"}, canned | {"count": 3}]
    new.define().add([*rows, canned | {"sampling": "targeted"}])
    exported = new.labels()
    assert [row["count"] for row in exported if "count" in row] == [5]

    for again in (rows, [canned], exported):
        new.add(again)
    assert new.labels() == exported
    new.add([canned | {"label": "fail"}], replace=True)
    assert new.labels()[-1] == exported[0] | {"label": "fail"}
    new.call("DELETE", f"/labels/{exported[0]['id']}")
    new.add([canned])
    assert "count" not in new.labels()[-1]
    new.call("DELETE", "/labels")
    new.add(exported)
    assert new.labels() == exported


def test_a_corrected_author_is_a_conflict_in_whichever_order_the_pair_comes(new):
    def row(*candidates, label):
        return {"candidates": [{"output": o, "author": a} for o, a in candidates], "label": label}

    new.define("compare").add([row(("x", "gpt"), ("y", "llama"), label="a")])
    assert new.add([row(("y", "llama"), ("x", "gpt"), label="b")])["duplicates"] == 1
    corrected = row(("y", "qwen"), ("x", "gpt"), label="b")

    [conflict] = new.add([corrected], replace=True)["conflicts"]

    assert (conflict["field"], conflict["stored"]) == ("author", ["llama", "gpt"])
    assert new.labels()[0]["candidates"] == corrected["candidates"]


@pytest.mark.parametrize(
    "change",
    [
        {"examples": [item("y", label="fail")]},
        {"answer_first": True},
        {"keep_thinking": True},
    ],
)
def test_a_change_in_what_judges_are_shown_can_replace_a_label(new, change):
    row = item("x", label="pass", input="Why?")
    new.define().add([row])

    assert [c["field"] for c in new.add([row | change], replace=True)["conflicts"]] == list(change)
    assert change.keys() < new.labels()[0].keys()
    assert new.add(new.labels())["duplicates"] == 1


@pytest.mark.parametrize("change", [{"label": "fail"}, {"sampling": "targeted"}, {"group": "g"}])
def test_a_conflict_overwrites_only_when_asked_to(new, change):
    row = item("x", label="pass")
    new.define().add([row])
    stored = new.labels()

    assert [c["field"] for c in new.add([row | change])["conflicts"]] == list(change)
    assert new.labels() == stored
    assert new.add([row | change], replace=True)["replaced"] == 1
    assert new.labels() == [stored[0] | change]


def test_a_correction_keeps_the_sampling_group_and_authors_that_it_does_not_give(new):
    def stored():
        [row] = new.labels()
        authors = {each["output"]: each["author"] for each in row["candidates"]}
        return row["label"], row["sampling"], row.get("group"), authors

    signed = [{"output": "x", "author": "llama"}, {"output": "y", "author": "qwen"}]
    first = {"candidates": signed, "label": "a", "sampling": "targeted", "group": "g"}
    new.define("compare").add([first, pair("x", "y", "tie")], replace=True)
    new.add([pair("y", "x", "a")], replace=True)
    assert stored() == ("a", "targeted", "g", {"x": "llama", "y": "qwen"})

    signed = [{"output": "x", "author": "mistral"}, {"output": "y"}]
    new.add([first | {"candidates": signed, "sampling": "random", "group": None}], replace=True)
    assert stored() == ("a", "random", None, {"x": "mistral", "y": "qwen"})


def test_malformed_rows_are_listed_and_the_rest_are_stored(new):
    rows = [
        "{not json",
        item("a"),
        item("b", label="maybe"),
        item("c", label="pass", criteria="Other."),
        pair("d", "e", "pass"),
        item("f", label=True),
    ]

    receipt = new.define().add(rows)

    assert (receipt["added"], receipt["malformed"]) == (1, 5)
    fields = [(each["line"], each["error"].get("field")) for each in receipt["errors"]]
    assert fields == [(1, None), (2, "label"), (3, "label"), (4, "criteria"), (5, "candidates")]
    assert [new.post(each).status_code for each in (rows[:5], [])] == [422, 422]


def test_labels_fix_the_question_but_not_the_way_of_fitting(new):
    new.define(criteria="One.").define(criteria="Two.").add(labels(2))

    refusal = new.call("PUT", json={"task": "check", "criteria": "Three."}).json()

    assert (refusal["status"], refusal["code"], refusal["field"]) == (
        409,
        "scope_fixed",
        "criteria",
    )
    state = new.define(criteria="Two.", cascade=True).state()
    assert (state["labels"], state["scope"]["cascade"]) == (2, True)


def test_deleting_a_label_all_labels_and_the_calibration_leaves_nothing(new, redis):
    def keys():
        return set(redis.client().keys("venire:{calibrations}:*:*"))

    before = keys()
    new.define().add(labels(3))
    first, *rest = new.labels()
    assert {redis.client().ttl(key) for key in keys()} == {-1}

    assert [new.call("DELETE", f"/labels/{first['id']}").status_code for _ in "12"] == [204, 404]
    assert new.labels() == rest
    assert new.call("DELETE", "/labels").status_code == 204
    assert new.add(labels(1))["labels"] == 1
    assert [new.call("DELETE").status_code for _ in "12"] == [204, 404]
    assert new.post(labels(1)).status_code == 404
    assert keys() == before


@pytest.mark.parametrize("name", ["a:b", "{x}", "a@1", "a%20b", "*", "x" * 129])
def test_a_name_that_is_not_plain_is_refused(service, name):
    assert Calibration(service, name).call("PUT", json={"task": "check"}).json()["field"] == "name"


def test_calibrations_are_listed_by_name_a_page_at_a_time(service):
    for name in ("zz-b", "zz-ü", "zz-a"):
        Calibration(service, name).define()

    first = service.client.get("/v1/calibrations", params={"after": "zz", "limit": 2}).json()
    rest = service.client.get("/v1/calibrations", params={"after": first["next"]}).json()

    names = [each["name"] for each in first["calibrations"] + rest["calibrations"]]
    assert (names, rest["next"]) == (["zz-a", "zz-b", "zz-ü"], None)


def test_a_calibration_in_a_later_format_is_refused_and_left_alone(new, redis):
    client = redis.client()
    before = set(client.keys("*:head"))
    new.define()
    [head] = set(client.keys("*:head")) - before
    client.hset(head, "format", 2)

    replies = [new.call("GET"), new.post(labels(1)), new.call("PUT", json={"task": "score"})]

    assert {reply.json()["code"] for reply in replies} == {"unknown_format"}
    assert new.call("DELETE").status_code == 204


def test_configured_rubrics_are_listed_beside_the_built_in(service):
    rubrics = service.client.get("/v1/rubrics").json()["rubrics"]

    assert [each["name"] for each in rubrics if not each["built_in"]] == ["tone"]
    assert len(rubrics) > 1


def test_a_scope_may_name_a_rubric_or_classes_and_its_labels_carry_them(new):
    assert new.call("PUT", json={"task": "check", "rubric": "x"}).json()["code"] == "unknown_rubric"
    new.define(rubric="tone").add(labels(1))
    assert new.labels()[0]["rubric"] == "tone"

    new.call("DELETE")
    receipt = new.define("classify", labels=["bug", "praise"]).add(
        [item("It crashed.", label="bug"), item("Why?", label="question")]
    )
    assert (receipt["added"], receipt["malformed"]) == (1, 1)
    assert new.add(new.labels())["duplicates"] == 1
