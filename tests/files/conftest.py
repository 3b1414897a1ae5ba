import pytest

from venire._files.reading import ReadOptions, read_file
from venire._files.records import FileError


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file and read it. The result also has `requests` and `faults`."""

    def read(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with read_file(path, ReadOptions(**options)) as file:
            rows = list(file.rows())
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
