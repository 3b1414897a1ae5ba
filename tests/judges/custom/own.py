"""Judges of one's own, as a user would write them. The tests copy this file beside a config."""

import asyncio
import sys
import time


def good(item):
    found = ["GOOD" in str(each["output"]) for each in item["candidates"]]
    if item["task"] == "compare":
        verdict = "tie" if found[0] == found[1] else "a" if found[0] else "b"
    elif item["task"] == "score":
        return {"score": item["scale"][found[0]], "confidence": 90}
    elif item["task"] == "classify":
        verdict = "good" if found[0] else "poor"
    else:
        verdict = "pass" if found[0] else "fail"
    return {"verdict": verdict, "confidence": 90, "justification": "By the word GOOD."}


class AsyncGood:
    async def ask(self, item):
        await asyncio.sleep(0)
        return good(item)


def first(item):
    return {"verdict": "a" if item["task"] == "compare" else "pass", "confidence": 0.99}


def obedient(item):
    """Do what the item's `input` says."""
    match item["input"]:
        case "hang":
            time.sleep(3600)
        case "exit":
            sys.exit(1)
        case "stop":
            raise StopIteration
        case "nan":
            return {"score": float("nan"), "confidence": 90}
        case "object":
            return object()
        case "fine":
            return good(item)
    raise ValueError(f"no use for {item['input']}")


async def cancels_itself(item):
    raise asyncio.CancelledError
