"""A trial: one form of one item, to be put to every judge of the pool."""

from typing import Literal

from msgspec import Struct

from venire._panel.deliberation import Call
from venire._panel.panel import Panel
from venire._panel.tasks import task_of
from venire._schema.api.audit import AuditPart
from venire._schema.api.ballots import Verdict
from venire._schema.api.batch import Sampling
from venire._schema.api.request import EvaluationRequest


class Trial(Struct, frozen=True, kw_only=True):
    """A repeat's `request.cache` is `off`: it must share no ballot, stored or in flight."""

    version: Literal[1] = 1
    line: int  # with `part` and `number`, unique in an audit
    part: AuditPart
    number: int = 0  # which repeat or persona; for a probe or recognition, which candidate
    request: EvaluationRequest
    custom_id: str | None
    group: str
    ranking: tuple[str, ...]  # the original's, so that a probe does not also change the seating
    label: Verdict | None = None  # on the original alone: a perturbed item certifies nothing
    sampling: Sampling = "random"
    model_labelled: bool = False

    def calls(self, panel: Panel) -> list[Call]:
        """Every judge, recused or not, in every order."""
        orders = task_of(self.request).orders
        return [Call(judge.name, order) for judge in panel.pool for order in orders]

    def cost(self, panel: Panel) -> int:
        """In calls to vendors, at most."""
        samples = {judge.name: judge.samples for judge in panel.pool}
        own_answers = len(panel.pool) * self.request.answer_first
        return sum(samples[call.judge] for call in self.calls(panel)) + own_answers
