"""What each of a file's columns means."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache

from venire._contract.batch import BatchRow
from venire._files.records import FileError, listed, quoted

AUTHOR_OF_OUTPUT = {"output": "author"} | {f"output_{x}": f"author_{x}" for x in "abcdefgh"}
OUTPUT_FIELDS = frozenset({*AUTHOR_OF_OUTPUT, "candidates"})
FIELDS = frozenset({*BatchRow.__struct_fields__, *OUTPUT_FIELDS, *AUTHOR_OF_OUTPUT.values()})
METADATA, IGNORE = "metadata", "ignore"

# Only ever suggested: `answer` is the output in one data set and the reference in the next.
_OTHER_NAMES = {
    "input": ("prompt", "question", "query", "instruction", "userinput", "messages"),
    "output": ("response", "completion", "prediction", "generation", "actualoutput", "answer"),
    "output_a": ("responsea", "answera", "output1", "response1", "chosen"),
    "output_b": ("responseb", "answerb", "output2", "response2", "rejected"),
    "reference": ("expected", "expectedoutput", "gold", "groundtruth", "ideal", "target", "answer"),
    "context": ("retrievalcontext", "retrievedcontexts", "passages", "documents"),
    "author": ("model",),
    "author_a": ("modela",),
    "author_b": ("modelb",),
    "label": ("humanlabel", "goldlabel", "winner"),
}


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """Make `Output A`, `outputA` and `output_a` one name."""
    return re.sub(r"[\s_\-\ufeff\u200b]+", "", name).casefold()


_FIELD_OF_NAME = {plain(field): field for field in FIELDS}
_FIELD_OF_OPTION = _FIELD_OF_NAME | {"id": "custom_id", IGNORE: IGNORE}


class Columns:
    """Reads column names, given the user's `--column FIELD=NAME` options."""

    def __init__(self, options: Iterable[str] = ()) -> None:
        self._mapped: dict[str, list[str]] = {}
        self._spelled: dict[str, str] = {}
        for option in options:
            field, name = _read_option(option)
            self._mapped.setdefault(plain(name), []).append(field)
            self._spelled[plain(name)] = name
        self._taken = {field for each in self._mapped.values() for field in each} - {METADATA}
        self.meanings = lru_cache(maxsize=256)(self._meanings)

    def fields_of(self, name: str) -> list[str]:
        """Return the fields that a column of this name fills; none if it is not known."""
        if plain(name) in self._mapped:
            return self._mapped[plain(name)]
        field = _FIELD_OF_NAME.get(plain(name))
        return [field] if field and field not in self._taken else []

    def _meanings(self, names: tuple[str, ...]) -> list[tuple[str, str | None]]:
        """Pair each name with its field, or with None where it is kept as metadata."""
        found = {name: self.fields_of(name) for name in names}
        if not any("custom_id" in fields for fields in found.values()):
            found |= {n: ["custom_id"] for n in names if plain(n) == "id" and not found[n]}
        pairs: list[tuple[str, str | None]] = []
        for name, fields in found.items():
            for field in fields or [METADATA]:
                is_metadata_key = field == METADATA and plain(name) != METADATA
                pairs.append((name, None if is_metadata_key else field))
        claimed: dict[str, str] = {}
        for name, meaning in pairs:
            if meaning and meaning != IGNORE and claimed.setdefault(meaning, name) != name:
                both = f"{quoted(claimed[meaning])} and {quoted(name)}"
                raise FileError(f"The columns {both} both mean `{meaning}`. Rename one.")
        return pairs

    def check(self, names: Sequence[str]) -> None:
        """Refuse a file that has nothing to judge, or lacks a column that an option names."""
        present = set(map(plain, names))
        for key, name in self._spelled.items():
            if key not in present:
                cause = f"`--column` names {quoted(name)}, but the columns are {listed(names)}."
                raise FileError(cause)
        if not any(OUTPUT_FIELDS.intersection(self.fields_of(name)) for name in names):
            alike = dict(self._look_alikes(names))
            pair = [field for field in ("output_a", "output_b") if field in alike]
            fields = pair if len(pair) == 2 else ["output"]
            hint = " ".join(_option(field, alike.get(field, "NAME")) for field in fields)
            raise FileError(
                "No column is named `output`, or `output_a` and `output_b`. The columns are "
                f"{listed(names)}. Name what is to be judged, as in `{hint}`."
            )

    def doubts(self, names: Sequence[str]) -> Iterator[str]:
        """Warn of unknown columns that look as if judges or reports were meant to use them."""
        for field, name in self._look_alikes(names):
            if field not in OUTPUT_FIELDS:
                yield (
                    f"The column {quoted(name)} is only kept as metadata. "
                    f"If it holds the {field}, add `{_option(field, name)}`."
                )

    def _look_alikes(self, names: Sequence[str]) -> Iterator[tuple[str, str]]:
        filled = {field for name in names for field in self.fields_of(name)}
        missing = {plain(field): field for field in sorted(FIELDS - filled - {METADATA})}
        for name in names:
            if self.fields_of(name):
                continue
            alike = [
                field for field in missing.values() if plain(name) in _OTHER_NAMES.get(field, ())
            ]
            typos = get_close_matches(plain(name), missing, n=1, cutoff=0.8)
            for field in alike or [missing[typo] for typo in typos]:
                yield field, name


def _option(field: str, name: str) -> str:
    return f"--column {shlex.quote(f'{field}={name}')}"


def _read_option(option: str) -> tuple[str, str]:
    field, _, name = option.partition("=")
    if not plain(name):
        raise FileError(
            f"`--column` takes FIELD=NAME, as in `output=answer`, not {quoted(option)}."
        )
    if plain(field) in _FIELD_OF_OPTION:
        return _FIELD_OF_OPTION[plain(field)], name
    if plain(name) in _FIELD_OF_OPTION:
        raise FileError(f"The field comes first: `{_option(name, field)}`.")
    known = ", ".join(sorted({*FIELDS, IGNORE}))
    raise FileError(f"`--column` knows no field {quoted(field)}. The fields are {known}.")
