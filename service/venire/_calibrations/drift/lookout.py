"""Starts whatever a calibration is due for: a round of new labels, a canary round, or a refit.

Every replica looks, and one at a time attends to a calibration. Should two ever do so, their rounds
share an idempotency key, and the watch takes a round's findings only once.
"""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import msgspec
import structlog
from msgspec import structs

from venire._calibrations.drift.records import Purpose, RoundTerms, Watch
from venire._calibrations.drift.rounds import Rounds
from venire._calibrations.drift.watches import Watches
from venire._calibrations.entries import is_random
from venire._calibrations.fits import Fits
from venire._calibrations.keyspace import DUE, Address, run_script
from venire._calibrations.records import Challenge, VersionNote
from venire._calibrations.review.queue import ReviewStore
from venire._calibrations.serving import Serving
from venire._calibrations.shelf import Head, Shelf
from venire._contract.calibration import Calibration
from venire._drift.state import is_innocent
from venire._engine.tenants import Tenant, Tenants
from venire._errors import ProblemError, StoreError
from venire._telemetry.logs import fault_fields

_AT_ONCE = 20
_TURN_SECONDS = 10  # after which another replica attends in place of one that has died
_BUSY_SECONDS = 30
_IDLE_SECONDS = 300
_FIT_GOES_FIRST = timedelta(minutes=1)
_ROUND_LABELS = 500
_REFIT_LABELS = 60


class Lookout:
    def __init__(
        self,
        tenants: Tenants,
        *,
        shelf: Shelf,
        serving: Serving,
        watches: Watches,
        rounds: Rounds,
        fits: Fits,
        review: ReviewStore,
    ) -> None:
        self._tenants, self._shelf, self._serving = tenants, shelf, serving
        self._watches, self._rounds, self._fits, self._review = watches, rounds, fits, review
        self._store, self._config = shelf.store, watches.config

    async def look(self) -> None:
        due = await self._store.run_durable("ZRANGEBYSCORE", DUE, 0, _in(0), "LIMIT", 0, _AT_ONCE)
        await asyncio.gather(*(self._take_turn(Address.of_entry(each)) for each in due))

    async def _take_turn(self, address: Address) -> None:
        turn, seconds = _in(_TURN_SECONDS), float(_BUSY_SECONDS)
        with suppress(StoreError):
            if not await run_script(self._store, "take_turn", address, _in(0), turn):
                return
            try:
                if head := await self._shelf.find(address):
                    seconds = await self._attend(head)
            except (ProblemError, StoreError):  # deleted meanwhile, or for another replica to read
                seconds = _TURN_SECONDS
            except Exception as error:  # noqa: BLE001 - one calibration must not end all watching
                structlog.get_logger().error("calibration_fault", **fault_fields(error))
            await run_script(self._store, "end_turn", address, turn, _in(seconds))

    async def _attend(self, head: Head) -> float:
        """Return the seconds until the next look, unless a label or a round calls for one."""
        await self._review.expire(head.address)
        if head.active is None:
            return _IDLE_SECONDS
        watch, tenant = (
            await self._watches.read(head, head.active),
            self._tenants.named(head.tenant),
        )
        note = (await self._shelf.notes(head.address))[head.active]
        after = max(watch.counted, note.revision)
        last, arrived = await self._arrivals(head, after)
        canary_in = self._canary_in(watch) if head.labels else _IDLE_SECONDS
        if last == after and canary_in > 0 and not self._wants_refit(head, watch):
            return min(canary_in, _IDLE_SECONDS)

        if (
            head.fit_job
            and head.fit
            and datetime.now(UTC) < head.fit.progress.started_at + _FIT_GOES_FIRST
        ):
            return 1  # it is paying for the same ballots
        standing = await self._serving.learn(head)
        if standing is None or standing.is_stale:
            return _TURN_SECONDS  # another replica may have its judges
        version = standing.calibration
        if last > after:
            await self._begin(tenant, head, version, "labels", (watch.counted, last), arrived)
        elif self._wants_refit(head, watch):
            await self._refit(tenant, head, note)
        if canary_in <= 0:
            span = (watch.canary_rounds, watch.canary_rounds + 1)
            chosen = await self._canary_set(tenant, head, version.version, watch)
            await self._begin(tenant, head, version, "canary", span, chosen)
        return min(canary_in, _BUSY_SECONDS) if canary_in > 0 else _BUSY_SECONDS

    async def _arrivals(self, head: Head, after: int) -> tuple[int, list[str]]:
        """Return where the next page of labels ends, and the ids of its random ones."""
        page = await run_script(self._store, "read_arrivals", head.address, after, _ROUND_LABELS)
        ids = [id.decode() for _, id, claim in page if is_random(claim)]
        return page[-1][0] if page else after, ids

    async def _begin(
        self,
        tenant: Tenant,
        head: Head,
        version: Calibration,
        purpose: Purpose,
        span: tuple[int, int],
        label_ids: Sequence[str],
    ) -> None:
        archive, panel = self._rounds.archive, self._rounds.panels[version.scope.panel]
        identity = (head.birth, version.version, purpose, span[0], panel.digest)
        key = archive.scoped(tenant, msgspec.json.encode(identity))
        if earlier := await archive.id_for(key):
            job = await archive.get(tenant, earlier)
            if job.state in ("queued", "running"):
                return
            await archive.delete(job)  # it ended without being counted
        terms = RoundTerms(
            name=head.address.name,
            birth=head.birth,
            version=version.version,
            purpose=purpose,
            start=span[0],
            end=span[1],
            draw=head.draw,
            panel_name=version.scope.panel,
            panel=panel,
        )
        async with archive.draft(tenant) as draft:
            for label_id in label_ids:
                await draft.add(label_id.encode())
            await draft.submit(terms=terms.pack(), has_finish=True, idempotency_key=key)

    def _canary_in(self, watch: Watch) -> float:
        if self._config.canary_seconds is None or watch.monitor.withdrawal:
            return _IDLE_SECONDS
        if watch.canary_at is None:
            return 0
        return self._config.canary_seconds - (datetime.now(UTC) - watch.canary_at).total_seconds()

    async def _canary_set(
        self, tenant: Tenant, head: Head, version: int, watch: Watch
    ) -> list[str]:
        wanted = (str(self._config.canary_labels), *watch.canary_set)
        found = await run_script(self._store, "choose_canaries", head.address, *wanted)
        if (chosen := [each.decode() for each in found]) != watch.canary_set:
            await self._watches.change(
                tenant, head, version, lambda now: structs.replace(now, canary_set=chosen)
            )
        return chosen

    def _wants_refit(self, head: Head, watch: Watch) -> bool:
        has_cause = not all(map(is_innocent, watch.monitor.alarms))
        has_labels = watch.monitor.labels >= watch.refit_after + _REFIT_LABELS
        return self._config.refit and has_cause and has_labels and not head.fit_job

    async def _refit(self, tenant: Tenant, head: Head, note: VersionNote) -> None:
        assert head.active
        challenge = Challenge(version=head.active, since=note.created_at)
        await self._watches.change(
            tenant, head, head.active, lambda w: structs.replace(w, refit_after=w.monitor.labels)
        )
        await self._fits.start(tenant, head, challenge=challenge)


def _in(seconds: float) -> int:
    return round((time.time() + seconds) * 1000)
