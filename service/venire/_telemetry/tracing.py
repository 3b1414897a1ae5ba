"""Optional OpenTelemetry spans. Without a collector configured, none of its code is imported."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from venire._telemetry.logs import get_logger

if TYPE_CHECKING:
    from venire._telemetry.otel import Tracer

_ENDPOINT_VARIABLES = ("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT")


@contextmanager
def open_tracer(environ: Mapping[str, str]) -> Iterator["Tracer | None"]:
    variable = next((name for name in _ENDPOINT_VARIABLES if environ.get(name)), None)
    if variable is None or environ.get("OTEL_SDK_DISABLED", "").lower() == "true":
        yield None
        return
    try:
        from venire._telemetry.otel import Tracer
    except ImportError:
        # Platforms set these variables for every container, so this must not stop start-up.
        get_logger().warning(
            "tracing_off", detail=f"{variable} is set, but the `otel` extra is not installed."
        )
        yield None
        return
    tracer = Tracer(service_name=environ.get("OTEL_SERVICE_NAME", "venire"))
    try:
        yield tracer
    finally:
        tracer.close()
