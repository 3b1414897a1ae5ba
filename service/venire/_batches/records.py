"""How a batch's rows are stored. `Terms.format` is the version of all of this.

A row's input is its line as uploaded, its summary is a `ReportRow`, and its result is its line of
the results, compressed.
"""

import zlib

import msgspec
from msgspec import structs

from venire._contract.batch import BatchResult
from venire._contract.evaluation import Evaluation, Usage
from venire._contract.problem import Problem
from venire._jobs import FAILED, Outcome, Setback
from venire._reports.rows import ReportRow

_SUMMARY = msgspec.msgpack.Decoder(ReportRow)


def judged(row: ReportRow, evaluation: Evaluation) -> Outcome:
    result = BatchResult(line=row.line, custom_id=row.custom_id, evaluation=evaluation)
    return Outcome(
        status=evaluation.status,
        result=_pack_result(result),
        summary=pack_summary(row.judged(evaluation)),
        usage=evaluation.usage,
    )


def failed(row: ReportRow, problem: Problem, setback: Setback | None = None) -> Outcome:
    return Outcome(
        status=FAILED,
        result=_pack_result(BatchResult(line=row.line, custom_id=row.custom_id, error=problem)),
        summary=pack_summary(row.failed(problem)),
        usage=problem.usage or Usage(),
        setback=setback,
    )


def pack_summary(row: ReportRow) -> bytes:
    return msgspec.msgpack.encode(row)


def unpack_summary(summary: bytes, *, is_settled: bool = False) -> ReportRow:
    row = _SUMMARY.decode(summary)
    # A row that is to be tried again still bears its last failure, and what that spent.
    return row if is_settled else structs.replace(row, status="pending", reason=None)


def result_line(result: bytes) -> bytes:
    return zlib.decompress(result) + b"\n"


def _pack_result(result: BatchResult) -> bytes:
    return zlib.compress(msgspec.json.encode(result))
