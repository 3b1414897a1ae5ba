"""A request's deadline, and what it has spent."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from msgspec import UNSET, structs

from venire._schema.api.evaluation import JudgeUsage, Usage


class RequestBudget:
    """Shared by all of a request's calls."""

    def __init__(
        self,
        *,
        tenant: str,
        deadline: float,
        background: bool,
        on_spend: Callable[[str, Usage], None],
    ) -> None:
        self.tenant = tenant
        self.deadline = deadline
        self.background = background
        self.on_spend = on_spend
        self._spent: dict[str, Usage] = {}
        self.closed = False  # the reply has gone out: calls in flight may land, but none may start

    @property
    def usage(self) -> Usage:
        return _itemised(self._spent)

    def charge(self, judge: str, usage: Usage) -> None:
        self._spent[judge] = self._spent[judge] + usage if judge in self._spent else usage


def usage_of_parts(parts: Iterable[Usage]) -> Usage:
    """Add up the parts of one request. Unlike a plain sum, this keeps each judge's share."""
    spent = defaultdict[str, Usage](Usage)
    for part in parts:
        for judge, its in (part.by_judge or {}).items():
            spent[judge] += Usage(its.calls, its.input_tokens, its.output_tokens, its.cost_usd)
    return _itemised(spent)


def _itemised(spent: Mapping[str, Usage]) -> Usage:
    by_judge = {
        judge: JudgeUsage(its.calls, its.input_tokens, its.output_tokens, its.cost_usd)
        for judge, its in spent.items()
    }
    return structs.replace(sum(spent.values(), Usage()), by_judge=by_judge or UNSET)
