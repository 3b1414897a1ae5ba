"""Cloud credentials, from a token server on loopback and keys made up here."""

import asyncio
import hashlib
import hmac
import json
import os
import sys

import pytest
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from google.auth import jwt

from tests.support.scripted_vendor import Reply
from tests.support.token_server import TokenServer, private_key
from venire._schema.errors import ConfigError

AWS_KEYS = {
    "AWS_ACCESS_KEY_ID": "made-up-access-key",
    "AWS_SECRET_ACCESS_KEY": "made-up-secret",
    "AWS_SESSION_TOKEN": "made-up-session-token",
    "AWS_REGION": "eu-west-1",
}


@pytest.fixture
def tokens():
    with TokenServer() as server:
        yield server


@pytest.fixture
def google(tokens, tmp_path):
    return tokens.google_environ(tmp_path)


@pytest.fixture
def bare_machine(monkeypatch, tmp_path):
    """Hide the developer's own cloud credentials from the libraries' search."""
    for name in [name for name in os.environ if name.startswith(("AWS_", "GOOGLE_", "GCE_"))]:
        monkeypatch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / "absent"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


def bearers(vendor):
    return [call.headers["authorization"].rpartition("-")[2] for call in vendor.calls]


async def test_calls_share_one_token_got_with_the_accounts_key(judge, vendor, tokens, google):
    asked = judge("vertex", "claude-haiku-5-5", environ=google)
    assert tokens.forms == []
    await asyncio.gather(*(asked.ask() for _ in range(10)))
    await asked.ask()
    assert bearers(vendor) == ["1"] * 11
    assert "/projects/from-the-key/" in vendor.calls[0].path
    public = private_key().public_key().public_bytes(Encoding.PEM, PublicFormat.PKCS1)
    assert jwt.decode(tokens.forms[0]["assertion"][0], public)["iss"] == "judge@example.test"


async def test_a_token_is_replaced_when_it_runs_out_or_is_rejected(judge, vendor, tokens, google):
    asked = judge("vertex", "m", environ=google)
    tokens.lifetime_seconds = 1
    await asked.ask()
    tokens.lifetime_seconds = 3600
    vendor.script = lambda call: Reply(status=401)
    assert (await asked.failure()).kind == "unauthorized"
    vendor.script = lambda call: Reply(call.headers["authorization"])
    assert (await asked.ask()).text == "Bearer [key]"
    assert bearers(vendor) == ["1", "2", "3"]


async def test_a_slow_refresh_blocks_no_other_judge_and_outlives_a_caller(judge, tokens, google):
    asked = judge("vertex", "m", environ=google)
    tokens.open.clear()
    impatient, patient = (asyncio.create_task(asked.ask()) for _ in range(2))
    await judge().ask()
    impatient.cancel()
    tokens.open.set()
    assert (await patient).text
    assert len(tokens.forms) == 1


@pytest.mark.parametrize(
    ("status", "document", "kind"),
    [(400, {"error": "invalid_grant"}, "unauthorized"), (200, [], "unavailable")],
)
async def test_a_failed_refresh_fails_the_call(judge, tokens, google, status, document, kind):
    asked = judge("vertex", "m", environ=google)
    tokens.status, tokens.document = status, document
    assert (await asked.failure()).kind == kind
    tokens.status, tokens.document = 200, None
    assert (await asked.ask()).text


@pytest.mark.parametrize(
    "content",
    [None, "hunter2", "[]", '{"type": "service_account"}', '{"type": "external_account"}'],
)
async def test_a_bad_key_file_stops_start_up_unquoted(judge, tmp_path, content):
    path = tmp_path / "hunter2"
    if content:
        path.write_text(content)
    with pytest.raises(ConfigError, match="GOOGLE_APPLICATION_CREDENTIALS") as caught:
        judge("vertex", "m", environ={"GOOGLE_APPLICATION_CREDENTIALS": str(path)})
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("provider", ["vertex", "bedrock"])
async def test_no_library_searches_for_credentials_unasked(judge, provider):
    with pytest.raises(ConfigError, match="machine_identity = true"):
        judge(provider, "m", environ={}, region="eu")


@pytest.mark.parametrize(("provider", "module"), [("vertex", "google"), ("bedrock", "aws")])
async def test_a_missing_extra_is_named(judge, google, monkeypatch, provider, module):
    monkeypatch.setitem(sys.modules, f"venire._judges.llm.hosted.logins.{module}", None)
    with pytest.raises(ConfigError, match=rf"venire\[{provider}\]"):
        judge(provider, "m", environ=google | AWS_KEYS)


@pytest.mark.usefixtures("bare_machine")
async def test_machine_identity_takes_what_googles_search_finds(judge, vendor, google, monkeypatch):
    monkeypatch.setenv(*google.popitem())  # the first place that it looks, so it looks no further
    await judge("vertex", "m", environ={}, project="acme", machine_identity=True).ask()
    assert bearers(vendor) == ["1"]


@pytest.mark.usefixtures("bare_machine")
async def test_machine_identity_takes_an_aws_containers_role(judge, vendor, tokens, monkeypatch):
    asked = judge("bedrock", "m", environ={}, region="eu-west-1", machine_identity=True)
    assert (await asked.failure()).kind == "unauthorized"
    monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", tokens.url)
    keys = {"AccessKeyId": "role", "SecretAccessKey": "s", "Token": "t"}
    tokens.document = keys | {"Expiration": "2999-01-01T00:00:00Z"}
    await asked.ask()
    assert "Credential=role/" in vendor.calls[0].headers["authorization"]


async def test_a_signature_holds_for_the_request_as_it_arrives(judge, vendor):
    await judge("bedrock", "arn:aws:bedrock:profile/nova-v1:0", environ=AWS_KEYS).ask()
    (call,) = vendor.calls
    assert call.model == "arn:aws:bedrock:profile/nova-v1:0"

    # What the vendor's side does, by AWS's description of Signature Version 4.
    names, date = ["host", "x-amz-date", "x-amz-security-token"], call.headers["x-amz-date"]
    content = json.dumps(call.body, separators=(",", ":"), ensure_ascii=False)
    lines = ["POST", call.path.replace("%", "%25"), "", *(f"{n}:{call.headers[n]}" for n in names)]
    request = "\n".join([*lines, "", ";".join(names), sha256(content)])
    scope = f"{date[:8]}/eu-west-1/bedrock/aws4_request"
    key = b"AWS4made-up-secret"
    for part in [*scope.split("/"), f"AWS4-HMAC-SHA256\n{date}\n{scope}\n{sha256(request)}"]:
        key = hmac.digest(key, part.encode(), "sha256")
    assert call.headers["authorization"].endswith(f"Signature={key.hex()}")


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()
