"""Measures a trained judge through HTTP, on one core, beside a batched loop over `transformers`.

    python -m tests.benchmarks.trained_speed --data DIR --work DIR

`--work` is the folder of `tests.benchmarks.trained`. Rates are for each CPU second of the process,
since a busy machine changes that least. No request repeats another, and history is on.
"""

import argparse
import asyncio
import json
import os
import tempfile
import time
from pathlib import Path

import msgspec
import psutil

from tests.benchmarks.recorded import add_data_option
from tests.benchmarks.speed.load import Caller
from tests.benchmarks.trained import request, split
from tests.support.service import Service
from tests.support.training import seat
from venire._judges.encoder.texts import texts_of
from venire._judges.trained.encoding import pairs_of
from venire._panel.item.item import item_of
from venire._schema.api.batch import BatchRow

WARM_UP, CALLERS, ENCODER_ROWS = 32, 32, 352


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--work", type=Path, required=True, metavar="DIR")
    parser.add_argument("--file", default="evouna_nq")
    options = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    _, traffic = split(options.data / f"{options.file}.jsonl.gz")
    rows = list({json.dumps(request(row) | {"metadata": {}}): row for row in traffic}.values())
    folder = options.work.absolute() / options.file
    show("the quick model", through_http(folder / "labels-quick", rows))
    if (tuned := folder / "labels-encoder").exists():
        rows = rows[:ENCODER_ROWS]
        base = json.loads((tuned / "judge.json").read_text())["encoder"]["base"]
        show("with an encoder", ours := through_http(tuned, rows))
        for sorts in (False, True):
            show(f"transformers, sorted: {sorts}", loop := batched_loop(base, rows, sorts=sorts))
            print(f"  Venire's rate is {ours[0] / loop[0]:.2f} times that")


def show(title, rates):
    told = f"{rates[0]:.0f} items a CPU second, {rates[1]:.0f} a second"
    print(f"{title}: {told}, at a load of {os.getloadavg()[0]:.1f}", flush=True)


def rates_of(work, rows, process):
    work(rows[:WARM_UP])
    began, spent = time.monotonic(), sum(process.cpu_times()[:2])
    work(timed := rows[WARM_UP:])
    cpu_seconds = sum(process.cpu_times()[:2]) - spent
    return len(timed) / cpu_seconds, len(timed) / (time.monotonic() - began)


def through_http(judge, rows):
    async def send(waiting):
        caller = Caller(service.url)
        for row in waiting:
            body = json.dumps(request(row)).encode()
            head = b"POST /v1/evaluations HTTP/1.1\r\nhost: localhost\r\ncontent-length: %d\r\n\r\n"
            status, reply = await caller.ask(head % len(body) + body)
            assert status == 200, reply
        caller.hang_up()

    async def send_all(waiting):
        await asyncio.gather(*(send(waiting) for _ in range(CALLERS)))

    with tempfile.TemporaryDirectory() as data, Service(data, {"judges": seat(judge)}) as service:
        while service.client.get("/readyz").is_error:
            time.sleep(0.2)
        process = psutil.Process(service.process.pid)
        return rates_of(lambda some: asyncio.run(send_all(iter(some))), rows, process)


def batched_loop(name, rows, *, sorts):
    """Sorting by length spares it most of the padding."""
    import torch
    import transformers

    torch.set_num_threads(1)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    network = transformers.AutoModelForSequenceClassification.from_pretrained(name).eval()

    def read(some):
        pairs = [pairs_of(texts_of(item_of(msgspec.convert(r, BatchRow))))[0] for r in some]
        pairs = sorted(pairs, key=lambda pair: len("".join(pair))) if sorts else pairs
        for at in range(0, len(pairs), 16):
            batch = tokenizer(pairs[at : at + 16], padding=True, truncation=True, max_length=512)
            with torch.inference_mode():
                network(**batch.convert_to_tensors("pt"))

    return rates_of(read, rows, psutil.Process())


if __name__ == "__main__":
    main()
