"""A caller's regular expression, run by RE2 in linear time."""

from typing import Any

import re2  # type: ignore[import-untyped]  # it ships no stubs

from venire._panel.rules.faults import BadRuleError, TooMuchWorkError

_MAX_CHARACTERS = 10_000
# A search cannot be interrupted. At worst it takes a step for each instruction at each byte.
_MAX_STEPS = 500_000_000

_OPTIONS = re2.Options()
_OPTIONS.log_errors = False  # it would write the pattern to standard error
_OPTIONS.never_capture = True
_OPTIONS.max_mem = 2 * 2**20  # for each of the 128 patterns that `re2` keeps


def compiled(pattern: str) -> Any:
    if len(pattern) > _MAX_CHARACTERS:
        raise BadRuleError(f"A pattern may have up to {_MAX_CHARACTERS:,} characters.")
    try:
        return re2.compile(pattern.encode(), _OPTIONS)
    except re2.error as error:
        cause = error.args[0].partition(b":")[0].decode()  # the rest quotes the pattern
        raise BadRuleError(
            f"A pattern is not valid: {cause}. "
            "Patterns are in RE2's syntax, which has no lookaround and no backreferences."
        ) from None


def is_found(pattern: str, text: str) -> bool:
    program, data = compiled(pattern), text.encode()
    if program.programsize * len(data) > _MAX_STEPS:
        raise TooMuchWorkError("The pattern is too large for so long a text. Use fewer repeats.")
    return program.search(data) is not None
