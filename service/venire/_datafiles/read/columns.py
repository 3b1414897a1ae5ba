"""What each of a file's columns means."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache

from venire._datafiles.read.file_record import FileError, listed, option, quoted
from venire._datafiles.read.paths import column_of, plain
from venire._datafiles.read.shapes import field_of_plain_name
from venire._schema.api.batch import BatchRow

AUTHOR_OF_OUTPUT = {"output": "author"} | {f"output_{x}": f"author_{x}" for x in "abcdefgh"}
OUTPUT_FIELDS = frozenset({*AUTHOR_OF_OUTPUT, "candidates"})
METADATA, IGNORE = "metadata", "ignore"

# A column of one of these names is that field. The list never grows: people have columns called
# `store` or `tools`, so a newer field is read only where an option or a shape says so.
FIELDS = (
    *("custom_id", "input", "context", *AUTHOR_OF_OUTPUT, "candidates", "reference", "label"),
    *(*AUTHOR_OF_OUTPUT.values(), "persona", "group", "sampling", METADATA),
    *("task", "criteria", "rubric", "checklist", "labels", "examples", "scale", "tolerance"),
    *("answer_first", "keep_thinking", "pass_mark", "panel", "seat_key", "conflicts"),
    *("min_confidence", "calibration", "max_error", "timeout_seconds", "cache"),
)
NAMEABLE_FIELDS = tuple(dict.fromkeys((*FIELDS, *BatchRow.__struct_fields__)))

_NEWER_FIELDS = frozenset(NAMEABLE_FIELDS).difference(FIELDS)
_FIELD_OF_OPTION = {plain(field): field for field in (*NAMEABLE_FIELDS, IGNORE)}
_FIELD_OF_OPTION["id"] = "custom_id"
# Suggested, but never assumed.
_DOUBTFUL_NAMES = {
    "input": ("article", "document", "source"),
    "reference": ("answer", "answers", "solution"),
    "label": ("goldlabel", "preferences"),
}


class Columns:
    """Reads column names, given the user's `--column FIELD=NAME` options."""

    def __init__(self, options: Iterable[str] = (), *, fields: Iterable[str] = FIELDS) -> None:
        self.options = [_read_option(each) for each in options]
        self.named_fields = {field for field, _ in self.options} - {METADATA, IGNORE}
        self._mapped: dict[str, list[str]] = {}
        for field, name in self.options:
            self._mapped.setdefault(plain(name), []).append(field)
        self._own = {plain(field): field for field in fields if field not in self.named_fields}
        self._has_id = "custom_id" in self.named_fields
        self.meanings = lru_cache(maxsize=256)(self._meanings)

    def giving_way(
        self, fields: Collection[str], *, kept: Iterable[str], dropped: Iterable[str]
    ) -> "Columns":
        """Return these columns for a file in which `fields` are filled from elsewhere."""
        others = Columns(fields=(field for field in self._own.values() if field not in fields))
        others._mapped = {name: [METADATA] for name in kept} | {name: [IGNORE] for name in dropped}
        others._mapped |= self._mapped
        others._has_id = self._has_id or "custom_id" in fields
        return others

    def is_mapped(self, name: str) -> bool:
        return plain(name) in self._mapped

    def fields_of(self, name: str) -> list[str]:
        """Return the fields that a column of this name fills; none if it is not known."""
        if plain(name) in self._mapped:
            return self._mapped[plain(name)]
        return [self._own[plain(name)]] if plain(name) in self._own else []

    def likely_fields(self, name: str) -> list[str]:
        """Also count its plain name, and any path that an option leads through it."""
        through = [field for field, path in self.options if column_of(path) == plain(name)]
        usual = field_of_plain_name().get(plain(name))
        return self.fields_of(name) or through or ([usual] if usual else [])

    def _meanings(self, names: tuple[str, ...]) -> list[tuple[str, str | None]]:
        """Pair each name with its field, or with None where it is kept as metadata."""
        found = {name: self.fields_of(name) for name in names}
        if not self._has_id and not any("custom_id" in fields for fields in found.values()):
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
        """Refuse a file that has nothing to judge."""
        if not any(OUTPUT_FIELDS.intersection(self.fields_of(name)) for name in names):
            hint = column_option("output", dict(self._look_alikes(names, ())).get("output", "NAME"))
            raise FileError(
                "No column is named `output`, or `output_a` and `output_b`. The columns are "
                f"{listed(names)}. Name what is to be judged, as in `{hint}`."
            )

    def doubts(self, names: Sequence[str], *, filled: Collection[str]) -> Iterator[str]:
        """Warn of unknown columns that look as if judges or reports were meant to use them."""
        alike = list(self._look_alikes(names, filled))
        if "candidates" in names:  # a file of requests, whose author will have meant the field
            alike += [(n, n) for n in names if n in _NEWER_FIELDS and not self.fields_of(n)]
        for field, name in alike:
            if field not in OUTPUT_FIELDS:
                yield (
                    f"The column {quoted(name)} is only kept as metadata. "
                    f"If it holds the {field}, add `{column_option(field, name)}`."
                )

    def _look_alikes(
        self, names: Sequence[str], filled: Collection[str]
    ) -> Iterator[tuple[str, str]]:
        known = {METADATA, *filled, *(field for name in names for field in self.fields_of(name))}
        missing = {plain(field): field for field in sorted(FIELDS) if field not in known}
        for name in names:
            if self.fields_of(name) or plain(name) in self._own or plain(name) in _FIELD_OF_OPTION:
                continue
            usual = field_of_plain_name().get(plain(name))
            alike = [
                field
                for field in missing.values()
                if plain(name) in _DOUBTFUL_NAMES.get(field, ())
                or (field == usual and field not in ("custom_id", "author"))
            ]
            typos = get_close_matches(plain(name), missing, n=1, cutoff=0.8)
            for field in alike or [missing[typo] for typo in typos if not usual]:
                yield field, name


def column_option(field: str, name: str) -> str:
    return option("--column", f"{field}={name}")


def _read_option(given: str) -> tuple[str, str]:
    field, _, name = given.partition("=")
    if not plain(name):
        raise FileError(f"`--column` takes FIELD=NAME, as in `output=answer`, not {quoted(given)}.")
    if plain(field) in _FIELD_OF_OPTION:
        return _FIELD_OF_OPTION[plain(field)], name
    if plain(name) in _FIELD_OF_OPTION:
        raise FileError(f"The field comes first: `{column_option(name, field)}`.")
    known = ", ".join(sorted({*NAMEABLE_FIELDS, IGNORE}))
    raise FileError(f"`--column` has no field {quoted(field)}. The fields are {known}.")
