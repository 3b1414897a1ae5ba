"""The versions that this replica serves. Requests read memory; one poll keeps that current."""

import asyncio
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from venire._engine.loaded_calibration import NO_VERSION, LoadedCalibration, UnfittedCalibration
from venire._engine.tenants import Tenant
from venire._schema.api.calibration import Calibration
from venire._schema.api.labels import CALIBRATION_NAME
from venire._schema.errors import ProblemError, StoreError
from venire._telemetry.logs import fault_fields, get_logger
from venire._workflows.calibrations.evidence import record_of
from venire._workflows.calibrations.keyspace import Address
from venire._workflows.calibrations.mounts import Mount
from venire._workflows.calibrations.question import plain_scope, question_digest
from venire._workflows.calibrations.staleness import StalenessChecker
from venire._workflows.calibrations.standing import standing_of
from venire._workflows.calibrations.store import CalibrationStore, Head

_REFERENCE = re.compile(rf"({CALIBRATION_NAME.pattern})(?:@([1-9][0-9]{{0,8}}))?")
_POLL_SECONDS = 1.0
_CERTIFIES_FOR_SECONDS = 30
_MOST_FOLLOWED = 256
_MOST_VERSIONS = 4  # of each, besides the active one


@dataclass(slots=True)
class _Followed:
    head: Head
    checked_at: float
    used_at: float
    calibrations: dict[int, LoadedCalibration] = field(default_factory=dict)


class CalibrationCache:
    def __init__(
        self,
        calibration_store: CalibrationStore,
        pool: StalenessChecker,
        mounts: Mapping[str, Mount],
    ) -> None:
        self._calibration_store, self._pool, self._mounts = calibration_store, pool, mounts
        self._retired: frozenset[str] = frozenset()
        self._followed: dict[Address, _Followed] = {}
        self._loading: dict[tuple[Address, int | None], asyncio.Task[LoadedCalibration | None]] = {}
        self.mounted = {name: self._assess(mount.calibration) for name, mount in mounts.items()}

    def mount(self, tenant: Tenant, name: str) -> LoadedCalibration | None:
        mount = self._mounts.get(name)
        return self.mounted[name] if mount and mount.is_for(tenant.name) else None

    async def loaded(
        self, tenant: Tenant, reference: str, *, certifying: bool
    ) -> LoadedCalibration | UnfittedCalibration:
        name = reference.removesuffix(f"@{NO_VERSION}")
        if name == reference and (found := await self.version(tenant, name, certifying=certifying)):
            return found
        if not CALIBRATION_NAME.fullmatch(name):
            raise _unknown()
        with _needing_redis("The calibration is in"):
            head = await self._calibration_store.find(Address(tenant.key, name))
        if head is None:
            raise _unknown()
        scope = plain_scope(head.scope)
        return UnfittedCalibration(name=name, scope=scope, digest=question_digest(scope))

    async def version(
        self, tenant: Tenant, reference: str, *, certifying: bool
    ) -> LoadedCalibration | None:
        if not (match := _REFERENCE.fullmatch(reference)):
            return None
        name, number = match[1], int(match[2]) if match[2] else None
        if mounted := self.mount(tenant, name):
            return mounted if number in (None, mounted.calibration.version) else None
        address, now = Address(tenant.key, name), time.monotonic()
        followed = self._followed.get(address)
        loaded = followed and followed.calibrations.get(number or followed.head.active or 0)
        if followed and loaded:
            followed.used_at = now
            if not certifying or now < followed.checked_at + _CERTIFIES_FOR_SECONDS:
                return loaded
        need = "A guarantee needs the drift state in" if loaded else "The calibration is in"
        with _needing_redis(need):
            return await self._load_once(address, number)

    async def learn(self, head: Head, number: int | None = None) -> LoadedCalibration | None:
        """Take in a head that has just been read. Return the version asked for, or the active."""
        now, known = time.monotonic(), self._followed.get(head.address)
        is_same = known is not None and known.head.birth == head.birth
        calibrations = known.calibrations if known and is_same else {}
        number = number or head.active or 0
        if number not in calibrations and (
            version := await self._calibration_store.version(head, number)
        ):
            calibrations[number] = self._assess(version, head)
        followed = _Followed(head, now, known.used_at if known else now, calibrations)
        if known and known.head.stamp != head.stamp:
            self._reassess(followed)
        spare = [each for each in calibrations if each not in (number, head.active)]
        for each in spare[:-_MOST_VERSIONS]:
            del calibrations[each]
        self._followed[head.address] = followed
        if len(self._followed) > _MOST_FOLLOWED:
            self.forget(min(self._followed, key=lambda each: self._followed[each].used_at))
        return calibrations.get(number)

    def forget(self, address: Address) -> None:
        self._followed.pop(address, None)

    async def follow(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            try:
                self.notice_retirements()
                with suppress(StoreError):
                    await self._poll()
            except Exception as error:  # noqa: BLE001 - without the poll, versions would freeze
                get_logger().error("calibration_fault", **fault_fields(error))

    def notice_retirements(self) -> None:
        if (retired := self._pool.retired()) != self._retired:
            self._retired = retired
            self.mounted = {n: self._assess(s.calibration) for n, s in self.mounted.items()}
            for followed in self._followed.values():
                self._reassess(followed)

    async def _poll(self) -> None:
        now, followed = time.monotonic(), dict(self._followed)
        stamps = await self._calibration_store.stamps(list(followed))
        for (address, known), stamp in zip(followed.items(), stamps, strict=True):
            if stamp == known.head.stamp:
                known.checked_at = now
                continue
            try:
                await self._load(address, None)
            except ProblemError:  # a request for it will be told why
                self.forget(address)

    async def _load_once(self, address: Address, number: int | None) -> LoadedCalibration | None:
        key = (address, number)
        if key not in self._loading:
            self._loading[key] = asyncio.create_task(self._load(address, number))
            self._loading[key].add_done_callback(lambda _: self._loading.pop(key))
        return await asyncio.shield(self._loading[key])

    async def _load(self, address: Address, number: int | None) -> LoadedCalibration | None:
        if head := await self._calibration_store.find(address):
            return await self.learn(head, number)
        self.forget(address)
        return None

    def _reassess(self, followed: _Followed) -> None:
        for number, old in followed.calibrations.items():
            followed.calibrations[number] = self._assess(old.calibration, followed.head)

    def _assess(self, version: Calibration, head: Head | None = None) -> LoadedCalibration:
        """A mounted version has no head, and brings the evidence of its export."""
        record = head.evidence if head else version.evidence or record_of([])
        standing = standing_of(record, version, self._pool.at_hand(self._retired))
        draw = head.draws.get(version.version, "") if head else ""
        return LoadedCalibration(
            calibration=version, digest=version.digest, standing=standing, cache_namespace=draw
        )


@contextmanager
def _needing_redis(need: str) -> Iterator[None]:
    try:
        yield
    except StoreError as error:
        raise ProblemError("store_unavailable", f"{need} Redis. {error}.") from None


def _unknown() -> ProblemError:
    detail = "No calibration has this name and version. `GET /v1/calibrations` lists them."
    return ProblemError("unknown_calibration", detail, field="calibration")
