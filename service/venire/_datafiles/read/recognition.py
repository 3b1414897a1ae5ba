"""Finds where each field is in a file: from the options, then its shape, then plain names."""

import re
from collections.abc import Iterable
from contextlib import suppress

from venire._datafiles.read.cells import label_key, read_side
from venire._datafiles.read.columns import (
    AUTHOR_OF_OUTPUT,
    IGNORE,
    METADATA,
    NAMEABLE_FIELDS,
    OUTPUT_FIELDS,
    Columns,
    column_option,
)
from venire._datafiles.read.file_record import FileError, RowError, listed, quoted
from venire._datafiles.read.paths import column_of, is_empty, plain, value_at
from venire._datafiles.read.shapes import (
    ERROR,
    FileShape,
    Source,
    field_of_plain_name,
    known_shapes,
)
from venire._datafiles.read.survey import Survey

Sources = dict[str, list[Source]]

SHOWN_FIELDS = frozenset({*OUTPUT_FIELDS, "input", "reference", "context", "criteria", "persona"})

_ABOUT_OUTPUTS = frozenset({*OUTPUT_FIELDS, *AUTHOR_OF_OUTPUT.values(), "label", ERROR})
_LABELS_OF_PAIRS = frozenset({"winner", "preference", "preferred"})
_VERDICTS = frozenset(
    {"pass", "fail", "correct", "incorrect", "good", "bad", "yes", "no", "true", "false", "0", "1"}
)
_FIRST_WORD = re.compile(r"\W*(\w*)")


class Recognition:
    """`sources` has the fields that are not simply the column of their own name."""

    def __init__(self, survey: Survey, columns: Columns) -> None:
        self.shape: FileShape | None = None
        self.sources: Sources = {}
        self._survey, self._columns = survey, columns
        self._free = {plain(name): name for name in survey.names if not columns.is_mapped(name)}
        self._has_own_output = bool(self._filled() & OUTPUT_FIELDS)
        self._take_paths()
        self._take_shape()
        self._take_plain_names()

    @property
    def used(self) -> dict[str, set[str]]:
        """The fields that each column feeds, by its plain name."""
        used: dict[str, set[str]] = {}
        for field, sources in self.sources.items():
            for path in (path for source in sources for path in source.paths):
                for name in [name for name in self._survey.names if _feeds(name, path)]:
                    used.setdefault(plain(name), set()).add(field)
        return used

    def paths_of(self, field: str) -> list[str]:
        """As the file spells them, and only those that it has."""
        if field not in self.sources:
            return [n for n in self._survey.names if field in self._columns.fields_of(n)][:1]
        spelled = {plain(name): name for name in self._survey.names}
        paths = dict.fromkeys(path for source in self.sources[field] for path in source.paths)
        return [spelled.get(plain(path), path) for path in paths if self._is_there(path)]

    def refuse_shown_labels(self) -> None:
        if "label" not in self._columns.named_fields:
            return  # a shape's own label is never shown, but may be which side is `chosen`
        for label in self.paths_of("label"):
            for field in sorted(SHOWN_FIELDS):
                for path in self.paths_of(field):
                    if f"{plain(label)}.".startswith(f"{plain(path)}."):
                        raise FileError(
                            f"The label, {quoted(label)}, is within the {field}, so judges would "
                            f"see it. Name a narrower part with `--column {field}=PATH`."
                        )

    def refuse_gold_labels(self) -> None:
        """Where outputs and labels are the same few words, `label` may be the gold answer."""
        if "label" in self._columns.named_fields or "label" in self.used:
            return
        labels, outputs = self.paths_of("label"), self.paths_of("output")
        if not (labels and outputs) or "reference" in self._filled():
            return
        if any(field in self._filled() for field in ("labels", "scale", "task", "pass_mark")):
            return
        pairs = [
            (self._as_answer(value_at(cells, outputs[0])), self._as_answer(label))
            for cells in self._survey.sample()
            if not is_empty(label := value_at(cells, labels[0]))
        ]
        words = {label for _, label in pairs} - {"pass", "fail", ""}
        if 2 * sum(output in words for output, _ in pairs) > len(pairs):
            raise FileError(
                f"The outputs are the same words as {quoted(labels[0])}, which could be the gold "
                f"answer or a verdict on the output. Add `{column_option('reference', labels[0])}` "
                f"for the first, or `{column_option('label', labels[0])}` for the second."
            )

    def refuse_labels_as_references(self) -> None:
        """`gold` or `ground_truth` may hold the true verdict, which no judge may see."""
        filled, names = self._filled(), self.paths_of("reference")
        is_inferred = "reference" in self.sources.keys() - self._columns.named_fields
        if not (is_inferred and names) or "label" in filled:
            return
        if self.shape and "reference" in self.shape.fields:
            return
        values = (value_at(cells, names[0]) for cells in self._survey.sample())
        words = {label_key(value) for value in values if not is_empty(value)}
        if outputs := self.paths_of("output"):
            said = (self._as_answer(value_at(row, outputs[0])) for row in self._survey.sample())
            are_labels = words <= _VERDICTS and words.isdisjoint(said)
        else:
            are_labels = set(map(read_side, words)) <= {"a", "b", "tie", "0", "1", "2"}
        if words and are_labels:
            raise FileError(
                f"{quoted(names[0])} could be the gold answer, which judges see, or a verdict, "
                f"which they must not. Add `{column_option('reference', names[0])}` for the "
                f"first, or `{column_option('label', names[0])}` for the second."
            )

    def _as_answer(self, value: object) -> str:
        text = str(value).strip().casefold().removesuffix(".0").rstrip(".!")
        first = _FIRST_WORD.match(text)
        is_loose = first and not self._has_own_output and first[1] in ("yes", "no", "true", "false")
        return first[1] if first and is_loose else text

    def _is_there(self, path: str) -> bool:
        if any(plain(name) == plain(path) for name in self._survey.names):
            return True
        return any(_feeds(name, path) for name in self._survey.names) and self._survey.has(path)

    def _filled(self) -> set[str]:
        used = self.used
        own = (self._columns.fields_of(n) for n in self._survey.names if plain(n) not in used)
        return {*self.sources, *self._columns.named_fields, *(f for each in own for f in each)}

    def _take_paths(self) -> None:
        present = set(map(plain, self._survey.names))
        for field, path in self._columns.options if present else ():
            if plain(path) in present:
                continue
            if not any(value_at(cells, path) is not None for cells in self._survey.rows()):
                names = listed(list(self._survey.names))
                raise FileError(f"`--column` names {quoted(path)}, but the columns are {names}.")
            if field != IGNORE:
                key = f"{METADATA}.{path}" if field == METADATA else field
                self.sources[key] = [Source((path,))]

    def _take_shape(self) -> None:
        self.shape = shape = next(filter(self._fits, known_shapes().shapes), None)
        if shape is None:
            return
        own = {column_of(p) for each in shape.sources.values() for s in each for p in s.paths}
        others = [name for key, name in self._free.items() if column_of(key) not in own]
        taken = {*self._columns.named_fields}
        taken |= {field for name in others for field in self._columns.fields_of(name)}
        likely = {field for name in others for field in self._columns.likely_fields(name)}
        if OUTPUT_FIELDS & (taken | likely if shape.gives_way else taken):
            taken |= _ABOUT_OUTPUTS
        for field, sources in shape.sources.items():
            usable = [each for each in map(self._without_mapped, sources) if each]
            if usable and field not in taken and field in (*NAMEABLE_FIELDS, ERROR):
                self.sources[field] = usable
        if not self.sources.keys() & shape.fields.keys():
            self.shape = None

    def _fits(self, shape: FileShape) -> bool:
        starts = {column_of(name) for name in self._survey.names}
        return shape.columns_needed <= starts and all(map(self._is_met, shape.marks))

    def _is_met(self, mark: Source) -> bool:
        for cells in self._survey.sample():
            with suppress(RowError):
                if mark.value_in(cells) is not None:
                    return True
        return False

    def _without_mapped(self, source: Source) -> Source | None:
        """A column to which an option gives another meaning is not the shape's to use."""

        def is_usable(path: str) -> bool:
            meanings = set(self._columns.fields_of(path)) if self._columns.is_mapped(path) else ()
            return not meanings or bool(OUTPUT_FIELDS.intersection(meanings))

        paths = tuple(path if is_usable(path) else "\0" for path in source.paths)
        starts = {column_of(name) for name in self._survey.names}
        is_present = any(column_of(path) in starts for path in paths)
        return source._replace(paths=paths) if is_present else None

    def _take_plain_names(self) -> None:
        used, filled = self.used, self._filled()
        found: dict[str, list[str]] = {}
        for key, field in field_of_plain_name().items():
            if key in self._free and key not in used and self._is_filled(self._free[key], field):
                found.setdefault(field, []).append(self._free[key])
        if filled & OUTPUT_FIELDS:
            found = {f: names for f, names in found.items() if f not in OUTPUT_FIELDS}
        self._refuse_zeroth(found.get("output_a", []))
        self._settle_answer(found, has_reference="reference" in filled)
        for field in self._out_of_place(filled | found.keys()):
            found.pop(field, None)
        for field, names in found.items():
            if field not in filled:
                self._refuse_rivals(field, names)
                self.sources[field] = [Source((name,)) for name in names]

    def _refuse_zeroth(self, firsts: list[str]) -> None:
        for name in firsts:
            if zeroth := self._free.get(plain(name).removesuffix("1") + "0"):
                sides = f"{column_option('output_a', zeroth)} {column_option('output_b', name)}"
                raise FileError(f"The outputs are numbered from 0. Name each, as in `{sides}`.")

    def _is_filled(self, name: str, field: str) -> bool:
        values = (cells.get(name) for cells in self._survey.rows())
        value = next((each for each in values if not is_empty(each)), None)
        if field in SHOWN_FIELDS:
            return value is not None or field in OUTPUT_FIELDS
        return isinstance(value, str | int | float)

    def _settle_answer(self, found: dict[str, list[str]], *, has_reference: bool) -> None:
        outputs = found.get("output", [])
        answer = next((name for name in outputs if plain(name) == "answer"), None)
        others = [name for name in outputs if name != answer]
        if "output_a" in found and "output_b" in found:
            found.pop("output", None)
        if answer is None or len(others) != 1 or has_reference or "reference" in found:
            return
        if plain(others[0]) not in map(plain, known_shapes().plainly_generated):
            gold = f"{column_option('output', others[0])} {column_option('reference', answer)}"
            raise FileError(
                f"Either {quoted(others[0])} or {quoted(answer)} could be the output. If the "
                f"second is the gold answer, add `{gold}`. Else name the output alone."
            )
        found["output"], found["reference"] = others, [answer]

    def _out_of_place(self, fields: set[str]) -> Iterable[str]:
        is_pair = {"output_a", "output_b"} <= fields
        yield from (author for side, author in AUTHOR_OF_OUTPUT.items() if side not in fields)
        if not is_pair:
            yield from (*OUTPUT_FIELDS - {"output"}, "author_a", "author_b")
            if self._free.keys() & _LABELS_OF_PAIRS:
                yield "label"
        # Options may have swapped the sides, and a file in Venire's own names keeps its meaning.
        if self._columns.named_fields & OUTPUT_FIELDS:
            yield from ("author_a", "author_b")
        if self._has_own_output:
            yield from ("label", "custom_id")
            if self.shape is None and "input" in self._free:
                yield "author"  # it would change who may judge
        if "id" in self._free:
            yield "custom_id"

    def _refuse_rivals(self, field: str, names: list[str]) -> None:
        """Names may differ from row to row, but one row must not give a field two values."""
        if len(names) < 2 or field not in (*SHOWN_FIELDS, "label"):
            return
        for cells in self._survey.rows():
            values = [cells[name] for name in names if not is_empty(cells.get(name))]
            if any(value != values[0] for value in values):
                raise FileError(
                    f"Any of {listed(names)} could be the {field}. "
                    f"Say which, as in `{column_option(field, names[0])}`."
                )


def _feeds(name: str, path: str) -> bool:
    """Whether the path leads into this column, or to columns that were flattened from one."""
    column, wanted = f"{plain(name)}.", f"{plain(path).replace('[', '.')}."
    return wanted.startswith(column) or column.startswith(wanted)
