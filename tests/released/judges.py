"""The scripted judges of every recording. Add to them, but never change an answer."""

import re
import sys
from contextlib import contextmanager
from random import Random

from tests.support.redis_servers import wait_until
from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import Service

# Fingerprints cover a judge's address, so it must not hold a port that varies. This name never
# resolves: the service reaches it through the scripted vendor, as its proxy.
ADDRESS = "http://vendor.invalid"
_SECTION = re.compile(r"(?s)<(\w+) (\w+)>\n(.*?)\n</\1 \2>")
_ERROR_RATES = {"gpt-6-luna": 0.02, "claude-haiku-5-5": 0.12, "gemini-3.5-flash-lite": 0.2}


@contextmanager
def serving(folder, config, *, redis_url=None, python=sys.executable, arguments=()):
    """Yield the service, with its scripted vendor as `vendor`."""
    with ScriptedVendor(answer) as vendor:
        options = {"env": {"HTTP_PROXY": vendor.url}, "python": python, "arguments": arguments}
        with Service(folder, config, redis_url=redis_url, **options) as service:
            service.vendor = vendor
            wait_until(lambda: service.client.get("/v1/batches").is_success)  # Redis has loaded
            yield service


def answer(call):
    """Go by the merit, from 1 to 5, that an output states, and err on the same items each time."""
    if call.wire == "decisions":
        first, second, *_ = call.choices
        return Reply(odds={first: 0.9, second: 0.1})
    if call.model == "specialist":
        return Reply("Verdict: " + call.user.rpartition(" ")[2])
    if "REFUSE" in call.user:
        return Reply(finish="refusal")
    if '"justification"' not in call.system:
        return Reply("It is 51.")
    shown = {name: text for name, _, text in _SECTION.findall(call.user)}
    outputs = sorted(text for name, text in shown.items() if name.startswith("response"))
    luck = Random(f"{call.model} {outputs}")
    errs = luck.random() < _ERROR_RATES.get(call.model, 0)
    confidence = 55 if "UNSURE" in call.user else luck.choice([80, 90, 95])
    return Reply(
        {"justification": "As shown.", **_vote(call, shown, errs), "confidence": confidence}
    )


def _vote(call, shown, errs):
    if "response_B" in shown:
        a, b = _merit(shown["response_A"]), _merit(shown["response_B"])
        return {"verdict": "A" if a == b or (a > b) != errs else "B"}
    output = shown["response"]
    if options := {text: name for name, text in shown.items() if name.startswith("option_")}:
        label = next(text for text in sorted(options) if (text in output) != errs)
        return {"verdict": options[label]}
    if '"score"' in call.system:
        return {"score": 3 if errs else _merit(output)}
    return {"verdict": "pass" if (_merit(output) > 3) != errs else "fail"}


def _merit(text):
    stated = re.search(r"merit (\d)", text)
    return int(stated[1]) if stated else 4
