"""One local judge: the odds of each choice at the first token, then a sentence on why."""

import asyncio
import math
import secrets
from pathlib import Path

from venire._judges.llm.local.child import Reporter
from venire._judges.llm.local.child_args import EngineArgs, Segments
from venire._judges.llm.local.errors import LoadError
from venire._judges.llm.local.runtimes import LlamaRuntime, OnnxRuntime, Runtime, shared_length
from venire._judges.llm.local.server import EngineServer
from venire._judges.llm.local.source import source_of
from venire._judges.llm.local.template import (
    ChatTemplate,
    plain_tokens,
    read_template,
    start_tokens,
)
from venire._schema.completion import CompactPrompt, Completion, Perplexity, Prompt, Tokens
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import JudgeError

DEFAULT_CONTEXT_TOKENS = 4096
DEFAULT_OUTPUT_TOKENS = 40
DEFAULT_FREE_TEXT_TOKENS = 512

# Calibrations rest on this. It is the release that last changed how a prompt becomes a vote.
_METHOD = "0.1.0"
_LIKELIEST_TOKENS = 200  # a choice outside these holds under 1/200, and is counted as 0
_LONGEST_TOKEN_CHARACTERS = 256
_NO_PREFIX = "\n"  # a first token has no probability, so something must stand before the text
_LEAD_IN = ", because it"  # "it", so that the sentence holds whichever order the reader knows


class LocalModel:
    def __init__(self, config: JudgeConfig, *, models_dir: Path, cores: int, models: int) -> None:
        self.source = source_of(config)
        self._name = config.model
        self._context_tokens = config.context_tokens or DEFAULT_CONTEXT_TOKENS
        self._output_tokens = config.max_output_tokens or DEFAULT_OUTPUT_TOKENS
        self._free_text_tokens = config.max_output_tokens or DEFAULT_FREE_TEXT_TOKENS
        limits = f"{self._output_tokens} {self._free_text_tokens}"
        self.fingerprint = f"local {_METHOD} {self.source.identity} {limits}"
        self.server = EngineServer(
            EngineArgs(
                path=str(self.source.location(models_dir)),
                key=secrets.token_urlsafe(),
                context_tokens=self._context_tokens,
                cores=cores,
                models=models,
            )
        )
        self._template: ChatTemplate | None = None
        self._onnx, self._llama = OnnxRuntime(self.server), LlamaRuntime(self.server)
        # It keeps calls in order of arrival, yet a prompt that is too long waits for no reading.
        self._tokenizing = asyncio.Lock()

    async def start(self, report: Reporter) -> None:
        await self.server.start(report)
        try:
            self._template = await read_template(self.server)
        except (JudgeError, LoadError) as error:
            raise LoadError(
                f"{self._name} cannot judge ({error}). Name an instruction-tuned chat model."
            ) from error

    async def complete(self, prompt: Prompt) -> Completion:
        if prompt.images:
            raise JudgeError("refused", "the item has images, and a local judge cannot see images")
        if not prompt.choices:
            return await self._write(prompt)
        opening, gap = _opening(prompt.choices)
        async with self._tokenizing:
            tokens = await self._tokenize(prompt, opening, output_tokens=self._output_tokens)
        async with self._runtime.turn(_count(tokens) + self._output_tokens):
            odds = await self._odds(tokens, prompt.choices)
            text, written = "", 0
            if not isinstance(prompt, CompactPrompt) or prompt.explains:
                text, written = await self._justify(tokens, gap + max(odds, key=odds.__getitem__))
        spent = Tokens(input=_count(tokens), output=1 + written)
        return Completion(text=text, tokens=spent, probabilities=odds)

    async def perplexity(self, *, prefix: str, text: str) -> Perplexity | None:
        if not text:
            return None
        _, context = self._loaded()
        if len(prefix) + len(text) > context * _LONGEST_TOKEN_CHARACTERS:
            raise _too_long(context)
        prefix = prefix or _NO_PREFIX
        async with self._tokenizing:
            start = await start_tokens(self.server)
            alone = start + await plain_tokens(self.server, prefix)
            whole = start + await plain_tokens(self.server, prefix + text)
        if len(whole) >= context:
            raise _too_long(context)
        shared = max(1, shared_length(alone, whole))
        if shared == len(whole):
            return None
        async with self._runtime.turn(len(whole)):
            logprobs = await self._runtime.log_probabilities(whole[:shared], whole[shared:])
        return Perplexity(
            mean_log=-math.fsum(logprobs) / len(logprobs),
            text_tokens=len(logprobs),
            tokens=Tokens(input=len(whole)),
        )

    async def _write(self, prompt: Prompt) -> Completion:
        async with self._tokenizing:
            tokens = await self._tokenize(prompt, "", output_tokens=self._free_text_tokens)
        # Alone, since a batch rounds differently, and a verdict may rest on these words.
        async with self._runtime.turn(self._context_tokens):
            reply = await self._runtime.write(tokens, self._free_text_tokens)
        spent = Tokens(input=_count(tokens), output=reply.tokens)
        if reply.is_cut:
            detail = "the reply was cut off; raise the judge's max_output_tokens"
            raise JudgeError("truncated", detail, tokens=spent)
        return Completion(text=reply.text, tokens=spent)

    @property
    def _runtime(self) -> Runtime:
        """A process that starts again may choose the other one."""
        return self._onnx if self.server.info.onnx_url else self._llama

    def _loaded(self) -> tuple[ChatTemplate, int]:
        """Return the model's template, and how many tokens its context holds."""
        if self._template is None:
            raise JudgeError("unavailable", "the model is still loading", retry="later")
        return self._template, min(self._context_tokens, self._template.context_tokens)

    async def _tokenize(self, prompt: Prompt, opening: str, *, output_tokens: int) -> Segments:
        template, context = self._loaded()
        room = context - output_tokens
        if len(prompt.system) + len(prompt.user) <= room * _LONGEST_TOKEN_CHARACTERS:
            tokens = await template.fill(self.server, prompt)
            tokens[-1] += await plain_tokens(self.server, opening)
            if _count(tokens) < room:
                return tokens
        raise _too_long(context)

    async def _odds(self, tokens: Segments, choices: tuple[str, ...]) -> dict[str, float]:
        shares = {choice.casefold(): 0.0 for choice in choices}
        for piece, logprob in await self._runtime.likeliest(tokens, _LIKELIEST_TOKENS):
            word = piece.strip().casefold()
            if word in shares and logprob is not None:
                shares[word] += math.exp(logprob)
        return {choice: min(shares[choice.casefold()], 1.0) for choice in choices}

    async def _justify(self, tokens: Segments, choice: str) -> tuple[str, int]:
        """Return a sentence on `choice`, and the number of tokens written for it."""
        answer = await plain_tokens(self.server, choice + _LEAD_IN)
        budget = self._output_tokens - len(answer)
        if budget < 1:
            return "", 0
        reply = await self._runtime.go_on([*tokens, answer], budget, ("\n", ". "))
        words = reply.text.rstrip(": ")
        if words and not words.rstrip("\"”')").endswith((".", "!", "?")):
            words += "…" if reply.is_cut else "."
        return f"It{words}" if words else "", reply.tokens


def _count(tokens: Segments) -> int:
    return sum(map(len, tokens))


def _too_long(context_tokens: int) -> JudgeError:
    return JudgeError("too_long", f"the item does not fit in context_tokens = {context_tokens}")


def _opening(choices: tuple[str, ...]) -> tuple[str, str]:
    """Return the words that begin the answer, and what stands between them and a choice.

    Told to answer "A" or "B", small models still begin with "Response", so we write that for them.
    """
    if all(choice.isdigit() for choice in choices):
        return "Score: ", ""  # a space is a token of its own before a digit
    if all(len(choice) == 1 for choice in choices):
        return "Response", " "
    if choices[-1] == "None":
        return "Answer:", " "
    return "", ""
