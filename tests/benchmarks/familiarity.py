"""Whether correcting for familiarity makes local judges agree more with LLMBar's authors.

    python -m tests.benchmarks.familiarity --data DIR [--items 300] [--models NAME ...]

The service fits the same labels twice, with and without `familiarity`. The second fit finds the
ballots of the first in the cache, so the two differ in that term alone.
"""

import argparse
import tempfile
import time
from random import Random

from tests.benchmarks.llmbar import is_ready
from tests.benchmarks.recorded import add_data_option, read_recorded
from tests.support.service import Service
from tests.workflows.calibrations.labelling import Calibration
from venire._judges.llm.local import DEFAULT_JUDGES


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_data_option(parser)
    parser.add_argument("--items", type=int, default=300)
    parser.add_argument("--characters", type=int, default=4000, help="the most that a pair has")
    parser.add_argument("--models", nargs="+", default=[j.model for j in DEFAULT_JUDGES.values()])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    short = [i for i in read_recorded(options.data, "llmbar") if _length(i) <= options.characters]
    if options.items > len(short):
        parser.error(f"Only {len(short)} pairs are that short.")
    labels = list(map(_label, Random(options.seed).sample(short, options.items)))
    judges = {
        f"local{n}": {"provider": "local", "model": model, "max_output_tokens": 1}
        for n, model in enumerate(options.models)
    }
    print(f"{len(labels)} of the {len(short)} pairs of up to {options.characters} characters")
    with tempfile.TemporaryDirectory() as folder, Service(folder, {"judges": judges}) as service:
        while not is_ready(service.url):
            if service.process.poll() is not None:
                raise SystemExit("The service ended before it was ready.")
            time.sleep(1)
        for name, familiarity in (("without", False), ("with", True)):
            calibration = Calibration(service, name).define("compare", familiarity=familiarity)
            calibration.add(labels)
            show(name, fitted(calibration))


def fitted(calibration):
    calibration.call("POST", "/fit").raise_for_status()
    while (state := calibration.state())["state"] == "fitting":
        time.sleep(2)
    if state["state"] != "ready":
        raise SystemExit(f"The fit failed: {state['error']}")
    return state


def show(name, state):
    report = state["report"]
    print(
        f"{name} familiarity: {report['panel']['accuracy']:.1%} right of {report['held_out']} "
        f"held out, and a majority {report['majority']['accuracy']:.1%}. "
        f"Terms: {', '.join(report['terms'])}. Calls: {state['fit']['usage']['calls']}.",
        *(warning["detail"] for warning in state["warnings"]),
        flush=True,
    )


def _length(item):
    return len(item.input) + sum(len(output.text) for output in item.outputs)


def _label(item):
    candidates = [{"output": output.text} for output in item.outputs]
    return {"input": item.input, "candidates": candidates, "label": item.gold, "group": item.group}


if __name__ == "__main__":
    main()
