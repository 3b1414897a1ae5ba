"""How often the service prefers the same answer as LLMBar's authors, on their Natural set.

    python -m tests.benchmarks.llmbar --data DIR [--items 60] [--seed 0] [--url URL]

Without --url it starts `venire serve` with the default local judges. They skip their
justifications, which are written after the vote and so cannot change it.
"""

import argparse
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager, nullcontext
from pathlib import Path
from statistics import NormalDist, fmean, median

import httpx
from msgspec import Struct

from tests.benchmarks.recorded import add_data_option, read_recorded
from venire._judges.llm.local import DEFAULT_JUDGES


class Outcome(Struct, frozen=True, kw_only=True):
    gold: str
    status: str  # decided, abstained or failed
    pick: str | None  # the verdict, else the leaning
    judges: dict[str, str | None]
    seconds: float


@contextmanager
def local_service():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder) / "venire.toml"
        config.write_text(
            "".join(
                f'[judges.{name}]\nprovider = "local"\nmodel = "{judge.model}"\n'
                "max_output_tokens = 1\n"
                for name, judge in DEFAULT_JUDGES.items()
            )
        )
        environment = {**os.environ, "VENIRE_DATA_DIR": folder}
        for shared in ("REDIS_URL", "VENIRE_API_KEYS"):
            environment.pop(shared, None)
        command = [sys.executable, "-m", "venire", "serve", f"--config={config}", f"--port={port}"]
        with subprocess.Popen(command, env=environment, stdout=sys.stderr) as service:
            try:
                url = f"http://127.0.0.1:{port}"
                while not is_ready(url):
                    if service.poll() is not None:
                        raise SystemExit("The service ended before it was ready.")
                    time.sleep(1)
                yield url
            finally:
                service.terminate()


def is_ready(url):
    try:
        return httpx.get(f"{url}/readyz", trust_env=False).is_success
    except httpx.TransportError:
        return False


def judge(client, item):
    request = {
        "task": "compare",
        "input": item.input,
        "candidates": [{"output": output.text} for output in item.outputs],
        "cache": "off",
    }
    started = time.monotonic()
    try:
        response = client.post("/v1/evaluations", json=request)
        reply = response.json() if response.is_success else {}
    except httpx.TransportError:
        reply = {}
    return Outcome(
        gold=item.gold,
        status=reply.get("status", "failed"),
        pick=reply.get("verdict") or (reply.get("abstention") or {}).get("leaning"),
        judges=picks_by_judge(reply.get("ballots", [])),
        seconds=time.monotonic() - started,
    )


def picks_by_judge(ballots):
    """What each judge would pick alone, from its two orders."""
    margins = defaultdict(float)
    for ballot in ballots:
        if ballot["outcome"] == "vote":
            side = {"a": 1, "b": -1, "tie": 0}[ballot["verdict"]]
            margins[ballot["judge"]] += side * max(0, ballot["confidence"] - 0.5)
    return {name: "a" if m > 0 else "b" if m < 0 else None for name, m in margins.items()}


def rate(hits):
    """A share with Wilson's 95% interval."""
    if not hits:
        return "no items"
    n, share, z = len(hits), fmean(hits), NormalDist().inv_cdf(0.975)
    centre = (share + z**2 / (2 * n)) / (1 + z**2 / n)
    reach = z * (share * (1 - share) / n + z**2 / (4 * n**2)) ** 0.5 / (1 + z**2 / n)
    return f"{share:.1%} ({sum(hits)} of {n}; 95%: {centre - reach:.1%} to {centre + reach:.1%})"


def report(outcomes):
    decided = [o for o in outcomes if o.status == "decided"]
    print("\nA failure, or an abstention with no leaning, counts as wrong.")
    print("forced accuracy:   ", rate([o.pick == o.gold for o in outcomes]))
    print("decided:           ", rate([o.status == "decided" for o in outcomes]))
    print("right when decided:", rate([o.pick == o.gold for o in decided]))
    print("failures:          ", sum(o.status == "failed" for o in outcomes))
    for name in sorted({name for o in outcomes for name in o.judges}):
        print(f"{name + ' alone:':19}", rate([o.judges.get(name) == o.gold for o in outcomes]))
    seconds = [o.seconds for o in outcomes]
    print(f"seconds per item:    mean {fmean(seconds):.1f}, median {median(seconds):.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_data_option(parser)
    parser.add_argument("--items", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--url", help="a running service; its key is read from VENIRE_API_KEY")
    options = parser.parse_args()
    natural = [item for item in read_recorded(options.data, "llmbar") if item.subset == "natural"]
    if not 1 <= options.items <= len(natural):
        parser.error(f"--items must be from 1 to {len(natural)}")

    key = os.environ.get("VENIRE_API_KEY")
    headers = {"Authorization": f"Bearer {key}"} if key and options.url else {}
    outcomes = []
    with (
        nullcontext(options.url) if options.url else local_service() as url,
        httpx.Client(base_url=url, headers=headers, timeout=None, trust_env=False) as client,
    ):
        for item in random.Random(options.seed).sample(natural, options.items):
            outcomes.append(outcome := judge(client, item))
            print(
                f"{len(outcomes)}/{options.items} {item.id} gold={item.gold} pick={outcome.pick} "
                f"{outcome.status} {outcome.judges} {outcome.seconds:.0f} s",
                flush=True,
            )
    report(outcomes)


if __name__ == "__main__":
    main()
