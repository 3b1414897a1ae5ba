"""One ballot being fetched, as the hearing that wants it and the judge's line both see it."""

from collections.abc import Callable

from msgspec import Struct

from venire._contract.evaluation import Usage
from venire._exchange import Prompt
from venire._judging.questions import Reader
from venire._judging.tasks import Task


class Tab:
    """What one request has spent, and the terms that all of its calls share."""

    def __init__(
        self, *, deadline: float, background: bool, on_spend: Callable[[str, Usage], None]
    ) -> None:
        self.deadline = deadline
        self.background = background
        self.on_spend = on_spend
        self.usage = Usage()
        self.closed = False  # the reply has gone out: calls in flight may land, but none may start


class Errand(Struct, kw_only=True):
    task: Task
    prompt: Prompt
    tab: Tab
    read: Reader | None = None  # by default, as the answer to a plain prompt
    has_two_calls: bool = False
    sent_at: float | None = None  # set while a call is with the vendor
    is_blamed: bool = False  # the breaker has counted it already

    @property
    def prompt_size(self) -> int:
        return len(self.prompt.system) + len(self.prompt.user)
