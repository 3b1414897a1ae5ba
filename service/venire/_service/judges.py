"""Opens each judge, and puts its limits, its breaker and its telemetry round it."""

from collections.abc import Mapping
from random import Random
from typing import TYPE_CHECKING

from venire._engine.guarded_judge import GuardedJudge
from venire._engine.limits.admission import Admission
from venire._engine.perplexity import PerplexityClient
from venire._judges.base import JudgeSetup, SharedResources
from venire._store import Store
from venire._telemetry.judge_telemetry import JudgeTelemetry
from venire._telemetry.metrics import Metrics

if TYPE_CHECKING:
    from venire._telemetry.otel import Tracer


def open_judges(
    setups: Mapping[str, JudgeSetup],
    shared: SharedResources,
    *,
    store: Store,
    metrics: Metrics,
    tracer: "Tracer | None",
) -> tuple[dict[str, GuardedJudge], dict[str, PerplexityClient]]:
    """Return the judges, and for each that has one, the model that gives its perplexities."""
    judges, clients = {}, {}
    for name, setup in setups.items():
        backend, config = setup.open(shared), setup.config
        telemetry = JudgeTelemetry(
            name, provider=config.provider, model=config.model, metrics=metrics, tracer=tracer
        )
        admission = Admission(
            config,
            name=name,
            fingerprint=backend.fingerprint,
            concurrency=setup.concurrency,
            store=store,
        )
        judges[name] = GuardedJudge(
            setup, backend, admission=admission, telemetry=telemetry, random=Random()
        )
        if backend.perplexity:
            clients[name] = PerplexityClient(
                backend.perplexity,
                fingerprint=backend.fingerprint,
                price=setup.price,
                admission=admission,
                telemetry=telemetry,
            )
    sources = {name: setup.config.familiarity_from or name for name, setup in setups.items()}
    return judges, {name: clients[source] for name, source in sources.items() if source in clients}
