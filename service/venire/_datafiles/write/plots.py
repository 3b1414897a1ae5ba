"""Inline SVG plots. Widths are percentages, so they fit any page without a script."""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element

from venire._datafiles.write.markup import element
from venire._datafiles.write.section import Axis, PlotMark

_BAR_HEIGHT = 96


def interval_plot(mark: PlotMark, axis: Axis) -> Element:
    """A dot for the estimate on a bar for its interval. The table beside it has the figures."""

    def x(value: float) -> str:
        low, high = axis.ends
        return f"{min(max((value - low) / (high - low), 0), 1):.2%}"

    shapes = [element("line", x1=0, x2="100%", y1=12, y2=12, class_="track")]
    if axis.rule is not None:
        at = x(axis.rule)
        shapes.append(element("line", x1=at, x2=at, y1=-6, y2=30, class_="rule"))
    if mark.interval:
        start, end = map(x, mark.interval)
        shapes.append(element("line", x1=start, x2=end, y1=12, y2=12, class_="interval"))
    if mark.value is not None:
        shapes.append(element("circle", cx=x(mark.value), cy=12, r=4.5, class_="estimate"))
    return element("svg", *shapes, width="100%", height=24, aria_hidden="true")


def shares_plot(parts: Mapping[str, int]) -> Element:
    """One bar, divided. Each part's name is its CSS class."""
    total, before = sum(parts.values()) or 1, 0
    shapes = []
    for name, rows in parts.items():
        start, width = f"{before / total:.3%}", f"{rows / total:.3%}"
        shapes.append(element("rect", x=start, width=width, height=10, class_=name))
        before += rows
    return element("svg", *shapes, width="100%", height=10, aria_hidden="true")


def histogram(bins: Sequence[Mapping[str, int]], *, label: str) -> Element:
    """Stacked bars over 0 to 100%. Each part's name is its CSS class."""
    tallest = max(sum(parts.values()) for parts in bins) or 1
    step, floor = 1 / len(bins), _BAR_HEIGHT + 18
    shapes = [element("line", x1=0, x2="100%", y1=floor, y2=floor, class_="track")]
    for index, parts in enumerate(bins):
        top, left, width = float(floor), f"{(index + 0.06) * step:.2%}", f"{0.88 * step:.2%}"
        for name, rows in parts.items():
            height = round(_BAR_HEIGHT * rows / tallest, 1)
            top = round(top - height, 1)
            shapes.append(element("rect", x=left, y=top, width=width, height=height, class_=name))
        if total := sum(parts.values()):
            shapes.append(_label(f"{total:,}", (index + 0.5) * step, top - 5))
    shapes += [_label(f"{tick / 5:.0%}", tick / 5, floor + 17) for tick in range(6)]
    return element("svg", *shapes, width="100%", height=floor + 22, role="img", aria_label=label)


def _label(text: str, x: float, y: float) -> Element:
    anchor = "start" if x == 0 else "end" if x == 1 else "middle"
    return element("text", text, x=f"{x:.2%}", y=y, text_anchor=anchor)
