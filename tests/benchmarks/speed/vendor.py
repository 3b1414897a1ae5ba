"""A scripted vendor that costs almost no CPU, so that it can share two cores with the service.

The path says how it behaves: /steady takes 200 ms, /instant no time, /faulty fails one call in
ten in one of five ways, /peer answers in evaluatorq's form, and /check passes every item.
"""

import asyncio
import json
import random

import httptools
import uvloop

DELAY_SECONDS = 0.2
_WHY = "The first response states the right total and shows how it follows from the figures."


def _http(status, body, extra=""):
    text = json.dumps(body)
    head = f"content-type: application/json\r\ncontent-length: {len(text)}\r\n{extra}"
    return f"HTTP/1.1 {status} Scripted\r\n{head}\r\n{text}".encode()


def _completion(content):
    message = {"role": "assistant", "content": json.dumps(content)}
    body = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "scripted"}
    body["choices"] = [{"index": 0, "message": message, "finish_reason": "stop"}]
    body["usage"] = {"prompt_tokens": 700, "completion_tokens": 40, "total_tokens": 740}
    return _http(200, body)


_VOTES = {v: _completion({"justification": _WHY, "verdict": v, "confidence": 90}) for v in "AB"}
_PEER_VOTES = {v: _completion({"explanation": _WHY, "value": v}) for v in "AB"}
_PASS = _completion({"justification": _WHY, "verdict": "pass", "confidence": 90})
_ERROR = {"error": {"message": "A scripted fault."}}
_FAULTS = (
    _http(500, _ERROR),
    _http(429, _ERROR, "retry-after-ms: 20\r\n"),
    _completion("no verdict"),
    "hang",
    "drop",
)


class _Connection(asyncio.Protocol):
    def connection_made(self, transport):
        self._transport = transport
        self._parser = httptools.HttpRequestParser(self)

    def data_received(self, data):
        self._parser.feed_data(data)

    def on_url(self, url):
        self._mode, self._chunks = url.split(b"/")[1], []

    def on_body(self, chunk):
        self._chunks.append(chunk)

    def on_message_complete(self):
        body = b"".join(self._chunks)
        verdict = "A" if body.rfind(b"RIGHT") < body.rfind(b"WRONG") else "B"
        reply = (_PEER_VOTES if self._mode == b"peer" else _VOTES)[verdict]
        if self._mode == b"check":
            reply = _PASS
        if not body:
            reply = _http(200, [])  # evaluatorq asks for a catalogue of models
        if self._mode == b"faulty" and random.random() < 0.1:
            reply = random.choice(_FAULTS)
        if reply == "drop":
            self._transport.abort()
        elif self._mode == b"instant":
            self._send(reply)
        elif reply != "hang":
            asyncio.get_running_loop().call_later(DELAY_SECONDS, self._send, reply)

    def _send(self, reply):
        if not self._transport.is_closing():
            self._transport.write(reply)


async def _serve():
    loop = asyncio.get_running_loop()
    server = await loop.create_server(_Connection, "127.0.0.1", 0, backlog=4096)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(_serve())
