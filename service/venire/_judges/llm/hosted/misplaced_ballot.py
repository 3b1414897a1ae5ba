"""A ballot that a server put in a tool call or in its reasoning field, and not in the text."""

from msgspec.structs import replace

from venire._judges.llm.hosted.error_body import decode_document
from venire._judges.llm.hosted.formats import VendorAnswer

_TOOL_ENDINGS = frozenset({"tool_calls", "function_call", "tool_use"})


def with_ballot_as_text(answer: VendorAnswer) -> VendorAnswer:
    """Only a reply that ended by itself counts: in one that was cut off, all may be a draft."""
    if answer.failure and answer.ending not in _TOOL_ENDINGS:
        return answer
    # Beside an object in the text, nothing says which of the two is the last word.
    if answer.tool_inputs and "{" not in answer.text:
        return replace(answer, text="\n".join(answer.tool_inputs), failure=None, positions=[])
    # Reasoning with anything besides one object is thinking, and its objects are drafts.
    if not answer.text.strip() and isinstance(decode_document(answer.reasoning), dict):
        return replace(answer, text=answer.reasoning, positions=[])
    return answer
