"""A provisional version's tally: the plain one, with its judges weighed or their offsets taken off.

No label stands behind it, so confidence is still what the judges stated.
"""

from collections.abc import Sequence

from msgspec import structs

from venire._panel.calibrated.forecast import itemised
from venire._panel.tally import Opinion, Tally
from venire._panel.tasks.task import Task
from venire._schema.api.calibration import Calibration

PROMISES_NOTHING = "This version is provisional: it was fitted to no label, and promises nothing."


def weigh_provisionally(task: Task, opinions: Sequence[Opinion], version: Calibration) -> Tally:
    weights = version.benches[0].weights.judges
    weighed = [
        structs.replace(
            opinion,
            weight=opinion.weight * weights[opinion.judge].vote,
            bias=opinion.bias - weights[opinion.judge].presence,
        )
        for opinion in opinions
    ]
    tally = task.tally(weighed)
    if tally.score is None:
        return tally
    return structs.replace(tally, score=itemised(task.tally(opinions), [tally.score.adjusted]))
