"""The examples that need no other tool. The heavy tests run the rest."""

import json

from tests.clients.manual import examples
from tests.clients.panel import QUESTION, RIGHT, labelled


def test_the_python_clients_examples_run(service, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, labelled(40))))
    names = {}

    exec("\n".join(examples("reference/clients.md", "python")), names)
    names["client"].close()

    assert names["evaluation"].guarantee.max_error == 0.2
    assert capsys.readouterr().out.startswith("True 0.9\n")


def test_the_examples_for_pytest_and_the_trainers_run(service):
    names = {"answer": lambda question: RIGHT}

    for heading in ("pytest", "TRL and verl"):
        exec("\n".join(examples("how-to/integrations.md", "python", heading)), names)

    names["test_the_answer_is_true"]()
    assert names["reward"](prompts=[QUESTION], completions=[RIGHT], solution=[RIGHT])[0] > 0.5
    assert names["compute_score"]("", RIGHT, RIGHT, {"question": QUESTION})["score"] > 0.5
