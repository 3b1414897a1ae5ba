"""The versions that this replica serves. Requests read memory; one poll keeps that current."""

import asyncio
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import structlog

from venire._calibrations.keyspace import Address
from venire._calibrations.pool import Pool
from venire._calibrations.shelf import Head, Shelf
from venire._contract.calibration import Calibration
from venire._contract.labels import CALIBRATION_NAME
from venire._engine.standing import Standing
from venire._engine.tenants import Tenant
from venire._errors import ProblemError, StoreError
from venire._judging.calibrated.terms import Withdrawal
from venire._settings.mounts import Mount
from venire._telemetry.logs import fault_fields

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
    standings: dict[int, Standing] = field(default_factory=dict)


class Serving:
    def __init__(self, shelf: Shelf, pool: Pool, mounts: Mapping[str, Mount]) -> None:
        self._shelf, self._pool, self._mounts = shelf, pool, mounts
        self._retired: frozenset[str] = frozenset()
        self._followed: dict[Address, _Followed] = {}
        self._loading: dict[tuple[Address, int | None], asyncio.Task[Standing | None]] = {}
        self.mounted = {name: self._assess(mount.calibration) for name, mount in mounts.items()}

    def mount(self, tenant: Tenant, name: str) -> Standing | None:
        mount = self._mounts.get(name)
        return self.mounted[name] if mount and mount.is_for(tenant.name) else None

    async def standing(self, tenant: Tenant, reference: str, *, certifying: bool) -> Standing:
        if not (match := _REFERENCE.fullmatch(reference)):
            raise _unknown()
        name, number = match[1], int(match[2]) if match[2] else None
        if mounted := self.mount(tenant, name):
            if number not in (None, mounted.calibration.version):
                raise _unknown()
            return mounted
        address, now = Address(tenant.key, name), time.monotonic()
        followed = self._followed.get(address)
        standing = followed and followed.standings.get(number or followed.head.active or 0)
        if followed and standing:
            followed.used_at = now
            if not certifying or now < followed.checked_at + _CERTIFIES_FOR_SECONDS:
                return standing
        try:
            found = await self._load_once(address, number)
        except StoreError as error:
            need = "`max_error` needs news of drift from" if standing else "The calibration is in"
            raise ProblemError("store_unavailable", f"{need} Redis. {error}.") from None
        if found is None:
            raise _unknown()
        return found

    async def learn(self, head: Head, number: int | None = None) -> Standing | None:
        """Take in a head that has just been read. Return the version asked for, or the active."""
        now, known = time.monotonic(), self._followed.get(head.address)
        is_same = known is not None and known.head.birth == head.birth
        standings = known.standings if known and is_same else {}
        number = number or head.active or 0
        if number not in standings and (version := await self._shelf.version(head, number)):
            standings[number] = self._assess(version, head)
        followed = _Followed(head, now, known.used_at if known else now, standings)
        if known and known.head.stamp != head.stamp:
            self._reassess(followed)
        spare = [each for each in standings if each not in (number, head.active)]
        for each in spare[:-_MOST_VERSIONS]:
            del standings[each]
        self._followed[head.address] = followed
        if len(self._followed) > _MOST_FOLLOWED:
            self.forget(min(self._followed, key=lambda each: self._followed[each].used_at))
        return standings.get(number)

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
                structlog.get_logger().error("calibration_fault", **fault_fields(error))

    def notice_retirements(self) -> None:
        if (retired := self._pool.retired()) != self._retired:
            self._retired = retired
            self.mounted = {n: self._assess(s.calibration) for n, s in self.mounted.items()}
            for followed in self._followed.values():
                self._reassess(followed)

    async def _poll(self) -> None:
        now, followed = time.monotonic(), dict(self._followed)
        stamps = await self._shelf.stamps(list(followed))
        for (address, known), stamp in zip(followed.items(), stamps, strict=True):
            if stamp == known.head.stamp:
                known.checked_at = now
                continue
            try:
                await self._load(address, None)
            except ProblemError:  # a request for it will be told why
                self.forget(address)

    async def _load_once(self, address: Address, number: int | None) -> Standing | None:
        key = (address, number)
        if key not in self._loading:
            self._loading[key] = asyncio.create_task(self._load(address, number))
            self._loading[key].add_done_callback(lambda _: self._loading.pop(key))
        return await asyncio.shield(self._loading[key])

    async def _load(self, address: Address, number: int | None) -> Standing | None:
        if head := await self._shelf.find(address):
            return await self.learn(head, number)
        self.forget(address)
        return None

    def _reassess(self, followed: _Followed) -> None:
        for number, old in followed.standings.items():
            followed.standings[number] = self._assess(old.calibration, followed.head)

    def _assess(self, version: Calibration, head: Head | None = None) -> Standing:
        withdrawal = None
        if cause := self._pool.staleness(version, self._retired):
            withdrawal = Withdrawal("stale", cause)
        elif head and (cause := head.withdrawn(version.version)):
            withdrawal = Withdrawal("drifted", cause)
        draw = head.draws.get(version.version, "") if head else ""
        return Standing(
            calibration=version, digest=version.digest, withdrawal=withdrawal, draw=draw
        )


def _unknown() -> ProblemError:
    detail = "No fitted calibration has this name and version. `GET /v1/calibrations` lists them."
    return ProblemError("unknown_calibration", detail, field="calibration")
