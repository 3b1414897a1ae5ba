"""What the local judges need, and what we know about particular models."""

from importlib.util import find_spec

from venire._config.schema import JudgeConfig
from venire._exchange import Abilities

DEFAULT_JUDGES = {
    "smollm3": JudgeConfig(provider="local", model="HuggingFaceTB/SmolLM3-3B"),
    "granite": JudgeConfig(provider="local", model="ibm-granite/granite-3.3-2b-instruct"),
}

LOCAL_ABILITIES = Abilities(takes_schema=False, takes_choices=True)

READY_GGUF_REPOS = {
    "HuggingFaceTB/SmolLM3-3B": "ggml-org/SmolLM3-3B-GGUF",
    "ibm-granite/granite-3.3-2b-instruct": "ibm-granite/granite-3.3-2b-instruct-GGUF",
}

# Best first: a judge spends its time reading, and a CPU reads fastest with Q4_0.
QUANTIZATIONS = ("Q4_0", "Q4_K_M", "Q4_K_S", "Q5_K_M", "Q6_K", "Q8_0")

# A template that knows these looks for them in the system message. SmolLM3 would otherwise think
# before it answers, and be told today's date, which would change its verdicts from day to day.
TEMPLATE_SWITCHES = ("/no_think", "/system_override")

_PACKAGES = ("filelock", "gguf", "huggingface_hub", "numpy", "xllamacpp")


def missing_packages() -> list[str]:
    """Name the packages of the `local` extra that are not installed, without importing any."""
    return [name for name in _PACKAGES if find_spec(name) is None]
