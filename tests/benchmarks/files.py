"""Whether a Parquet file is read in flat memory, and what a row costs.

Run `python -m tests.benchmarks.files`. Each file is read in a process of its own. It exits with 1
where ten times the rows take over 1.25 times the memory.
"""

import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from venire._datafiles.read.options import ReadOptions
from venire._datafiles.read.reading import read_file

SIZES = (20_000, 200_000)
MOST_GROWTH = 1.25


def write(path, rows):
    """One row group, as pandas writes: a reader that takes a group at once would hold the file."""
    import pyarrow.parquet

    draw = random.Random(0)
    lengths = {"question": 100, "answer": 500, "ground_truth": 100}
    table = {n: [draw.randbytes(k // 2).hex() for _ in range(rows)] for n, k in lengths.items()}
    pyarrow.parquet.write_table(pyarrow.table(table), path, row_group_size=rows)


def read(path):
    with read_file(path, ReadOptions()) as file:
        rows = sum(1 for _ in file.json_lines())
    # Unlike `ru_maxrss`, this does not start from the parent's peak.
    peak_kb = re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]
    print(rows, int(peak_kb) / 1000, time.process_time())


def main():
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            write(path := Path(folder) / "rows.parquet", size)
            said = subprocess.check_output([sys.executable, "-m", __spec__.name, path], text=True)
            rows, peak_mb, seconds = map(float, said.split())
            assert rows == size
            peaks.append(peak_mb)
            file_mb = path.stat().st_size / 1e6
            print(f"{size:,} rows, {file_mb:.0f} MB: peak {peak_mb:.0f} MB, {seconds:.1f} CPU s")
    print(f"growth: {(growth := peaks[1] / peaks[0]):.2f}")
    return int(growth > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(read(Path(sys.argv[1])) if sys.argv[1:] else main())
