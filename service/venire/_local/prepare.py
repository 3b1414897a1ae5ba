"""The child process that leaves one GGUF file in the models folder for each hub model."""

import os
import shutil
from pathlib import Path

import filelock

from venire._local.child import Report, Reporter, obey
from venire._local.conversion import Conversion
from venire._local.errors import LoadError
from venire._local.hub import RemoteFile, download, find_files
from venire._local.orders import PrepareOrder
from venire._local.source import HubModel

_CONVERTED_SHARE = 0.35  # of the 16-bit weights' size, with room to spare


class _Preparation:
    """Everything unfinished stays in one folder, and the GGUF file appears by a rename."""

    def __init__(self, model: HubModel, models_dir: Path, report: Reporter) -> None:
        self._name = model.identity
        self._files = find_files(model)
        self._target = model.location(models_dir)
        self._folder = self._target.with_suffix(".unfinished")
        self._report = report
        self._size = sum(file.size for file in self._files)
        self._is_ready_made = len(self._files) == 1
        self._announced_step: tuple[str, int] | None = None

    @property
    def download_bytes(self) -> int:
        return sum(file.missing_bytes(self._folder) for file in self._files)

    @property
    def kept_bytes(self) -> int:
        return self.download_bytes if self._is_ready_made else int(self._size * _CONVERTED_SHARE)

    @property
    def passing_bytes(self) -> int:
        return 0 if self._is_ready_made else self.download_bytes

    def run(self) -> None:
        self._folder.mkdir(exist_ok=True)
        finished = self._fetch_ready_made() if self._is_ready_made else self._convert()
        with finished.open("rb") as file:
            os.fsync(file.fileno())  # or a power cut could leave a hollow file under the real name
        finished.replace(self._target)
        shutil.rmtree(self._folder)

    def _fetch_ready_made(self) -> Path:
        (file,) = self._files
        if file.cached:
            return Path(shutil.copyfile(file.cached, self._folder / "copy.gguf"))
        return self._fetch(file)

    def _convert(self) -> Path:
        weights = [file for file in self._files if file.name.endswith(".safetensors")]
        small = {file.name: self._fetch(file) for file in self._files if file not in weights}
        converted = self._folder / "converted.gguf"
        # Made first, so that a model we cannot convert is refused before its weights are fetched.
        conversion = Conversion(self._name, small)
        conversion.write(
            [self._fetch(file) for file in weights],
            converted,
            lambda share: self._progress("converting", share, f"{share:.0%}"),
        )
        return converted

    def _fetch(self, file: RemoteFile) -> Path:
        def on_bytes() -> None:
            have = self._size - self.download_bytes
            self._progress("downloading", have / self._size, f"{_gb(have)} of {_gb(self._size)} GB")

        return download(file, self._folder, on_bytes)

    def _progress(self, doing: str, share: float, amount: str) -> None:
        step = (doing, int(share * 5))
        is_news, self._announced_step = step != self._announced_step, step
        text = f"{doing} {self._name}: {amount}"
        self._report(Report("milestone" if is_news else "progress", text))


def prepare(order: PrepareOrder, report: Reporter) -> None:
    models_dir = Path(order.models_dir)
    try:
        models_dir.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(models_dir / ".lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            report(Report("milestone", f"waiting for another process that is filling {models_dir}"))
            lock.acquire()
        absent = [model for model in order.models if not model.location(models_dir).exists()]
        if absent:
            _prepare_all([_Preparation(m, models_dir, report) for m in absent], models_dir, report)
        lock.release()
    except OSError as error:
        raise LoadError(
            f"Could not write models to {models_dir} ({error.strerror or error}). "
            "Make room there, or set VENIRE_MODELS_DIR to a folder that you may write to."
        ) from error
    report(Report("done"))


def _prepare_all(preparations: list[_Preparation], models_dir: Path, report: Reporter) -> None:
    total = sum(each.download_bytes for each in preparations)
    report(Report("milestone", f"{_gb(total)} GB to download, once, into {models_dir}"))
    needed = sum(each.kept_bytes for each in preparations)
    needed += max(each.passing_bytes for each in preparations)
    if (free := shutil.disk_usage(models_dir).free) < needed:
        raise LoadError(
            f"The local models need {_gb(needed)} GB in {models_dir}, which has {_gb(free)} GB "
            "free. Make room there, or set VENIRE_MODELS_DIR to a folder on a larger disk."
        )
    for each in preparations:
        each.run()


def _gb(size_bytes: int) -> str:
    return f"{size_bytes / 1e9:.2f}"


if __name__ == "__main__":
    obey(PrepareOrder, prepare)
