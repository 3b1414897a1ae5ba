"""What encoders need beyond the base install."""

from importlib.util import find_spec

from venire._schema.errors import ConfigError

_PACKAGES = {
    "encoder": ("huggingface_hub", "onnxruntime", "tokenizers"),
    "train": ("huggingface_hub", "onnxruntime", "tokenizers", "onnx", "torch", "transformers"),
}


def has_extra(extra: str) -> bool:
    return all(find_spec(name) for name in _PACKAGES[extra])


def require_encoders() -> None:
    if not has_extra("encoder"):
        hint = how_to_install("encoder")
        raise ConfigError("provider", "needs packages that are missing", hint=hint)


def how_to_install(extra: str) -> str:
    return (
        f"Install the `{extra}` extra: pip install '.[{extra}]' in a checkout, "
        f"or pip install 'venire[{extra}] @ SOURCE' with the wheel or git URL that you used."
    )
