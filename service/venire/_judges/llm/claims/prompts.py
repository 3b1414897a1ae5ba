"""Prompts about claims. Up to the end of the context, each is the same for every answer."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import get_args

import msgspec

from venire._judges.llm.prompts import (
    BRIEF_SYSTEM,
    GROUND_RULES,
    ON_IMAGES,
    object_of,
    tagged_sections,
    unused_mark,
)
from venire._judges.llm.sections import Section, as_passage, images_in
from venire._panel.claims.answer import Claim
from venire._panel.item.item import IS_SUPPORTED, Item
from venire._panel.tasks.check import Check
from venire._panel.tasks.task import CANNOT_JUDGE
from venire._schema.api.claims import ClaimVerdict
from venire._schema.completion import CompactPrompt, Prompt

_DUTY = """\
The response has been split into sentences, which follow it in the sections claim_1, claim_2 and \
so on. Rule on each one, reading it as part of the response, so that words such as "it" keep their \
meaning. Only the context sections can support a claim: not the input, and not what you know. \
They may be just a part of the sources. The criteria may say more on what counts as support.
- "supported": the context states all that the sentence asserts, or it plainly follows.
- "unsupported": some of it contradicts the context or is missing from it, even if it is true.
- "no_claim": it asserts nothing that needs a source, as with a greeting, a heading, a question, \
or a remark that the context gives no answer.
- "cannot_judge": only if you cannot tell.

Reply with one JSON object and nothing else, with one entry for each claim section:
{"claims": [{"claim": <its number>, "evidence": [<quotation>, ...], "justification": <text>, \
"verdict": <"supported", "unsupported", "no_claim" or "cannot_judge">, \
"confidence": <number>}, ...]}
Copy each quotation word for word from one context section, and keep it to a sentence. A \
supported claim needs at least one. For an unsupported claim, quote what contradicts it, if \
anything does. The justification is a few words. The confidence is a whole number from 0 to 100: \
how likely your answer is right, where 50 or less is a guess."""
_CLOSING_LINE = "The material ends here. Reply with the JSON object, for claims {} to {}."
_EMPTY_CONTEXT = "(The context is empty, so it supports nothing.)"
_EARLIER_CLAIMS = 2
_ASKS_FOR_SUPPORT = "According to the context alone, is the sentence true? Answer Yes or No."
_ASKS_FOR_A_FACT = (
    "Does the sentence give any information about a person, a thing or an event, whether true or "
    "false? Answer Yes or No."
)
# A list, and not a key for each claim: vendors cache a prompt only under an unchanged schema.
_ENTRY = {
    "claim": {"type": "integer"},
    "evidence": {"type": "array", "items": {"type": "string"}},
    "justification": {"type": "string"},
    "verdict": {"type": "string", "enum": [*get_args(ClaimVerdict), CANNOT_JUDGE]},
    "confidence": {"type": "integer"},
}
_SCHEMA = object_of({"claims": {"type": "array", "items": object_of(_ENTRY)}})


def prompt_for_claims(item: Item, passages: Sequence[str], claims: Mapping[int, Claim]) -> Prompt:
    """Ask about these claims, by their numbers in the whole answer."""
    rest: list[Section] = [
        ("criteria", as_passage(item.criteria)),
        *([("input", item.input)] if item.input else []),
        ("response", item.outputs[0]),
        *((f"claim_{number}", as_passage(claim.shown)) for number, claim in claims.items()),
    ]
    mark, context, others = _lay_out(passages, rest, mark_length=16)
    opening = f"Code: {mark}\n\n{context}\n"
    return Prompt(
        system=f"{GROUND_RULES}{ON_IMAGES * bool(item.images)}\n\n{_DUTY}",
        user=f"{opening}{others}\n\n{_CLOSING_LINE.format(min(claims), max(claims))}",
        schema=_SCHEMA,
        images=images_in(item, rest),
        recurring_characters=len(opening),
    )


def brief_prompt_for_support(
    item: Item, passages: Sequence[str], claims: Sequence[Claim], index: int
) -> Prompt:
    """A small model takes the whole answer for a source, so it sees only what came just before."""
    earlier = " ".join(each.shown for each in claims[max(0, index - _EARLIER_CLAIMS) : index])
    rest: list[Section] = [
        *([("criteria", as_passage(item.criteria))] if item.criteria != IS_SUPPORTED else []),
        *([("input", item.input)] if item.input else []),
        *([("said_before", as_passage(earlier))] if earlier else []),
        ("sentence", as_passage(claims[index].shown)),
    ]
    _, context, others = _lay_out(passages, rest, mark_length=4)
    return _brief(f"{context}\n{others}\n\n{_ASKS_FOR_SUPPORT}", breaks=(len(context) + 1,))


def brief_prompt_for_need(claim: Claim) -> Prompt:
    """Ask whether a sentence needs support. A small model cannot weigh both questions at once."""
    _, _, sentence = _lay_out((), [("sentence", as_passage(claim.shown))], mark_length=4)
    return _brief(f"{sentence}\n\n{_ASKS_FOR_A_FACT}")


def wording_of_claims() -> str:
    return _DUTY + _CLOSING_LINE + _EMPTY_CONTEXT + _ASKS_FOR_SUPPORT + _ASKS_FOR_A_FACT


def _brief(user: str, *, breaks: tuple[int, ...] = ()) -> Prompt:
    return CompactPrompt(
        system=BRIEF_SYSTEM, user=user, choices=Check.wording.choices, breaks=breaks, explains=True
    )


def _lay_out(
    passages: Sequence[str], rest: list[Section], *, mark_length: int
) -> tuple[str, str, str]:
    """The code comes from the context alone, unless the rest happens to hold it."""
    context = [("context", as_passage(each)) for each in passages or [_EMPTY_CONTEXT]]
    digest = hashlib.sha256(msgspec.msgpack.encode(passages)).digest()
    mark = unused_mark(digest, [*context, *rest], length=mark_length)
    return mark, "".join(tagged_sections(context, mark)), "".join(tagged_sections(rest, mark))
