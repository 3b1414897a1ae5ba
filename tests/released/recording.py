"""A release's recorded files, and how today's answers are held against them."""

import json
import lzma
import math
from pathlib import Path

from tests.support.redis_servers import wait_until

FOLDER = Path(__file__).parent
_WORDING = {"detail", "description", "left_out", "reason", "title"}


class Recording:
    def __init__(self, folder):
        self.folder = folder

    def read(self, name):
        return json.loads(lzma.decompress((self.folder / f"{name}.json.xz").read_bytes()))

    def write(self, name, value):
        self.write_bytes(f"{name}.json", json.dumps(value, indent=1).encode())

    def write_bytes(self, name, content):
        (self.folder / f"{name}.xz").write_bytes(lzma.compress(content))

    @property
    def exports(self):
        return {path.stem: path for path in sorted(self.folder.glob("exports/*.json"))}

    def config_with_every_key(self):
        """It mounts each export as `mounted-NAME`."""
        mounts = {
            f"mounted-{name}": {"file": str(path), "tenants": ["default"]}
            for name, path in self.exports.items()
        }
        return self.read("config-with-every-key") | {"calibrations": mounts}


def differences(then, now, path=""):
    """List what is gone or changed. Added fields and new wording are no difference."""
    if isinstance(then, dict) and isinstance(now, dict):
        found = [f"{path}/{key} is gone" for key in then if key not in now]
        for key in then.keys() & now.keys():
            if not (_is_wording(key, then[key]) and _is_wording(key, now[key])):
                found += differences(then[key], now[key], f"{path}/{key}")
        return found
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        pairs = enumerate(zip(then, now, strict=True))
        return [each for index, pair in pairs for each in differences(*pair, f"{path}/{index}")]
    if isinstance(then, float) and isinstance(now, float):
        is_same = math.isclose(then, now, abs_tol=1e-9)
    else:
        is_same = then == now
    return [] if is_same else [f"{path} was {then!r:.300}, and is {now!r:.300}"]


def _is_wording(key, value):
    """Sentences for people are free to change. A `reason` of one word is a code, and is not."""
    texts = value if isinstance(value, list) else [value]
    return key in _WORDING and bool(texts) and all(isinstance(t, str) and " " in t for t in texts)


def call(service, method, path, **options):
    """Return the reply's JSON, or the list of its JSON Lines."""
    reply = service.client.request(method, path, **options)
    assert reply.is_success, f"{method} {path}: {reply.text}"
    if reply.headers["content-type"].startswith("application/json"):
        return reply.json()
    return [json.loads(line) for line in reply.content.splitlines()]


def upload(service, path, rows, **options):
    return call(service, "POST", path, content="\n".join(map(json.dumps, rows)), **options)


def once(service, path, condition):
    return wait_until(lambda: condition(found := call(service, "GET", path)) and found, seconds=60)


def finished(service, path):
    return once(service, path, lambda job: job["state"] not in {"queued", "running", "fitting"})


def outcome(service, request):
    return repeatable(call(service, "POST", "/v1/evaluations", json=request))


def repeatable(value):
    """Leave out what differs each time that an item is judged."""
    if isinstance(value, list):
        return [repeatable(each) for each in value]
    if isinstance(value, dict):
        varying = {"id", "latency_ms", "latency_seconds", "usage", "cached"}
        return {key: repeatable(each) for key, each in value.items() if key not in varying}
    return value


def prompts_for(service, request):
    """Return what the vendor is asked about the request, in a fixed order."""
    service.vendor.calls.clear()
    outcome(service, request | {"cache": "off"})
    prompts = [
        {
            "model": asked.model,
            "system": asked.system,
            "user": asked.user,
            "schema": json.dumps(asked.schema),  # as text, since the order of its fields matters
            "choices": list(asked.choices),
            "images": [list(image) for image in asked.images],
        }
        for asked in service.vendor.calls
    ]
    return sorted(prompts, key=json.dumps)
