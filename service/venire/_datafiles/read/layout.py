"""How one file's records become fields, once it is known where each field is."""

from collections.abc import Mapping
from typing import Any

import msgspec

from venire._datafiles.read.chats import is_chat, messages_in, parsed
from venire._datafiles.read.columns import (
    FIELDS,
    IGNORE,
    METADATA,
    NAMEABLE_FIELDS,
    OUTPUT_FIELDS,
    Columns,
)
from venire._datafiles.read.exported import is_exported_history
from venire._datafiles.read.file_record import NoAnswerError, RowError, quoted
from venire._datafiles.read.frames import NOT_JSON
from venire._datafiles.read.options import ReadOptions
from venire._datafiles.read.paths import is_empty, plain, value_at
from venire._datafiles.read.recognition import Recognition
from venire._datafiles.read.results import is_results, request_in
from venire._datafiles.read.rows import Fields, fields_of
from venire._datafiles.read.shapes import ERROR, first_filled
from venire._datafiles.read.steps import as_json_text
from venire._datafiles.read.survey import Survey
from venire._schema.config.tables import LimitsConfig

_MAY_BE_CHAT = frozenset({"input", "reference", *OUTPUT_FIELDS} - {"candidates"})
_MAX_METADATA_BYTES = LimitsConfig().max_metadata_bytes
_LONGEST_ERROR_CHARACTERS = 300


def layout_of(survey: Survey, options: ReadOptions) -> "Layout | ResultsLayout":
    """Raise `FileError` where the file has nothing to judge, or can be read in two ways."""
    if is_results(survey.names):
        return ResultsLayout(options)
    return Layout(survey, options)


class Layout:
    def __init__(self, survey: Survey, options: ReadOptions) -> None:
        self._by, self._defaults = options.by_columns, options.defaults
        names = list(survey.names)
        # History's rows are requests as they were judged, to be read exactly as they stand.
        self._is_exact = is_exported_history(next(survey.rows(), {}))
        given = Columns(options.columns, fields=NAMEABLE_FIELDS if self._is_exact else FIELDS)
        found = Recognition(survey, given)
        self._sources, used = found.sources, found.used
        self.shape = found.shape.name if found.shape else None
        bulky = set(map(plain, found.shape.leaves_out)) if found.shape else set()
        # A column that gave its own field a value has no other name to stay under.
        spent = {key for key, fields in used.items() if key in map(plain, fields)}
        self._columns = given.giving_way(
            self._sources,
            kept=used.keys() - spent,
            dropped=(spent | bulky) - set(map(plain, self._by)),
        )
        self._copies = {name for name in names if plain(name) in used}
        if names and not OUTPUT_FIELDS & self._sources.keys():
            self._columns.check(names)
        found.refuse_shown_labels()
        found.refuse_labels_as_references()
        if not options.defaults.keys() & {"labels", "scale", "pass_mark", "calibration"}:
            found.refuse_gold_labels()
        direct = {f: [n] for n, f in self._columns.meanings(tuple(names)) if f in NAMEABLE_FIELDS}
        paths = direct | {field: found.paths_of(field) for field in self._sources}
        self.columns = {f: paths[f] for f in NAMEABLE_FIELDS if paths.get(f) and f != METADATA}
        self.left_out = [
            name
            for name in names
            if self._columns.fields_of(name) == [IGNORE] and plain(name) not in used
        ]
        self.doubts = list(self._columns.doubts(names, filled=self.columns))
        self._chats = {f for f in _MAY_BE_CHAT & self.columns.keys() if self._is_chats(f, survey)}

    def fields_of(self, cells: Mapping[str, Any]) -> Fields:
        picked = {field: first_filled(sources, cells) for field, sources in self._sources.items()}
        error = picked.pop(ERROR, None)
        is_unanswered = all(picked[field] is None for field in OUTPUT_FIELDS & picked.keys())
        picked |= {f"{METADATA}.{path}": value_at(cells, path) for path in self._by if "." in path}
        fields = fields_of(cells, self._columns, by=self._by, picked=picked)
        if not is_empty(error) or (is_unanswered and ERROR in self._sources):
            cause = "" if is_empty(error) else as_json_text(error)[:_LONGEST_ERROR_CHARACTERS]
            raise NoAnswerError(f"The file records a call that gave no answer. {cause}", fields)
        if self._is_exact:
            return fields
        for field in self._chats & fields.keys():
            fields[field] = parsed(fields[field])
        _check_types(fields, self.columns)
        has_claims = _asks_for_claims({**self._defaults, **fields})
        _make_showable(fields, keeps_ids=has_claims)
        if has_claims and "context" not in self._defaults:
            if "context" not in self.columns:
                raise RowError("Claims are checked against a context. Add `--column context=NAME`.")
            fields.setdefault("context", [])  # an empty cell: the search found nothing
        self._trim(fields.get(METADATA, {}))
        return fields

    def _is_chats(self, field: str, survey: Survey) -> bool:
        """One answer that happens to spell a message is text, so every cell must be one."""
        sources, name = self._sources.get(field), self.columns[field][0]
        for cells in survey.rows():
            try:
                value = first_filled(sources, cells) if sources else cells.get(name)
            except RowError:
                continue
            if not is_empty(value) and not is_chat(parsed(value)):
                return False
        return True

    def _trim(self, metadata: Fields) -> None:
        """A tool's own records, and copies kept for `--by`, must not put a row over the limit."""
        if not (self.shape or self._copies) or _size(metadata) <= _MAX_METADATA_BYTES:
            return
        kept = [n for n in metadata if n not in self._by and (self.shape or n in self._copies)]
        for name in sorted(kept, key=lambda name: _size(metadata[name]), reverse=True):
            if _size(metadata) > _MAX_METADATA_BYTES:
                del metadata[name]


class ResultsLayout:
    """A file that `--output` wrote gives back the requests that were judged."""

    shape = "Venire's results"

    def __init__(self, options: ReadOptions) -> None:
        self._by = options.by_columns
        self._columns = Columns(options.columns, fields=NAMEABLE_FIELDS)
        self.columns: dict[str, list[str]] = {}
        self.left_out = ["status", "verdict", "ballots"]
        self.doubts: list[str] = []

    def fields_of(self, cells: Mapping[str, Any]) -> Fields:
        request = request_in(cells)
        fields = fields_of(request, self._columns, by=self._by)
        if "candidates" not in fields:
            raise NoAnswerError("The file holds no output for this row.", fields)
        for name, field in self._columns.meanings(tuple(request)):
            if field not in (None, METADATA, IGNORE) and field in fields:
                self.columns.setdefault("output" if field == "candidates" else str(field), [name])
        return fields


def _size(value: object) -> int:
    return len(msgspec.json.encode(value))


def _check_types(fields: Fields, columns: Mapping[str, list[str]]) -> None:
    for field, value in fields.items():
        if isinstance(value, dict) and NOT_JSON in value:
            name = quoted(columns.get(field, [field])[0])
            raise RowError(f"{name} holds a {value[NOT_JSON]} value that is not text or JSON.")
    for key, value in (metadata := fields.get(METADATA, {})).items():
        if isinstance(value, dict) and NOT_JSON in value:
            metadata[key] = f"<{value[NOT_JSON]}>"


def _asks_for_claims(request: Fields) -> bool:
    criteria = given if isinstance(given := request.get("checklist"), list) else []
    return any(isinstance(each, dict) and each.get("claims") for each in (request, *criteria))


def _make_showable(fields: Fields, *, keeps_ids: bool) -> None:
    """The API takes text or messages as an input, and text as context. Show the rest as JSON."""
    if isinstance(given := fields.get("input"), dict | list) and given != []:
        is_transcript = isinstance(given, list) and any(
            isinstance(each, dict) and "role" in each for each in given
        )
        fields["input"] = given if is_transcript else messages_in(given) or as_json_text(given)
    if keeps_ids and isinstance(listed := parsed(fields.get("context")), list):
        fields["context"] = listed  # a cell that spells its passages
    if isinstance(context := fields.get("context"), list):
        read = _passage_with_id if keeps_ids else _passage
        fields["context"] = [read(each) for each in context if each is not None]
    elif context is not None:
        fields["context"] = as_json_text(context)


def _passage_with_id(value: object) -> object:
    """Only for claims, whose evidence names it. Other requests show such an object as JSON."""
    match value:
        case {"text": str(text), **rest} if rest.keys() <= {"id"}:
            return {"text": text, "id": rest.get("id")}
        case {"id": str() | int() as id}:
            return {"text": _passage(value), "id": id}
    return _passage(value)


def _passage(value: object) -> str:
    if isinstance(value, dict) and isinstance(text := value.get("page_content"), str):
        return text  # a LangChain document
    return as_json_text(value)
