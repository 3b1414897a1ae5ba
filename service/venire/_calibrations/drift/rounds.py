"""A round as a kind of job: each row puts a label to the version, and the last step counts them."""

from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec import structs

from venire._batches.setbacks import setback_for
from venire._batches.terms import panel_terms
from venire._calibrations.drift.records import RoundTerms, Seen, Watch
from venire._calibrations.drift.watches import Watches
from venire._calibrations.entries import labelled_request
from venire._calibrations.keyspace import Address
from venire._calibrations.records import Label
from venire._calibrations.serving import Serving
from venire._calibrations.shelf import Shelf
from venire._contract.ballots import FailureBallot
from venire._contract.calibration import Calibration
from venire._contract.problem import Problem
from venire._drift.baseline import baseline_of
from venire._drift.labelled import count_labels
from venire._drift.observation import Observation, observe
from venire._drift.paired import count_canary
from venire._drift.traffic import Traffic, count_traffic, new_models
from venire._engine.evaluator import Evaluator
from venire._engine.opening import opened
from venire._engine.poll import Poll
from venire._engine.tenants import Tenant, Tenants
from venire._errors import ProblemError
from venire._jobs import FAILED, Archive, Job, Outcome, Row, Setback
from venire._judging.no_quorum import NEEDS_OPERATOR
from venire._reports.rows import read_label

DRIFT = "drift"

_RETENTION_SECONDS = 3600
_ATTEMPTS_SHORT_HANDED = 2
# The results of rows that no judge answered: until the operator acts, or for an outage.
_BLOCKED, _UNANSWERED = b"blocked", b"unanswered"
_TOLERATED_SHARE = 0.05  # an item that no judge can get through looks like an outage


class Rounds:
    def __init__(
        self,
        evaluator: Evaluator,
        tenants: Tenants,
        *,
        shelf: Shelf,
        serving: Serving,
        watches: Watches,
    ) -> None:
        self.archive = Archive(shelf.store, kind=DRIFT, retention_seconds=_RETENTION_SECONDS)
        self.panels = panel_terms(evaluator)
        self._evaluator, self._tenants = evaluator, tenants
        self._shelf, self._serving, self._watches = shelf, serving, watches

    def demand(self, job: Job) -> dict[str, float] | None:
        try:
            terms = RoundTerms.unpack(job.terms)
        except ProblemError:
            return None
        if self.panels.get(terms.panel_name) != terms.panel:
            return None
        return {judge.name: 1.0 for judge in self._evaluator.panels[terms.panel_name].pool}

    async def handle(self, job: Job, row: Row) -> Outcome:
        terms, tenant = RoundTerms.unpack(job.terms), self._tenants.named(job.tenant)
        try:
            if not row.is_finish:
                return await self._judge(row.input.decode(), terms, tenant)
            await self._finish(job, terms, tenant)
        except ProblemError as error:
            return structs.replace(self.fail(job, row, error.problem), setback=setback_for(error))
        return Outcome(status="counted", result=b"")

    def fail(self, job: Job, row: Row, problem: Problem) -> Outcome:
        return Outcome(status=FAILED, result=_UNANSWERED if problem.retryable else b"")

    async def _judge(self, label_id: str, terms: RoundTerms, tenant: Tenant) -> Outcome:
        labels = Address(tenant.key, terms.name).key("labels")
        stored = await self._shelf.store.run_durable("HGET", labels, label_id)
        reference = f"{terms.name}@{terms.version}"
        standing = await self._serving.standing(tenant, reference, certifying=False)
        if stored is None or standing.is_stale:
            return Outcome(status="skipped", result=_BLOCKED if stored else b"")
        request, row = labelled_request(Label.unpack(stored), standing.calibration.scope)
        if terms.purpose == "canary":
            request = structs.replace(request, cache="off")
        poll = await self._evaluator.poll(
            request, tenant, draw=terms.draw, familiarity=bool(standing.familiar_judges)
        )
        case = await opened(request, self._evaluator.panel_for(request), standing)
        case = structs.replace(case, familiarity=poll.measured.values)
        label, group = read_label(row.label, request), None if row.group is None else str(row.group)
        seen = Seen(
            claim=f"{label_id}:{label}",
            observation=observe(case, poll.ballots, label, group=group),
            new_models=new_models(standing.calibration, poll.ballots),
        )
        setback = _setback(poll, seen.observation)
        result = _silence(poll) or seen.pack()
        return Outcome(status="judged", result=result, usage=poll.usage, setback=setback)

    async def _finish(self, job: Job, terms: RoundTerms, tenant: Tenant) -> None:
        results = [each async for page in self.archive.results(job) for each in page if each]
        is_cut_short = results.count(_UNANSWERED) > _TOLERATED_SHARE * job.total
        if terms.purpose == "labels" and (is_cut_short or _BLOCKED in results):
            await self.archive.delete(job)  # the lookout begins it anew, with the ballots cached
            return
        seen = [Seen.unpack(each) for each in results if each not in (_BLOCKED, _UNANSWERED)]
        head = await self._shelf.find(Address(tenant.key, terms.name))
        is_same = head is not None and head.birth == terms.birth
        if head and is_same and (standing := await self._serving.learn(head, terms.version)):
            version = standing.calibration
            await self._watches.change(
                tenant, head, terms.version, lambda watch: self._count(watch, terms, version, seen)
            )
            await self._shelf.call_lookout(head.address)
        await self.archive.delete(job)

    def _count(
        self, watch: Watch, terms: RoundTerms, version: Calibration, seen: Sequence[Seen]
    ) -> Watch | None:
        if watch.position(terms.purpose) != terms.start:
            return None
        monitor, config, now = watch.monitor, self._watches.config, datetime.now(UTC)
        models = {judge: model for each in seen for judge, model in each.new_models.items()}
        count_traffic(monitor, version, Traffic(new_models=models), now=now)
        if terms.purpose == "canary":
            count_canary(monitor, {each.claim: each.observation for each in seen}, now=now)
            return structs.replace(watch, canary_rounds=terms.end, canary_at=now)
        has_risen = monitor.has_alarm("panel_error")
        count_labels(
            monitor,
            baseline_of(version),
            sorted((each.observation for each in seen), key=_place),
            window=config.window_labels,
            min_kendall_tau=config.min_kendall_tau,
            now=now,
        )
        if not has_risen and monitor.panel.labels <= len(seen):
            watch = structs.replace(watch, rise_after=terms.start)
        return structs.replace(watch, counted=terms.end)


def _place(observation: Observation) -> bytes:
    """Shuffles a round by group: a file sorted by label or by topic would look like a change."""
    return observation.group


def _silence(poll: Poll) -> bytes | None:
    """Return why no judge answered, unless one did or the item is to blame."""
    errors = [ballot.error for ballot in poll.ballots if isinstance(ballot, FailureBallot)]
    if len(errors) < len(poll.ballots):
        return None
    if not NEEDS_OPERATOR.isdisjoint(errors):
        return _BLOCKED
    return _UNANSWERED if poll.passing_fault() else None


def _setback(poll: Poll, seen: Observation) -> Setback | None:
    """Wait out an outage of the whole pool. One judge's must not blind the watch to the others."""
    fault = poll.passing_fault()
    setback = setback_for(fault) if fault and seen.panel is None else None
    if setback and seen.judges:
        return structs.replace(setback, attempts=_ATTEMPTS_SHORT_HANDED, is_outage=False)
    return setback
