"""Hides a candidate's self-identification, and leaves its talk about other models alone."""

import re
from functools import lru_cache

MODEL_MASK = "[model name]"
MAKER_MASK = "[maker name]"

_MODELS = (
    r"chat ?gpt|gpt|o[134](?![a-z0-9])|claude|gemini|gemma|bard|palm|llama|meta ai|mistral|mixtral"
    r"|le chat|qwen|tongyi qianwen|deepseek|grok|kimi|(?:chat)?glm|minimax|copilot|granite|smollm"
    r"|nemotron|vicuna|amazon nova|command r|phi(?=-?\d)|olmo|ernie bot"
)
_MAKERS = (
    r"open ?ai|anthropic|google(?: deepmind| ai)?|deepmind|meta(?: ai)?|mistral(?: ai)?|xai"
    r"|alibaba(?: cloud| group)?|deepseek(?:[ -]ai)?|moonshot(?: ai)?|zhipu(?: ai)?|minimax"
    r"|microsoft|ibm|nvidia|amazon|cohere|hugging ?face|baidu|lmsys"
)
_VARIANT = (
    r"(?:[ -]?v?\d[\da-z]{0,8}(?:\.\d{1,3})?|[ -](?:opus|sonnet|haiku|fable|mythos|pro|flash|lite"
    r"|ultra|mini|nano|turbo|large|medium|small|instruct|chat|oss|luna|sol|terra|astra|carbon|neon"
    r"|helium|hydrogen|r1|ai)\b){0,5}"
)
_I_AM = r"i am|i['\u2019]m"
_AN_AI = r"\b(?:ai|assistant|model|llm|chatbot)\b"
_MADE_BY = r"(?:(?:created|trained|developed|made|built|designed) by|from|by)"
_MAKER_CLAIM = re.compile(
    rf"(?P<lead>\b(?:(?:{_I_AM}|you are|(?<!such )as an?) [^.!?\n]{{0,60}}?"
    rf"(?:{_AN_AI}|{re.escape(MODEL_MASK)})[^.!?\n]{{0,30}}? {_MADE_BY}"
    rf"|(?:i was|{_I_AM}) (?:created|trained|developed|made|built|designed) by) \**)"
    rf"(?:{_MAKERS})\b",
    re.IGNORECASE,
)
_ANY_NAME = re.compile(rf"\b(?:{_MODELS}|open ?ai|anthropic)(?![a-z])", re.IGNORECASE)


def names_a_model(text: str) -> bool:
    return _ANY_NAME.search(text) is not None


def mask_identity(text: str, author: str | None = None) -> str:
    lowered = text.lower()
    own = (author or "").strip().lower()
    own = own if len(own) > 3 and own != "human" and own in lowered else ""
    # Most text names nobody, and this test costs a fraction of the patterns below.
    if not own and not _may_name_someone(lowered):
        return text
    for pattern in _name_claims(own):
        text = pattern.sub(rf"\g<lead>{MODEL_MASK}", text)
    return _MAKER_CLAIM.sub(rf"\g<lead>{MAKER_MASK}", text)


_STEMS = tuple(dict.fromkeys(re.findall(r"(?:^|\|)([a-z]{3,})", f"{_MODELS}|{_MAKERS}")))


def _may_name_someone(lowered: str) -> bool:
    return any(stem in lowered for stem in (*_STEMS, "glm", "le chat", "o1", "o3", "o4"))


@lru_cache(maxsize=256)
def _name_claims(own_name: str) -> tuple[re.Pattern[str], ...]:
    names = f"{re.escape(own_name)}|{_MODELS}" if own_name else _MODELS
    name = rf"(?:(?:{_MAKERS})(?:['\u2019]s)? )?(?>(?:{names}){_VARIANT})"
    # What follows tells "I am Claude, …" from "I am Claude Monet" and "as GPT-4 showed".
    ends = r"(?=\**(?:[,.!;:)(\n]|$| [-\u2013\u2014(]| (?:an?|and|by|from|here|i|made|created)\b))"
    claims = (
        rf"(?P<lead>\b(?:{_I_AM}|my name is|i['\u2019]m called|i am called|call me|you are) \**)"
        rf"{name}{ends}",
        rf"(?P<lead>(?:^|[.!?:,] |\bspeaking |\bbut )as \**){name}(?=\**(?:,| i\b| an ai\b))",
        rf"(?P<lead>\b(?:{_I_AM}|as) an? [^.!?\n]{{0,40}}?{_AN_AI},? (?:called|named) \**){name}",
        rf"(?P<lead>(?:^|[.!?,] )(?:this is )?){name}(?= (?:here|speaking)[,.!:])",
        rf"(?P<lead>(?:(?:^| )(?:[\u2013\u2014]|--) ?|\b(?:regards|sincerely|best),\s{{1,2}}))"
        rf"{name}(?=\.?\s*\Z)",
        rf"(?P<lead>(?:^|[.!?] )\(?(?:written|generated|answered) by ){name}(?=[.)]{{0,2}}$)",
    )
    return tuple(re.compile(claim, re.IGNORECASE | re.MULTILINE) for claim in claims)
