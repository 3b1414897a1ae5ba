"""An answer as the claims that it makes. Every judge is asked about the same ones."""

from collections.abc import Iterator
from itertools import islice

import regex
from msgspec import Struct

from venire._panel.claims.sentences import sentences_in
from venire._panel.claims.sources import Sources
from venire._panel.item.masking import Mask
from venire._panel.item.passages import Turn
from venire._panel.item.raw_output import RawOutput
from venire._panel.thinking import without_thinking
from venire._schema.api.evaluation import PanelWarning
from venire._schema.api.request import EvaluationRequest
from venire._schema.errors import ProblemError

MAX_CLAIMS = 500
_ASKS_OR_INTRODUCES = regex.compile(r"[?\uff1f؟:\uff1a][*_\s\p{So}\ufe0f]*+\Z")


class Claim(Struct, frozen=True, kw_only=True):
    text: str
    start: int
    end: int
    shown: str  # masked, as judges see it
    is_statement: bool  # by its form: not a heading, a question, a lead-in or code


class Answer(Struct, frozen=True, kw_only=True):
    claims: tuple[Claim, ...]
    sources: Sources


def messages_left_out(request: EvaluationRequest) -> Iterator[PanelWarning]:
    if not (request.claims or any(each.claims for each in request.checklist or ())):
        return
    if len(RawOutput(request.candidates[0].output, keep_thinking=request.keep_thinking).texts) > 1:
        detail = "The model spoke in several messages, and only the last was checked for claims."
        yield PanelWarning("messages_left_out", detail)


def answer_of(request: EvaluationRequest, mask: Mask) -> Answer:
    candidate, field = request.candidates[0], "candidates[0].output"
    output = RawOutput(candidate.output, keep_thinking=True)
    if output.is_data:
        detail = "`claims` splits text into sentences, so the output must be text or chat messages."
        raise ProblemError("invalid_request", detail, field=field)
    text = output.answer
    spoken = text if request.keep_thinking else without_thinking(text)
    begin = text.rfind(spoken)
    sentences = list(islice(sentences_in(text, begin, begin + len(spoken)), MAX_CLAIMS + 1))
    if len(sentences) > MAX_CLAIMS:
        detail = f"The output has over {MAX_CLAIMS} sentences. Send it in several requests."
        raise ProblemError("invalid_request", detail, field=field)

    def masked(sentence: str) -> str:
        # After a line break, as a signature is known by one.
        [turn] = mask.over_output((Turn("", f"\n{sentence}"),), author=candidate.author)
        return turn.text[1:]

    claims = tuple(
        Claim(
            text=(own := text[start:end]),
            start=start,
            end=end,
            shown=masked(own),
            is_statement=kind in ("prose", "row") and not _ASKS_OR_INTRODUCES.search(own),
        )
        for start, end, kind in sentences
    )
    return Answer(claims=claims, sources=Sources(request.context or ""))
