"""A scripted judge for every task, and requests that no cache has seen."""

import json
import re
import time
from itertools import count

from tests.support.scripted_vendor import Reply
from tests.support.service import ballot

_numbers = count()


def sections(call):
    return {
        name: text for name, _, text in re.findall(r"(?s)<(\w+) (\w+)>\n(.*?)\n</\1 \2>", call.user)
    }


def merit(text):
    return int(re.search(r"merit (\d+)", text)[1])


def wise(call):
    """Go by a response's stated merit, by the label that it names, or by the criteria's words."""
    if call.schema is None:
        return Reply("It is 51.")
    shown = sections(call)
    if "response_B" in shown:
        a, b = merit(shown["response_A"]), merit(shown["response_B"])
        return ballot("tie" if a == b else "A" if a > b else "B")
    if options := {name: text for name, text in shown.items() if name.startswith("option_")}:
        named = (name for name, label in options.items() if label in shown["response"])
        return ballot(next(named, "cannot_judge"))
    if "score" in call.schema["properties"]:
        return ballot(None if "UNKNOWN" in shown["criteria"] else merit(shown["response"]))
    if "UNKNOWN" in shown["criteria"]:
        return ballot("cannot_judge")
    return ballot("fail" if "UNMET" in shown["criteria"] else "pass")


def asking(task, *outputs, **fields):
    candidates = [{"output": f"merit {o}" if isinstance(o, int) else o} for o in outputs]
    return {"task": task, "candidates": candidates, "input": f"Q{next(_numbers)}"} | fields


def answered(service, request):
    response = service.evaluate(request)
    assert response.status_code == 200, response.text
    return response.json()


def warnings_of(evaluation):
    return [warning["code"] for warning in evaluation["warnings"]]


def lines(rows):
    return "\n".join(map(json.dumps, rows))


def once(service, path, *states):
    """Wait for a batch or a calibration to reach one of these states."""
    deadline = time.monotonic() + 60
    while (found := service.client.get(path).json())["state"] not in states:
        assert time.monotonic() < deadline, found
        time.sleep(0.05)
    return found
