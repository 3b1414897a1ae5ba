"""A scripted judge of claims. It supports a sentence that stands in its context word for word."""

import re

from tests.support.scripted_vendor import Reply

_SECTION = re.compile(r"(?s)<(context|claim_\d+) (\w+)>\n(.*?)\n</\1 \2>")


def entries_for(call):
    found = _SECTION.findall(call.user)
    context = "\n".join(text for name, _, text in found if name == "context")
    return [
        {
            "claim": int(name.removeprefix("claim_")),
            "evidence": [text] if text in context else [],
            "justification": "By its words.",
            "verdict": _verdict(text, context),
            "confidence": 55 if "maybe" in text.lower() else 90,
        }
        for name, _, text in found
        if name != "context"
    ]


def word_for_word(call):
    entries = entries_for(call)
    return Reply({"claims": entries}) if entries else Reply()


def _verdict(text, context):
    if text.endswith(("!", "?", ":")):
        return "no_claim"
    return "supported" if text in context else "unsupported"
