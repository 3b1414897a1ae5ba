"""What a worker holds, and from that, whose rows it may take next."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import count

from venire._workflows.jobs.job import Job
from venire._workflows.jobs.queue import LeasedRow

_MAX_INPUT_BYTES = 8 * 2**20  # a row in flight takes many times its size, in prompts and bodies

# A row that kills its replica takes every row beside it along. So the more takeovers rows have
# had, the fewer of them a worker holds at once, until the culprit dies alone.
MAX_TAKEOVERS = 4
_SUSPECTS_AT_ONCE = {2: 16, 3: 1}


class Load:
    def __init__(self, slots: Mapping[str, int], *, max_rows: int) -> None:
        self._slots = slots
        self._max_rows = max_rows
        self._rows = self._bytes = 0
        self._of_job: Counter[str] = Counter()
        self._of_tenant: Counter[str] = Counter()
        self._of_takeovers: Counter[int] = Counter()
        self._of_judge: defaultdict[str, float] = defaultdict(float)
        self._turns = count(1)
        self._job_turn: dict[str, int] = {}
        self._tenant_turn: dict[str, int] = {}

    @property
    def most_takeovers(self) -> int:
        """How many takeovers the next row may have had."""
        for least, allowed in _SUSPECTS_AT_ONCE.items():
            if sum(rows for n, rows in self._of_takeovers.items() if n >= least) >= allowed:
                return least - 1
        return sys.maxsize

    def add(self, claim: LeasedRow) -> None:
        self._change(claim, 1)
        self._job_turn[claim.job.id] = self._tenant_turn[claim.job.tenant] = next(self._turns)

    def remove(self, claim: LeasedRow) -> None:
        self._change(claim, -1)

    def keep_only(self, jobs: Iterable[Job]) -> None:
        """Forget the turns of all others."""
        jobs = list(jobs)
        self._job_turn = {job.id: self._job_turn.get(job.id, 0) for job in jobs}
        self._tenant_turn = {job.tenant: self._tenant_turn.get(job.tenant, 0) for job in jobs}

    def precedence(self, job: Job) -> tuple[int, ...]:
        """Lowest first: tenants share evenly, and then each tenant's jobs."""
        tenant = (self._of_tenant[job.tenant], self._tenant_turn.get(job.tenant, 0))
        return (*tenant, self._of_job[job.id], self._job_turn.get(job.id, 0))

    def has_room(self, job: Job, demand: Mapping[str, float]) -> bool:
        """Rows beyond the judges' slots would only queue there, with their deadlines running."""
        if self._rows >= self._max_rows or self._bytes >= _MAX_INPUT_BYTES:
            return False
        spare = min(
            (round(self._slots[judge] - self._of_judge[judge], 6) for judge in demand), default=1
        )
        # A job with nothing in flight may overdraw by a row: else jobs that each share just one of
        # its judges could shut it out.
        return spare > (0 if self._of_job[job.id] else -1)

    def _change(self, claim: LeasedRow, rows: int) -> None:
        self._rows += rows
        self._bytes += rows * len(claim.row.input)
        self._of_job += Counter({claim.job.id: rows})
        self._of_tenant += Counter({claim.job.tenant: rows})
        self._of_takeovers += Counter({claim.row.takeovers: rows})
        for judge, share in claim.demand.items():
            self._of_judge[judge] += rows * share
