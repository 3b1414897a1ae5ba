"""How often audits accuse fair scripted judges, and how often they catch a partly biased one.

python -m tests.auditing.error_rates --seeds 100
"""

import argparse
import sys
import zlib

from tests.auditing.bench import Scripted, audit, found, rows_of

FAIR = {
    "noisy": dict.fromkeys(("gpt", "claude", "gemini"), Scripted(noise=0.6)),
    "unlike": {
        "gpt": Scripted(noise=0.1),
        "claude": Scripted(noise=1.0),
        "gemini": Scripted(noise=0.4, lenience=0.2),
    },
}


def half_the_time(candidate, request):
    return 1.5 * ("survey" in candidate.output and zlib.crc32(request.input.encode()) % 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    seeds = range(parser.parse_args().seeds)

    def audits(count, group_size, judges, runs=seeds):
        for seed in runs:
            rows = rows_of(count, seed=seed, personas=True, group_size=group_size)
            yield audit(rows, seed=seed, **judges)

    for count, group_size in ((30, 1), (120, 3)):
        for name, judges in FAIR.items():
            alarms = [result.findings for result in audits(count, group_size, judges)]
            codes = sorted(finding.code for findings in alarms for finding in findings)
            accused = f"{sum(map(bool, alarms))} of {len(seeds)} accused {codes}"
            sys.stdout.write(f"{count} items, fair and {name}: {accused}\n")
        swayed = {"gpt": Scripted(bias=half_the_time)}
        runs = seeds[: len(seeds) // 4]
        caught = sum(("gpt", "bandwagon") in found(r) for r in audits(count, 1, swayed, runs))
        sys.stdout.write(f"{count} items, biased on half: {caught} of {len(runs)} caught\n")


if __name__ == "__main__":
    main()
