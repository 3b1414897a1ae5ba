"""A gateway that serves a service's `GET` routes under a prefix, and nothing outside it."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_PREFIX = "/venire"


@contextmanager
def gateway(service):
    class Forwarding(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(f"{_PREFIX}/"):
                self.send_error(404)
                return
            reply = service.client.get(self.path.removeprefix(_PREFIX), headers=dict(self.headers))
            self.send_response_only(reply.status_code)
            for header in reply.headers.items():
                self.send_header(*header)
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(reply.content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Forwarding) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{_PREFIX}"
        finally:
            server.shutdown()
