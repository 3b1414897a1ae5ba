"""What the service costs in CPU, latency and memory, each beside a reference from the same run.

    python -m tests.benchmarks.speed [--only cpu,hits,latency,size,history,history_size,soak]

Redis, logs and metrics are on. Three judges compare in both orders, and the vendor takes 200 ms.
"""

import argparse
import resource
import tempfile

import uvloop

from tests.benchmarks.speed import figures, history
from tests.benchmarks.speed.rig import open_rig

PARTS = {
    "cpu": figures.cpu,
    "hits": figures.hits,
    "latency": figures.latency,
    "size": figures.size,
    "history": history.history,
    "history_size": history.history_size,
    "soak": figures.soak,
}


async def run(options):
    with tempfile.TemporaryDirectory() as folder, open_rig(folder, options) as rig:
        for part in options.only.split(","):
            print(f"\n{PARTS[part].__doc__}", flush=True)
            await PARTS[part](rig)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", default=",".join(PARTS))
    parser.add_argument("--seconds", type=float, default=8, help="of each measurement")
    parser.add_argument("--rounds", type=int, default=3, help="the median is reported")
    parser.add_argument("--soak-minutes", type=float, default=10)
    parser.add_argument("--stored", type=int, default=10**6, help="evaluations in history")
    parser.add_argument("--peer-python", help="an interpreter that has evaluatorq")
    options = parser.parse_args()
    if not set(options.only.split(",")) <= set(PARTS):
        parser.error(f"--only takes some of {', '.join(PARTS)}")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_000), most_files))
    uvloop.run(run(options))


if __name__ == "__main__":
    main()
