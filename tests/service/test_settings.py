"""A mistake in the settings names the file, the key and the mend."""

import pytest

from venire._schema.errors import ConfigError
from venire._service.settings import load_settings

LUNA = '[judges.luna]\nprovider = "openai"\nmodel = "gpt-6-luna"\n'
HOUSE = '[judges.house]\nprovider = "vllm"\nmodel = "ours-7b"\nbase_url = "http://127.0.0.1:9/v1"\n'
ENVIRON = {"OPENAI_API_KEY": "sk-secret"}


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", **environ):
        path = tmp_path / "venire.toml"
        path.write_text(text, encoding=encoding)
        return load_settings(path, ENVIRON | environ)

    return load


@pytest.mark.parametrize(
    ("text", "key", "hint"),
    [
        ("[judges.luna", "", "line 1|end of document"),
        ("[judge.luna]", "judge", "Did you mean `judges`"),
        ("judges = 3", "judges", "Expected `object`"),
        (LUNA + "self_bais = 0.1", "judges.luna.self_bais", "`self_bias`"),
        (LUNA + 'reasoning_effort = "huge"', "judges.luna.reasoning_effort", "xhigh"),
        (LUNA + '[profiles.new]\npattern = "gpt-(7"', "profiles.new.pattern", "names begin"),
        (LUNA + '[profiles.new]\npattern = "x"\nsees = true', "profiles.new.sees", "sees_images"),
        (LUNA + "self_bias = 5", "judges.luna.self_bias", "<= 1"),
        (LUNA + "price = { input = 1 }", "judges.luna.price.output", "Add it"),
        (LUNA + 'api_key = "sk-secret"', "judges.luna.api_key", "api_key_env"),
        (LUNA + 'api_key_env = "OTHER_KEY"', "judges.luna.api_key_env", "Set OTHER_KEY"),
        (LUNA.replace("openai", "opnai"), "judges.luna.provider", "openai"),
        (LUNA.replace("luna]", '"a b"]'), "judges.a b", "letters"),
        (LUNA + '[panels.p]\njudges = ["lunar"]', "panels.p.judges", "`luna`"),
        (LUNA + '[panels.p]\njudges = ["luna", "luna"]', "panels.p.judges", "once"),
        (LUNA + '[panels.p]\njudges = ["luna"]\nseats = 2', "panels.p.seats", "1 or less"),
        (LUNA + '[panels.p]\njudges = ["luna"]\nquorum = 2', "panels.p.quorum", "1 or less"),
        (HOUSE + "[tenants.acme]\ndaily_spend_usd = 5", "judges.house.price", "Add price"),
        ("[limits]\nmax_in_flight = 0", "limits.max_in_flight", ">= 1"),
    ],
)
def test_a_mistake_is_placed(load, text, key, hint):
    with pytest.raises(ConfigError, match=rf"venire\.toml.*({hint})") as raised:
        load(text)
    assert raised.value.key == key
    assert "sk-secret" not in str(raised.value)


def test_a_file_that_cannot_be_read_says_why(load, tmp_path):
    with pytest.raises(ConfigError, match=r"absent\.toml: cannot be read \(No such file"):
        load_settings(tmp_path / "absent.toml", ENVIRON)
    with pytest.raises(ConfigError, match="Save it as UTF-8"):
        load(LUNA, encoding="utf-16")
    assert list(load(LUNA, encoding="utf-8-sig").judges) == ["luna"]


@pytest.mark.parametrize(
    ("keys", "pool", "seats", "quorum"),
    [(["OPENAI_API_KEY"], 2, 2, 2), (["OPENAI_API_KEY", "ANTHROPIC_API_KEY"], 4, 3, 2)],
)
def test_a_panel_assembles_itself_from_vendor_keys(keys, pool, seats, quorum):
    panel = load_settings(None, dict.fromkeys(keys, "key")).panels["default"]
    assert (len(panel.pool), panel.seats, panel.quorum) == (pool, seats, quorum)


def test_with_no_key_local_judges_of_two_families_sit():
    settings = load_settings(None, {})
    first, second = settings.panels["default"].pool

    assert [setup.config.provider for setup in settings.judges.values()] == ["local", "local"]
    assert first.kin.isdisjoint(second.kin)


@pytest.mark.parametrize("family", ['"meta"', '"Llama"', '["meta"]'])
def test_a_declared_family_is_recused_however_it_is_spelled(load, family):
    panel = load(f"{HOUSE}family = {family}").panels["default"]
    assert panel.kin_of_author("meta-llama/Llama-3.1-8B") & panel.pool[0].kin


@pytest.mark.parametrize("keys", ["secret", "acme:", ":secret", "a:secret,b:secret", " ", "a:se t"])
def test_malformed_api_keys_stop_start_up_without_being_quoted(load, keys):
    with pytest.raises(ConfigError, match="VENIRE_API_KEYS") as raised:
        load(LUNA, VENIRE_API_KEYS=keys)
    assert "secret" not in str(raised.value)


def test_settings_never_show_a_secret(load):
    settings = load(LUNA, VENIRE_API_KEYS="acme:secret", REDIS_URL="redis://:secret@127.0.0.1")
    assert "secret" not in repr(settings)
