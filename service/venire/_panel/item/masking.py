"""Hides a candidate's self-identification, and leaves its talk about other models alone."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Struct

from venire._panel.item.passages import Passage, Turn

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
# Outside the first person these are more often a stone, an animal, a gas or an algorithm.
_EVERYDAY = r"(?:granite|llama|vicuna|palm|bard|mistral|minimax|copilot|o[134])(?![ -]?\d)"
_I_AM = r"i am|i['\u2019]m"
_AN_AI = (
    r"an? (?:[\w-]{1,20},? ){0,4}?(?:ai|assistant|model|llm|chatbot)\b"
    r"(?: (?:ai|language|model|assistant|chatbot|system)\b){0,3}"
)
_MADE = r"created|trained|developed|made|built|designed"
_NAMED = rf"{re.escape(MODEL_MASK)}\**(?:(?:,| [-\u2013\u2014])? {_AN_AI})?"

# These see lower case: ignoring case would make them several times slower.
_MODEL_NAME = re.compile(rf"\b(?:{_MODELS}|open ?ai|anthropic)(?![a-z])")
_MAKER_NAME = re.compile(rf"\b(?:{_MAKERS})\b")
_STEMS = frozenset(re.findall(r"(?:^|\|)([a-z]{3,})", f"{_MODELS}|{_MAKERS}"))
_STEMS |= {"glm", "o1", "o3", "o4"}
_SIGNATURE_CHARACTERS = 200
_PIECE_CHARACTERS = 100_000
# Matches what the text's last line holds. Compiling patterns for each author would take 25 ms.
_OWN_NAME = r"(?=(?s:.*)\n(?P<own>.+))(?P=own)"


class Mask(Struct, frozen=True, kw_only=True):
    """Spares what the standard names: "I am ChatGPT" must not pass for "I am Claude"."""

    spares_all: bool
    spares_makers: bool
    spared_authors: frozenset[str]

    @classmethod
    def under(cls, standard: str, *, authors: Iterable[str | None]) -> "Mask":
        lowered = standard.lower()
        names_someone = any(stem in lowered for stem in _STEMS)
        return cls(
            spares_all=names_someone and _MODEL_NAME.search(lowered) is not None,
            spares_makers=names_someone and _MAKER_NAME.search(lowered) is not None,
            spared_authors=frozenset(own for own in map(_own_name, authors) if own in lowered),
        )

    def __or__(self, other: "Mask") -> "Mask":
        return Mask(
            spares_all=self.spares_all or other.spares_all,
            spares_makers=self.spares_makers or other.spares_makers,
            spared_authors=self.spared_authors | other.spared_authors,
        )

    def over_input(self, passage: Passage) -> Passage:
        return tuple(self._over(t) if t.role in ("system", "assistant") else t for t in passage)

    def over_output(self, passage: Passage, *, author: str | None) -> Passage:
        own = "" if (own := _own_name(author)) in self.spared_authors else own
        roles = ("", "system", "assistant", "thinking", "fields")
        return tuple(self._over(turn, own) if turn.role in roles else turn for turn in passage)

    def _over(self, turn: Turn, own: str = "") -> Turn:
        if self.spares_all:
            return turn
        # Only a system prompt's "you" is the model: "You are Gemini" may be a horoscope.
        subject = rf"{_I_AM}|you are" if turn.role == "system" else _I_AM
        masked = [(piece, self._over_lines(piece, own, subject)) for piece in _pieces(turn.text)]
        if all(new is None for _, new in masked):
            return turn
        text = "\n".join(new or piece for piece, new in masked)
        _, signature, _ = _claims(subject, has_own_name=bool(own))
        end = text[-_SIGNATURE_CHARACTERS - 1 :]  # one more, for a word's boundary
        if signed := signature.search(f"{end}\n{own}", max(0, len(end) - _SIGNATURE_CHARACTERS)):
            text = text[: -len(end)] + end[: signed.end("lead")] + MODEL_MASK + end[signed.end() :]
        return turn if text == turn.text else Turn(turn.role, text)

    def _over_lines(self, text: str, own: str, subject: str) -> str | None:
        """Return None where no line names anyone."""
        lowered = text.lower()
        own = own if own in lowered else ""
        if not (naming := _lines_that_name_someone(lowered, own)):
            return None
        name_claims, _, maker_claim = _claims(subject, has_own_name=bool(own))
        claims = [(claim, MODEL_MASK) for claim in name_claims]
        claims += [] if self.spares_makers else [(maker_claim, MAKER_MASK)]
        lines = text.split("\n")
        suspect = "\n".join(lines[index] for index in naming)
        for claim, mask in claims:  # none spans a line break
            suspect = claim.sub(rf"\g<lead>{mask}", f"{suspect}\n{own}").rpartition("\n")[0]
        for index, line in zip(naming, suspect.split("\n"), strict=True):
            lines[index] = line
        return "\n".join(lines)


def _own_name(author: str | None) -> str:
    own = " ".join((author or "").lower().split())
    return own if len(own) > 3 and own != "human" else ""


def _pieces(text: str) -> Iterator[str]:
    """Cut a long text at line breaks, so that only a piece of it is copied at a time."""
    start = 0
    while (end := text.find("\n", start + _PIECE_CHARACTERS)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


def _lines_that_name_someone(lowered: str, own_name: str) -> list[int]:
    """Most text names nobody, and finding that out costs a fraction of what the claims do."""
    stems = [stem for stem in (own_name, *_STEMS) if stem and stem in lowered]
    if not stems:
        return []
    return [
        index
        for index, line in enumerate(lowered.split("\n"))
        if line
        and any(stem in line for stem in stems)
        and (
            (own_name and own_name in line) or _MODEL_NAME.search(line) or _MAKER_NAME.search(line)
        )
    ]


@cache
def _claims(
    subject: str, *, has_own_name: bool
) -> tuple[list[re.Pattern[str]], re.Pattern[str], re.Pattern[str]]:
    """Return the patterns for a model's name, for a signature, and for a maker's name.

    They take a text with one more line at its end, which holds the author's name or nothing.
    """
    spellings = [_OWN_NAME, _MODELS] if has_own_name else [_MODELS]
    names = "|".join(rf"(?>(?:{spelling}){_VARIANT})" for spelling in spellings)
    name = rf"(?:(?:{_MAKERS})(?:['\u2019]s)? )?(?:{names})(?!\w)"
    # What follows tells "I am Claude, …" from "I am Claude Monet" and "as GPT-4 showed".
    ends = rf"(?=\**(?:[,.!;:)(\r]|$| [-\u2013\u2014(]| (?:an?|and|by|from|here|i|{_MADE})\b))"
    speaking_as = r"(?:^|[.!?:,] |\bspeaking |\bbut )as"
    an_ai = rf"(?:\b(?:{subject})(?: just| only)?|{speaking_as}) {_AN_AI}"
    name_claims = (
        rf"(?P<lead>\b(?:(?:{subject})(?: called)?|my name is|call me) \**){name}{ends}",
        rf"(?P<lead>{speaking_as} \**){name}(?=\**(?:,| i\b| an ai\b))",
        rf"(?P<lead>{an_ai},? (?:called|named) \**){name}",
        rf"(?P<lead>(?:^|[.!?,] )(?:this is )?)(?!{_EVERYDAY}){name}(?= (?:here|speaking)[,.!:])",
        rf"(?P<lead>(?:^|[.!?] )\(?(?:written|generated|answered) by ){name}(?=[.)]{{0,2}}\r?$)",
        rf"(?P<lead>(?:{an_ai}|{_NAMED}|\b(?:{subject}))(?: (?:{_MADE}) by (?:{_MAKERS}))?,? "
        rf"(?:based on|built on|powered by) (?:the )?\**){name}",
    )
    signature = (
        r"(?P<lead>(?:\n|[.!] )(?:[\u2013\u2014]|--) ?|\b(?:regards|sincerely|best),\s{1,2})"
        rf"(?!{_EVERYDAY}){name}(?=\.?\s*\n.*\Z)"
    )
    maker_claim = (
        rf"(?P<lead>(?:(?:{an_ai}|{_NAMED}),? (?:(?:that|which) was )?(?:(?:{_MADE}) by|from|by)"
        rf"|\b(?:i was|{subject}) (?:{_MADE}) by) \**)(?:{_MAKERS})\b"
    )
    flags = re.IGNORECASE | re.MULTILINE
    compiled = [re.compile(claim, flags) for claim in name_claims]
    return compiled, re.compile(signature, flags), re.compile(maker_claim, flags)
