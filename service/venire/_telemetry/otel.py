"""Spans for requests and for calls to judges, after OpenTelemetry's HTTP and GenAI conventions."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from venire import __version__
from venire._schema.api.evaluation import Usage

_CONVENTIONAL_PROVIDERS = {
    "azure": "azure.ai.openai",
    "gemini": "gcp.gemini",
    "mistral": "mistral_ai",
    "xai": "x_ai",
}


class Tracer:
    def __init__(self, *, service_name: str) -> None:
        resource = Resource.create({"service.name": service_name, "service.version": __version__})
        self._provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self._tracer = self._provider.get_tracer("venire", __version__)

    def close(self) -> None:
        self._provider.shutdown()

    @contextmanager
    def request(self, trace_headers: Mapping[str, str]) -> Iterator[trace.Span]:
        with self._tracer.start_as_current_span(
            "request",
            context=TraceContextTextMapPropagator().extract(trace_headers),
            kind=trace.SpanKind.SERVER,
            record_exception=False,  # a message may quote a caller's text
            set_status_on_exception=False,
        ) as span:
            yield span

    def describe_request(self, span: trace.Span, *, method: str, route: str, status: int) -> None:
        span.update_name(f"{method} {route}")
        span.set_attribute("http.request.method", method)
        span.set_attribute("http.route", route)
        span.set_attribute("http.response.status_code", status)
        if status >= 500:
            span.set_status(trace.StatusCode.ERROR)

    def start_call(self, *, judge: str, provider: str, model: str) -> trace.Span:
        attributes = {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": _CONVENTIONAL_PROVIDERS.get(provider, provider),
            "gen_ai.request.model": model,
            "venire.judge": judge,
        }
        kind = trace.SpanKind.CLIENT
        return self._tracer.start_span(f"chat {model}", kind=kind, attributes=attributes)

    def end_call(
        self, span: trace.Span, *, usage: Usage | None, served_model: str | None, error: str | None
    ) -> None:
        if usage:
            span.set_attribute("gen_ai.usage.input_tokens", usage.input_tokens)
            span.set_attribute("gen_ai.usage.output_tokens", usage.output_tokens)
        if served_model:
            span.set_attribute("gen_ai.response.model", served_model)
        if error:
            span.set_attribute("error.type", error)
            span.set_status(trace.StatusCode.ERROR)
        span.end()
