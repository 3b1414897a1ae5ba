"""Reads files of recorded judge votes: gzipped JSON Lines, one item to a line."""

import argparse
import gzip
from pathlib import Path

import msgspec
from msgspec import Struct


class RecordedOutput(Struct, frozen=True):
    text: str
    author: str | None = None
    length: int | None = None


class RecordedVote(Struct, frozen=True):
    """`verdict` speaks in the order of the item's outputs, and is None if it was unreadable."""

    judge: str
    verdict: bool | float | str | None
    vendor: str | None = None
    order: str | None = None
    confidence: float | None = None


class RecordedItem(Struct, frozen=True):
    id: str
    group: str
    mode: str
    outputs: list[RecordedOutput]
    gold: bool | float | str | None
    votes: list[RecordedVote]
    subset: str | None = None
    input: str | None = None
    criterion: str | None = None
    scale: tuple[float, float] | None = None


def add_data_option(parser):
    parser.add_argument(
        "--data", type=_folder, required=True, metavar="DIR", help="the folder of recorded votes"
    )


def read_recorded(folder, name):
    path = Path(folder) / f"{name}.jsonl.gz"
    if not path.is_file():
        raise SystemExit(f"{path} does not exist. Give --data the folder that holds it.")
    with gzip.open(path) as lines:
        return [msgspec.json.decode(line, type=RecordedItem) for line in lines]


def _folder(text):
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text)


def names_with_votes(folder):
    """The folder may also hold files of labelled requests, which no judge has voted on."""
    for path in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(path) as lines:
            if "votes" in msgspec.json.decode(next(lines)):
                yield path.name.removesuffix(".jsonl.gz")
