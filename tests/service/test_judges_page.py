import re
from pathlib import Path

import pytest

from venire._service.settings import load_settings

PAGE = (Path(__file__).parents[2] / "docs/how-to/hosted-judges.md").read_text()
KEYS = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "HOUSE_KEY", "TEAM_ID", "AWS_BEARER_TOKEN_BEDROCK")


@pytest.mark.parametrize("example", re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL), ids=len)
def test_each_example_is_a_config_that_starts(example, tmp_path):
    path = tmp_path / "venire.toml"
    path.write_text(example)
    settings = load_settings(path, dict.fromkeys(KEYS, "made-up") | {"AWS_REGION": "us-east-1"})
    assert set(re.findall(r"\[judges\.(\w+)", example)) <= settings.judges.keys()
