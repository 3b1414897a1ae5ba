"""Reads an inline image from a message part. Nothing is ever fetched."""

import hashlib
from base64 import b64decode
from typing import Any

from venire._schema.completion import Image, MediaType
from venire._schema.errors import ProblemError

IMAGE_PARTS = frozenset({"image", "image_url", "input_image"})

_SIGNATURES: tuple[tuple[int, bytes, MediaType], ...] = (
    (0, b"\x89PNG\r\n\x1a\n", "image/png"),
    (0, b"\xff\xd8\xff", "image/jpeg"),
    (0, b"GIF8", "image/gif"),
    (8, b"WEBP", "image/webp"),
)


def image_of(part: dict[str, Any], *, field: str) -> Image:
    """The caption comes from the content, so it is the same wherever the image stands."""
    encoded = "".join(_payload(part, field=field).split())
    try:
        data = b64decode(encoded, validate=True)
    except ValueError:
        raise ProblemError("invalid_request", "The image is not base64.", field=field) from None
    # The bytes decide, not the declared type: some vendors refuse an image that is mislabelled.
    for offset, signature, media_type in _SIGNATURES:
        if data.startswith(signature, offset):
            caption = f"Image {hashlib.sha256(data).hexdigest()[:12]}"
            return Image(media_type=media_type, base64=encoded, caption=caption)
    raise ProblemError("invalid_request", "An image must be PNG, JPEG, GIF or WebP.", field=field)


def _payload(part: dict[str, Any], *, field: str) -> str:
    match part:
        case (
            {"source": {"type": "base64", "data": str(data)}}
            | {"data": str(data)}
            | {"base64": str(data)}
        ):
            return data
        case {"image_url": {"url": str(url)}} | {"image_url": str(url)}:
            head, _, payload = url.partition(",")
            if head.lower().startswith("data:") and head.lower().endswith(";base64"):
                return payload
    detail = (
        "Venire never fetches a URL or a stored file. Send the image itself: as a "
        "`data:image/png;base64,…` URL, or as a `source` of type `base64`."
    )
    raise ProblemError("invalid_request", detail, field=field)
