"""Finds a model's files on the Hugging Face hub, and downloads them resumably."""

import hashlib
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.file_download import http_get

from venire._judges.llm.local.catalog import QUANTIZATIONS, READY_GGUF_REPOS, REVISIONS
from venire._judges.llm.local.child_args import RemoteFile
from venire._judges.llm.local.errors import LoadError
from venire._judges.llm.local.source import HubModel

_DESCRIPTIONS = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
_WEIGHTS = re.compile(r"model(-\d+-of-\d+)?\.safetensors")
_NOT_A_WHOLE_MODEL = re.compile(r"mmproj|-\d{5}-of-\d{5}\.gguf$")
_SHA256 = re.compile(r"[0-9a-f]{64}")


class NotOnHubError(LoadError):
    """The hub answered, and has no such model for us."""


def missing_bytes(file: RemoteFile, folder: Path) -> int:
    whole = _path(file, folder)
    if whole.exists():
        return 0
    partial = whole.with_suffix(".partial")
    return max(0, file.size - partial.stat().st_size) if partial.exists() else file.size


def find_files(model: HubModel) -> list[RemoteFile]:
    """Return one ready GGUF file if there is one, else the files to convert."""
    if ready_repo := READY_GGUF_REPOS.get(model.repo):
        try:
            revision, names = _list(ready_repo)
            if ready := _choose_gguf(names, model.quantization):
                return [_describe(ready_repo, revision, ready)]
        except NotOnHubError:
            pass  # a mirror may carry only the original
    revision, names = _list(model.repo)
    if ready := _choose_gguf(names, model.quantization):
        return [_describe(model.repo, revision, ready)]
    if model.quantization:
        raise LoadError(
            f"{model.repo} has no single GGUF file for {model.quantization}. "
            "Name a quantization that it lists, or none."
        )
    weights = sorted(filter(_WEIGHTS.fullmatch, names))
    if not weights or not {"config.json", "tokenizer.json"} <= set(names):
        raise LoadError(
            f"{model.repo} has neither a GGUF file in {', '.join(QUANTIZATIONS)}, nor safetensors "
            'with a tokenizer.json. Name a quantization ("org/repo:F16"), or another model.'
        )
    descriptions = [name for name in _DESCRIPTIONS if name in names]
    return [_describe(model.repo, revision, name) for name in descriptions + weights]


def download(file: RemoteFile, folder: Path, on_bytes: Callable[[], None]) -> Path:
    """`hf_hub_download` would start again from nothing in each new process."""
    whole = _path(file, folder)
    if whole.exists():
        return whole
    partial = whole.with_suffix(".partial")
    with _ProgressFile(partial, on_bytes) as sink:
        if sink.tell() < file.size:
            with _translated(file.repo):
                url = hub.hf_hub_url(file.repo, file.name, revision=file.revision)
                token = hub.get_token()
                headers = {"Authorization": f"Bearer {token}"} if token else {}
                http_get(
                    url, sink, resume_size=sink.tell(), headers=headers, expected_size=file.size
                )
    if not _is_intact(partial, file):
        partial.unlink()
        raise LoadError(
            f"{file.name} of {file.repo} arrived damaged. Restart to download it again."
        )
    return partial.replace(whole)


def snapshot(repo: str, patterns: list[str]) -> Path:
    """Return a folder in the user's Hugging Face cache, with the files that match."""
    with _translated(repo):
        return Path(hub.snapshot_download(repo, allow_patterns=patterns))


class _ProgressFile(io.BufferedWriter):
    def __init__(self, path: Path, on_bytes: Callable[[], None]) -> None:
        super().__init__(io.FileIO(path, "a"))
        self._on_bytes = on_bytes

    def write(self, data: Any) -> int:
        written = super().write(data)
        self._on_bytes()
        return written


def _path(file: RemoteFile, folder: Path) -> Path:
    # Named by content, so that a download never resumes into another version of the file.
    return Path(file.cached or folder / hashlib.sha256(file.etag.encode()).hexdigest()[:32])


def _is_intact(path: Path, file: RemoteFile) -> bool:
    if path.stat().st_size != file.size:
        return False
    if not _SHA256.fullmatch(file.etag):  # only large files have their checksum as their tag
        return True
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.etag


def _choose_gguf(names: list[str], quantization: str | None) -> str | None:
    whole = sorted(name for name in names if not _NOT_A_WHOLE_MODEL.search(name))
    for wanted in [quantization] if quantization else QUANTIZATIONS:
        for name in whole:
            if re.search(rf"(^|[-._/]){wanted}\.gguf$", name, re.IGNORECASE):
                return name
    return None


def _list(repo: str) -> tuple[str | None, list[str]]:
    """Return the pinned revision, or None from a mirror that has only `main`, and its files."""
    if pinned := REVISIONS.get(repo):
        with suppress(NotOnHubError):
            return pinned, _names(repo, pinned)
    return None, _names(repo, None)


def _names(repo: str, revision: str | None) -> list[str]:
    with _translated(repo):
        info = hub.model_info(
            repo, revision=revision, timeout=hub.constants.HF_HUB_DOWNLOAD_TIMEOUT
        )
    return [sibling.rfilename for sibling in info.siblings or []]


def _describe(repo: str, revision: str | None, name: str) -> RemoteFile:
    with _translated(repo):
        url = hub.hf_hub_url(repo, name, revision=revision)
        found = hub.get_hf_file_metadata(url, timeout=hub.constants.HF_HUB_DOWNLOAD_TIMEOUT)
    if found.size is None or found.etag is None:
        raise LoadError(f"The hub gave no size or tag for {name} of {repo}. Check HF_ENDPOINT.")
    copy = hub.try_to_load_from_cache(repo, name, revision=found.commit_hash)
    cached = copy if isinstance(copy, str) else None
    return RemoteFile(
        repo=repo, revision=revision, name=name, size=found.size, etag=found.etag, cached=cached
    )


@contextmanager
def _translated(repo: str) -> Iterator[None]:
    try:
        yield
    except HfHubHTTPError as error:
        status = error.response.status_code
        if status in (401, 403, 404):
            raise NotOnHubError(
                f"The hub has no model {repo} that you may read (HTTP {status}). "
                "Check the name; for a private or gated model, set HF_TOKEN."
            ) from error
        raise _unreachable(repo, f"HTTP {status}") from error
    except Exception as error:
        # The hub's client has changed its HTTP library twice, so only the disk's errors are known.
        if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
            raise
        raise _unreachable(repo, type(error).__name__) from error


def _unreachable(repo: str, cause: str) -> LoadError:
    return LoadError(
        f"Could not fetch {repo} from the hub ({cause}). Check the network, HF_ENDPOINT and "
        "HF_HUB_OFFLINE, then start again: the download resumes. Or name a model on this disk."
    )
