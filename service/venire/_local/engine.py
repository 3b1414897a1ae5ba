"""The child process that holds one model in llama.cpp's server."""

import os
import threading

import xllamacpp  # type: ignore[import-untyped]  # it ships no stubs

from venire._local.child import Report, Reporter, obey
from venire._local.orders import BATCH_TOKENS, EngineOrder

_ERRORS_ONLY = 1


def serve(order: EngineOrder, report: Reporter) -> None:
    params = xllamacpp.CommonParams()
    params.model.path = order.path
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [order.key]
    params.ui = False
    params.endpoint_slots = False
    params.verbosity = _ERRORS_ONLY
    params.n_ctx = order.context_tokens
    params.n_parallel = 1
    params.n_batch = params.n_ubatch = BATCH_TOKENS
    params.cache_ram_mib = 0  # the default keeps up to 8 GB of old prompts
    params.fit_params = False
    params.n_threads_http = 4
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = order.threads
    server = xllamacpp.Server(params)

    # From here on, llama.cpp's messages could quote a caller's text.
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)
    report(Report("done", server.listening_address))
    threading.Event().wait()


if __name__ == "__main__":
    obey(EngineOrder, serve)
