"""How long a text is, measured so that scripts are comparable."""

import re

_IDEOGRAPHS = re.compile("[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]+")
_SYLLABLES = re.compile("[\u3041-\u30ff\uac00-\ud7a3]+")  # kana and Hangul


def length_of(text: str) -> int:
    """Count characters but white space, a syllable as two letters and an ideograph as three.

    A count of words would make any Chinese or Thai paragraph one word long, and a plain count of
    characters would make Chinese seem a fraction of its translation.
    """
    length = len("".join(text.split()))
    if text.isascii():
        return length
    ideographs, syllables = (sum(map(len, s.findall(text))) for s in (_IDEOGRAPHS, _SYLLABLES))
    return length + 2 * ideographs + syllables
