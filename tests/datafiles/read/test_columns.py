import pytest


def test_two_outputs_are_a_comparison(read):
    [request] = read("Output B,outputA,author-a,label\ntwo,one,gpt-4,B\n").requests
    candidates = [{"output": "one", "author": "gpt-4"}, {"output": "two"}]
    assert request == {"task": "compare", "candidates": candidates, "label": "b"}


def test_a_scale_makes_a_score(read):
    [request] = read("output;scale;label;min_confidence\nx;0-10;7,5;80%\n").requests
    assert (request["task"], request["scale"]) == ("score", [0, 10])
    assert (request["label"], request["min_confidence"]) == (7.5, 0.8)


def test_one_table_may_mix_tasks(read):
    file = read("task,output,output_a,output_b\nCheck,x,,\ncompare,,y,z\n")
    assert [len(request["candidates"]) for request in file.requests] == [1, 2]


@pytest.mark.parametrize(
    ("cell", "label"),
    [
        ("TRUE", "pass"),
        ("yes", "pass"),
        ("1", "pass"),
        (" Pass ", "pass"),
        ("0.0", "fail"),
        ("N/A", None),
    ],
)
def test_labels_are_read_as_people_type_them(read, cell, label):
    assert read(f"output,label\nx,{cell}\n").requests[0].get("label") == label


def test_other_columns_become_metadata(read):
    file = read(",output,Topic,Topic,note\n0,x,geo,old,\n")
    assert file.requests[0]["metadata"] == {"column 1": "0", "Topic": "geo", "Topic 4": "old"}
    assert list(file.metadata_keys) == ["column 1", "Topic", "Topic 4"]


def test_any_column_can_be_broken_down_by(read):
    [request] = read("output,Author\nx,gpt-4\n", by="author").requests
    assert request["metadata"] == {"author": "gpt-4"}
    assert request["candidates"][0]["author"] == "gpt-4"


@pytest.mark.parametrize(
    ("name", "field"), [("refrence", "reference"), ("Article", "input"), ("lable", "label")]
)
def test_a_near_miss_is_warned_of_and_never_assumed(read, name, field):
    file = read(f"output,{name}\nx,y\n")
    assert field not in file.requests[0]
    assert f"--column {field}={name}" in file.warnings[0]


def test_columns_can_be_mapped_set_aside_and_ignored(read):
    columns = ["output=Model Answer", "input=q", "id=q", "metadata=task", "ignore=trace"]
    [request] = read("q,model answer,output,task,trace\nQ,A,old,qa,t\n", columns=columns).requests
    assert request == {
        "task": "check",
        "input": "Q",
        "custom_id": "Q",
        "candidates": [{"output": "A"}],
        "metadata": {"output": "old", "task": "qa"},
    }


def test_a_row_overrules_a_flag_and_that_is_told(read):
    file = read("output,criteria\nx,own\ny,\n", defaults={"criteria": "flag"})
    assert [request["criteria"] for request in file.requests] == ["own", "flag"]
    assert "overrides `--criteria`: 1, the first on line 2" in file.warnings[0]


@pytest.mark.parametrize(
    ("content", "options", "told"),
    [
        ("question,outptu\nq,r\n", {}, "`--column output=outptu`"),
        ("question,prompt,output\nq,p,r\n", {}, "`--column input=question`"),
        ("response,answer\nr,a\n", {}, "--column output=response --column reference=answer"),
        ("output,label\nyes,yes\nno,no\n", {}, "`--column reference=label`"),
        ("output\nx\n", {"columns": ["input=q"]}, "`--column` names `q`"),
        ("answer\nx\n", {"columns": ["answer=output"]}, "The field comes first"),
        ("output,topic\nx,y\n", {"by": "topik"}, "`--by` `topik`"),
        ("output,label\nx,pass\ny,maybe\n", {}, "line 3: The label is `maybe`"),
        ("output,label\nx,4\n", {}, "add `--task score`"),
        ("output,label\nx,7\n", {"defaults": {"task": "score"}}, "add `--scale`"),
        ("output;scale;label\nx;0-9000;1,234\n", {}, "Write 1.234 or 1234"),
        ("output,task\nx,summary\n", {}, "--column metadata=task"),
        ("output_a\nx\n", {}, "`output_a` and `output_b`"),
        ("output,output_a,output_b\nx,y,z\n", {}, "just one of"),
        ("output_a,output_b,author\nx,y,z\n", {}, "Use `author_a` and `author_b`"),
        ("output\nx\n", {"defaults": {"task": "compare"}}, "needs two outputs"),
    ],
)
def test_a_doubtful_column_is_refused_with_the_way_out(refusal, content, options, told):
    assert told in refusal(content, **options)
