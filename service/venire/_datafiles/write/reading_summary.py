"""How a file was read, in a few lines for a terminal."""

from collections.abc import Iterator

from venire._datafiles.write.figures import count
from venire._datafiles.write.text import one_line, shortened
from venire._schema.api.files import FileReading

_PREVIEW_CHARACTERS = 200
_MOST_NAMES = 12


def describe_reading(name: str, reading: FileReading) -> Iterator[str]:
    shape = f" as {reading.shape}" if reading.shape else ""
    yield one_line(f"Read {name} ({reading.format}){shape}: {count(reading.rows, 'row')}.")
    columns = [_column(field, paths) for field, paths in reading.columns.items()]
    yield one_line(f"  Columns: {', '.join(columns)}")
    for title, names in (("Kept as metadata", reading.metadata), ("Left out", reading.left_out)):
        if names:
            more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
            yield one_line(f"  {title}: {', '.join(names[:_MOST_NAMES])}{more}")
    if reading.first_row:
        yield f"  Line {reading.first_line}, as a judge sees it:"
    for part, text in reading.first_row.items():
        yield f"    {part}: {one_line(shortened(text, _PREVIEW_CHARACTERS))}"


def _column(field: str, paths: list[str]) -> str:
    field = "id" if field == "custom_id" else field
    return field if paths in ([field], ["custom_id"]) else f"{field} from {' + '.join(paths)}"
