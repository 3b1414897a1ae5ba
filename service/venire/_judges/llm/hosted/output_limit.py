"""What a server's rejections have shown about the output limit that it takes."""

from msgspec import Struct
from msgspec.structs import replace

from venire._judges.llm.hosted.context_window import LEAST_ROOM_TOKENS, prompt_estimate
from venire._judges.llm.hosted.error_body import VendorErrorBody
from venire._judges.llm.hosted.wordings import wordings
from venire._schema.completion import Prompt

# In a context far larger than the limit, it is the item that does not fit.
_MOST_LIMITS_IN_CONTEXT = 4
_BLIND_STEP = 4  # by which a limit is divided where the server gives no number


class OutputLimit(Struct, frozen=True, kw_only=True):
    """It holds facts about the server, so that one long item lowers no other item's limit."""

    cap_tokens: int | None = None
    context_tokens: int | None = None

    def for_prompt(self, prompt: Prompt, *, wanted_tokens: int) -> int:
        """Where there may be no room, the least is asked for, and the server decides."""
        limit = min(wanted_tokens, self.cap_tokens or wanted_tokens)
        if self.context_tokens is None:
            return limit
        return min(limit, max(LEAST_ROOM_TOKENS, self.context_tokens - prompt_estimate(prompt)))

    def after_rejection(
        self, error_body: VendorErrorBody, prompt: Prompt, *, sent_tokens: int
    ) -> "OutputLimit":
        if error_body.echoes_request:
            return self
        known = wordings().step_down
        names_limit, estimate = error_body.says(*known.names_the_limit), prompt_estimate(prompt)
        if context := error_body.number(*known.before_context):
            is_small = LEAST_ROOM_TOKENS < context <= _MOST_LIMITS_IN_CONTEXT * sent_tokens
            limit_to_blame = names_limit or estimate + LEAST_ROOM_TOKENS <= context
            return replace(self, context_tokens=context) if is_small and limit_to_blame else self
        if not (names_limit and error_body.says(*known.too_high)):
            return self
        cap = error_body.number(*known.before_cap)
        if cap is None and estimate < sent_tokens // 2:  # else the item may be to blame
            cap = sent_tokens // _BLIND_STEP
        if cap is None or not LEAST_ROOM_TOKENS <= cap < (self.cap_tokens or sent_tokens):
            return self
        return replace(self, cap_tokens=cap)
