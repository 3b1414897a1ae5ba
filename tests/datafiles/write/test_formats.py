import csv
import io
import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from msgspec import structs
from rich.console import Console

from tests.datafiles.write.judged import findings_of, judged
from venire._datafiles.write.findings import JudgedRow
from venire._datafiles.write.junit import write_junit
from venire._datafiles.write.markdown import write_markdown
from venire._datafiles.write.page import write_html
from venire._datafiles.write.shown import is_against_label
from venire._datafiles.write.spreadsheet import write_csv
from venire._datafiles.write.summary import print_summary
from venire._datafiles.write.text import json_line
from venire._schema.api.claims import ClaimEvidence
from venire._schema.api.evaluation import ClaimFinding, PanelWarning

AWKWARD = '</testsuite>"><script>x</script>]]> &amp; [bold]:smile:[/x] \x1b[2J\x9b\0\ufffe\u202e'
SHOWN = AWKWARD.partition("\x1b")[0] + r"\x1b[2J\x9b\x00\ufffe\u202e"
OUTCOMES = ("pass", "fail", "abstained", "failed")


def everywhere(text):
    """Findings and rows with this text in every place that a caller or a judge can fill."""
    fields = {"custom_id": text, "input": text, "metadata": {text: text}}
    rows = [judged(outcome, text, **fields) for outcome in OUTCOMES]
    told = {"metadata_keys": [text], "warnings": [text], "first_errors": {"x": rows[-1].result}}
    return findings_of(rows, by=text, mark=0.9, file_name=text, **told), rows


def written(write, *arguments, **options):
    out = io.BytesIO()
    write(*arguments, out, **options)
    return out.getvalue()


def table(rows):
    text = written(write_csv, lambda: rows).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def summary(findings):
    out = io.StringIO()
    print_summary(findings, Console(file=out, width=300, color_system=None))
    return out.getvalue()


class Page(HTMLParser):
    def __init__(self, findings, rows):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(written(write_html, findings, rows).decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_page_marks_an_unsupported_claim_and_holds_its_evidence_as_text():
    row = judged("fail", f"😀 So. {AWKWARD}")
    place = {"passage": 0, "passage_id": AWKWARD, "start": 0, "end": 1}
    claim = ClaimFinding(
        text=AWKWARD,
        start=6,
        end=6 + len(AWKWARD),
        verdict="unsupported",
        confidence=0.9,
        abstention=None,
        evidence=[ClaimEvidence(text="Not so.", found_by="quotation", **place)],
    )
    evaluation = structs.replace(row.result.evaluation, claims=[claim])
    rows = [JudgedRow(row.request, structs.replace(row.result, evaluation=evaluation))]
    page = Page(findings_of(rows), rows)

    tags = [tag for tag, _ in page.tags]
    assert (tags.count("mark"), tags.count("script")) == (1, 0)
    assert f"😀 So. {SHOWN}Unsupported, with confidence 0.90.Not so. ({SHOWN})" in page.text


def test_csv_keeps_the_three_outcomes_apart():
    rows = table([judged(outcome) for outcome in OUTCOMES])
    assert [(row["status"], row["verdict"], row["reason"]) for row in rows] == [
        ("decided", "pass", ""),
        ("decided", "fail", ""),
        ("abstained", "", "disagreement"),
        ("failed", "", "no_quorum"),
    ]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "\r=1"])
def test_no_csv_cell_is_a_formula(text):
    [row] = table(everywhere(text)[1][:1])
    cells = [row[name] for name in ("custom_id", "input", "output", f"metadata.{text}")]
    assert cells == [f"'{text}"] * 4


@pytest.mark.parametrize("text", ["-5", "a=b", 'é, "x"\r\ny', AWKWARD])
def test_other_csv_cells_are_exact(text):
    assert table([judged("pass", text)])[0]["output"] == text


def test_junit_keeps_the_three_outcomes_apart_and_text_as_text():
    [suite] = ElementTree.fromstring(written(write_junit, *everywhere(AWKWARD)))
    marks = [[child.tag for child in case if child.tag != "system-out"] for case in suite]
    assert marks == [["failure"], [], ["failure"], ["skipped"], ["error"]]
    totals = {"tests": "5", "failures": "2", "errors": "1", "skipped": "1"}
    assert suite.attrib == {"name": SHOWN, **totals}
    assert f"output: {SHOWN}" in suite[1].findtext("system-out")


def test_no_text_changes_the_markup_of_the_page():
    plain, awkward = Page(*everywhere("plain")), Page(*everywhere(AWKWARD))
    assert awkward.tags == plain.tags
    assert awkward.text == plain.text.replace("plain", SHOWN)


def test_the_page_runs_nothing_and_fetches_nothing():
    page = Page(*everywhere("plain"))
    assert "script" not in {tag for tag, _ in page.tags}
    assert not {"src", "href"} & {name for _, attributes in page.tags for name in attributes}
    assert "url(" not in page.text


def test_a_plot_puts_the_estimate_where_the_table_says():
    rows = [judged(verdict) for verdict in ("pass", "fail", "fail", "fail")]
    page = Page(findings_of(rows), rows)
    assert [each["cx"] for tag, each in page.tags if tag == "circle"] == ["25.00%"]
    assert "25.0%" in page.text


def test_the_page_says_how_many_rows_it_leaves_out():
    rows = [judged("pass")] * 150 + [judged("pass", label="fail")]
    page = Page(findings_of(rows), rows)
    assert "Other verdicts 151, the first 100 shown" in page.text
    assert "Against the label 1" in page.text


def test_the_terminal_gets_no_escape_code_and_no_markup():
    plain, awkward = summary(everywhere("plain")[0]), summary(everywhere(AWKWARD)[0])
    assert awkward.split() == plain.replace("plain", SHOWN).split()


def test_text_cannot_forge_a_line_of_the_summary():
    lines = summary(everywhere("x\nGate passed.")[0]).splitlines()
    assert [line[:11] for line in lines if line.strip().startswith("Gate")] == ["Gate failed"]


def test_the_summary_sets_the_undecided_rows_beside_the_rate():
    told = summary(findings_of([judged(outcome) for outcome in OUTCOMES]))
    assert "2 decided, 1 abstained, 1 failed" in told
    assert "anywhere from 25.0% to 75.0%" in told


def test_json_lines_are_exact_and_safe_to_print():
    line = json_line({"text": AWKWARD})
    assert json.loads(line) == {"text": AWKWARD}
    assert line.decode().removesuffix("\n").isprintable()


def test_the_report_and_its_summary_count_the_rows_with_each_warning():
    rows = [judged("pass", str(line), line=line) for line in range(3)]
    for row in rows[:2]:
        row.result.evaluation.warnings.extend([PanelWarning("addresses_judge", "")] * 2)
    findings, printed = findings_of(rows), io.StringIO()
    print_summary(findings, Console(file=printed))
    assert findings.report.warnings == {"addresses_judge": 2}
    assert ["addresses_judge", "2"] in [line.split() for line in printed.getvalue().splitlines()]


def changed(text):
    """Findings in which a row got worse, with this text as its id and its reasons."""
    rows, earlier = ([judged(verdict, text, custom_id=text)] for verdict in ("fail", "pass"))
    return findings_of(rows, earlier=earlier, on_regression=True, file_name=text), rows


def test_the_rows_that_changed_are_text_on_the_page():
    plain, awkward = Page(*changed("plain")), Page(*changed(AWKWARD))
    assert (awkward.tags, awkward.text) == (plain.tags, plain.text.replace("plain", SHOWN))


@pytest.mark.parametrize(
    "text", ["a|b `c` *d* _e_ ~~f~~ \\", "![a](b) <img> &amp;", "1. a", "- a", "# a", "---", "> a"]
)
def test_no_text_changes_the_markup_of_the_markdown(text):
    def parsed(text):
        findings = structs.replace(changed(text)[0], warnings=[text])
        blocks = (
            MarkdownIt()
            .enable(["table", "strikethrough"])
            .parse(written(write_markdown, findings).decode())
        )
        tokens = [each for block in blocks for each in block.children or [block]]
        return [each.type for each in tokens], "".join(each.content for each in tokens)

    kinds, words = parsed("plain")
    assert parsed(text) == (kinds, words.replace("plain", text))


def test_markdown_mentions_nobody_and_links_nowhere():
    text = written(write_markdown, changed("@all #1 https://a.example www.a.example")[0]).decode()
    assert [each for each in ("@all", "#1", "https://", "www.") if each in text] == []


def test_markdown_fits_in_a_comment():
    findings = structs.replace(changed("a")[0], warnings=["x" * 3000] * 30)
    text = written(write_markdown, findings).decode()
    assert (len(text) < 65536, "Gate passed" in text, "left out" in text) == (True, True, True)


def test_a_row_against_its_label_is_still_counted_by_its_verdict():
    rows = [judged("fail")] * 9 + [judged("fail", label="pass")] * 2 + [judged("failed")]
    text = Page(findings_of(rows), rows).text
    assert all(told in text for told in ("Verdict: fail 11", "the label 2", "1 not judged"))
    assert "1 failed" not in text


@pytest.mark.parametrize(
    ("verdict", "fields", "is_against"),
    [
        (4.3, {"task": "score", "label": 4}, False),
        (4.6, {"task": "score", "label": 4}, True),
        (70.0, {"task": "score", "label": 80, "scale": [0, 100]}, False),
        ("pass", {"label": True}, False),
    ],
)
def test_scores_can_be_against_their_label(verdict, fields, is_against):
    assert is_against_label(judged(verdict, **fields)) == is_against


@pytest.mark.parametrize(("label", "is_against"), [("2>0>1", False), ("0>2>1", True)])
def test_rankings_can_be_against_their_label(label, is_against):
    row = judged("a", task="rank", label=label, candidates=[{"output": each} for each in "xyz"])
    ranked = structs.replace(row.result.evaluation, verdict=[2, 0, 1], places=[[2], [0], [1]])
    row = structs.replace(row, result=structs.replace(row.result, evaluation=ranked))
    assert is_against_label(row) == is_against


def test_a_long_chat_is_shown_as_turns_down_to_its_question():
    chat = [{"role": "system", "content": "Be brief. " * 900}, {"role": "user", "content": "Why?"}]
    rows = [judged("pass", input=chat)]
    text = Page(findings_of(rows), rows).text
    assert ("\nuser: Why?" in text, '"role"' in text) == (True, False)


def test_the_leaderboard_says_which_rows_it_leaves_out():
    def duel(*authors):
        candidates = [{"output": "x", "author": author} for author in authors]
        return judged("a", task="compare", candidates=candidates)

    rows = [duel("p", "q"), duel("p", None)]
    assert "do not name two authors: 1 row" in summary(findings_of(rows))
    assert "No row names two different authors" in summary(findings_of(rows[1:]))
