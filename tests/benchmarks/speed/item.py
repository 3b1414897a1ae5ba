"""The pair that every contender judges. No imports, so the peer's interpreter can use it."""

QUESTION = "A shop sold 17 boxes of 3 pens on Monday, and as many again on Tuesday. How many pens?"
CRITERIA = "The answer is correct."
_SENTENCE = "Each box holds three pens, so we multiply, and then we add up the two days' sales. "


def pair(number, *, size=1):
    """Two answers of about 600 characters times `size`."""
    working = _SENTENCE * 7 * size
    return f"RIGHT {number}. {working}102.", f"WRONG {number}. {working}51."
