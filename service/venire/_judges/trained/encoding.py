"""What a trained judge gives its encoder to read, and the features that it takes from it."""

from collections.abc import Sequence
from statistics import fmean

from venire._judges.encoder.files import EncoderConfig
from venire._judges.encoder.model import TextPair, deciding
from venire._judges.encoder.texts import Texts
from venire._judges.trained.features import Features
from venire._panel.claims.sources import PASSAGE_BREAK

LOG_ODDS = "encoder.log_odds"


def pairs_of(texts: Texts) -> list[TextPair]:
    """Return one for each output. The text that should bear out the other comes first."""
    answers = " / ".join(texts.references)
    if answers and not texts.context:
        wanted = _joined(texts.persona, texts.input, answers)
        return [(output, wanted) for output in texts.outputs]
    grounds = _joined(texts.persona, texts.input, answers, *texts.context)
    return [(grounds, output) for output in texts.outputs]


def encoder_features(
    table: Sequence[Sequence[Sequence[float]]], config: EncoderConfig, *, classifies: bool
) -> Features:
    """`table` has the logits of each window of one pair."""
    if classifies:
        columns = zip(*(logits for row in table for logits in row), strict=True)
        return {output_name(index): fmean(column) for index, column in enumerate(columns)}
    logits = deciding(table, config.log_odds)
    centred = {output_name(index): each - fmean(logits) for index, each in enumerate(logits)}
    return centred | {LOG_ODDS: config.log_odds(logits)}


def output_name(index: int) -> str:
    return f"encoder.{index}"


def _joined(*texts: str) -> str:
    return PASSAGE_BREAK.join(filter(None, texts))
