"""Which of the fits that a `target_error` plans have been made. Each version's note tells."""

from collections.abc import Mapping
from itertools import takewhile

from venire._panel.calibrated.looks import look_due, progress_toward
from venire._schema.api.calibration import Look, TargetProgress
from venire._workflows.calibrations.question import scope_digest
from venire._workflows.calibrations.records import VersionNote
from venire._workflows.calibrations.store import Head

Notes = Mapping[int, VersionNote]


def looks_taken(head: Head, notes: Notes, judges: str | None = None) -> dict[int, Look]:
    """By version, oldest first. Another scope or other judges begin the count anew.

    Without `judges`, they are those of the latest look: a changed config alone spends nothing.
    """
    digest = scope_digest(head.scope)
    own = ((n, note) for n, note in sorted(notes.items()) if note.source == "fit")
    looks = [
        (n, note.look, note.judges) for n, note in own if note.look and note.look_scope == digest
    ]
    if judges is None and looks:
        *_, judges = looks[-1]
    latest = takewhile(lambda each: each[2] == judges, reversed(looks))
    return {number: look for number, look, _ in reversed([*latest])}


def next_look(head: Head, notes: Notes, judges: str | None = None) -> int | None:
    """Return the number of the look that is due, if one is."""
    target, looks = head.scope.target_error, list(looks_taken(head, notes, judges).values())
    return look_due(target, head.random_labels, looks) if target else None


def target_progress(head: Head, notes: Notes) -> TargetProgress | None:
    target, looks = head.scope.target_error, list(looks_taken(head, notes).values())
    return progress_toward(target, head.random_labels, looks) if target else None


def is_best(look: Look, head: Head, notes: Notes, judges: str) -> bool:
    """A later look may certify less than one whose guarantee still stands."""
    taken = looks_taken(head, notes, judges)
    standing = (each for number, each in taken.items() if number in head.unwithdrawn)
    return all(look.decided >= each.decided for each in standing)
