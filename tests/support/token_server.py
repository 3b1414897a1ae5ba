"""A loopback stand-in for the servers that hand out cloud credentials."""

import json
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa


@cache
def private_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class TokenServer(ThreadingHTTPServer):
    """Answers with `status` and `document`, or else a numbered OAuth token, once `open` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.forms = []  # of each request
        self.status, self.document, self.lifetime_seconds = 200, None, 3600
        self.open = threading.Event()
        self.open.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.open.set()
        self.shutdown()
        self.server_close()

    def google_environ(self, folder):
        """Write the key file of a made-up service account whose tokens come from here."""
        pem = private_key().private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        account = {
            "type": "service_account",
            "project_id": "from-the-key",
            "client_email": "judge@example.test",
            "private_key": pem.decode(),
            "token_uri": f"{self.url}/token",
        }
        path = folder / "account.json"
        path.write_text(json.dumps(account))
        return {"GOOGLE_APPLICATION_CREDENTIALS": str(path)}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        form = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.forms.append(parse_qs(form.decode()))
        server.open.wait()
        token = f"oauth-access-token-{len(server.forms)}"
        granted = {"access_token": token, "expires_in": server.lifetime_seconds}
        body = json.dumps(granted if server.document is None else server.document).encode()
        self.send_response(server.status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass
