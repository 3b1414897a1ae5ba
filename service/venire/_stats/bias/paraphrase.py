"""Rewords English prose by a few rules that cannot change its meaning."""

import re

_SAME = {
    "don't": "do not",
    "doesn't": "does not",
    "didn't": "did not",
    "isn't": "is not",
    "aren't": "are not",
    "wasn't": "was not",
    "weren't": "were not",
    "can't": "cannot",
    "won't": "will not",
    "wouldn't": "would not",
    "shouldn't": "should not",
    "i'm": "I am",
    "you're": "you are",
    "we're": "we are",
    "they're": "they are",
    "you'll": "you will",
    "we'll": "we will",
    "for example,": "for instance,",
    "for instance,": "for example,",
    "in addition,": "additionally,",
    "additionally,": "in addition,",
    "furthermore,": "moreover,",
    "moreover,": "furthermore,",
    "therefore,": "consequently,",
    "in conclusion,": "to conclude,",
    "in summary,": "to sum up,",
    "although": "though",
    "approximately": "roughly",
    "perhaps": "maybe",
    "frequently": "often",
}
_PHRASE = re.compile(
    r"(?<![\w/.#@=-])(?:"
    + "|".join(f"[{p[0].upper()}{p[0]}]{p[1:]}".replace("'", "['\u2019]") for p in _SAME)
    + r")(?= )"
)
# A quotation or code must stay word for word, and a question inverts: not "Do not you agree?"
_UNTOUCHABLE = re.compile(r"[\"“”«`?]|(?<!\w)['\u2018]|^\s*>|^ {4}|^\t")
_MIN_CHANGES = 2


def reworded(text: str) -> str | None:
    """Return None where too little would change to call it a paraphrase."""
    lines, changes, fenced = [], 0, False
    for line in text.split("\n"):
        fenced ^= line.count("```") % 2 == 1
        spared = fenced or _UNTOUCHABLE.search(line)
        new, count = (line, 0) if spared else _PHRASE.subn(_in_other_words, line)
        lines.append(new)
        changes += count
    return "\n".join(lines) if changes >= _MIN_CHANGES else None


def _in_other_words(match: re.Match[str]) -> str:
    other = _SAME[match[0].lower().replace("\u2019", "'")]
    return other[0].upper() + other[1:] if match[0][0].isupper() else other
