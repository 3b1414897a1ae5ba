"""A titled table with remarks: the form in which every writer takes a part of a report."""

from msgspec import Struct

from venire._datafiles.write.changes import ChangeList
from venire._schema.api.rates import Interval


class PlotMark(Struct, frozen=True):
    """What a plot shows of one line."""

    value: float | None
    interval: Interval | None


class TableRow(Struct, frozen=True):
    cells: list[str]
    mark: PlotMark | None = None


class Axis(Struct, frozen=True):
    ends: Interval
    labels: tuple[str, str]
    rule: float | None  # a value to read the marks against
    rule_name: str


class Section(Struct, frozen=True, kw_only=True):
    title: str
    heads: list[str] = []
    lines: list[TableRow] = []
    axis: Axis | None = None
    remarks: list[str] = []
    changes: ChangeList | None = None
