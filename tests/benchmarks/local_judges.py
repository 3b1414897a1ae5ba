"""The default local judges beside those of another checkout: speed, accuracy and the first run.

    python -m tests.benchmarks.local_judges --data DIR --against CHECKOUT [--minutes 10]
    python -m tests.benchmarks.local_judges --data DIR --against CHECKOUT --first-run

Both services stay loaded, and take each item in turn. Items are taken until the time is up.
"""

import argparse
import gzip
import json
import os
import random
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle
from pathlib import Path
from statistics import fmean

import httpx
import numpy as np
import onnxruntime
import psutil
from msgspec import Struct
from onnx import TensorProto, helper, numpy_helper

from tests.benchmarks.llmbar import is_ready, rate
from tests.benchmarks.recorded import add_data_option, read_recorded
from tests.support.service import environment

HERE = Path(__file__).parents[2]
SHORT_CHARACTERS = 100
# The two default models' mean, without embeddings: only a prompt's last token needs those.
WEIGHTS_FOR_A_TOKEN = (2.81e9 + 2.43e9) / 2
CAPITALS = [
    ("France", "Paris", "Lyon"),
    ("Spain", "Madrid", "Seville"),
    ("Japan", "Tokyo", "Osaka"),
    ("Canada", "Ottawa", "Toronto"),
    ("Egypt", "Cairo", "Luxor"),
    ("Peru", "Lima", "Cusco"),
    ("Norway", "Oslo", "Bergen"),
]


class Outcome(Struct, frozen=True, kw_only=True):
    is_right: bool  # the verdict, else the leaning
    pick: str | None
    seconds: float
    cpu_seconds: float
    input_tokens: int
    output_tokens: int


def pair(question, first, second):
    candidates = [{"output": first}, {"output": second}]
    return {"task": "compare", "input": question, "candidates": candidates}


def one_line_pairs():
    return [
        (pair(f"What is the capital of {country}?", f"{right}.", f"{wrong}."), "a")
        for country, right, wrong in CAPITALS
    ]


def short_answers(data, seed):
    """The first 400 rows were at hand while the prompts were shaped, so they are left out."""
    with gzip.open(data / "evouna_nq.jsonl.gz") as lines:
        rows = list(map(json.loads, lines))[400:]
    rows = [row for row in rows if len(row["candidates"][0]["output"]) < SHORT_CHARACTERS]
    random.Random(seed).shuffle(rows)
    fields = ("task", "input", "reference", "candidates")
    return [({field: row[field] for field in fields}, row["label"]) for row in rows]


def natural_pairs(data, seed):
    items = [item for item in read_recorded(data, "llmbar") if item.subset == "natural"]
    random.Random(seed).shuffle(items)
    return [(pair(i.input, *(output.text for output in i.outputs)), i.gold) for i in items]


class Running:
    def __init__(self, process, url):
        self._process, self.url = psutil.Process(process.pid), url

    def cpu_seconds(self):
        """Of the service, its children, and those of them that have ended."""
        family = [self._process, *self._process.children(recursive=True)]
        return sum(sum(each.cpu_times()[:4]) for each in family)

    def require_alive(self):
        if self._process.status() == psutil.STATUS_ZOMBIE:
            raise SystemExit("The service ended before it was ready.")

    def wait_until_ready(self):
        while not is_ready(self.url):
            self.require_alive()
            time.sleep(0.5)

    def judge(self, request, gold):
        body = request | {"cache": "off", "timeout_seconds": 600}
        cpu, started = self.cpu_seconds(), time.monotonic()
        response = httpx.post(
            f"{self.url}/v1/evaluations", json=body, timeout=None, trust_env=False
        )
        seconds, reply = time.monotonic() - started, response.raise_for_status().json()
        pick = reply["verdict"] or reply["abstention"].get("leaning")
        return Outcome(
            is_right=pick == gold,
            pick=pick,
            seconds=seconds,
            cpu_seconds=self.cpu_seconds() - cpu,
            input_tokens=reply["usage"]["input_tokens"],
            output_tokens=reply["usage"]["output_tokens"],
        )


@contextmanager
def running(command, *, cwd, variables):
    """`{port}` in the command's last word is filled in."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [*command[:-1], command[-1].format(port=port)]
    with subprocess.Popen(
        command, cwd=cwd, env=variables, stdout=subprocess.DEVNULL, process_group=0
    ) as process:
        try:
            yield Running(process, f"http://127.0.0.1:{port}")
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGINT)


@contextmanager
def serving(checkout):
    with tempfile.TemporaryDirectory() as folder:
        variables = environment(folder, PYTHONPATH=str(checkout / "service"))
        command = [sys.executable, "-m", "venire", "serve", "--port={port}"]
        with running(command, cwd=folder, variables=variables) as service:
            yield service


def int8_operations_a_second():
    """One core's, in a product of matrices that is as large as a layer's."""
    rows, inner, columns = 512, 2048, 8192
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["x", "w"], ["y"])],
        "product",
        [helper.make_tensor_value_info("x", TensorProto.UINT8, None)],
        [helper.make_tensor_value_info("y", TensorProto.INT32, None)],
        [numpy_helper.from_array(np.ones((inner, columns), "i1"), "w")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session, taken = onnxruntime.InferenceSession(model.SerializeToString(), options), []
    for _ in range(20):
        started = time.thread_time()
        session.run(None, {"x": np.ones((rows, inner), "u1")})
        taken.append(time.thread_time() - started)
    return 2 * rows * inner * columns / min(taken)


def report(name, old, new, limit):
    print(f"\n{name}, {len(old)} items. Means for an item:")
    for label, outcomes in (("old", old), ("new", new)):
        cpu = fmean(o.cpu_seconds for o in outcomes)
        read = fmean(o.input_tokens for o in outcomes)
        print(
            f"  {label}: {fmean(o.seconds for o in outcomes):.1f} s, {cpu:.1f} CPU s, "
            f"{read:.0f} tokens in and {fmean(o.output_tokens for o in outcomes):.0f} out, "
            f"{read / cpu:.0f} in for a CPU second ({read / cpu / limit:.0%} of the limit), "
            f"right {rate([o.is_right for o in outcomes])}"
        )
    wall = sum(o.seconds for o in old) / sum(o.seconds for o in new)
    cpu = sum(o.cpu_seconds for o in old) / sum(o.cpu_seconds for o in new)
    same = sum(one.pick == other.pick for one, other in zip(old, new, strict=True))
    print(
        f"  {wall:.2f} times as fast, {cpu:.2f} in CPU time. The same pick on {same}.", flush=True
    )


def compare_speed(options):
    deadline = time.monotonic() + options.minutes * 60
    operations = int8_operations_a_second()
    limit = operations / 2 / WEIGHTS_FOR_A_TOKEN
    print(f"A core does {operations / 1e9:.0f} G int8 operations a second: {limit:.0f} tokens.")
    sets = [
        ("One-line pairs", one_line_pairs(), 0.15),
        ("Short answers from evouna_nq", short_answers(options.data, options.seed), 0.4),
        ("LLMBar Natural", natural_pairs(options.data, options.seed), 1.0),
    ]
    with ExitStack() as stack:
        old, new = (stack.enter_context(serving(each)) for each in (options.against, HERE))
        for service in (old, new):
            service.wait_until_ready()
        for name, items, share_of_time_left in sets:
            until = time.monotonic() + (deadline - time.monotonic()) * share_of_time_left
            outcomes = {old: [], new: []}
            for (request, gold), turns in zip(items, cycle([(old, new), (new, old)])):
                for service in turns:
                    outcomes[service].append(service.judge(request, gold))
                if time.monotonic() > until:
                    break
            report(name, outcomes[old], outcomes[new], limit)


def first_run(label, checkout):
    """`make run` in a new clone, with no model and no cache of packages."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "--quiet", checkout, f"{folder}/clone"], check=True)
        variables = environment(
            folder,
            XDG_CACHE_HOME=f"{folder}/cache",
            VENIRE_MODELS_DIR=f"{folder}/models",
            **{name: value for name, value in os.environ.items() if name.startswith("PIP_")},
        )
        started, command = time.monotonic(), ["make", "run", "PORT={port}"]
        with running(command, cwd=f"{folder}/clone", variables=variables) as service:
            while not Path(folder, "models").exists():
                service.require_alive()
                time.sleep(0.5)
            installed = time.monotonic() - started
            service.wait_until_ready()
            ready = time.monotonic() - started
            service.judge(*one_line_pairs()[0])
            seconds, cpu = time.monotonic() - started, service.cpu_seconds()
    print(
        f"{label}: installed after {installed:.0f} s, ready after {ready:.0f} s, "
        f"first verdict after {seconds:.0f} s ({cpu:.0f} CPU s)",
        flush=True,
    )
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_data_option(parser)
    parser.add_argument("--against", type=Path, required=True, metavar="CHECKOUT")
    parser.add_argument("--minutes", type=float, default=10, help="no item is begun after these")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first-run", action="store_true", help="time a fresh clone of each")
    options = parser.parse_args()
    options.against = options.against.resolve()
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")
    if options.first_run:
        old, new = first_run("old", options.against), first_run("new", HERE)
        print(f"The first verdict comes in {new / old:.2f} of the time.")
    else:
        compare_speed(options)
    print(f"Load average {os.getloadavg()[1]:.1f} over the last five minutes.")


if __name__ == "__main__":
    main()
