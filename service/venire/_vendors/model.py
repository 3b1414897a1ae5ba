"""One hosted model: a prompt becomes one HTTP call, and its reply a completion or a failure."""

import codecs
import hashlib
from contextlib import suppress

import httpx
import msgspec
from msgspec.structs import replace

from venire import __version__
from venire._errors import JudgeError
from venire._exchange import Completion, Prompt, Tokens
from venire._vendors.complaint import Complaint, decode_document, quotable
from venire._vendors.context_window import check_not_cut, output_room
from venire._vendors.endpoint import Endpoint
from venire._vendors.faults import ending_error, stated_cause, status_error
from venire._vendors.parameters import Parameters
from venire._vendors.transport import exchange
from venire._vendors.wires import WIRES, Answer

# No read timeout: some vendors send blank lines while a call queues, so only a deadline works.
_EXTENSIONS = {"timeout": {"connect": 10.0}}
# OpenRouter says 404 where no upstream takes the parameters.
_REJECTION_STATUSES = frozenset({400, 404, 422})
_MAX_MODEL_NAME_CHARS = 256
_SHORTEST_SECRET_CHARS = 16  # shorter keys are placeholders, such as `ollama`, and ordinary words


class VendorModel:
    def __init__(self, endpoint: Endpoint, transport: httpx.AsyncBaseTransport) -> None:
        self._endpoint = endpoint
        self._transport = transport
        self._wire = WIRES[endpoint.preset.wire]
        self._url = httpx.URL(endpoint.url)
        self._headers = _headers(endpoint)
        self._parameters = endpoint.parameters
        # From the configured parameters, so that replicas agree whatever each has learned so far.
        shape = [endpoint.url, endpoint.model, endpoint.parameters, endpoint.context_tokens]
        self._fingerprint = hashlib.sha256(msgspec.json.encode(shape)).hexdigest()

    @property
    def fingerprint(self) -> str:
        return self._fingerprint

    async def complete(self, prompt: Prompt) -> Completion:
        sent = self._parameters_for(prompt)
        response, body = await exchange(self._transport, self._request(prompt, sent))
        body = body.removeprefix(codecs.BOM_UTF8)
        if not 200 <= response.status_code < 300:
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
        text = self._without_key(answer.text)
        return Completion(text=text, tokens=tokens, served_model=served_model)

    def _without_key(self, text: str) -> str:
        """A proxy may put its own error, key and all, where the model's words belong."""
        key = self._endpoint.key or ""
        return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET_CHARS else text

    def _parameters_for(self, prompt: Prompt) -> Parameters:
        if self._endpoint.context_tokens is None:
            return self._parameters
        room = output_room(
            prompt,
            context_tokens=self._endpoint.context_tokens,
            wanted_tokens=self._parameters.max_output_tokens,
        )
        return replace(self._parameters, max_output_tokens=room)

    def _request(self, prompt: Prompt, parameters: Parameters) -> httpx.Request:
        content = msgspec.json.encode(self._wire.body(self._endpoint.model, prompt, parameters))
        # Given a stream, httpx skips its own work on headers; aiohttp adds the host and length.
        request = httpx.Request(
            "POST",
            self._url,
            headers=self._headers,
            stream=httpx.ByteStream(content),
            extensions=_EXTENSIONS,
        )
        request.read()
        return request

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
        complaint = Complaint(document, private=self._private(prompt))
        status = (complaint.stated_status or 502) if response.is_success else response.status_code
        if status in _REJECTION_STATUSES and stated_cause(status, complaint) is None:
            spellings = self._wire.spellings(sent)
            optional = {
                name: spellings[name] for name in spellings if sent.stepped_down(name) != sent
            }
            if name := complaint.rejected_parameter(optional):
                self._parameters = self._parameters.after_rejection(name, sent=sent)
                detail = f"the vendor rejected an optional parameter, {name} (HTTP {status})"
                return JudgeError("unavailable", detail, retry="now", tokens=tokens)
        return status_error(status, response.headers, complaint, tokens=tokens)

    def _private(self, prompt: Prompt) -> str:
        return "\n".join([prompt.system, prompt.user, self._endpoint.key or ""]).lower()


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
