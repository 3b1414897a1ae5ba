import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.faults.rig import failures
from tests.support.redis_servers import HOST, wait_until
from tests.support.scripted_vendor import Reply
from tests.support.service import VENDOR_KEY, ballot, check

PRIVATE = "ZanzibarDiagnosis"  # shaped like a vendor's error code, which may be quoted
ECHO = f"{PRIVATE} {VENDOR_KEY}"
TRACE, PARENT = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"


class Collector(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.exports.append(self.rfile.read(int(self.headers["content-length"])))
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def traced(start, unused_benches):
    bench = next(unused_benches)
    with ThreadingHTTPServer((HOST, 0), Collector) as collector:
        collector.exports = []
        threading.Thread(target=collector.serve_forever, args=[0.02], daemon=True).start()
        env = {
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://{HOST}:{collector.server_port}",
            "OTEL_BSP_SCHEDULE_DELAY": "20",
        }
        with start(1, only=bench, env=env) as (service,):
            yield service, bench, collector.exports
        collector.shutdown()


def spans_of(exports, trace_id):
    return [
        span
        for export in map(ExportTraceServiceRequest.FromString, list(exports))
        for resource in export.resource_spans
        for scope in resource.scope_spans
        for span in scope.spans
        if span.trace_id.hex() == trace_id
    ]


def attributes(span):
    return {each.key: each.value.string_value or each.value.int_value for each in span.attributes}


def test_spans_reach_the_collector_within_the_callers_trace(traced):
    service, bench, exports = traced
    bench.scripts = {"claude": Reply(finish="refusal")}
    headers = {"traceparent": f"00-{TRACE}-{PARENT}-01", "x-request-id": "traced-1"}

    assert service.evaluate(bench.ask(3), headers=headers).headers["x-request-id"] == "traced-1"

    wait_until(lambda: len(spans_of(exports, TRACE)) == 4)
    spans = {span.name: span for span in spans_of(exports, TRACE)}
    request = spans.pop("POST /v1/evaluations")
    assert request.parent_span_id.hex() == PARENT
    assert {span.parent_span_id for span in spans.values()} == {request.span_id}
    assert attributes(spans["chat claude-haiku-5-5"])["error.type"] == "refused"
    assert attributes(spans["chat gpt-6-luna"]) == {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",
        "gen_ai.request.model": "gpt-6-luna",
        "gen_ai.response.model": "gpt-6-luna",
        "gen_ai.usage.input_tokens": 100,
        "gen_ai.usage.output_tokens": 20,
        "venire.judge": bench.judge("gpt"),
    }
    service.wait_for_log("request", request_id="traced-1", trace_id=TRACE)


def test_no_key_or_caller_text_gets_out_even_where_a_vendor_echoes_it(traced):
    service, bench, exports = traced
    complaint = {"error": {"message": ECHO, "code": PRIVATE, "type": VENDOR_KEY, "param": ECHO}}
    echoes = [
        Reply(ECHO, served_model=PRIVATE),
        Reply(finish=PRIVATE, text=""),
        ballot(ECHO, served_model=VENDOR_KEY),
        Reply(body=complaint, headers={"x-should-retry": "false"}),
        Reply(status=400, body=ECHO),
        *[Reply(status=401, body=complaint)] * 5,  # these open the breaker, which logs why
    ]
    said = []
    for echo in echoes:
        bench.scripts = {"gpt": echo}
        request = bench.ask(1, check, PRIVATE, criteria=PRIVATE, metadata={PRIVATE: PRIVATE})
        response = service.evaluate(request, params={"note": PRIVATE})
        assert failures(response)
        said.append(response.text)
    assert PRIVATE in bench.calls("gpt")[-1].user
    service.wait_for_log("judge_down")
    last = service.wait_for_log("request", request_id=response.headers["x-request-id"])
    wait_until(lambda: any("POST" in span.name for span in spans_of(exports, last["trace_id"])))

    said += [service.output, service.client.get("/metrics").text, *map(repr, exports)]
    for secret in (PRIVATE, VENDOR_KEY, service.client.headers["authorization"].split()[1]):
        assert not [text for text in said if secret.lower() in text.lower()]


def test_a_key_in_a_judges_own_words_is_blanked(service, bench):
    words = {"justification": f"See {VENDOR_KEY}.", "verdict": "pass", "confidence": 90}
    bench.scripts["gpt"] = Reply(words, served_model=VENDOR_KEY)

    (vote,) = service.evaluate(bench.ask(1)).json()["ballots"]

    assert (vote["justification"], vote["served_model"]) == ("See [key].", "[key]")


def test_the_operations_page_lists_every_metric(service):
    page = (Path(__file__).parents[2] / "docs/reference/operations.md").read_text()
    names = set(re.findall(r"# TYPE (venire_\w+)", service.client.get("/metrics").text))

    assert "venire_requests_total" in names
    unlisted = {name for name in names if f"`{name}`" not in page}
    assert not {name for name in unlisted if not re.search("_process_|_created$", name)}
