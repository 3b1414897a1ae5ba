"""An upload's malformed rows: their causes, and when they are reason to refuse all of it."""

import re

from msgspec import structs

from venire._schema.api.problem import Problem, RowCause
from venire._schema.errors import ProblemError

_MAX_CAUSES = 50
_CAUSES_IN_DETAIL = 3
# A failed result takes some 400 bytes of Redis, however short its line was.
_BYTES_FOR_ONE_MORE = 100
_NUMBER = re.compile(r"\d[\d,]*")


class MalformedRows:
    def __init__(self, *, max_rows: int) -> None:
        self._max_rows = max_rows
        self._rows = 0
        self._causes: dict[str, RowCause] = {}

    def add(self, problem: Problem, *, line: int, uploaded_bytes: int) -> None:
        self._rows += 1
        wording = _NUMBER.sub("", problem.detail)  # a fault at another byte is the same fault
        if known := self._causes.get(wording):
            self._causes[wording] = structs.replace(known, rows=known.rows + 1)
        elif len(self._causes) < _MAX_CAUSES:
            self._causes[wording] = RowCause(
                line=line, rows=1, code=problem.code, detail=problem.detail, field=problem.field
            )
        if self._rows > self._max_rows + uploaded_bytes // _BYTES_FOR_ONE_MORE:
            raise ProblemError(
                "limit_exceeded",
                f"The limit max_malformed_rows is {self._max_rows:,}, plus one for every "
                f"{_BYTES_FOR_ONE_MORE} bytes sent, and this has more. {self._first_causes()}",
                limit="max_malformed_rows",
                causes=list(self._causes.values()),
            )

    def no_good_row(self) -> ProblemError:
        causes = list(self._causes.values())
        detail = f"No row can be judged. {self._first_causes()}"
        return ProblemError("invalid_request", detail, field=causes[0].field, causes=causes)

    def _first_causes(self) -> str:
        first = list(self._causes.values())[:_CAUSES_IN_DETAIL]
        return " ".join(f"Line {cause.line}: {cause.detail}" for cause in first)
