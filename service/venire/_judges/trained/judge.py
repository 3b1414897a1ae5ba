"""A judge that `venire train` wrote."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec import structs

from venire._judges.base import CallContext, JudgeSetup, Reading, SetupSources, SharedResources
from venire._judges.encoder.extras import require_encoders
from venire._judges.encoder.files import EncoderSource, source_of
from venire._judges.encoder.model import Encoder
from venire._judges.encoder.odds import Odds, call_for_odds, odds_setup
from venire._judges.encoder.texts import Texts, texts_of
from venire._judges.tables import refuse_keys
from venire._judges.trained.encoding import encoder_features, pairs_of
from venire._judges.trained.features import features_of
from venire._judges.trained.manifest import (
    LearntQuestion,
    Manifest,
    StoredEncoder,
    question_of,
    read_manifest,
)
from venire._panel.item.item import Item
from venire._panel.item.learnt import Learnt
from venire._schema.api.ballots import Order
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import ConfigError

SERVED_AS = "trained:"  # and the start of its fingerprint, as a ballot's `served_model`

_MOST_CHARACTERS_ON_THE_LOOP = 4000
_BASIS = "A small trained model gave these odds. It has no reasons to give."


class TrainedJudge:
    perplexity = None

    def __init__(self, manifest: Manifest, encoder: Encoder | None) -> None:
        self._model, self._encoder = manifest.model, encoder
        self._classifies = bool(manifest.questions[0].labels)
        self.fingerprint = manifest.fingerprint

    async def ask(self, item: Item, order: Order | None, context: CallContext) -> Reading:
        texts = texts_of(item, order)
        compute = partial(self._odds, texts, is_large=item.size > _MOST_CHARACTERS_ON_THE_LOOP)
        served_model = SERVED_AS + self.fingerprint[:12]
        return await context.call(call_for_odds(texts, compute, item.task, by=served_model))

    async def _odds(self, texts: Texts, *, is_large: bool) -> Odds:
        outputs = await asyncio.to_thread(features_of, texts) if is_large else features_of(texts)
        if encoder := self._encoder:
            for features, table in zip(outputs, await encoder.read(pairs_of(texts)), strict=True):
                logits = [[window.logits.tolist() for window in row] for row in table]
                features |= encoder_features(logits, encoder.config, classifies=self._classifies)
        return self._model.odds(outputs), _BASIS


def set_up_trained(name: str, config: JudgeConfig, sources: SetupSources) -> JudgeSetup:
    refuse_keys(config, ("tasks", "version", "reads", "context_tokens"))
    folder = (sources.folder or Path()) / Path(config.model).expanduser()
    manifest = read_manifest(folder)
    source = _encoder_in(folder, manifest.encoder) if manifest.encoder else None

    def open_judge(shared: SharedResources) -> TrainedJudge:
        encoder = None
        if source and manifest.encoder:
            encoder = Encoder(source, window_tokens=manifest.encoder.window_tokens, is_trained=True)
            shared.local_models.add(encoder)
        return TrainedJudge(manifest, encoder)

    setup = odds_setup(name, config, open_judge, partial(_unlearnt, known=manifest.questions))
    learnt = Learnt(frozenset(manifest.learnt_items), frozenset(manifest.learnt_groups))
    return replace(setup, info=structs.replace(setup.info, learnt=learnt))


def _encoder_in(folder: Path, stored: StoredEncoder) -> EncoderSource:
    require_encoders()
    source = source_of(str((folder / stored.folder_name).absolute()))
    if source is None or source.digest != stored.digest:
        fault = f"{folder / stored.folder_name} is missing, or not as it was trained"
        raise ConfigError("model", fault, hint="Copy the whole folder again.")
    return source


def _unlearnt(item: Item, *, known: Sequence[LearntQuestion]) -> str | None:
    """It follows no instructions, so it would answer another question as if it were its own."""
    if item.answer:
        return "was trained on whole outputs, and cannot check claims"
    if (asked := question_of(item)) in known:
        return None
    if asked.task != known[0].task:
        return f"was trained for `{known[0].task}`"
    if asked.labels != known[0].labels:
        return "was trained on other `labels`"
    if asked.scale != known[0].scale:
        return "was trained on another `scale`"
    if all(asked.materials != each.materials for each in known):
        mixes = (" and ".join(f"`{m}`" for m in each.materials) or "nothing" for each in known)
        return f"was trained on outputs that came with {', or with '.join(mixes)}"
    return "was trained on other `criteria`, or another `rubric`"
