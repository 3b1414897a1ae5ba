import gguf
import numpy as np
import pytest
from msgspec import structs
from structlog.testing import capture_logs

from tests.judges.llm.local.random_model import write_random_model
from tests.support.small_model import loaded
from venire._judges.llm.local.cpu.blocks import READERS
from venire._judges.llm.local.cpu.gguf_file import StoredTensor, read_gguf
from venire._judges.llm.local.cpu.graphs import Graph
from venire._judges.llm.local.cpu.shape import shape_of
from venire._judges.llm.local.runtimes import LlamaRuntime, OnnxRuntime

GRANITE_SCALES = {
    "attention_multiplier": 0.3,
    "embedding_multiplier": 3.0,
    "residual_multiplier": 0.6,
    "logits_scaling": 2.0,
}


@pytest.mark.parametrize("kind", READERS, ids=lambda kind: kind.name)
def test_each_type_of_block_multiplies_as_its_weights_do(kind):
    random = np.random.default_rng(0)
    size = gguf.quant_shape_to_byte_shape((300, 512), kind)
    rows = random.integers(0, 256, size, dtype="u1")
    scales = {"Q4_K": [1, 3], "Q6_K": [-1]}.get(kind.name, [1])  # the upper byte of each float16
    rows.reshape(-1, gguf.GGML_QUANT_SIZES[kind][1])[:, scales] = 0x20
    x = random.normal(size=(1, 5, 512)).astype("f4")

    graph = Graph({"w.weight": StoredTensor(kind, rows)}, shape=None)
    session = graph.session(floats=("x",), outputs=(graph.linear("x", "w"),), threads=1)

    exact = x @ gguf.dequantize(rows, kind).T
    assert np.abs(session.run(None, {"x": x})[0] - exact).max() < 0.05 * exact.std()


def test_a_network_that_we_would_build_wrongly_is_left_to_llama_cpp(gguf_path):
    known = read_gguf(gguf_path)
    norm = known.tensors["output_norm.weight"]
    assert shape_of(known).block_count == 30
    for metadata in (
        {"general.architecture": "qwen3"},
        {"tokenizer.ggml.model": "llama"},
        {"llama.rope.scaling.type": "yarn"},
        {"llama.rope.dimension_count": 32},
    ):
        assert shape_of(structs.replace(known, metadata=known.metadata | metadata)) is None
    for name in ("rope_freqs.weight", "blk.0.attn_q.bias", "blk.0.ffn_up.weight"):
        assert shape_of(structs.replace(known, tensors=known.tensors | {name: norm})) is None


@pytest.mark.parametrize(("kind", "scales"), [("smollm3", {}), ("granite", GRANITE_SCALES)])
async def test_the_default_models_architectures_compute_as_in_llama_cpp(kind, scales, tmp_path):
    before, text = list(b"It reads more than one chunk. " * 3), list(b"And then it goes on.")
    async with loaded(write_random_model(tmp_path, model_type=kind, **scales)) as model:
        ours = await OnnxRuntime(model.server).log_probabilities(before, text)
        theirs = await LlamaRuntime(model.server).log_probabilities(before, text)
    assert ours == pytest.approx(theirs, abs=0.15)


async def test_a_file_that_fails_to_load_in_onnx_runtime_runs_in_llama_cpp(tmp_path):
    path = write_random_model(tmp_path, model_type="llama")
    path.write_bytes(path.read_bytes().replace(b"ggml.token_type", b"ggml.other_name"))
    with capture_logs() as logs:
        async with loaded(path) as model:
            assert (await model.perplexity(prefix="One", text=" two")).text_tokens == 4
    assert logs[-2]["progress"].startswith("ONNX Runtime cannot run")
    assert logs[-1]["progress"] == "small runs on the CPU, in llama.cpp"
