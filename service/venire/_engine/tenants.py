"""What each tenant may use."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from venire._engine.limits.rate_limit import RateLimit
from venire._engine.limits.spend import SpendCap
from venire._engine.limits.storage import MeasureStorage, StorageQuota
from venire._engine.limits.turns import ThreadTurns
from venire._schema.api.evaluation import Usage
from venire._schema.config.tables import TenantConfig
from venire._schema.errors import ProblemError
from venire._store import Store

_EVERY_TENANT = "*"
_MAX_TENANTS_IN_MEMORY = 10_000  # a gateway may name any number; Redis remembers the rest


class Tenant:
    def __init__(
        self,
        name: str,
        *,
        own: TenantConfig,
        usual: TenantConfig,
        store: Store,
        measure: MeasureStorage,
        is_alone: bool,
    ) -> None:
        self.name = name
        self.key = hashlib.sha256(name.encode()).hexdigest()[:24]  # a name is never part of a key
        self.usage_by_judge: defaultdict[str, Usage] = defaultdict(Usage)  # on this replica
        self.rule_turns = ThreadTurns()
        self._per_minute = own.requests_per_minute or usual.requests_per_minute
        daily_usd = usual.daily_spend_usd if own.daily_spend_usd is None else own.daily_spend_usd
        self._rate = self._cap = self._quota = None
        if self._per_minute:
            self._rate = RateLimit(store, key=f"tenant:{self.key}", per_minute=self._per_minute)
        if daily_usd is not None:
            self._cap = SpendCap(store, key=self.key, daily_usd=daily_usd)
        max_bytes = own.max_stored_bytes or usual.max_stored_bytes
        if max_bytes or not is_alone:
            self._quota = StorageQuota(
                store, tenant_key=self.key, max_bytes=max_bytes, measure=measure
            )

    async def count_request(self) -> None:
        if self._rate and (wait := await self._rate.take()):
            raise ProblemError(
                "rate_limited",
                f"The requests_per_minute limit of {self._per_minute} is used up.",
                limit="requests_per_minute",
                retry_after_seconds=wait,
            )

    async def check_spend(self) -> None:
        if self._cap:
            await self._cap.enforce()

    async def take_storage(self, size: int) -> None:
        """Call this before storing about `size` bytes. It raises where they do not fit."""
        if self._quota:
            await self._quota.take(size)

    async def is_out_of_storage(self) -> bool:
        return self._quota is not None and await self._quota.is_used_up()

    def spend(self, judge: str, usage: Usage) -> None:
        self.usage_by_judge[judge] += usage
        if self._cap and usage.cost_usd:
            self._cap.add(usage.cost_usd)


class Tenants:
    def __init__(
        self,
        configs: Mapping[str, TenantConfig],
        *,
        store: Store,
        measure: MeasureStorage,
        only_one: bool,
    ) -> None:
        """Where there can be `only_one` tenant, all of Redis is its own unless it has a quota."""
        usual = configs.get(_EVERY_TENANT, TenantConfig())

        @lru_cache(maxsize=_MAX_TENANTS_IN_MEMORY)
        def named(name: str) -> Tenant:
            own = configs.get(name, usual)
            return Tenant(
                name, own=own, usual=usual, store=store, measure=measure, is_alone=only_one
            )

        self.named = named
