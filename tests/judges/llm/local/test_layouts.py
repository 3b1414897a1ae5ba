"""A calibration's local judges are given the prompts of its fit, whichever are newest."""

import msgspec
from msgspec import structs

from tests.support.service import Service
from tests.support.small_model import SMALL_MODEL, small_gguf
from tests.workflows.calibrations.labelling import Calibration, labels
from venire._judges.llm.fingerprint import prompt_fingerprint
from venire._schema.api import calibration as api
from venire._schema.api.seal import sealed


def as_released(export):
    version = msgspec.convert(export, api.Calibration)
    older = structs.replace(version, local_layout=1, prompt=prompt_fingerprint(version.scope))
    return msgspec.to_builtins(sealed(older))


async def test_a_new_fit_takes_the_compact_prompts_and_an_older_one_keeps_its_own(tmp_path):
    await small_gguf()
    judge = {"provider": "local", "model": SMALL_MODEL, "max_output_tokens": 1}
    with Service(tmp_path, {"judges": {"small": judge}}) as service:
        service.wait_for_log("ready")
        new = Calibration(service, "new").define()
        new.add(labels(30))
        assert new.fit()["state"] == "ready"
        export, old = new.export(), Calibration(service, "old")
        assert export["local_layout"] == 2
        assert "local_layout" not in as_released(export)
        assert old.load(as_released(export)).json()["state"] == "ready"

        fitted = [each.evaluate("GOOD item 1").json()["usage"] for each in (new, old)]
        unseen = [each.evaluate("GOOD item 99").json()["usage"] for each in (new, old)]

    assert [usage["calls"] for usage in fitted] == [0, 1]
    assert unseen[0]["input_tokens"] < unseen[1]["input_tokens"] - 15
