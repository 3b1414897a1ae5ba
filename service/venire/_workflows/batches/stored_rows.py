"""How a batch's rows are stored. `BatchSpec.format` is the version of all of this.

A row's input is its line as uploaded, its summary is a `ReportRow`, and its result is its line of
the results, compressed.
"""

import zlib

import msgspec
from msgspec import structs

from venire._schema.api.batch import BatchResult
from venire._schema.api.evaluation import Evaluation, Usage
from venire._schema.api.problem import Problem
from venire._stats.rates.rows import ReportRow
from venire._workflows.jobs import FAILED, Outcome, RetryableFailure

_SUMMARY = msgspec.msgpack.Decoder(ReportRow)
_RESULT = msgspec.json.Decoder(BatchResult)


def judged(row: ReportRow, evaluation: Evaluation) -> Outcome:
    result = BatchResult(line=row.line, custom_id=row.custom_id, evaluation=evaluation)
    return Outcome(
        status=evaluation.status,
        result=_pack_result(result),
        summary=pack_summary(row.judged(evaluation)),
        usage=evaluation.usage,
    )


def failed(row: ReportRow, problem: Problem, retryable: RetryableFailure | None = None) -> Outcome:
    return Outcome(
        status=FAILED,
        result=_pack_result(BatchResult(line=row.line, custom_id=row.custom_id, error=problem)),
        summary=pack_summary(row.failed(problem)),
        usage=problem.usage or Usage(),
        retryable=retryable,
    )


def pack_summary(row: ReportRow) -> bytes:
    return msgspec.msgpack.encode(row)


def unpack_summary(summary: bytes, *, is_settled: bool = False) -> ReportRow:
    row = _SUMMARY.decode(summary)
    # A row that is to be tried again still bears its last failure, and what that spent.
    return row if is_settled else structs.replace(row, status="pending", reason=None)


def may_hide_criteria(row: ReportRow) -> bool:
    """0.1.0 kept a checklist's verdicts in the result alone. It kept no votes for such a row."""
    return row.packed_criteria is None and row.is_judged and not row.packed_votes


def evaluation_in(result: bytes) -> Evaluation | None:
    return unpack_result(result).evaluation


def unpack_result(result: bytes) -> BatchResult:
    return _RESULT.decode(zlib.decompress(result))


def result_line(result: bytes) -> bytes:
    return zlib.decompress(result) + b"\n"


def _pack_result(result: BatchResult) -> bytes:
    return zlib.compress(msgspec.json.encode(result))
