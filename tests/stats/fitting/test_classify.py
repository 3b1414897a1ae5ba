from random import Random

import msgspec
import pytest

from tests.panel.court import ballot_of, hear, panel_of, request_of
from venire._panel.case import open_case
from venire._panel.deliberation import Call
from venire._schema.api.calibration import Calibration, Scope
from venire._stats.fitting.evidence import LabelledCase
from venire._stats.fitting.fit import fit

LABELS = ("billing", "delivery", "other", "refund")
ACCURACY = {"gpt": 0.85, "claude": 0.6, "gemini": 0.3}
PANEL = panel_of(*ACCURACY)


def draws(seed, count):
    """Each judge is right at its own rate, and claims 95 whatever it says."""
    random = Random(seed)
    for number in range(count):
        label = random.choice(LABELS)
        others = [other for other in LABELS if other != label]
        said = {
            j: label if random.random() < p else random.choice(others) for j, p in ACCURACY.items()
        }
        yield (
            {"outputs": [f"{seed} {number}"], "labels": LABELS},
            label,
            {j: (v, 95) for j, v in said.items()},
        )


@pytest.fixture(scope="module")
def calibration():
    cases = [
        LabelledCase(
            case=open_case(request_of("classify", **fields), PANEL),
            ballots=[ballot_of(Call(judge, None), answer) for judge, answer in answers.items()],
            label=label,
        )
        for fields, label, answers in draws(0, 400)
    ]
    scope, prints = Scope(task="classify", labels=LABELS), dict.fromkeys(ACCURACY, "f")
    fitted = fit(
        cases, name="c", version=1, scope=scope, panel=PANEL, fingerprints=prints, prompt="p"
    )
    return msgspec.json.decode(msgspec.json.encode(fitted), type=Calibration)


def served(calibration, **terms):
    for fields, label, answers in draws(1, 1000):
        request = request_of("classify", calibration="c", **fields, **terms)
        yield hear(open_case(request, PANEL, calibration=calibration), answers).evaluation, label


def test_the_fit_weighs_judges_by_their_accuracy_and_beats_their_majority(calibration):
    report = calibration.report
    assert sorted(ACCURACY, key=lambda judge: -report.judges[judge].weight) == list(ACCURACY)
    assert report.panel.accuracy > report.majority.accuracy + 0.05
    assert report.panel.vote_shares.keys() == set(LABELS)


def test_confidence_on_new_items_is_how_often_the_label_is_right(calibration):
    replies = list(served(calibration, min_confidence=0))
    right = sum(reply.verdict == label for reply, label in replies)
    assert sum(reply.confidence for reply, _ in replies) == pytest.approx(right, rel=0.06)


def test_max_error_holds_on_new_items(calibration):
    decided = [(r, label) for r, label in served(calibration, max_error=0.1) if r.verdict]
    assert len(decided) > 400
    assert all(reply.guarantee for reply, _ in decided)
    assert sum(reply.verdict != label for reply, label in decided) / len(decided) <= 0.1
