"""Prints `openapi.yaml`."""

import sys

import msgspec
import yaml

from venire._http.app import api_app
from venire._http.openapi import openapi_document


async def _admit_anyone(_: object) -> None:
    """The document needs only to see which routes are guarded."""


def openapi_yaml() -> str:
    document = openapi_document(api_app(_admit_anyone))
    plain = msgspec.json.decode(msgspec.json.encode(document))  # or YAML would write aliases
    text = yaml.safe_dump(plain, sort_keys=False, allow_unicode=True, width=100)
    return f"# Written by `make openapi`.\n{text}"


if __name__ == "__main__":
    sys.stdout.write(openapi_yaml())
