"""Entra logins, with the real library and a token server on the loopback."""

import os
import ssl
import time

import pytest
import trustme

from tests.support.token_server import TokenServer
from venire._schema.errors import ConfigError


@pytest.fixture(autouse=True)
def _no_login_of_the_host(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("AZURE_", "IDENTITY_", "MSI_"))]:
        monkeypatch.delenv(name)


async def test_a_token_from_the_environment_is_a_bearer_token(judge, vendor):
    await judge("azure", environ={"AZURE_OPENAI_AD_TOKEN": "entra"}).ask()
    headers = vendor.calls[0].headers
    assert (headers["authorization"], "api-key" in headers) == ("Bearer entra", False)


async def test_a_managed_identitys_token_is_fetched_once(judge, vendor, monkeypatch):
    with TokenServer() as tokens:
        tokens.document = {"access_token": "managed", "expires_on": int(time.time()) + 86_400}
        monkeypatch.setenv("AZURE_TOKEN_CREDENTIALS", "ManagedIdentityCredential")
        monkeypatch.setenv("IDENTITY_ENDPOINT", tokens.url)
        monkeypatch.setenv("IDENTITY_HEADER", "made-up")
        asked = judge("azure", environ={}, machine_identity=True)
        await asked.ask()
        await asked.ask()
    assert [call.headers["authorization"] for call in vendor.calls] == ["Bearer managed"] * 2
    assert len(tokens.forms) == 1


async def test_a_client_secret_buys_a_token_and_a_wrong_one_is_unauthorized(
    judge, vendor, monkeypatch, tmp_path
):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    tokens = TokenServer()
    tokens.socket = context.wrap_socket(tokens.socket, server_side=True)
    url = f"https://localhost:{tokens.server_port}"
    # With this tenant, the library does not ask Microsoft about the authority.
    environ = {"AZURE_TENANT_ID": "adfs", "AZURE_AUTHORITY_HOST": url}
    environ |= {"AZURE_CLIENT_ID": "app", "AZURE_CLIENT_SECRET": "made-up"}
    places = {"authorization_endpoint": f"{url}/adfs/a", "token_endpoint": f"{url}/adfs/token"}
    places["issuer"] = f"{url}/adfs"
    with tokens:
        tokens.document = places | {"access_token": "bought", "expires_in": 3600}
        await judge("azure", environ=environ).ask()
        tokens.document = places | {"error": "invalid_client", "error_description": "AADSTS7000215"}
        failure = await judge("azure", environ=environ).failure()
    assert vendor.calls[0].headers["authorization"] == "Bearer bought"
    assert tokens.forms[-1]["scope"] == ["https://cognitiveservices.azure.com/.default"]
    assert str(failure) == "unauthorized: Entra gave no token (AADSTS7000215)"


async def test_with_no_credentials_each_way_to_log_in_is_named(judge):
    with pytest.raises(ConfigError, match=r"AZURE_OPENAI_API_KEY.*CLIENT_SECRET.*machine_identity"):
        judge("azure", environ={})
