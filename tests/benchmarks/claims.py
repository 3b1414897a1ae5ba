"""What checking claims costs a chat judge, and how well an NLI encoder does it.

    python -m tests.benchmarks.claims --data DIR

`DIR` holds `begin_wow` and `wice`, as gzipped rows of a batch. Every sample is seeded.
"""

import argparse
import asyncio
import gzip
import json
import os
import time
from collections import Counter
from random import Random

from scipy.stats import binomtest
from tokenizers import Tokenizer

from tests.benchmarks.recorded import add_data_option
from tests.support.claim_judge import word_for_word
from tests.support.scripted_vendor import ScriptedVendor
from venire import Venire

NLI = "cross-encoder/nli-deberta-v3-small"
PAGES, WORDS_ON_A_PAGE, CLAIMS = 60, 500, 24
JOINED = 4  # supported replies, around one that is not


def read_rows(folder, name):
    with gzip.open(f"{folder}/{name}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def request(output, context, **fields):
    asked = {"task": "check", "candidates": [{"output": output}], "context": context}
    return asked | {"claims": True} | fields


def output_of(row):
    return row["candidates"][0]["output"].strip()


def share(hits, total):
    low, high = binomtest(int(hits), total).proportion_ci(method="wilson")
    return f"{hits} of {total}, {hits / total:.1%} ({low:.1%} to {high:.1%})"


async def measure_cost(wice):
    words = " ".join(row["context"] for row in wice).split()
    starts = range(0, PAGES * WORDS_ON_A_PAGE, WORDS_ON_A_PAGE)
    pages = [" ".join(words[start : start + WORDS_ON_A_PAGE]) for start in starts]
    sentences = [text for text in map(output_of, wice) if text.count(".") == 1 and text[-1] == "."]
    answer = " ".join(sentences[:CLAIMS])
    os.environ["SCRIPTED_KEY"] = "key"
    with ScriptedVendor(word_for_word) as vendor:
        table = {"provider": "openai", "model": "gpt-5", "api_key_env": "SCRIPTED_KEY"}
        async with Venire(judges={"chat": table | {"base_url": vendor.base_url()}}) as venire:
            await venire.evaluate(request(answer, pages, claims=False, rubric="faithfulness"))
            found = await venire.evaluate(request(answer, pages))
    tokenizer = Tokenizer.from_pretrained("openai-community/gpt2")
    plain, *others = (
        len(tokenizer.encode(call.system + call.user + json.dumps(call.schema)))
        for call in vendor.calls
    )
    print(f"{len(found.claims)} claims on {PAGES} pages, in {len(others)} call")
    print(f"  input tokens: {sum(others):,} against {plain:,}, or {sum(others) / plain:.3f} times")


async def measure_accuracy(venire, name, rows, each):
    """As many rows of each label, since balanced accuracy weighs the two alike."""
    said = {}
    for label in ("pass", "fail"):
        sample = Random(0).sample([row for row in rows if row["label"] == label], each)
        found = [await venire.evaluate(request(output_of(r), r["context"])) for r in sample]
        said[label] = Counter((e.verdict, e.abstention and e.abstention.leaning) for e in found)
    print(f"{name}: {each} rows of each label, out of {len(rows):,}")
    recalls = []
    for label, counts in said.items():
        decided = sum(n for (verdict, _), n in counts.items() if verdict)
        right, leant = counts[label, None], counts[None, label]
        print(f"  {label}: decided {decided}, right on {share(right, decided)}")
        recalls.append((right / decided, (right + leant) / each))
    among_decided, overall = (sum(pair) / 2 for pair in zip(*recalls, strict=True))
    print(f"  balanced accuracy: {among_decided:.1%} among verdicts, {overall:.1%} by leaning")


async def measure_planted(venire, rows, answers):
    """Each reply brings its own passage, and is a paragraph of the answer."""
    dice, counts = Random(0), Counter()
    good, bad = ([row for row in rows if row["label"] == label] for label in ("pass", "fail"))
    for _ in range(answers):
        replies, place = dice.sample(good, JOINED), dice.randrange(JOINED + 1)
        replies.insert(place, dice.choice(bad))
        texts = list(map(output_of, replies))
        start = sum(len(text) + 2 for text in texts[:place])
        found = await venire.evaluate(request("\n\n".join(texts), [r["context"] for r in replies]))
        marked = [each for each in found.claims if each.verdict == "unsupported"]
        hits = [start <= each.start < start + len(texts[place]) for each in marked]
        surest = max(zip((each.confidence for each in marked), hits, strict=True), default=(0, 0))
        counts.update(
            {
                "the planted reply is marked": any(hits),
                "it is marked, and no other": any(hits) and all(hits),
                "it has the surest mark": surest[1],
                "a supported reply is marked": not all(hits),
            }
        )
    print(f"{answers} answers of {JOINED} supported replies and one planted")
    for outcome, count in counts.items():
        print(f"  {outcome}: {share(int(count), answers)}")


async def main(options):
    begin, wice = read_rows(options.data, "begin_wow"), read_rows(options.data, "wice")
    await measure_cost(wice)
    async with Venire(judges={"nli": {"provider": "encoder", "model": options.model}}) as venire:
        await measure_accuracy(venire, "begin_wow", begin, options.begin)
        await measure_planted(venire, begin, options.planted)
        await measure_accuracy(venire, "wice", wice, options.wice)
    print(f"{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--model", default=NLI)
    parser.add_argument("--begin", type=int, default=150, help="rows of each label")
    parser.add_argument("--wice", type=int, default=20, help="rows of each label")
    parser.add_argument("--planted", type=int, default=50, help="answers")
    asyncio.run(main(parser.parse_args()))
