"""The ONNX graphs of one layer and of the head.

A graph for each layer keeps only one layer's weights twice in memory while the model loads.
"""

from itertools import count
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from venire._judges.llm.local.cpu.blocks import BLOCK_VALUES, blocks_of
from venire._judges.llm.local.cpu.gguf_file import StoredTensor
from venire._judges.llm.local.cpu.shape import Shape

Session = Any  # onnxruntime ships no types

_MICROSOFT = "com.microsoft"
_INT8_ARITHMETIC = 4  # activations are rounded to 8 bits in each block, as llama.cpp rounds them
_ERRORS_ONLY = 3


def layer_session(
    tensors: dict[str, StoredTensor], shape: Shape, layer: int, *, threads: int
) -> Session:
    graph = Graph(tensors, shape, prefix=f"blk.{layer}.")
    normed = graph.norm("x", "attn_norm")
    rotation = ["cos", "sin"] if shape.rotates(layer) else []
    projections = [graph.linear(normed, f"attn_{part}") for part in "qkv"]
    graph.add(
        "GroupQueryAttention",
        *(*projections, "past_keys", "past_values", "last_positions", "longest", *rotation),
        outputs=["attended", "keys", "values"],
        domain=_MICROSOFT,
        num_heads=shape.attention_head_count,
        kv_num_heads=shape.attention_head_count_kv,
        scale=shape.attention_scale,
        do_rotary=int(bool(rotation)),
        rotary_interleaved=1,
    )
    middle = graph.residual("x", graph.linear("attended", "attn_output"))
    normed = graph.norm(middle, "ffn_norm")
    gate = graph.add("QuickGelu", graph.linear(normed, "ffn_gate"), domain=_MICROSOFT, alpha=1.0)
    gated = graph.add("Mul", gate, graph.linear(normed, "ffn_up"))
    result = graph.residual(middle, graph.linear(gated, "ffn_down"))
    return graph.session(
        floats=("x", "past_keys", "past_values", "cos", "sin"),
        integers=("last_positions", "longest"),
        outputs=(result, "keys", "values"),
        threads=threads,
    )


def head_session(tensors: dict[str, StoredTensor], shape: Shape, *, threads: int) -> Session:
    graph = Graph(tensors, shape)
    weights = "output" if "output.weight" in tensors else "token_embd"
    logits = graph.linear(graph.norm("x", "output_norm"), weights)
    scaled = graph.add("Div", logits, graph.constant(np.array(shape.logit_scale, np.float32)))
    return graph.session(floats=("x",), outputs=(graph.add("LogSoftmax", scaled),), threads=threads)


class Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, tensors: dict[str, StoredTensor], shape: Shape, *, prefix: str = "") -> None:
        self._tensors, self._shape, self._prefix = tensors, shape, prefix
        self._names = (f"v{number}" for number in count())
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._weights: dict[str, object] = {}

    def add(
        self, operator: str, *inputs: str, outputs: list[str] | None = None, **attributes: Any
    ) -> str:
        outputs = outputs or [next(self._names)]
        self._nodes.append(helper.make_node(operator, inputs, outputs, **attributes))
        return outputs[0]

    def constant(self, value: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(value, name := next(self._names)))
        return name

    def weights(self, value: NDArray[Any]) -> str:
        """A constant that stays out of the graph's bytes, which a session keeps for good."""
        name, kind = next(self._names), helper.np_dtype_to_tensor_dtype(value.dtype)
        place = TensorProto(
            name=name, dims=value.shape, data_type=kind, data_location=TensorProto.EXTERNAL
        )
        place.external_data.add(key="location", value="memory")
        self._constants.append(place)
        self._weights[name] = onnxruntime.OrtValue.ortvalue_from_numpy(np.ascontiguousarray(value))
        return name

    def norm(self, x: str, name: str) -> str:
        weights = self.constant(self._tensor(name).rows.view(np.float32))
        epsilon = self._shape.attention_layer_norm_rms_epsilon
        return self.add("SimplifiedLayerNormalization", x, weights, epsilon=epsilon)

    def residual(self, x: str, change: str) -> str:
        scale = self.constant(np.array(self._shape.residual_scale, np.float32))
        return self.add("Add", x, self.add("Mul", change, scale))

    def linear(self, x: str, name: str) -> str:
        blocks = blocks_of(self._tensor(name))
        rows, blocks_in_row = blocks.scales.shape
        product = self.add(
            "MatMulNBits",
            *(x, self.weights(blocks.values), self.weights(blocks.scales)),
            domain=_MICROSOFT,
            K=blocks_in_row * BLOCK_VALUES,
            N=rows,
            bits=blocks.bits,
            block_size=BLOCK_VALUES,
            accuracy_level=_INT8_ARITHMETIC,
        )
        if blocks.offsets is None:
            return product
        # The fast kernel takes only whole numbers as offsets, so their share is added apart.
        by_block = self.add("Reshape", x, self.constant(np.array([0, 0, -1, BLOCK_VALUES])))
        sums = self.add("ReduceSum", by_block, self.constant(np.array([3])), keepdims=0)
        return self.add("Add", product, self.add("MatMul", sums, self.weights(blocks.offsets.T)))

    def session(
        self,
        *,
        floats: tuple[str, ...],
        integers: tuple[str, ...] = (),
        outputs: tuple[str, ...],
        threads: int,
    ) -> Session:
        described = helper.make_tensor_value_info
        inputs = [described(name, TensorProto.FLOAT, None) for name in floats]
        inputs += [described(name, TensorProto.INT32, None) for name in integers]
        results = [described(name, TensorProto.FLOAT, None) for name in outputs]
        model = helper.make_model(
            helper.make_graph(self._nodes, "graph", inputs, results, self._constants),
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(_MICROSOFT, 1)],
            ir_version=10,
        )
        options = onnxruntime.SessionOptions()
        options.add_external_initializers(list(self._weights), list(self._weights.values()))
        options.intra_op_num_threads = threads
        # Every model has a thread for each core, so one that waits must leave its core to another.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False  # each layer would keep an arena of its own
        options.log_severity_level = _ERRORS_ONLY
        return onnxruntime.InferenceSession(
            model.SerializeToString(), options, ["CPUExecutionProvider"]
        )

    def _tensor(self, name: str) -> StoredTensor:
        return self._tensors[f"{self._prefix}{name}.weight"]
