"""A drift check as a job: each row tests the version on a label, and the last step counts them."""

from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec import structs

from venire._engine.evaluator import Evaluator
from venire._engine.loaded_calibration import LoadedCalibration
from venire._engine.pool_ballots import PoolBallots
from venire._engine.prepared_request import build_case
from venire._engine.tenants import Tenant, Tenants
from venire._panel.no_quorum import needs_operator
from venire._panel.tasks import read_label
from venire._schema.api.ballots import FailureBallot, Verdict
from venire._schema.api.problem import Problem
from venire._schema.errors import ProblemError
from venire._stats.drift.baseline import baseline_of
from venire._stats.drift.corrections import count_corrections
from venire._stats.drift.error_tests import error_tests
from venire._stats.drift.labelled import count_labels
from venire._stats.drift.observation import Observation, observe
from venire._stats.drift.paired import count_canary
from venire._stats.drift.traffic import Traffic, count_traffic, new_models
from venire._workflows.batches.retries import retryable_failure
from venire._workflows.batches.spec import panel_specs
from venire._workflows.calibrations.cache import CalibrationCache
from venire._workflows.calibrations.keyspace import Address
from venire._workflows.calibrations.labels.entries import certifying_label, labelled_request
from venire._workflows.calibrations.learnt_labels import is_learnt
from venire._workflows.calibrations.monitoring.drift_state import (
    DriftCheckSpec,
    DriftState,
    ObservedLabel,
)
from venire._workflows.calibrations.monitoring.drift_store import DriftStore
from venire._workflows.calibrations.records import Label
from venire._workflows.calibrations.store import CalibrationStore
from venire._workflows.jobs import FAILED, Job, JobStore, Outcome, RetryableFailure, Row

DRIFT = "drift"

_RETENTION_SECONDS = 3600
_ATTEMPTS_SHORT_HANDED = 2
# The results of rows that no judge answered: until the operator acts, or for an outage.
_BLOCKED, _UNANSWERED = b"blocked", b"unanswered"
_TOLERATED_SHARE = 0.05  # an item that no judge can get through looks like an outage


class DriftCheckJob:
    def __init__(
        self,
        evaluator: Evaluator,
        tenants: Tenants,
        *,
        calibration_store: CalibrationStore,
        cache: CalibrationCache,
        drift_store: DriftStore,
    ) -> None:
        self.jobs = JobStore(
            calibration_store.store, kind=DRIFT, retention_seconds=_RETENTION_SECONDS
        )
        self.panels = panel_specs(evaluator)
        self._evaluator, self._tenants = evaluator, tenants
        self._calibration_store, self._cache, self._drift_store = (
            calibration_store,
            cache,
            drift_store,
        )

    def demand(self, job: Job) -> dict[str, float] | None:
        try:
            spec = DriftCheckSpec.unpack(job.spec)
        except ProblemError:
            return None
        if self.panels.get(spec.panel_name) != spec.panel:
            return None
        return {judge.name: 1.0 for judge in self._evaluator.panels[spec.panel_name].pool}

    async def handle(self, job: Job, row: Row) -> Outcome:
        spec, tenant = DriftCheckSpec.unpack(job.spec), self._tenants.named(job.tenant)
        try:
            if not row.is_finish:
                return await self._judge(row.input.decode(), spec, tenant)
            await self._finish(job, spec, tenant)
        except ProblemError as error:
            return structs.replace(
                await self.fail(job, row, error.problem), retryable=retryable_failure(error)
            )
        return Outcome(status="counted", result=b"")

    async def fail(self, job: Job, row: Row, problem: Problem) -> Outcome:
        return Outcome(status=FAILED, result=_UNANSWERED if problem.retryable else b"")

    async def _judge(self, label_id: str, spec: DriftCheckSpec, tenant: Tenant) -> Outcome:
        labels = Address(tenant.key, spec.name).key("labels")
        stored = await self._calibration_store.store.run_durable("HGET", labels, label_id)
        reference = f"{spec.name}@{spec.version}"
        loaded = await self._cache.version(tenant, reference, certifying=False)
        if loaded is None:
            return Outcome(status="skipped", result=b"")
        if stored is None or loaded.is_stale:
            return Outcome(status="skipped", result=_BLOCKED if stored else b"")
        current = Label.unpack(stored)
        request, row = labelled_request(current, loaded.calibration.scope)
        former = _label_as_of(current, spec.since) if spec.since else None
        if spec.since and (former == row.label or row.sampling != "random"):
            return Outcome(status="skipped", result=b"")
        if await is_learnt(row, self._evaluator.panel_for(request)):
            return Outcome(status="skipped", result=b"")
        if spec.purpose == "canary":
            request = structs.replace(request, cache="off")
        poll = await self._evaluator.ask_pool(
            request,
            tenant,
            cache_namespace=spec.draw,
            familiarity=bool(loaded.familiar_judges),
            local_layout=loaded.calibration.local_layout,
        )
        case = await build_case(request, self._evaluator.panel_for(request), loaded)
        case = structs.replace(case, familiarity=poll.measured.values)
        said = row.label if spec.since else certifying_label(row)
        label, group = read_label(said, request), None if row.group is None else str(row.group)
        seen = ObservedLabel(
            claim=f"{label_id}:{label}",
            observation=observe(case, poll.ballots, label, group=group),
            new_models=new_models(loaded.calibration, poll.ballots),
        )
        if spec.since:
            seen = structs.replace(seen, claim=label_id)
        if former is not None:
            before = observe(case, poll.ballots, read_label(former, request), group=group)
            seen = structs.replace(seen, former_loss=before.panel)
        retryable = _retryable(poll, seen.observation)
        result = _silence(poll) or seen.pack()
        return Outcome(status="judged", result=result, usage=poll.usage, retryable=retryable)

    async def _finish(self, job: Job, spec: DriftCheckSpec, tenant: Tenant) -> None:
        results = [each async for page in self.jobs.results(job) for each in page if each]
        is_cut_short = results.count(_UNANSWERED) > _TOLERATED_SHARE * job.total
        if spec.purpose != "canary" and (is_cut_short or _BLOCKED in results):
            await self.jobs.delete(job)  # the scheduler restarts it, with the ballots cached
            return
        seen = [
            ObservedLabel.unpack(each) for each in results if each not in (_BLOCKED, _UNANSWERED)
        ]
        head = await self._calibration_store.find(Address(tenant.key, spec.name))
        is_same = head is not None and head.birth == spec.birth
        if head and is_same and (loaded := await self._cache.learn(head, spec.version)):
            await self._drift_store.change(
                tenant, head, spec.version, lambda state: self._count(state, spec, loaded, seen)
            )
            await self._calibration_store.request_check(head.address)
        await self.jobs.delete(job)

    def _count(
        self,
        state: DriftState,
        spec: DriftCheckSpec,
        loaded: LoadedCalibration,
        seen: Sequence[ObservedLabel],
    ) -> DriftState | None:
        if state.position(spec.purpose) != spec.start:
            return None
        monitor, config, now = state.monitor, self._drift_store.config, datetime.now(UTC)
        version = loaded.calibration
        baseline = baseline_of(version, loaded.standing.gone)
        models = {judge: model for each in seen for judge, model in each.new_models.items()}
        count_traffic(monitor, version, Traffic(new_models=models), now=now)
        if spec.purpose == "canary":
            by_label = {each.claim: each.observation for each in seen}
            count_canary(monitor, by_label, now=now, first_judge=baseline.first_judge)
            return structs.replace(state, canary_rounds=spec.end, canary_at=now)
        if spec.purpose == "corrections":
            losses = [
                (each.claim, each.observation.panel, each.former_loss)
                for each in seen
                if each.observation.panel is not None
            ]
            changes = {id: loss - former for id, loss, former in losses if former is not None}
            reposted = {id: loss for id, loss, former in losses if former is None}
            count_corrections(monitor, version.report, changes, reposted, now=now)
            return structs.replace(state, corrected=spec.end)
        running = [t for t in error_tests(baseline) if not monitor.has_alarm(t.kind, t.judge)]
        count_labels(
            monitor,
            baseline,
            sorted((each.observation for each in seen), key=_place),
            window=config.window_labels,
            min_kendall_tau=config.min_kendall_tau,
            now=now,
        )
        for test in running:
            counted = sum(test.loss(each.observation) is not None for each in seen)
            if test.sum_in(monitor).labels <= counted:  # so its sum left 0 in this check, if at all
                state = state.with_rise(test, after=spec.start)
        return structs.replace(state, counted=spec.end)


def _label_as_of(label: Label, moment: datetime) -> Verdict | None:
    """Return what a person had said by then, or else the first of what was said later.

    None where there is only the current label, so that an earlier one must have been deleted.
    """
    said = [each for each in label.history if each.source == "human"]
    known = [each for each in said if each.added_at <= moment] or said[:-1][:1]
    return known[-1].label if known else None


def _place(observation: Observation) -> bytes:
    """Shuffles a check by group: a file sorted by label or by topic would look like a change."""
    return observation.group


def _silence(poll: PoolBallots) -> bytes | None:
    """Return why no judge answered, unless one did or the item is to blame."""
    if not all(isinstance(ballot, FailureBallot) for ballot in poll.ballots):
        return None
    if any(map(needs_operator, poll.ballots)):
        return _BLOCKED
    return _UNANSWERED if poll.passing_fault() else None


def _retryable(poll: PoolBallots, seen: Observation) -> RetryableFailure | None:
    """Wait out an outage of the whole pool. One judge's must not stop checks of the others."""
    fault = poll.passing_fault()
    retryable = retryable_failure(fault) if fault and seen.panel is None else None
    if retryable and seen.judges:
        return structs.replace(retryable, attempts=_ATTEMPTS_SHORT_HANDED, is_outage=False)
    return retryable
