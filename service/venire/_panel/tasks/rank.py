"""`rank`: several candidates in order, best first."""

import re
from collections.abc import Iterator

from venire._panel.tasks.compare import Compare
from venire._panel.tasks.task import FieldFault, bad_label
from venire._schema.api.ballots import Verdict
from venire._schema.api.request import EvaluationRequest

_MIN_RANKED = 3


class Rank(Compare, frozen=True):
    """Judges only ever see pairs, so it keeps the name, shape and wording of `compare`."""

    @classmethod
    def read_label(cls, value: object, request: EvaluationRequest) -> Verdict:
        """An order comes back as text, such as `2>0>1`."""
        indexes = re.split(r"[\s,>]+", str(value).strip("[] "))
        if sorted(indexes) != [str(index) for index in range(len(request.candidates))]:
            raise bad_label(request, "every candidate's index, best first")
        return ">".join(indexes)

    def validate(self, request: EvaluationRequest) -> Iterator[FieldFault]:
        if (given := len(request.candidates)) < _MIN_RANKED:
            yield "candidates", f"`rank` takes 3 to 8 of `candidates`, not {given}. Try `compare`."
