"""Models: which parameters each accepts, from the operator's profiles and then from ours."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files

import msgspec
from msgspec import structs

from venire._schema.config.tables import ProfileConfig
from venire._schema.errors import ConfigError

_BEDROCK_MAKER = re.compile(r"^(?:[a-z-]+\.)+(?=[a-z])")  # as in `us.anthropic.`


def profile_of(model: str, own: Iterable[ProfileConfig] = ()) -> ProfileConfig:
    """Each field comes from the first of `own` that matches and states it, else from ours."""
    whole = model.lower()
    name = _BEDROCK_MAKER.sub("", whole.rpartition("/")[2].removeprefix("ft:"))
    layers = [
        each for each in own if any(re.match(each.pattern, n, re.IGNORECASE) for n in (whole, name))
    ]
    layers += [each for each in _built_in() if re.match(each.pattern, name)][:1]
    stated = {
        field: value
        for layer in reversed(layers)
        for field, value in structs.asdict(layer).items()
        if value is not None
    }
    return structs.replace(ProfileConfig(pattern=""), **stated)


def check_profiles(profiles: Mapping[str, ProfileConfig]) -> None:
    for name, profile in profiles.items():
        try:
            re.compile(profile.pattern)
        except (re.error, OverflowError) as error:
            raise ConfigError(
                f"profiles.{name}.pattern",
                f"is not a regular expression ({error})",
                hint="Write how the models' names begin, like 'gpt-7'.",
            ) from None


@cache
def _built_in() -> list[ProfileConfig]:
    toml = files(__package__).joinpath("profiles.toml").read_bytes()
    return msgspec.toml.decode(toml, type=dict[str, list[ProfileConfig]])["profiles"]
