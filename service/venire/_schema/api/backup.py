"""A backup of a tenant's calibrations, as far as a caller needs to read it."""

from typing import Annotated

from msgspec import Meta, Struct

BACKUP_FORMAT = 1


class BackupLine(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The first line is a `backup`. Each calibration runs from a `calibration` to an `end`.

    Lines have more fields than these. Pass them on unchanged.
    """

    kind: str
    format: Annotated[int | None, Meta(description="Of a `backup` line.")] = None
    calibrations: Annotated[int | None, Meta(description="Of a `backup`: how many follow.")] = None
    name: Annotated[str | None, Meta(description="Of a `calibration` line.")] = None
    sha256: Annotated[
        str | None, Meta(description="Of an `end`: of its calibration's other lines.")
    ] = None


class RestoredCalibration(Struct, frozen=True, kw_only=True):
    name: str
    labels_added: int
    labels_updated: Annotated[int, Meta(description="Where the backup's label was the later.")]
    versions_added: int
    renumbered: Annotated[
        dict[str, int],
        Meta(description="The versions whose numbers were taken, and their new ones."),
    ]
    version: Annotated[int | None, Meta(description="The active one.")]
    withdrawn: Annotated[bool, Meta(description="Whether its guarantee is.")]


class RestoreReceipt(Struct, frozen=True):
    calibrations: list[RestoredCalibration]
