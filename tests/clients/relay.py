"""A proxy on a real socket, in front of the service, that goes wrong as a test tells it to.

Each request takes the next of `faults`: `LOSE_REPLY`, `CUT_REPLY`, a function that edits the JSON
reply, or the `(status, headers, body)` to answer with. When none is left, requests pass through.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOSE_REPLY = "lose the reply"
CUT_REPLY = "cut the reply short"


def problem(status, code, *, retry_after=None):
    body = {"type": "t", "title": "T", "status": status, "detail": "Because.", "code": code}
    headers = {} if retry_after is None else {"Retry-After": retry_after}
    body["retryable"] = retry_after is not None
    return status, headers | {"X-Request-ID": "r-1"}, json.dumps(body).encode()


class Relay(ThreadingHTTPServer):
    def __init__(self, service):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.service, self.faults, self.requests = service, [], []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self)
        fault = self.server.faults.pop(0) if self.server.faults else None
        if isinstance(fault, tuple):
            return self.answer(*fault)
        reply = self.server.service.client.request(
            self.command, self.path, content=self.body, headers=dict(self.headers)
        )
        if fault == LOSE_REPLY:
            return None
        body = json.dumps(fault(reply.json())).encode() if callable(fault) else reply.content
        sent = body.index(b"\n") + 1 if fault == CUT_REPLY else None
        return self.answer(reply.status_code, {}, body, sent)

    do_GET = do_POST = do_PUT = do_DELETE = relay  # noqa: N815 - the names are http.server's

    def answer(self, status, headers, body, sent=None):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:sent])

    def log_message(self, *_):
        pass
