"""One hosted model: a prompt becomes one HTTP call, and its reply a completion or a failure."""

import codecs
import hashlib
from contextlib import suppress

import httpx
import msgspec
from msgspec.structs import replace

from venire import __version__
from venire._errors import JudgeError
from venire._exchange import Abilities, Completion, Perplexity, PerplexityMeter, Prompt, Tokens
from venire._vendors import echo
from venire._vendors.complaint import Complaint, decode_document, quotable
from venire._vendors.context_window import check_not_cut, output_room
from venire._vendors.endpoint import Endpoint
from venire._vendors.faults import ending_error, stated_cause, status_error
from venire._vendors.parameters import Parameters
from venire._vendors.token_odds import odds_of_values
from venire._vendors.transport import MAX_REPLY_BYTES, exchange
from venire._vendors.wires import WIRES, Answer

# No read timeout: some vendors send blank lines while a call queues, so only a deadline works.
_EXTENSIONS = {"timeout": {"connect": 10.0}}
# OpenRouter says 404 where no upstream takes the parameters.
_REJECTION_STATUSES = frozenset({400, 404, 422})
_MAX_PROBABILITIES_BYTES = 16 * 2**20  # they take over a kilobyte for each token
_MAX_MODEL_NAME_CHARS = 256
_SHORTEST_SECRET_CHARS = 16  # shorter keys are placeholders, such as `ollama`, and ordinary words


class VendorModel:
    def __init__(self, endpoint: Endpoint, transport: httpx.AsyncBaseTransport) -> None:
        self._endpoint = endpoint
        self._transport = transport
        self._wire = WIRES[endpoint.wire]
        self._url = httpx.URL(endpoint.url)
        self._headers = _headers(endpoint)
        self._parameters = endpoint.parameters
        # From the configured parameters, so that replicas agree whatever each has learned so far.
        shaping = replace(endpoint.parameters, cache_marks=False)  # they change only the bill
        shape = [endpoint.url, endpoint.model, shaping, endpoint.context_tokens]
        self._fingerprint = hashlib.sha256(msgspec.json.encode(shape)).hexdigest()

    @property
    def fingerprint(self) -> str:
        return self._fingerprint

    @property
    def perplexity(self) -> PerplexityMeter | None:
        return self._perplexity if self._endpoint.preset.gives_perplexity else None

    async def complete(self, prompt: Prompt) -> Completion:
        _check_able(self._endpoint.abilities, prompt)
        sent = self._parameters_for(prompt)
        fields = self._wire.body(self._endpoint.model, prompt, sent)
        max_bytes = _MAX_PROBABILITIES_BYTES if sent.token_probabilities else MAX_REPLY_BYTES
        response, body = await self._post(self._url, fields, max_bytes=max_bytes)
        if not response.is_success:
            raise self._error(response, decode_document(body), prompt, sent)
        answer = self._read(body)
        tokens = self._with_stated_cost(answer.tokens, response)
        if answer.error:
            raise self._error(response, answer.error, prompt, sent, tokens=tokens)
        if tokens and self._endpoint.context_tokens:
            check_not_cut(tokens, context_tokens=self._endpoint.context_tokens)
        if answer.failure:
            safe = quotable(answer.ending, private=self._private(prompt))
            raise ending_error(answer.failure, answer.ending if safe else None, tokens=tokens)
        served_model = self._without_key(answer.served_model or "")[-_MAX_MODEL_NAME_CHARS:] or None
        probabilities = answer.probabilities
        if prompt.odds_of and answer.positions:
            probabilities = odds_of_values(prompt.odds_of, answer.text, answer.positions)
        text = self._without_key(answer.text)
        return Completion(
            text=text, tokens=tokens, served_model=served_model, probabilities=probabilities
        )

    async def _perplexity(self, *, prefix: str, text: str) -> Perplexity | None:
        if not text:
            return None
        fields = echo.body(self._endpoint.model, prefix=prefix, text=text)
        url = httpx.URL(echo.url(self._endpoint.url))
        response, body = await self._post(url, fields, max_bytes=_MAX_PROBABILITIES_BYTES)
        if not response.is_success:
            private = self._private(Prompt(system=prefix, user=text))
            complaint = Complaint(decode_document(body), private=private)
            raise status_error(response.status_code, response.headers, complaint, tokens=None)
        return echo.read(body, self._endpoint.preset)

    def _secrets(self) -> list[str]:
        login = self._endpoint.login
        return login.secrets() if login else [self._endpoint.key or ""]

    def _without_key(self, text: str) -> str:
        """A proxy may put its own error, key and all, where the model's words belong."""
        for secret in self._secrets():
            if len(secret) >= _SHORTEST_SECRET_CHARS:
                text = text.replace(secret, "[key]")
        return text

    def _parameters_for(self, prompt: Prompt) -> Parameters:
        if self._endpoint.context_tokens is None:
            return self._parameters
        room = output_room(
            prompt,
            context_tokens=self._endpoint.context_tokens,
            wanted_tokens=self._parameters.max_output_tokens,
        )
        return replace(self._parameters, max_output_tokens=room)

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

    def _read(self, body: bytes) -> Answer:
        try:
            return self._wire.read(body, self._endpoint.preset)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            fault = "is not in the provider's format" if body.strip() else "is blank"
            raise JudgeError(
                "unavailable", f"the reply {fault} (HTTP 200)", retry="later"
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
        document: object,
        prompt: Prompt,
        sent: Parameters,
        *,
        tokens: Tokens | None = None,
    ) -> JudgeError:
        if name := response.headers.get("x-amzn-errortype"):
            document = [{"error_code": name.partition(":")[0]}, document]
        complaint = Complaint(document, private=self._private(prompt))
        status = (complaint.stated_status or 502) if response.is_success else response.status_code
        if status in _REJECTION_STATUSES and stated_cause(status, complaint) is None:
            spellings = self._wire.spellings(sent)
            optional = {
                name: spellings[name] for name in spellings if sent.stepped_down(name) != sent
            }
            name = complaint.rejected_parameter(optional)
            if name == "effort" and sent.effort_is_chosen:
                detail = f"the vendor rejected the judge's reasoning_effort (HTTP {status})"
                return JudgeError("unavailable", detail, tokens=tokens)
            if name:
                self._parameters = self._parameters.after_rejection(name, sent=sent)
                detail = f"the vendor rejected an optional parameter, {name} (HTTP {status})"
                return JudgeError("unavailable", detail, retry="now", tokens=tokens)
        return status_error(status, response.headers, complaint, tokens=tokens)

    def _private(self, prompt: Prompt) -> str:
        return "\n".join([prompt.system, prompt.user, *prompt.choices, *self._secrets()]).lower()


def _check_able(abilities: Abilities, prompt: Prompt) -> None:
    """A server may drop what it cannot take and answer anyway, so it is never sent."""
    if prompt.images and not abilities.sees_images:
        raise JudgeError("refused", "the item has images, and the judge's sees_images is false")
    if not (prompt.choices or abilities.takes_schema):
        raise JudgeError("refused", "the judge can only choose among given answers")


def _headers(endpoint: Endpoint) -> httpx.Headers:
    headers = {
        "Content-Type": "application/json",
        "Accept": "application/json",
        "Accept-Encoding": "identity",
        "User-Agent": f"venire/{__version__}",
        **endpoint.preset.headers,
    }
    if endpoint.key and endpoint.preset.key_header:
        headers[endpoint.preset.key_header] = endpoint.key
    elif endpoint.key:
        headers["Authorization"] = f"Bearer {endpoint.key}"
    return httpx.Headers(headers)
