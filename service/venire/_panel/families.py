"""Which makers stand behind a model, however its name is spelled."""

import re
import unicodedata
from functools import lru_cache

# Names come from callers. Reading only the end of one bounds the work and what the cache holds.
_MAX_NAME_CHARS = 512


def _word(pattern: str) -> str:
    """Match at a word's start, and let a digit follow: `phi4`, but not `dolphin` or `philo`."""
    return rf"(?<![a-z0-9])(?:{pattern})(?![a-z])"


# Patterns see lower case, with `-` for spaces and underscores. Those outside `_word` are
# distinctive enough to count inside a longer word, as in `tinyllama` and `medgemma`.
_MODEL_WORDS = {
    "openai": (
        r"chat-?gpt|instructgpt|davinci|(?<![a-z])gpt-?(?:oss|\d(?!-?all))|^gpt$"
        r"|^(?:(?:azure|open-?ai|gpt)[-.]?){0,2}o[134](?:mini|pro|preview)?(?![a-z0-9])|"
        + _word("codex|babbage")
    ),
    "anthropic": "claude|" + _word("opus(?!-mt)|sonnet|haiku|fable|mythos"),
    "google": "gemini|gemma|" + _word("bard|palm|bison|flan|t5|learnlm"),
    "meta": r"(?<!(?<![a-z])o)llama(?![-.]?(?:cpp|file|server))|vicuna|" + _word("muse|alpaca"),
    "mistral": "(?:mis|mix|minis|magis|codes|devs|pix|maths|vox)tral|" + _word("le-chat"),
    "qwen": "qwen|" + _word("qwq|qvq|tongyi"),
    "deepseek": "deep-?seek",
    "xai": _word("grok"),
    "moonshot": _word("kimi"),
    "zai": _word("(?:chat)?glm"),
    "minimax": "minimax",
    "amazon": _word("nova|titan"),
    "cohere": _word("command-?[ra]?|aya|c4ai"),
    "microsoft": _word("phi"),
    "nvidia": "nemotron|minitron",
    "ibm": "granite",
    "huggingface": "smol-?v?lm",
    "allenai": _word("m?olmoe?"),
    "tii": _word("falcon"),
    "01ai": _word("yi"),
    "ai21": _word("jamba|jurassic"),
    "databricks": _word("dbrx|dolly"),
    "eleutherai": _word("pythia|gpt-?(?:j|neox?)"),
    "baidu": _word("ernie"),
    "tencent": "hunyuan",
    "bytedance": "doubao|" + _word("seed-oss"),
    "internlm": "internlm",
    "baichuan": "baichuan",
    "lg": "exaone",
    "liquid": _word("lfm"),
    "stability": "stablelm",
    "bigcode": "starcoder",
    "xiaomi": _word("mimo"),
}
# A maker's name counts only where no model is named: `openai/llama-3` is Meta's, served alike.
_MAKER_WORDS = {
    "openai": _word("open-?ai(?!-compatible)"),
    "anthropic": _word("anthropic"),
    "google": _word("google|deepmind"),
    "meta": r"^meta(?:-?ai|-models)?(?:$|\.)|^facebook$",
    "qwen": _word("alibaba"),
    "xai": _word("x[-.]?ai"),
    "moonshot": _word("moonshot(?:ai)?"),
    "zai": _word("z[-.]?ai|zhipu(?:ai)?|thudm"),
    "amazon": _word("amazon"),
    "cohere": _word("cohere(?:labs|forai)?"),
    "microsoft": _word("microsoft"),
    "nvidia": _word("nvidia"),
    "ibm": _word("ibm"),
    "huggingface": _word("hugging-?facetb") + "|^hugging-?face$",
    "allenai": _word("allen-?ai|ai2"),
    "tii": _word("tii(?:uae)?"),
    "01ai": _word("01[-.]?ai"),
    "ai21": _word("ai21(?:labs)?"),
    "eleutherai": _word("eleuther-?ai"),
    "baidu": _word("baidu"),
    "tencent": _word("tencent"),
    "bytedance": _word("bytedance"),
}

_SPACING = re.compile(r"[\s_\u2010-\u2015\u2212-]+")
_FINE_TUNE = re.compile(r"(?:^|[/:])ft:([^:]*)")
_BEDROCK_GEO = re.compile(r"^(?:us|eu|apac|au|jp|ca|us-gov|global)\.")
# Other tools write `host:model`, which reads like Ollama's `model:tag`.
_HOST_PREFIX = re.compile(
    r"^(?:(?:openai|anthropic|azure|bedrock|vertex|google(?:-gla|-vertex)?|groq|ollama|openrouter"
    r"|together|huggingface|hf|vllm|litellm|local|chat|messages|responses):)+"
)
_PACKAGING = re.compile(
    r"@.*|:(?:latest|free)$|-v\d+:\d+$|[-.:](?:gguf|safetensors|latest)\b"
    r"|[-.:](?:i?q\d(?:-(?:[01ksml]|x{1,2}[sl]|nl)){0,2}|b?f16|fp16|f32)\b"
)


def families_of(name: str) -> frozenset[str]:
    """Return every lineage that the name shows. None means unknown, not "different"."""
    return _families_of(name.strip()[-_MAX_NAME_CHARS:])


def bare_name(name: str) -> str:
    """Return the name less its host, packaging and punctuation, to compare two spellings."""
    *_, model = _segments(name.strip()[-_MAX_NAME_CHARS:])
    return "".join(filter(str.isalnum, _PACKAGING.sub("", model))) or model


@lru_cache(maxsize=2048)
def _families_of(name: str) -> frozenset[str]:
    *folders, model = _segments(name)
    # Folders further up are hosts or somebody's home, unless the hub's cache named them.
    owners = [folder for folder in folders if folder.startswith("models-")] or folders[-1:]
    for text in (model, *owners):
        for words in (_MODEL_WORDS, _MAKER_WORDS):
            if found := [family for family, pattern in words.items() if re.search(pattern, text)]:
                return frozenset(found)
    return frozenset()


def _segments(name: str) -> list[str]:
    plain = _SPACING.sub("-", unicodedata.normalize("NFKC", name).casefold())
    if fine_tune := _FINE_TUNE.search(plain):
        plain = fine_tune[1]
    plain = _HOST_PREFIX.sub("", plain).replace("\\", "/").strip("/")
    return [_BEDROCK_GEO.sub("", segment.strip("-")) for segment in plain.split("/")]
