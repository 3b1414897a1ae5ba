import codecs

import pytest

from venire._schema.api.ballots import FailureBallot
from venire._schema.api.evaluation import Usage
from venire._schema.errors import ProblemError
from venire._workflows.batches.lines import numbered_lines
from venire._workflows.batches.retries import retryable_failure
from venire._workflows.jobs import Row
from venire._workflows.jobs.retries import postponement


@pytest.mark.parametrize("size", [1, 2, 3, 7, 1000])
async def test_lines_do_not_depend_on_where_the_upload_was_cut(size):
    body = codecs.BOM_UTF8 + b"0123456789\r\n\r\n a \n" + b"x" * 99 + b"\n\nend"

    async def chunks():
        for start in range(0, len(body), size):
            yield body[start : start + size]

    first, second, (line, overlong), last = [
        x async for x in numbered_lines(chunks(), max_bytes=10)
    ]
    assert [first, second, last] == [(1, b"0123456789"), (3, b"a"), (6, b"end")]
    assert (line, len(overlong) > 10) == (4, True)


@pytest.mark.parametrize(
    ("code", "failure", "calls", "attempts"),
    [
        ("judges_misconfigured", "retired", 1, 1),
        ("item_rejected", "too_long", 1, 1),
        ("no_quorum", "unreadable", 2, 2),
        ("deadline_exceeded", "timeout", 1, 4),
        ("deadline_exceeded", "timeout", 0, 4),
        ("no_quorum", "unavailable", 3, 12),
        ("no_quorum", "unavailable", 0, None),
        ("no_quorum", "rate_limited", 0, None),
        ("no_quorum", "rate_limited", 1, 500),
    ],
)
def test_a_row_is_given_up_sooner_the_likelier_it_is_the_cause(code, failure, calls, attempts):
    ballots = [FailureBallot(judge="j", model="m", error=failure, detail="")]
    retryable = retryable_failure(ProblemError(code, "", ballots=ballots, usage=Usage(calls)))
    attempts_used, last = 0.0, None
    for made in range(1000):
        row = Row(index=0, input=b"", summary=b"", retries=made, attempts_used=attempts_used)
        if (wait := postponement(row, retryable)) is None:
            last = made + 1
            break
        assert 1 <= wait.seconds <= 15
        attempts_used = wait.attempts_used
    assert last == attempts
