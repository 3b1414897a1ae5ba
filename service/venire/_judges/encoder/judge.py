"""An NLI model, a cross-encoder or a reward model, seated as it is."""

import hashlib
import math
from functools import partial

import msgspec

from venire._judges.base import CallContext, JudgeSetup, Reading, SetupSources, SharedResources
from venire._judges.encoder.claims import check_claims
from venire._judges.encoder.extras import require_encoders
from venire._judges.encoder.files import source_of
from venire._judges.encoder.model import Encoder, Support, TextPair
from venire._judges.encoder.odds import Odds, call_for_odds, odds_setup, outcomes_of
from venire._judges.encoder.texts import Texts, texts_of
from venire._judges.tables import lacks_task
from venire._panel.claims.sources import PASSAGE_BREAK
from venire._panel.item.item import Item
from venire._panel.tasks import Task
from venire._panel.tasks.shapes import Categorical, Numeric
from venire._schema.api.ballots import Order
from venire._schema.config.tables import EncoderReads, JudgeConfig
from venire._schema.errors import ConfigError

_METHOD = 1  # raise it with any change to how an item becomes odds
_FEWEST_WINDOW_TOKENS = 32
_EDGE = 1e-9
_FOR_NLI: tuple[EncoderReads, ...] = ("context", "reference", "criteria")
_FOR_OTHERS: tuple[EncoderReads, ...] = ("input", "reference", "context")


class EncoderJudge:
    perplexity = None

    def __init__(self, encoder: Encoder, *, reads: EncoderReads | None, fingerprint: str) -> None:
        self.encoder, self._reads, self.fingerprint = encoder, reads, fingerprint

    async def ask(self, item: Item, order: Order | None, context: CallContext) -> Reading:
        if item.answer:
            is_for_support = self._reads == "context"
            return await check_claims(
                self.encoder, item.answer, context, is_for_support=is_for_support
            )
        texts, sent = texts_of(item, order), item.sent
        # The usual criteria are no statement that an output could entail.
        criteria = item.criteria if sent.criteria or sent.rubric or sent.checklist else ""
        compute = partial(self._odds, item.task, texts, criteria)
        return await context.call(call_for_odds((texts, criteria), compute, item.task))

    async def _odds(self, task: Task, texts: Texts, criteria: str) -> Odds:
        if isinstance(task.shape, Categorical):
            return await self._label_odds(task.shape.labels, texts.outputs[0])
        usual = _FOR_NLI if self.encoder.is_nli else _FOR_OTHERS
        for reads in (choices := (self._reads,) if self._reads else usual):
            pairs = [self._pairs(reads, texts, output, criteria) for output in texts.outputs]
            if pairs[0]:
                found = [max(await self.encoder.support(each)) for each in pairs]
                return _spread(task, found), _basis(reads, found, texts)
        return (), f"This encoder needs {' or '.join(f'`{each}`' for each in choices)}."

    def _pairs(
        self, reads: EncoderReads, texts: Texts, output: str, criteria: str
    ) -> list[TextPair]:
        """Return the pairs of which one must hold: none where the item lacks the material."""
        match reads:
            case "context":
                return [(PASSAGE_BREAK.join(texts.context), output)] if texts.context else []
            case "input":
                return [(texts.input, output)] if texts.input else []
            case "criteria":
                return [(output, criteria)] if criteria else []
            case "reference" if self.encoder.is_nli:
                # A bare "Paris" states nothing without its question.
                lead = f"{texts.input} " if texts.input else ""
                return [(lead + output, lead + reference) for reference in texts.references]
            case _:
                return [(reference, output) for reference in texts.references]

    async def _label_odds(self, labels: tuple[str, ...], output: str) -> Odds:
        is_nli = self.encoder.is_nli
        pairs = [
            (output, f"This is about {each}.") if is_nli else (each, output) for each in labels
        ]
        odds = [_odds_on(support) for support in await self.encoder.support(pairs)]
        return [each / sum(odds) for each in odds], "It read the output against each label."


def set_up_encoder(name: str, config: JudgeConfig, sources: SetupSources) -> JudgeSetup:
    require_encoders()
    if (source := source_of(config.model, beside=sources.folder)) is None:
        hint = "Name one like cross-encoder/nli-deberta-v3-small."
        raise ConfigError("model", "is neither a folder nor a name on the hub", hint=hint)
    if (window := config.context_tokens) and window < _FEWEST_WINDOW_TOKENS:
        hint = f"Set it to {_FEWEST_WINDOW_TOKENS} or more."
        raise ConfigError("context_tokens", "leaves no room for two texts", hint=hint)
    shape = ("encoder", _METHOD, source.digest or source.name, config.reads, window, config.version)
    fingerprint = hashlib.sha256(msgspec.json.encode(shape)).hexdigest()

    def open_judge(shared: SharedResources) -> EncoderJudge:
        shared.local_models.add(encoder := Encoder(source, window_tokens=window))
        return EncoderJudge(encoder, reads=config.reads, fingerprint=fingerprint)

    return odds_setup(name, config, open_judge, partial(_cannot_take, config=config))


def _cannot_take(item: Item, *, config: JudgeConfig) -> str | None:
    if item.answer and config.reads not in (None, "context"):
        return f"reads `{config.reads}`, and claims are checked against `context`"
    return lacks_task(item, config=config)


def _spread(task: Task, found: list[Support]) -> list[float]:
    if task.shape.mirrors:
        first, second = map(_odds_on, found)
        if math.isclose(first, second, rel_tol=1e-4):
            return [0.0, 0.0, 1.0]
        return [first / (first + second), second / (first + second), 0.0]
    share = found[0].probability
    if not isinstance(task.shape, Numeric):
        return [share, 1 - share]
    # It knows only good from bad, so its doubt is between the two ends of the scale.
    return [1 - share, *[0.0] * (len(outcomes_of(task)) - 2), share]


def _odds_on(support: Support) -> float:
    return (support.probability + _EDGE) / (1 - support.probability + _EDGE)


def _basis(reads: EncoderReads, found: list[Support], texts: Texts) -> str:
    shares = " and ".join(f"{each.probability:.2f}" for each in sorted(found, reverse=True))
    said = f"Read against the {reads} alone, it gave {shares}."
    length, best = len(PASSAGE_BREAK.join(texts.context)), found[0]
    if reads != "context" or len(found) > 1 or best.end - best.start >= 0.9 * length:
        return said
    return f"{said} The best window is from character {best.start} to {best.end}."
