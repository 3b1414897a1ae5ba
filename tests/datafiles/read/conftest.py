import pytest

from venire._datafiles.read.description import reading_of
from venire._datafiles.read.file_record import FileError
from venire._datafiles.read.options import ReadOptions
from venire._datafiles.read.reading import read_file


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file and read it. It gains `requests`, `faults` and `reading`."""

    def read(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with read_file(path, ReadOptions(**options)) as file:
            rows, file.reading = list(file.rows()), reading_of(file)
        file.requests = [row.request for row in rows]
        file.faults = {row.line: row.fault for row in rows if row.fault}
        return file

    return read


@pytest.fixture
def refusal(read):
    def refusal(*arguments, **options):
        with pytest.raises(FileError) as caught:
            read(*arguments, **options)
        return str(caught.value)

    return refusal
