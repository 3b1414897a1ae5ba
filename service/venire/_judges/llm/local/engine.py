"""The child process that holds one model.

llama.cpp always tokenizes. It also runs the model, on a GPU or where ONNX Runtime cannot.
"""

import asyncio
import ctypes
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from venire._judges.llm.local.child import ChildMessage, Progress, Reporter, run_child
from venire._judges.llm.local.child_args import BATCH_TOKENS, EngineArgs, EngineInfo
from venire._judges.llm.local.cpu.generation import Generator
from venire._judges.llm.local.cpu.gguf_file import read_gguf
from venire._judges.llm.local.cpu.network import ChatNetwork
from venire._judges.llm.local.cpu.pieces import Pieces
from venire._judges.llm.local.cpu.routes import listen
from venire._judges.llm.local.cpu.shape import shape_of
from venire._judges.llm.local.llama_library import gpu_name, import_llama

_ERRORS_ONLY = 1
_LEAST_CONTEXT_TOKENS = 256
_MOST_THREADS = 16  # each layer has threads of its own


async def serve(args: EngineArgs, report: Reporter) -> None:
    gpu = gpu_name()
    try:
        onnx = None if gpu else await _load_into_onnx(args, report)
    except Exception as error:  # noqa: BLE001 - ONNX Runtime's errors have no base of their own
        onnx, cause = None, f"{type(error).__name__}: {error}"[:300]
        report(ChildMessage("milestone", f"ONNX Runtime cannot run {args.path} ({cause})"))
    server = _llama_server(args, only_tokenizes=onnx is not None, has_gpu=gpu is not None)
    info = EngineInfo(
        llama_url=server.listening_address,
        onnx_url=await listen(onnx, key=args.key) if onnx else None,
        context_tokens=onnx.context_tokens if onnx else None,
        runs_on="the CPU, in ONNX Runtime" if onnx else f"{gpu or 'the CPU'}, in llama.cpp",
    )

    # From here on, a library's messages could quote a caller's text.
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)
    report(ChildMessage("done", msgspec.json.encode(info).decode()))
    await asyncio.Event().wait()


async def _load_into_onnx(args: EngineArgs, report: Reporter) -> Generator | None:
    contents = read_gguf(Path(args.path))
    if not (contents and (shape := shape_of(contents))):
        return None
    context_tokens = min(args.context_tokens, shape.context_length)
    network = ChatNetwork(
        contents.tensors,
        shape,
        context_tokens=context_tokens,
        threads=min(args.cores, _MOST_THREADS),
        on_share=lambda share: report(ChildMessage("progress", "", Progress("loading", share))),
    )
    with suppress(AttributeError):  # only glibc has it, and would keep a third as much again
        ctypes.CDLL(None).malloc_trim(0)
    generator = Generator(network, Pieces(contents.metadata), context_tokens=context_tokens)
    await generator.likeliest([[0]], 1)  # a kernel refuses its input only once it runs
    return generator


def _llama_server(args: EngineArgs, *, only_tokenizes: bool, has_gpu: bool) -> Any:
    llama = import_llama()
    params = llama.CommonParams()
    params.model.path = args.path
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [args.key]
    params.ui = False
    params.endpoint_slots = False
    params.verbosity = _ERRORS_ONLY
    params.n_ctx = _LEAST_CONTEXT_TOKENS if only_tokenizes else args.context_tokens
    params.no_extra_bufts = only_tokenizes  # or it would make a rearranged copy of the weights
    params.warmup = not only_tokenizes
    params.n_parallel = 1
    params.n_batch = params.n_ubatch = BATCH_TOKENS
    params.cache_ram_mib = 0  # the default keeps up to 8 GB of old prompts
    params.fit_params = has_gpu  # layers for which the GPU has no room stay on the CPU
    params.n_threads_http = 4
    # llama.cpp stalls when its threads must share a core.
    threads = max(1, args.cores // args.models)
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    return llama.Server(params)


if __name__ == "__main__":
    run_child(EngineArgs, lambda args, report: asyncio.run(serve(args, report)))
