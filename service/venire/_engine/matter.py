"""One request on its way to a hearing, and how that may fail."""

from typing import Protocol

from msgspec import Struct

from venire._contract.evaluation import Evaluation, Usage
from venire._contract.request import EvaluationRequest
from venire._engine.standing import Standing
from venire._engine.tenants import Tenant
from venire._errors import ProblemError
from venire._judging.case import Case
from venire._judging.no_quorum import problem_for
from venire._judging.panel import Panel
from venire._judging.ruling import NoQuorum

_TIMEOUT_SECONDS = 60.0
_LOCAL_TIMEOUT_SECONDS = 600.0


class Matter(Struct, frozen=True, kw_only=True):
    request: EvaluationRequest
    tenant: Tenant
    case: Case
    familiar_judges: list[str]
    draw: str
    key: str
    timeout_seconds: float
    deadline: float
    background: bool


class Onlooker(Protocol):
    def heard(self, matter: Matter, standing: Standing, evaluation: Evaluation) -> None:
        """Take note of a calibrated reply that was not in the cache. The caller is waiting."""


class Failed(Struct, frozen=True):
    fault: NoQuorum
    usage: Usage
    past_deadline: bool
    retry_after_seconds: float

    def as_problem(self) -> ProblemError:
        return problem_for(
            self.fault,
            usage=self.usage,
            past_deadline=self.past_deadline,
            retry_after_seconds=self.retry_after_seconds,
        )


def timeout_seconds(request: EvaluationRequest, panel: Panel) -> float:
    is_local = any(judge.local for judge in panel.pool)
    return request.timeout_seconds or (_LOCAL_TIMEOUT_SECONDS if is_local else _TIMEOUT_SECONDS)
