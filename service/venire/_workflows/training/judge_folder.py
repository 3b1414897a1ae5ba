"""Writes a trained judge's folder, so that it holds a whole judge at every moment."""

import shutil
from pathlib import Path

import msgspec

from venire._judges.trained.manifest import MANIFEST, Manifest
from venire._workflows.training.examples import CannotTrainError

CARD, PREVIOUS, UNFINISHED = "README.md", "previous", "unfinished"

_MARK = ".venire"
_ENCODERS = "encoder-" + "[0-9a-f]" * 12


class JudgeFolder:
    def __init__(self, path: Path) -> None:
        self.path, self._unfinished = path, path / UNFINISHED
        is_ours = (path / MANIFEST).is_file() or (self._unfinished / _MARK).is_file()
        if path.exists() and not is_ours and (path.is_file() or any(path.iterdir())):
            raise CannotTrainError(f"{path} holds something else. Give `--out` a new folder.")

    def steps(self, digest: str) -> Path:
        """Return where a run on these examples keeps its steps, for the next if it is stopped."""
        (folder := self._unfinished / digest).mkdir(parents=True, exist_ok=True)
        (self._unfinished / _MARK).touch()
        return folder

    def write(self, manifest: Manifest, card: str, *, encoder_from: Path | None) -> None:
        self._keep_previous()
        own = manifest.encoder and self.path / manifest.encoder.folder_name
        if own and encoder_from and not own.exists():
            self._copy(encoder_from, own)
        (draft := self._unfinished / MANIFEST).write_bytes(msgspec.json.encode(manifest))
        draft.replace(self.path / MANIFEST)
        (self.path / CARD).write_text(card, encoding="utf-8")
        for other in set(self.path.glob(_ENCODERS)) - {own}:
            shutil.rmtree(other)

    def finish(self) -> None:
        shutil.rmtree(self._unfinished)
        if not any(self.path.iterdir()):
            self.path.rmdir()

    def _keep_previous(self) -> None:
        """Once for a run and those that continue it, or a first step would push the judge out."""
        if not (kept := self._unfinished / "has_kept_previous").exists():
            if (self.path / MANIFEST).exists():
                self._copy(self.path, self.path / PREVIOUS)
            kept.touch()

    def _copy(self, source: Path, target: Path) -> None:
        draft = self._unfinished / "copy"
        shutil.rmtree(draft, ignore_errors=True)
        shutil.copytree(source, draft, ignore=shutil.ignore_patterns(PREVIOUS, UNFINISHED))
        shutil.rmtree(target, ignore_errors=True)
        draft.rename(target)
