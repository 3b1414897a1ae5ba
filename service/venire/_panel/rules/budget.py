"""The processor time that one request's rules may take."""

import time

from venire._panel.rules.faults import TooMuchWorkError

MAX_SECONDS = 2.0


class WorkBudget:
    """Counts this thread's own time, so that a busy machine refuses nothing more."""

    def __init__(self) -> None:
        self._until = time.thread_time() + MAX_SECONDS

    def check(self) -> None:
        if time.thread_time() > self._until:
            raise TooMuchWorkError(f"A request's rules may take {MAX_SECONDS:g} seconds in all.")
