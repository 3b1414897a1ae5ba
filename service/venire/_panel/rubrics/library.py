"""Finds a rubric by `name` or `name@version`."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import msgspec

from venire._schema.api.rubric import Rubric, RubricText
from venire._schema.errors import ConfigError, ProblemError
from venire._schema.validation import suggestion

_REFERENCE = re.compile(r"(?P<name>[a-z][a-z0-9_-]{0,63})(?:@(?P<version>[1-9][0-9]{0,8}))?")


class Library:
    def __init__(self, own: Mapping[str, RubricText]) -> None:
        """An operator's name hides the built-in one, so a new built-in never replaces theirs."""
        source = files(__package__).joinpath("built_in.toml").read_bytes()
        built_in = msgspec.toml.decode(source, type=dict[str, RubricText])
        self._versions = _by_name(built_in, built_in=True) | _by_name(own, built_in=False)

    @property
    def rubrics(self) -> list[Rubric]:
        return [
            versions[number]
            for _, versions in sorted(self._versions.items())
            for number in sorted(versions)
        ]

    def find(self, reference: str, *, field: str = "rubric") -> Rubric:
        """A bare name means its latest version."""
        name, at, number = reference.partition("@")
        if name not in self._versions:
            hint = suggestion(name, sorted(self._versions))
            detail = f"No such rubric. {hint} Free text belongs in `criteria`."
            raise ProblemError("unknown_rubric", detail, field=field)
        versions = self._versions[name]
        found = next((v for v in versions if str(v) == number), None) if at else max(versions)
        if found is None:
            known = ", ".join(map(str, sorted(versions)))
            detail = f"The rubric `{name}` has no such version. It has: {known}."
            raise ProblemError("unknown_rubric", detail, field=field)
        return versions[found]


@cache
def built_in_library() -> Library:
    return Library({})


def _by_name(texts: Mapping[str, RubricText], *, built_in: bool) -> dict[str, dict[int, Rubric]]:
    by_name: dict[str, dict[int, Rubric]] = {}
    for reference, text in texts.items():
        key = f"rubrics.{reference}"
        if not (match := _REFERENCE.fullmatch(reference)):
            hint = 'Use small letters, digits, _ and -, with an optional version: "tone@2".'
            raise ConfigError(key, "is not a rubric's name", hint=hint)
        if len(text.levels) == 1:
            raise ConfigError(f"{key}.levels", "has one level", hint="Give two or more, or none.")
        name, version = match["name"], int(match["version"] or 1)
        if version in by_name.setdefault(name, {}):
            raise ConfigError(key, f"is a second version {version}", hint="Give it a new number.")
        fields = {field: getattr(text, field) for field in RubricText.__struct_fields__}
        by_name[name][version] = Rubric(**fields, name=name, version=version, built_in=built_in)
    return by_name
