"""Sends LLMBar through the whole service by HTTP, with a scripted vendor replaying its votes.

python -m tests.benchmarks.calibration_service --data DIR
"""

import argparse
import re
import tempfile
import time
from collections import Counter
from functools import partial
from random import Random
from statistics import median

from tests.benchmarks.calibration_votes import read_votes
from tests.benchmarks.recorded import add_data_option
from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import Service, ballot
from tests.workflows.calibrations.labelling import Calibration
from venire._schema.api.ballots import VoteBallot

MAX_ERROR = 0.15
STRICTER_ERROR = 0.1
ROUNDS = 5
SCOPES = {
    "all": {"panel": "all"},
    "default": {},
    "early": {"early_stop": True},
    "escalating": {"seating": "escalating"},
    "cheapest": {"early_stop": True, "target_error": MAX_ERROR},
}


def replaying(votes):
    cast = [{(b.judge, b.order): b for b in votes.ballots(item)} for item in votes.items]

    def script(call):
        order = "ab" if call.user.index("(one)") < call.user.index("(two)") else "ba"
        vote = cast[int(re.search(r"Recorded item (\d+)", call.user)[1])][call.model, order]
        if not isinstance(vote, VoteBallot):
            return Reply(finish="refusal")
        shown = "tie" if vote.verdict == "tie" else "AB"[order.index(vote.verdict)]
        return ballot(shown, round(100 * vote.confidence))

    return script


def request_for(number, item):
    """The marks tell the vendor which item it is shown, and in which order."""
    outputs = zip(("(one)", "(two)"), item.outputs, strict=True)
    candidates = [{"output": f"{mark} {output.text}"} for mark, output in outputs]
    return {"input": f"Recorded item {number}. {item.input or ''}", "candidates": candidates}


def show_agreement(service, vendor, rows, name, *, whole_pool, **fields):
    """With the cache off, and the calls counted where they arrive."""
    before = len(vendor.calls)
    replies = [(service.evaluate(row | fields | {"cache": "off"}), gold) for row, gold in rows]
    calls = len(vendor.calls) - before
    heard = [(reply.json(), gold) for reply, gold in replies if reply.is_success]
    right = Counter(e["verdict"] == gold for e, gold in heard if e["status"] == "decided")
    decided, wrong = right.total(), right[False]
    print(
        f"{name}: {calls} calls ({calls / whole_pool:.1%}), "
        f"{decided} decided ({decided / len(rows):.1%}), "
        f"{wrong} wrong ({wrong / max(decided, 1):.1%}), {len(rows) - len(heard)} failed"
    )


def show_cpu(service, requests, name, *, plain, calibrated):
    """Rounds alternate, so that a busy machine weighs on both alike."""

    def spend(fields):
        before = service.metric("venire_process_cpu_seconds_total")
        for request in requests:
            service.evaluate(request | fields)
        return service.metric("venire_process_cpu_seconds_total") - before

    rounds = [(spend(plain), spend(calibrated)) for _ in range(ROUNDS + 1)][1:]
    added = [with_it / without - 1 for without, with_it in rounds]
    each_ms = 1000 * median(without for without, _ in rounds) / len(requests)
    spread = f"{min(added):+.0%} to {max(added):+.0%}"
    print(f"CPU, {name}: {each_ms:.2f} ms without; {median(added):+.0%} with ({spread})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    [votes] = read_votes(parser.parse_args().data, ["llmbar"])
    groups = sorted({item.group for item in votes.items})
    to_fit = set(Random(0).sample(groups, len(groups) // 2))
    rows = [(request_for(number, item), item) for number, item in enumerate(votes.items)]
    labels = [r | {"label": i.gold, "group": i.group} for r, i in rows if i.group in to_fit]
    unseen = [(request, item.gold) for request, item in rows if item.group not in to_fit]
    names = [judge.name for judge in votes.panel().pool]

    with ScriptedVendor(replaying(votes)) as vendor, tempfile.TemporaryDirectory() as folder:
        place = {"provider": "openai-compatible", "base_url": vendor.base_url()}
        config = {
            "judges": {f"j{n}": place | {"model": name} for n, name in enumerate(names)},
            "panels": {
                "all": {"judges": [f"j{n}" for n in range(len(names))], "seats": len(names)}
            },
        }
        with Service(folder, config) as service:
            for name, scope in SCOPES.items():
                calibration = Calibration(service, name).define("compare", **scope)
                calibration.add(labels)
                started = time.monotonic()
                state = calibration.fit()
                print(
                    f"{name}: {state['state']} on {state['labels']} labels, with "
                    f"{state['fit']['usage']['calls']} calls, in {time.monotonic() - started:.1f} s"
                )
            whole_pool = 2 * len(names) * len(unseen)
            print(f"{len(unseen)} unseen items. All {len(names)} judges take {whole_pool} calls.")
            show = partial(show_agreement, service, vendor, unseen, whole_pool=whole_pool)
            show("Plain", task="compare", panel="all", min_confidence=0)
            show("Calibrated", calibration="all", min_confidence=0)
            for max_error in (MAX_ERROR, STRICTER_ERROR):
                for name in ("all", "early", "escalating", "cheapest"):
                    show(f"At {max_error:g}, {name}", calibration=name, max_error=max_error)

            requests = [request for request, _ in unseen]
            plain = {"task": "compare"}
            calibrated = {"calibration": "default", "max_error": MAX_ERROR}
            off = {"cache": "off"}
            show_cpu(service, requests, "judged", plain=plain | off, calibrated=calibrated | off)
            early = calibrated | off | {"calibration": "early"}
            show_cpu(service, requests, "early stop", plain=plain | off, calibrated=early)
            show_cpu(service, requests[:50] * 16, "cached", plain=plain, calibrated=calibrated)


if __name__ == "__main__":
    main()
