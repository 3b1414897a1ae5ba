"""The scripted judges that answer the manual's examples."""

import re
from random import Random

from tests.support.claim_judge import word_for_word
from tests.support.scripted_vendor import Reply
from tests.support.service import judge_of

ERROR_RATES = {"gpt": 0.04, "claude": 0.15, "gemini": 0.3}  # the tutorials state these
_PRODUCT = re.compile(r"What is (\d+) times (\d+)\?")
_RESPONSE = re.compile(r"<response\w* [^>]*>\n(.*)\n</response")


def answer(call):
    """Judge a multiplication, now and then wrongly. Give anything else the first reply on offer."""
    if "<claim_1 " in call.user:
        return word_for_word(call)
    question, responses = _PRODUCT.search(call.user), _RESPONSE.findall(call.user)
    wants_verdict = not call.schema or "verdict" in call.schema["properties"]
    if not (question and responses and wants_verdict):
        return Reply(_first_on_offer(call.schema or {"type": "string"}))
    product = int(question[1]) * int(question[2])
    are_right = [each == str(product) for each in responses]
    dice = Random(f"{judge_of(call)} {question[0]}")
    if len(responses) == 2:
        verdict = {(True, False): "A", (False, True): "B"}.get(tuple(are_right), "tie")
    else:
        errs = dice.random() < ERROR_RATES[judge_of(call)]
        verdict = "pass" if are_right[0] != errs else "fail"
    reason = f"The product is {product}."
    return Reply({"justification": reason, "verdict": verdict, "confidence": 90})


def _first_on_offer(schema):
    schema = schema.get("anyOf", [schema])[0]
    if "properties" in schema:
        return {key: _first_on_offer(its) for key, its in schema["properties"].items()}
    return schema.get("enum", [{"integer": 90, "number": 1}.get(schema["type"], "Because.")])[0]
