"""Every error that Venire raises on purpose.

VenireError
├── ConfigError         the operator must fix something; start-up stops
├── ProblemError        a request failed; the caller gets a code
├── JudgeError          one call to one judge gave no answer
└── StoreError          Redis did not do what was asked
"""

from typing import Literal

from venire._schema.api.ballots import Ballot, FailureKind
from venire._schema.api.evaluation import Usage
from venire._schema.api.problem import Problem, RowCause, is_retryable, problem_of
from venire._schema.completion import Tokens

Retry = Literal["never", "later", "now"]

NOT_CALLED = "not called"  # how a failure's detail begins where no call went out


class VenireError(Exception):
    """The base of every error that Venire raises on purpose."""


class ConfigError(VenireError):
    """Names what is wrong, where, and how to fix it."""

    def __init__(self, key: str, fault: str, *, hint: str, source: str | None = None) -> None:
        place = ": ".join(part for part in (source, key) if part)
        super().__init__(f"{place}: {fault}. {hint}")
        self.key, self.fault, self.hint = key, fault, hint

    def within(self, table: str, *, source: str | None = None) -> "ConfigError":
        """Return the same error, placed in the table and the file that hold its key."""
        key = ".".join(part for part in (table, self.key) if part)
        return ConfigError(key, self.fault, hint=self.hint, source=source)


class ProblemError(VenireError):
    """A request got no evaluation. Branch on `code`, which is the API's.

    `detail` reaches callers and logs, so it never quotes caller text or a key.
    """

    def __init__(
        self,
        code: str,
        detail: str,
        *,
        field: str | None = None,
        limit: str | None = None,
        retry_after_seconds: float = 1,
        ballots: list[Ballot] | None = None,
        usage: Usage | None = None,
        causes: list[RowCause] | None = None,
        columns: list[str] | None = None,
    ) -> None:
        super().__init__(code, detail)  # both, or it could not be copied or pickled
        self.code, self.detail = code, detail
        self.field, self.limit = field, limit
        self.ballots, self.usage, self.causes = ballots, usage, causes
        self.columns = columns
        self.evaluation_id: str | None = None
        self.retryable = is_retryable(code)
        self.retry_after_seconds = retry_after_seconds

    def __str__(self) -> str:
        return self.detail

    @property
    def problem(self) -> Problem:
        """The document that HTTP sends and a batch stores."""
        return problem_of(
            self.code,
            self.detail,
            field=self.field,
            limit=self.limit,
            ballots=self.ballots,
            usage=self.usage,
            causes=self.causes,
            columns=self.columns,
            evaluation_id=self.evaluation_id,
        )


class JudgeError(VenireError):
    """`detail` is in our own words: a vendor's message may echo a key or the caller's text.

    `retry` is `later` for a passing fault, and `now` where the model has just learned to ask in
    another way. `rejected` marks an `unavailable` that the same call would meet again. `tokens` is
    what the vendor billed although it gave no answer.

    `said` is the vendor's message less its secrets, and `advice` names a setting that would help.
    They are for `venire doctor` alone, whose item is its own.
    """

    def __init__(
        self,
        kind: FailureKind,
        detail: str,
        *,
        retry: Retry = "never",
        retry_after_seconds: float | None = None,
        tokens: Tokens | None = None,
        rejected: bool = False,
        said: str = "",
        advice: str = "",
    ) -> None:
        super().__init__(f"{kind}: {detail}")
        self.kind: FailureKind = kind
        self.detail = detail
        self.retry: Retry = retry
        self.retry_after_seconds = retry_after_seconds
        self.tokens = tokens
        self.rejected = rejected
        self.said, self.advice = said, advice


class StoreError(VenireError):
    pass
