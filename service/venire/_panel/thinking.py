"""How models mark their thinking in plain text. Candidates and judges go by the same marks."""

import re
from itertools import islice

_FINAL_CHANNEL = r"<\|channel\|>final(?: ?<\|constrain\|>\w{1,20})? ?<\|message\|>|assistantfinal"
_TAGS: tuple[str, ...] = ("think", "thinking", "thought", "reasoning", "seed:think")
_TAGS += ("mm:think", "longcat_think", "scratchpad", "scratch_pad", "reasoning_scratchpad")
# What opens a block, and what closes it.
_MARKS = (
    *((f"<{tag}>", f"</{tag}>") for tag in _TAGS),
    (r"\[THINK\]", r"\[/THINK\]"),
    ("◁think▷", "◁/think▷"),
    (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),
    (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),
    (r"<\|channel>thought", r"<channel\|>"),
    ("<unused94>thought", "<unused95>"),
    (r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),
    (r"<\|think\|>", r"<\|content\|>"),
    # OpenAI's Harmony format, with its special tokens, and as it reads without them.
    (
        r"(?:<\|start\|>assistant)?<\|channel\|>analysis"
        r"|\Aanalysis(?=(?-i:We|The|User|I|Need|Let)\b)",
        _FINAL_CHANNEL,
    ),
)
OPENING = re.compile("|".join(opening for opening, _ in _MARKS), re.IGNORECASE)
# How every mark begins. Looking for this first spares trying each of them at every character.
MARK_START = r"(?=<[/|]?[a-z]{2}|\[/?t|◁|a[ns][as])"
CLOSING = re.compile(rf"{MARK_START}(?:{'|'.join(end for _, end in _MARKS)})", re.IGNORECASE)
MAX_BLOCKS = 32  # each may search to the end of the text

_PAIRS = [(re.compile(a, re.IGNORECASE), re.compile(b, re.IGNORECASE)) for a, b in _MARKS]
# Where a block lacks its own closing mark: a misspelled tag, or Harmony's channel for tool calls.
_ANY_END_TAG = re.compile(rf"</(?:{'|'.join(_TAGS)})>", re.IGNORECASE)
_TOOL_CHANNEL = re.compile(r"<\|end\|>(?=(?:<\|start\|>[^<]{1,200})?<\|channel\|>commentary to=)")
_SPACE = re.compile(r"\s*")
# A byte order mark, and the start of the model's turn where its special tokens were kept.
_TURN_START = re.compile(
    r"\ufeff?(?:<\|im_start\|>assistant|<[|\uff5c]assistant[|\uff5c]>)?", re.IGNORECASE
)
# How Open WebUI and Ollama's command show thinking. Their closing marks mean nothing alone.
_DISPLAYED = re.compile(
    r'<details type="reasoning".*?</details>|Thinking\.\.\.\r?\n.*?\.\.\.done thinking\.',
    re.DOTALL,
)
_ABOUT_A_TAG = re.compile(
    r" (?:tags?|blocks?|tokens?|elements?|marks|opens|starts|begins|denotes|wraps"
    r"|is (?:an?|the|used|how|what|where))\b|(?: and | ?(?:\.\.\.|…) ?)(?=[<\[]/)\S{1,20} [a-z]"
)
_ENDS_A_THOUGHT = re.compile(r"(?:\A|\n[ \t]{0,3}|[.!?。\uff01\uff1f] ?|[\w}\])$*\"\u201d])\Z")
_ENDS_A_SENTENCE = re.compile(r"[.!?。]\s{0,3}\Z")
_GOES_ON_A_SENTENCE = re.compile(r" [a-z]|[,.;:)'\"`]")
_END_TOKENS = ("<|return|>", "<|end|>")


def end_of_block(text: str, opening: re.Match[str]) -> int | None:
    """Return where the thinking that `opening` starts is over, or None if it never is."""
    start, mark = opening.span()[0], opening[0]
    closing = next(end for begin, end in _PAIRS if begin.match(text, start))
    found = _first_unquoted(closing, text, opening.end())
    if mark.lower().endswith("analysis"):
        limit = found.start() if found else len(text)
        found = _TOOL_CHANNEL.search(text, opening.end(), limit) or found
    elif not found and mark.lower().strip("<>") in _TAGS:
        found = _first_unquoted(_ANY_END_TAG, text, opening.end())
    return found.end() if found else None


def _first_unquoted(mark: re.Pattern[str], text: str, start: int) -> re.Match[str] | None:
    """A model that is asked about the marks names them in its thinking, between backticks."""
    for found in islice(mark.finditer(text, start), MAX_BLOCKS):
        line = max(start, text.rfind("\n", start, found.start()))
        is_in_code = text[found.start() - 1] == "`" and text.count("`", line, found.start()) % 2
        if not (is_in_code and text.startswith("`", found.end())):
            return found
    return None


def without_thinking(text: str) -> str:
    """Return what follows the thinking that a text starts with. A mention of a tag is left alone.

    Thinking that never ends leaves nothing: the model was cut off before its answer.
    """
    start = position = _after(_TURN_START, text, 0)
    position = _after(_DISPLAYED, text, position)
    for _ in range(MAX_BLOCKS):
        opening = OPENING.match(text, _after(_SPACE, text, position))
        if not opening or _ABOUT_A_TAG.match(text, opening.end()):
            break
        position = end_of_block(text, opening) or len(text)
    # Not after a whole block: users see what follows it, so a stray mark must not hide that.
    if position == start:
        position += _end_of_unopened_block(text[start:])
    if position == start:
        return text
    answer = text[_after(_SPACE, text, position) :]
    for token in _END_TOKENS:
        answer = answer.removesuffix(token)
    return answer


def _after(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def _end_of_unopened_block(text: str) -> int:
    """Some chat templates put the opening tag in the prompt. Return 0 where there is no block."""
    if not (closing := CLOSING.search(text)):
        return 0
    start, end = closing.span()
    was_opened = OPENING.search(text, 0, start) or f"<{closing[0][2:-1]} " in text[:start]
    if was_opened or _is_quoted(text, start):
        return 0
    if _after(_SPACE, text, end) == len(text):
        return end if _ENDS_A_SENTENCE.search(text, max(0, start - 4), start) else 0
    if closing[0].lower().endswith("<|message|>"):
        return end
    stands_apart = _ENDS_A_THOUGHT.search(text, max(0, start - 4), start)
    return end if stands_apart and not _GOES_ON_A_SENTENCE.match(text, end) else 0


def _is_quoted(text: str, position: int) -> bool:
    """Thinking often leaves a fence open, which quotes nothing."""
    if text.count("```", 0, position) % 2 and text.count("```", position) % 2:
        return True
    line = text.rfind("\n", 0, position) + 1
    return any(text.count(quote, line, position) % 2 for quote in '"`')
