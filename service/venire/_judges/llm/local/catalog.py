"""What the local judges need, and what we know about particular models."""

from importlib.util import find_spec

from venire._schema.completion import Abilities
from venire._schema.config.tables import JudgeConfig

DEFAULT_JUDGES = {
    "smollm3": JudgeConfig(provider="local", model="HuggingFaceTB/SmolLM3-3B"),
    "granite": JudgeConfig(provider="local", model="ibm-granite/granite-3.3-2b-instruct"),
}

LOCAL_ABILITIES = Abilities(takes_schema=False, takes_choices=True)

READY_GGUF_REPOS = {
    "HuggingFaceTB/SmolLM3-3B": "ggml-org/SmolLM3-3B-GGUF",
    "ibm-granite/granite-3.3-2b-instruct": "ibm-granite/granite-3.3-2b-instruct-GGUF",
}

# A judge's fingerprint holds only the name, so a new upload must not change what the name means.
REVISIONS = {
    "HuggingFaceTB/SmolLM3-3B": "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    "ggml-org/SmolLM3-3B-GGUF": "4965cb60b150737b68a0408c36aeefb65078f894",
    "ibm-granite/granite-3.3-2b-instruct": "707f574c62054322f6b5b04b6d075f0a8f05e0f0",
    "ibm-granite/granite-3.3-2b-instruct-GGUF": "7cdf86ccd1f1bb3491c9b7017b033f2e51367397",
}

# Best first: a judge spends its time reading, and a CPU reads fastest with Q4_0.
QUANTIZATIONS = ("Q4_0", "Q4_K_M", "Q4_K_S", "Q5_K_M", "Q6_K", "Q8_0")

# A template that knows these looks for them in the system message. SmolLM3 would otherwise think
# before it answers, and be told today's date, which would change its verdicts from day to day.
TEMPLATE_SWITCHES = ("/no_think", "/system_override")

_PACKAGES = ("filelock", "gguf", "huggingface_hub", "numpy", "onnx", "onnxruntime", "xllamacpp")


def concurrency_of(config: JudgeConfig) -> int:
    """Waiting calls write their sentences together. A model that may be slow keeps no queue."""
    return 4 if any(config.model == each.model for each in DEFAULT_JUDGES.values()) else 1


def missing_packages() -> list[str]:
    """Name the packages of the `local` extra that are not installed, without importing any."""
    return [name for name in _PACKAGES if find_spec(name) is None]
