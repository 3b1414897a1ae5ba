"""Which database holds history."""

from pathlib import Path
from typing import TypeVar

from venire._schema.errors import ConfigError, ProblemError

_T = TypeVar("_T")
_SCHEMES = {
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "sqlite": "sqlite",
}
URL_HINT = (
    "Use postgresql://USER:PASSWORD@HOST/DATABASE, with special characters percent-encoded, or "
    "sqlite:///FILE. If the variable is another program's, set `enabled = false` in [history]."
)


def database_url(given: str | None, *, data_dir: Path | None) -> str | Path | None:
    """Return SQLAlchemy's URL, or a file in `data_dir`, or None where there is no database."""
    if given is None:
        return data_dir / "history" / "history.sqlite3" if data_dir else None
    scheme, _, rest = given.partition("://")
    if not (known := _SCHEMES.get(scheme.partition("+")[0])):
        raise ConfigError("DATABASE_URL", "names neither PostgreSQL nor SQLite", hint=URL_HINT)
    return f"{known}://{rest}"


def required(part: _T | None) -> _T:
    """For anything that exists only where history is on."""
    if part is not None:
        return part
    raise ProblemError(
        "history_disabled",
        "This needs history, which is off. Set DATABASE_URL to postgresql://… or sqlite:///…, and "
        "leave `enabled` on in [history].",
    )
