"""In promptfoo's CSV, the answers are judged, and never a test's variable or a grade."""

GRADES = "Status,Score,Named Scores,Grader Reason,Comment"
TABLE = f"""\
question,answer,output,[openai:gpt-4o] Say: {{{{question}}}},{GRADES},[echo] Say,{GRADES}
17 x 3?,51,x,It is 52.,FAIL,0.00,,Expected 51,,'- 51,PASS,1.00,,Fine,
2 + 2?,4,x,API error 429,ERROR,0.00,,,,Expected 4,FAIL,0.00,,Expected 4,
3 + 3?,6,x,,,,,,,6,PASS,1.00,,Fine,
"""


def test_each_prompt_s_answer_is_a_row(read):
    file = read(TABLE)

    judged = {r["custom_id"]: (r["input"], *r["candidates"]) for r in file.requests if "input" in r}

    assert judged == {
        "0/0": ("17 x 3?", {"output": "It is 52.", "author": "openai:gpt-4o"}),
        "0/1": ("17 x 3?", {"output": "- 51", "author": "echo"}),
        "1/1": ("2 + 2?", {"output": "", "author": "echo"}),
        "2/1": ("3 + 3?", {"output": "6", "author": "echo"}),
    }
    assert file.faults == {3: "The file records a call that gave no answer. API error 429"}


def test_a_table_whose_columns_were_moved_is_not_guessed_at(refusal):
    assert "--column output=" in refusal(TABLE.replace("Status,Score", "score,status", 1))


def test_an_option_still_names_one_column(read):
    file = read(TABLE, columns=["output=[echo] Say"])
    assert [r["candidates"][0]["output"] for r in file.requests] == ["'- 51", "Expected 4", "6"]


def test_answers_that_are_mixed_with_their_grades_are_refused(refusal):
    older = 'question,answer,[echo] Say\n2 + 2?,4,"[PASS] (1.00)\n\n4\n\nPass Reason: Fine"\n'
    assert "-o results.json" in refusal(older)
