"""Reads the files that a browser may be given."""

import hashlib
from pathlib import Path

from msgspec import Struct

_ROOT = Path(__file__).parent / "static"
# Not `mimetypes`: it follows the host's settings, and a browser refuses a module of the wrong type.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


class Asset(Struct, frozen=True):
    content: bytes
    media_type: str
    etag: str


def read_assets() -> dict[str, Asset]:
    """Return them by path. A caller's path is only ever a key here, never a place on disk."""
    files = (file for file in _ROOT.rglob("*") if file.suffix in _MEDIA_TYPES)
    return {file.relative_to(_ROOT).as_posix(): _read(file) for file in files}


def _read(file: Path) -> Asset:
    content = file.read_bytes()
    digest = hashlib.sha256(content).hexdigest()[:32]
    return Asset(content, _MEDIA_TYPES[file.suffix], f'"{digest}"')
