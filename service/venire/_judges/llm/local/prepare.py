"""The child process that leaves one hub model in the models folder, as a GGUF file."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from venire._judges.llm.local.child import ChildMessage, Progress, Reporter, run_child
from venire._judges.llm.local.child_args import PrepareArgs, RemoteFile
from venire._judges.llm.local.conversion import Conversion, converted_bytes
from venire._judges.llm.local.errors import LoadError
from venire._judges.llm.local.hub import download, missing_bytes


class ModelPreparation:
    """Everything unfinished stays in one folder, and the GGUF file appears by a rename."""

    def __init__(self, args: PrepareArgs, report: Reporter) -> None:
        self.model, self._name, self._files = args.model, args.model.identity, args.files
        self._target = args.model.location(Path(args.models_dir))
        self._folder = self._target.with_suffix(".unfinished")
        self._report = report
        self._size = sum(file.size for file in self._files)
        self._is_ready_made = len(self._files) == 1
        self._announced_step: tuple[str, int] | None = None

    @property
    def model_bytes(self) -> int:
        return self._size if self._is_ready_made else converted_bytes(self._size)

    @property
    def download_bytes(self) -> int:
        return sum(missing_bytes(file, self._folder) for file in self._files)

    @property
    def kept_bytes(self) -> int:
        is_kept_as_fetched = self._is_ready_made and not self._files[0].cached
        return self.download_bytes if is_kept_as_fetched else self.model_bytes

    @property
    def passing_bytes(self) -> int:
        return 0 if self._is_ready_made else self.download_bytes

    def run(self) -> None:
        lock = filelock.FileLock(self._target.with_name(f".{self._target.stem}.lock"))
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            waiting = f"waiting for another process that is fetching {self._name}"
            self._report(ChildMessage("milestone", waiting))
            lock.acquire()
        if not self._target.exists():
            self._make()
        lock.release()

    def _make(self) -> None:
        self._folder.mkdir(exist_ok=True)
        finished = self._fetch_ready_made() if self._is_ready_made else self._convert()
        with finished.open("rb") as file:
            os.fsync(file.fileno())  # or a power cut could leave half a file under the real name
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
            lambda share: self._progress(Progress("converting", share), f"{share:.0%}"),
        )
        return converted

    def _fetch(self, file: RemoteFile) -> Path:
        def on_bytes() -> None:
            have = self._size - self.download_bytes
            amount = f"{gigabytes(have)} of {gigabytes(self._size)} GB"
            self._progress(Progress("downloading", have / self._size), amount)

        return download(file, self._folder, on_bytes)

    def _progress(self, progress: Progress, amount: str) -> None:
        step = (progress.stage, int(progress.share * 5))
        is_news, self._announced_step = step != self._announced_step, step
        text = f"{progress.stage} {self._name}: {amount}"
        self._report(ChildMessage("milestone" if is_news else "progress", text, progress))


@contextmanager
def writing_to(models_dir: str) -> Iterator[None]:
    try:
        Path(models_dir).mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise LoadError(
            f"Could not write models to {models_dir} ({error.strerror or error}). "
            "Make room there, or set VENIRE_MODELS_DIR to a folder that you may write to."
        ) from error


def gigabytes(size_bytes: int) -> str:
    return f"{size_bytes / 1e9:.2f}"


def _prepare(args: PrepareArgs, report: Reporter) -> None:
    with writing_to(args.models_dir):
        ModelPreparation(args, report).run()
    report(ChildMessage("done"))


if __name__ == "__main__":
    run_child(PrepareArgs, _prepare)
