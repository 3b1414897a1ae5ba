"""The real service, with judges whom the output itself tells what to say."""

import re
import ssl
from contextlib import contextmanager
from dataclasses import replace

import httpx

from tests.support.claim_judge import word_for_word
from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import Service, ballot, judges
from venire_client import Client

RIGHT = "Jupiter."
WRONG = "Saturn."
DOUBTFUL = "Perhaps Jupiter."  # a pass or a top score, but without the confidence for a verdict
REFUSED = "Something that judges refuse."
QUESTION = "Which planet is largest?"


def judge(call):
    if REFUSED in call.user:
        return Reply("", finish="refusal")
    if "<claim_1 " in call.user:
        return word_for_word(call)
    if "<response_B " in call.user:
        first, second = (WRONG in part for part in call.user.split("<response_B ", 1))
        return ballot("tie" if first == second else "B" if first else "A")
    if several := re.findall(r"<(response_\d) \w+>(.*?)</response", call.user, re.DOTALL):
        return Reply({name: judge(replace(call, user=text)).text for name, text in several})
    if "<option_1 " in call.user:
        return ballot("planet")
    is_wrong, confidence = WRONG in call.user, 55 if DOUBTFUL in call.user else 90
    if '"score"' in call.system:
        return ballot(1 if is_wrong else 5, confidence)
    return ballot("fail" if is_wrong else "pass", confidence)


def row(output, **fields):
    return {"task": "check", "candidates": [{"output": output}], **fields}


@contextmanager
def running_service(folder, *, review=None, **options):
    """Yield the service, with its scripted vendor as `service.vendor`."""
    with (
        ScriptedVendor(judge) as vendor,
        Service(
            folder, judges(vendor, sees_images=True) | {"review": review or {}}, **options
        ) as service,
    ):
        service.vendor = vendor
        yield service


def plain_client(url=None):
    """A client that loads no certificates, which would take longer than most tests."""
    return Client(
        url, transport=httpx.HTTPTransport(verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    )


def labelled(count):
    """Rows on which the judges agree with the label."""
    answers = [(RIGHT, "pass"), (WRONG, "fail")] * (count // 2)
    return [row(f"{text} {number}", label=label) for number, (text, label) in enumerate(answers)]
