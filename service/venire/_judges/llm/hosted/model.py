"""One hosted model: a prompt becomes one HTTP call, and its reply a completion or a failure."""

import codecs
import hashlib
from contextlib import suppress
from typing import Any

import httpx
import msgspec
from msgspec.structs import replace

from venire._judges.llm.hosted import vllm_perplexity as echo
from venire._judges.llm.hosted.context_window import check_not_cut
from venire._judges.llm.hosted.credentials import without_secrets
from venire._judges.llm.hosted.endpoint import Endpoint
from venire._judges.llm.hosted.error_body import (
    VendorErrorBody,
    decode_document,
    quotable,
    vendors_message,
)
from venire._judges.llm.hosted.extra_body import merged
from venire._judges.llm.hosted.faults import ending_error, status_error
from venire._judges.llm.hosted.formats import WIRES, VendorAnswer
from venire._judges.llm.hosted.misplaced_ballot import with_ballot_as_text
from venire._judges.llm.hosted.parameters import Parameters
from venire._judges.llm.hosted.step_down import StepDown
from venire._judges.llm.hosted.token_odds import odds_of_values
from venire._judges.llm.hosted.transport import MAX_REPLY_BYTES, USUAL_HEADERS, exchange
from venire._schema.completion import (
    Abilities,
    Completion,
    Perplexity,
    PerplexityMeter,
    Prompt,
    Tokens,
)
from venire._schema.errors import JudgeError

# No read timeout: some vendors send blank lines while a call queues, so only a deadline works.
_EXTENSIONS = {"timeout": {"connect": 10.0}}
_MAX_PROBABILITIES_BYTES = 16 * 2**20  # they take over a kilobyte for each token
_MAX_MODEL_NAME_CHARS = 256


class VendorModel:
    def __init__(self, endpoint: Endpoint, transport: httpx.AsyncBaseTransport) -> None:
        self._endpoint = endpoint
        self._transport = transport
        self._wire = WIRES[endpoint.wire]
        self._url = httpx.URL(endpoint.url)
        self._headers = _headers(endpoint)
        self._step_down = StepDown(endpoint)
        # From the configured parameters, so that replicas agree whatever each has learned so far.
        shape = [endpoint.url, endpoint.model, endpoint.parameters.shape(), endpoint.context_tokens]
        self._fingerprint = hashlib.sha256(msgspec.json.encode(shape)).hexdigest()

    @property
    def fingerprint(self) -> str:
        return self._fingerprint

    @property
    def perplexity(self) -> PerplexityMeter | None:
        return self._perplexity if self._endpoint.preset.gives_perplexity else None

    async def complete(self, prompt: Prompt) -> Completion:
        _check_able(self._endpoint.abilities, prompt)
        sent = self._step_down.parameters_for(prompt)
        max_bytes = _MAX_PROBABILITIES_BYTES if sent.token_probabilities else MAX_REPLY_BYTES
        response, body = await self._post(self._url, self._body(prompt, sent), max_bytes=max_bytes)
        if not response.is_success:
            raise self._error(response, body, prompt, sent)
        answer = with_ballot_as_text(self._read(body)) if prompt.schema else self._read(body)
        tokens = self._with_stated_cost(answer.tokens, response)
        if answer.error:
            raise self._error(response, msgspec.json.encode(answer.error), prompt, sent, tokens)
        if tokens and (self._endpoint.context_tokens or self._endpoint.preset.may_cut_input):
            check_not_cut(prompt, tokens, context_tokens=self._endpoint.context_tokens)
        if prompt.schema and _stops_at_limit(answer, sent):
            answer = replace(answer, failure="truncated")
        self._step_down.check_answer(replace(answer, tokens=tokens), prompt, sent)
        if answer.failure:
            safe = quotable(answer.ending, private=self._private(prompt))
            raise ending_error(answer.failure, answer.ending if safe else None, tokens=tokens)
        secrets = self._secrets()
        served = without_secrets(answer.served_model or "", secrets)[-_MAX_MODEL_NAME_CHARS:]
        probabilities = answer.probabilities
        if prompt.odds_of and answer.positions:
            probabilities = odds_of_values(prompt.odds_of, answer.text, answer.positions)
        text = without_secrets(answer.text, secrets)
        return Completion(
            text=text, tokens=tokens, served_model=served or None, probabilities=probabilities
        )

    async def _perplexity(self, *, prefix: str, text: str) -> Perplexity | None:
        if not text:
            return None
        fields = echo.body(self._endpoint.model, prefix=prefix, text=text)
        url = httpx.URL(echo.url(self._endpoint.url))
        response, body = await self._post(url, fields, max_bytes=_MAX_PROBABILITIES_BYTES)
        if not response.is_success:
            private = self._private(Prompt(system=prefix, user=text))
            error_body = VendorErrorBody(decode_document(body), private=private)
            raise status_error(response.status_code, response.headers, error_body, tokens=None)
        return echo.read(body, self._endpoint.preset)

    def _secrets(self) -> list[str]:
        login = self._endpoint.login
        keys = login.secrets() if login else [self._endpoint.key or ""]
        return [*keys, *self._endpoint.headers.values()]

    def _body(self, prompt: Prompt, sent: Parameters) -> dict[str, Any]:
        if prompt.system and not sent.system_role:
            lead, recurring = f"{prompt.system}\n\n", prompt.recurring_characters
            prompt = replace(
                prompt,
                system="",
                user=lead + prompt.user,
                recurring_characters=recurring and len(lead) + recurring,
            )
        return merged(self._wire.body(self._endpoint.model, prompt, sent), sent.extra_body)

    async def _post(
        self, url: httpx.URL, fields: object, *, max_bytes: int
    ) -> tuple[httpx.Response, bytes]:
        content = msgspec.json.encode(fields)
        headers, login = self._headers, self._endpoint.login
        if login:
            headers = headers.copy()
            headers.update(await login.headers(str(url), content))
        # Given a stream, httpx skips its own work on headers; aiohttp adds the host and length.
        request = httpx.Request(
            "POST", url, headers=headers, stream=httpx.ByteStream(content), extensions=_EXTENSIONS
        )
        request.read()
        response, body = await exchange(self._transport, request, max_bytes=max_bytes)
        if login and response.status_code == 401:
            login.rejected()
        return response, body.removeprefix(codecs.BOM_UTF8)

    def _read(self, body: bytes) -> VendorAnswer:
        try:
            return self._wire.read(body, self._endpoint.preset)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            fault = "is not in the provider's format" if body.strip() else "is blank"
            raise JudgeError(
                "unavailable",
                f"the reply {fault} (HTTP 200)",
                retry="later",
                said=vendors_message(body, self._secrets()),
            ) from None

    def _with_stated_cost(self, tokens: Tokens | None, response: httpx.Response) -> Tokens | None:
        if tokens and (header := self._endpoint.preset.cost_header):
            with suppress(ValueError):
                # A proxy states zero for a model whose price it does not know.
                if 0 < (cost := float(response.headers.get(header, ""))) < float("inf"):
                    return replace(tokens, billed_usd=cost)
        return tokens

    def _error(
        self,
        response: httpx.Response,
        body: bytes,
        prompt: Prompt,
        sent: Parameters,
        tokens: Tokens | None = None,
    ) -> JudgeError:
        document = decode_document(body)
        if name := response.headers.get("x-amzn-errortype"):
            document = [{"error_code": name.partition(":")[0]}, document]
        error_body = VendorErrorBody(document, private=self._private(prompt))
        status = (error_body.stated_status or 502) if response.is_success else response.status_code
        error = self._step_down.after_error(status, error_body, prompt, sent)
        error = error or status_error(status, response.headers, error_body, tokens=tokens)
        error.tokens, error.said = tokens, vendors_message(body, self._secrets())
        return error

    def _private(self, prompt: Prompt) -> str:
        return "\n".join([prompt.system, prompt.user, *prompt.choices, *self._secrets()]).lower()


def _stops_at_limit(answer: VendorAnswer, sent: Parameters) -> bool:
    """Some proxies call it a normal stop. A ballot in a reply that was cut off may be a draft."""
    if answer.failure or not answer.tokens or answer.tokens.output != sent.max_output_tokens:
        return False
    return not answer.text.rstrip().endswith(("}", "```"))


def _check_able(abilities: Abilities, prompt: Prompt) -> None:
    """A server may drop what it cannot take and answer anyway, so it is never sent."""
    if prompt.images and not abilities.sees_images:
        raise JudgeError("refused", "the item has images, and the judge's sees_images is false")
    if not (prompt.choices or abilities.takes_schema):
        raise JudgeError("refused", "the judge can only choose among given answers")


def _headers(endpoint: Endpoint) -> httpx.Headers:
    headers = httpx.Headers(USUAL_HEADERS | endpoint.preset.headers)
    is_token = endpoint.key_variable in endpoint.preset.bearer_variables
    if endpoint.key and endpoint.preset.key_header and not is_token:
        headers[endpoint.preset.key_header] = endpoint.key
    elif endpoint.key:
        headers["Authorization"] = f"Bearer {endpoint.key}"
    headers.update(endpoint.headers)
    return headers
