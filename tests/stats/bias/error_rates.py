"""How often audits accuse fair scripted judges, and how often they catch a partly biased one.

python -m tests.stats.bias.error_rates --items 120 --group-size 3 --seeds 60
"""

import argparse
import sys
import zlib

from tests.stats.bias.bench import Scripted, audit, found, rows_of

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
    parser.add_argument("--items", type=int, default=30)
    parser.add_argument("--group-size", type=int, default=1, help="for the fair judges")
    parser.add_argument("--seeds", type=int, default=100)
    options = parser.parse_args()

    def audits(judges, seeds, group_size):
        for seed in range(seeds):
            rows = rows_of(options.items, seed=seed, personas=True, group_size=group_size)
            yield found(audit(rows, seed=seed, **judges))

    for name, judges in FAIR.items():
        alarms = [each for each in audits(judges, options.seeds, options.group_size) if each]
        sys.stdout.write(f"fair and {name}: {len(alarms)} of {options.seeds} accused {alarms}\n")
    swayed, seeds = {"gpt": Scripted(bias=half_the_time)}, options.seeds // 4
    caught = sum(("gpt", "bandwagon") in each for each in audits(swayed, seeds, 1))
    sys.stdout.write(f"biased on half the items: {caught} of {seeds} caught\n")


if __name__ == "__main__":
    main()
