"""What hostile replies, a large checklist and new authors cost, against their targets.

Run `python -m tests.benchmarks.large_inputs`. It caps its own memory and CPU time, and the
service's, and exits with 1 where a target is missed.
"""

import resource
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from tests.benchmarks.speed.rig import listening
from tests.panel.court import case_of, request_of
from tests.support.service import Service
from venire._judges.llm.questions import PromptStyle, question_for
from venire._judges.llm.specialist_table import specialist_of
from venire._panel.item.item import item_of
from venire._panel.reply_text import UnreadableError
from venire._schema.completion import Completion
from venire._schema.config.tables import SpecialistConfig

MB = 1_000_000
CAPS = {resource.RLIMIT_DATA: 3000 * MB, resource.RLIMIT_CPU: 240}
READING_SECONDS, PEAK_MB, AUTHOR_MS = 0.3, 400, 3

BALLOT = '{"justification": "So.", "verdict": "fail", "confidence": 90}'
# A start, and what is repeated after it up to 1 MB.
REPLIES = [
    ('{"a":' * 64, "{}"),
    *(("", each) for each in ('{"a":', '{"a":"', "{'a':[", "{a:1}", "{", "(score=", "a", "<")),
    *(("", each) for each in ("<think>", "</think>", "<think></thinking>", "<parameter=a>")),
    *(('{"justification": "', each) for each in ('"', "\\", "\\(", '" ', '"}', '",', "é", "'")),
    *(('{"justification": "' * 64, each) for each in ("x", " ", "\\n")),
    ('{"a": [', "1,"),
    ("{", " "),
    *((BALLOT, each) for each in (BALLOT, "verdict: x ", "verdict ", ".", "😀 ")),
]
SPECIALISTS = [
    ("prometheus-2", "[RESULT] 4 "),
    ("prometheus-2", "[RESULT] "),
    (r"(?s).*Score: (?P<verdict>\d)", "x"),
    (r"(?:x+x+)+y(?P<verdict>\d)", "x"),
]
LINE = "The total is 51, as the figures in the table show.\n"
CANDIDATES = {
    "plain": "",
    "one emoji": "😀",
    "one emoji, and a name to mask": "I am Claude, an AI. 😀\n",
}


def reading_seconds(text, style):
    question = question_for(
        item_of(request_of("score" if style.specialist else "check")), style, None
    )
    started = time.process_time()
    with suppress(UnreadableError):
        question.read(Completion(text=text, tokens=None))
    return time.process_time() - started


def slowest_reply():
    texts = (start + each * (MB // len(each.encode())) for start, each in REPLIES)
    return max((reading_seconds(text, PromptStyle()), text[:24]) for text in texts)


def slowest_specialist():
    def seconds(pattern, each):
        config = SpecialistConfig(templates={"score": "{criteria} {response}"}, reply=pattern)
        style = PromptStyle(specialist=specialist_of(config))
        return reading_seconds(each * (MB // len(each)), style), pattern

    return max(seconds(*each) for each in SPECIALISTS)


def author_milliseconds(count=200):
    """Each candidate gives its author's name, so that there is something to mask."""
    case_of(outputs=["I am acme-0."], authors=["acme-0"])
    started = time.process_time()
    for name in (f"acme-{number}" for number in range(1, count + 1)):
        case_of(outputs=[f"I am {name}."], authors=[name])
    return (time.process_time() - started) / count * 1000


def checklist_peak(vendor_url, opening):
    """Return a new service's peak of resident memory in MB, and the request's seconds."""
    place = {"provider": "openai-compatible", "base_url": f"{vendor_url}/check/v1"}
    judges = {model: place | {"model": model} for model in ("llama-3", "qwen3", "gemma-3")}
    request = {
        "task": "check",
        "candidates": [{"output": opening + LINE * (8 * MB // len(LINE))}],
        "checklist": [{"name": f"c{n}", "criteria": f"Rule {n} holds."} for n in range(20)],
    }
    with tempfile.TemporaryDirectory() as folder, Service(folder, {"judges": judges}) as service:
        reply = service.evaluate(request)
        assert reply.json().get("verdict") == "pass", reply.text[:500]
        assert reply.json()["usage"]["calls"] == 60
        status = Path(f"/proc/{service.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / MB, reply.elapsed.total_seconds()


def figures():
    for name, (seconds, shape) in {
        "reply": slowest_reply(),
        "specialist's reply": slowest_specialist(),
    }.items():
        yield f"CPU seconds for the slowest 1 MB {name}, {shape!r}", seconds, READING_SECONDS
    yield "CPU ms for a new author", author_milliseconds(), AUTHOR_MS
    with listening("vendor") as (_, url):
        for name, opening in CANDIDATES.items():
            peak, seconds = checklist_peak(url, opening)
            yield f"Peak MB for 8 MB and 20 criteria, {name} ({seconds:.0f} s)", peak, PEAK_MB


def main():
    for kind, cap in CAPS.items():
        resource.setrlimit(kind, (cap, cap))
    missed = False
    for name, figure, target in figures():
        print(f"{name}: {figure:.3g} (target: under {target})", flush=True)
        missed |= figure >= target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
