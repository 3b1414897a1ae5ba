"""Has DeepEval measure each argument, in each of its ways, and prints what it recorded."""

# ruff: noqa: T201 - what it prints is what the test reads

import json
import sys

from deepeval import assert_test, evaluate
from deepeval.evaluate import AsyncConfig, CacheConfig, DisplayConfig
from deepeval.test_case import LLMTestCase, MLLMImage

from venire_client.integrations.deepeval import VenireMetric

material = {"input": "THE-INPUT", "expected_output": "THE-GOLD", "retrieval_context": ["SOURCE"]}
cases = [LLMTestCase(actual_output=output, **material) for output in sys.argv[1:]]


def measured(metric, *, run_async):
    results = evaluate(
        cases,
        [metric],
        async_config=AsyncConfig(run_async=run_async),
        display_config=DisplayConfig(show_indicator=False, print_results=False),
    ).test_results
    in_order = sorted(results, key=lambda result: sys.argv.index(result.actual_output))
    return [[r.success, r.metrics_data[0].score, r.metrics_data[0].error] for r in in_order]


def passes(case):
    try:
        assert_test(case, [VenireMetric()])
    except AssertionError:
        return False
    return True


def passes_from_cache(**options):
    """The last argument but one passes only at a low `min_confidence`."""
    return (
        evaluate(
            [cases[-2]],
            [VenireMetric(**options)],
            cache_config=CacheConfig(use_cache=True),
            display_config=DisplayConfig(show_indicator=False, print_results=False),
        )
        .test_results[0]
        .success
    )


def error_of(**fields):
    metric = VenireMetric()
    metric.measure(LLMTestCase(**{"input": "Which?", "actual_output": "This."} | fields))
    return metric.error


png = MLLMImage(dataBase64="iVBORw0KGgo=", mimeType="image/png")
pdf = MLLMImage(dataBase64="JVBERg==", mimeType="application/pdf")
found = {
    "cached": [passes_from_cache(min_confidence=0.5), passes_from_cache()],
    "images": [error_of(input=f"SEE {png}"), error_of(actual_output=f"DRAWN {png}")],
    "unseen": [
        error_of(input=f"See {pdf}"),
        error_of(context=[f"See {png}"]),
        error_of(actual_output=f"[DEEPEVAL:IMAGE:{__file__}]"),
    ],
    "async": measured(VenireMetric(criteria="THE-CRITERIA"), run_async=True),
    "sync": measured(VenireMetric(), run_async=False),
    "scores": measured(VenireMetric(pass_mark=4), run_async=True),
    "asserted": [passes(case) for case in cases],
}
print("\n" + json.dumps(found))
