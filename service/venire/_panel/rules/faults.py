"""Why a rule can be neither passed nor failed."""


class BadRuleError(Exception):
    """The pattern or the schema is at fault. The message quotes neither."""


class TooMuchWorkError(Exception):
    """Deciding the rule on this output would pass a limit."""
