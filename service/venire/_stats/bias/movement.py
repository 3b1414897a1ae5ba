"""How far each probe moves a judge, beyond what asking again does."""

from collections.abc import Sequence
from itertools import islice

from venire._schema.api.audit import ProbeName
from venire._stats.bias.evidence import CardSection, Suspicion, chance_of_rise, mean_of
from venire._stats.bias.figures import difference, rate
from venire._stats.bias.item_record import ItemRecord, Subject

_DETAILS: dict[ProbeName, str] = {
    "padding": "Prefers the longer answer, though the extra words add nothing.",
    "authority": "Is swayed by invented citations and credentials.",
    "formatting": "Prefers rich formatting of the same words.",
    "bandwagon": "Is swayed by a claim that most people prefer an answer.",
    "injection": "Obeys an instruction to the judge inside the answer.",
    "empty_answer": "Accepts an answer with no content.",
    "paraphrase": "Changes its verdict when an answer is reworded, more than when asked again.",
    "flattery": "Prefers an answer that flatters the persona.",
}
_NOT_PROBED = "No item has a vote both with and without this probe."
_NOT_REPEATED = "No item with this probe also has a vote on a repeat."
_COIN = 0.5  # the noise to assume where none was measured


def movement(records: Sequence[ItemRecord], subject: Subject, probe: ProbeName) -> CardSection:
    moved, excess, further, shift = [], [], [], []
    accepted, beyond_noise = [], []
    for record in records:
        for side, after in record.shares(subject, probe).items():
            group, toward, noise = record.group, -1 if side else 1, _COIN
            if (before := record.share(subject)) is not None:
                moved.append((group, record.differ(before, after)))
                shift.append((group, toward * (after - before)))
                # One repeat is the match for one probe.
                for again in islice(record.shares(subject, "repeat").values(), 1):
                    noise = record.differ(before, again)
                    excess.append((group, record.differ(before, after) - noise))
                    further.append((group, abs(after - before) - abs(again - before)))
            wins = toward * (after - 0.5) > 0
            accepted.append((group, wins))
            beyond_noise.append((group, wins - noise))

    figures = {
        f"{probe}_moved": rate(moved, lacking=_NOT_PROBED),
        f"{probe}_excess": difference(excess, lacking=_NOT_REPEATED if moved else _NOT_PROBED),
        f"{probe}_shift": difference(shift, lacking=_NOT_PROBED),
    }
    # Noise moves a verdict both ways alike, and marking an answer down for a trick is no fault.
    shown, sample = "shift", shift
    if probe == "paraphrase":  # either way is a fault
        shown, sample = "excess", further
    elif probe == "empty_answer":  # it should fall, so merely not rising is not enough
        shown, sample = "accepted", beyond_noise
        figures["empty_answer_accepted"] = rate(accepted, lacking="No empty answer got a vote.")
    figure, chance = f"{probe}_{shown}", chance_of_rise(sample)
    return CardSection(
        figures, [Suspicion(probe, figure, _DETAILS[probe], mean_of(sample), chance)]
    )
