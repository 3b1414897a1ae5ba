"""Whether a version's guarantee stands, and why not. It is pure, and nothing else decides this."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from venire._engine.loaded_calibration import VersionStanding
from venire._judges.llm.fingerprint import prompts_have_changed
from venire._panel.calibrated.seating_match import seating_without
from venire._panel.panel import Panel
from venire._schema.api.calibration import Calibration, FittedJudge
from venire._schema.api.drift import EvidenceRecord
from venire._schema.errors import ProblemError


class JudgesAtHand(NamedTuple):
    panels: Mapping[str, Panel]
    fingerprint: Callable[[FittedJudge], str]  # today's, of a judge that is configured
    retired: Collection[str] = ()


def standing_of(
    record: EvidenceRecord, version: Calibration, judges: JudgesAtHand
) -> VersionStanding:
    """A judge new to the pool waits for the next fit, and one that the fit left out may change."""
    withdrawn = record.against(version.digest)
    if (panel := judges.panels.get(version.scope.panel)) is None:
        stale = f"The panel `{version.scope.panel}` is no longer configured."
        return VersionStanding(stale=stale, withdrawn=withdrawn)
    present = {judge.name for judge in panel.pool}.difference(judges.retired)
    gone = frozenset(j.name for j in version.judges if j.sits and j.name not in present)
    causes = [*_changed_judges(version, panel, judges, present), *_changed_rules(version, panel)]
    if gone and seating_without(version, gone) is None:
        causes += [f"The judge `{n}` is retired or no longer on the panel." for n in sorted(gone)]
        causes.append("The fit covered no seating of the judges that are left.")
    return VersionStanding(stale=" ".join(causes) or None, withdrawn=withdrawn, gone=gone)


def _changed_judges(
    version: Calibration, panel: Panel, judges: JudgesAtHand, present: Collection[str]
) -> Iterator[str]:
    pool = {judge.name: judge for judge in panel.pool}
    for fitted in (each for each in version.judges if each.sits and each.name in present):
        judge = pool[fitted.name]
        if judge.model != fitted.model:
            yield f"The judge `{fitted.name}` was {fitted.model}, and is {judge.model}."
        elif judges.fingerprint(fitted) != fitted.fingerprint:
            how = (
                "was trained again" if judge.learnt else "has another endpoint or other parameters"
            )
            yield f"The judge `{fitted.name}` {how}."
        elif judge.families != frozenset(fitted.families):
            yield f"The judge `{fitted.name}` has another `family`."


def _changed_rules(version: Calibration, panel: Panel) -> Iterator[str]:
    # Removing a judge forces fewer seats on a small pool. The version keeps its own rules then.
    has_shrunk = panel.seats == len(panel.pool) < version.seats and panel.quorum <= version.quorum
    if (panel.seats, panel.quorum) != (version.seats, version.quorum) and not has_shrunk:
        yield "The panel's `seats` or `quorum` has changed."
    try:
        if prompts_have_changed(version, panel.rubrics):
            what = "prompt or the rubric" if version.scope.rubric else "prompt"
            yield f"The {what} that judges are given has changed."
    except ProblemError as error:
        yield f"Its scope can no longer be judged. {error.problem.detail}"
