"""The Python client's types agree with the OpenAPI document, and its surface is as listed."""

import pkgutil
import subprocess
import sys
from typing import get_type_hints

import msgspec
import pytest

import venire_client
from venire_client import AsyncClient, Client, integrations, types

REPLIES = {
    "Evaluation": venire_client.Evaluation,
    "BatchResult": venire_client.BatchResult,
    "CalibrationState": types.Calibration,
    "Problem": types.Problem,
    "Batch": types.Batch,
    "BatchList": types.BatchList,
    "BatchEstimate": types.BatchEstimate,
    "Report": types.Report,
    "Difference": types.Difference,
    "CalibrationList": types.CalibrationList,
    "LabelReceipt": types.LabelReceipt,
    "VersionList": types.VersionList,
    "StoredLabel": types.StoredLabel,
    "ReviewQueue": types.ReviewQueue,
    "RestoreReceipt": types.RestoreReceipt,
    "Reviewed": types.Reviewed,
    "ReviewReceipt": types.ReviewReceipt,
    "DisputeList": types.DisputeList,
    "Audit": types.Audit,
    "AuditList": types.AuditList,
    "AuditEstimate": types.AuditEstimate,
    "RateCorrection": types.RateCorrection,
    "PromptfooGrade": types.PromptfooGrade,
    "JudgeList": types.JudgeList,
    "PanelList": types.PanelList,
    "RubricList": types.RubricList,
    "Health": types.Health,
    "EvaluationList": types.EvaluationList,
    "QueuedEvaluation": types.QueuedEvaluation,
    "Sample": types.Sample,
    "Trend": types.Trend,
}
REQUESTS = {
    "EvaluationRequest": types.Request,
    "BatchRow": types.Row,
    "Candidate": types.Candidate,
    "Example": types.Example,
    "Criterion": types.Criterion,
    "CalibrationScope": types.Scope,
}


@pytest.fixture(scope="module")
def document(shared_service):
    return shared_service.client.get("/openapi.json").json()


def forms(schema, root):
    """Return the plain alternatives of a schema, with references followed."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return forms((root.get("$defs") or root["components"]["schemas"])[name], root)
    if "anyOf" in schema:
        return [form for each in schema["anyOf"] for form in forms(each, root)]
    if "enum" in schema:
        return [schema | {"type": "string" if isinstance(schema["enum"][0], str) else "integer"}]
    return [schema]


def misfits(sent, taken, place, *, roots):
    """Yield each way in which a value of the schema `sent` would be refused or lost by `taken`."""
    takers = forms(taken, roots[1])
    if any("type" not in taker for taker in takers):
        return
    for form in forms(sent, roots[0]):
        taker = next((each for each in takers if each["type"] == form.get("type")), None)
        if taker is None:
            yield f"{place} may be {form.get('type', 'anything')}"
        elif "enum" in taker and not set(form.get("enum", ["?"])) <= set(taker["enum"]):
            yield f"{place} has values that are not taken"
        elif "properties" in taker:
            yield from field_misfits(form, taker, place, roots=roots)
        else:
            for inner, outer in zip(members(form), members(taker), strict=False):
                yield from misfits(inner, outer, f"{place}[]", roots=roots)


def members(form):
    each = form.get("items") or form.get("additionalProperties")
    return form.get("prefixItems") or ([each] if each else [])


def field_misfits(form, taker, place, *, roots):
    fields = form.get("properties", {})
    for name in set(taker["required"]) - set(form.get("required", ())):
        if "enum" not in fields.get(name, {}):  # a union's tag is always sent
            yield f"{place}.{name} may be absent"
    for name, schema in fields.items():
        if name in taker["properties"]:
            yield from misfits(schema, taker["properties"][name], f"{place}.{name}", roots=roots)
        else:
            yield f"{place}.{name} is unknown"


def reply_misfits(document, name, kind):
    own = msgspec.json.schema(kind)
    return list(misfits(document["components"]["schemas"][name], own, name, roots=(document, own)))


@pytest.mark.parametrize("name", REPLIES)
def test_every_field_of_a_reply_is_read(document, name):
    assert reply_misfits(document, name, REPLIES[name]) == []


def test_the_comparison_notices_a_type_that_is_wrong(document):
    class Usage(msgspec.Struct):
        calls: str = ""
        cost_usd: float = 0
        input_tokens: int = 0

    assert set(reply_misfits(document, "Usage", Usage)) == {
        "Usage.by_judge is unknown",
        "Usage.calls may be integer",
        "Usage.cost_usd may be null",
        "Usage.output_tokens is unknown",
    }


def test_no_reply_has_a_closed_enum():
    schemas = msgspec.json.schema_components(list(REPLIES.values()))[1]
    assert '"enum"' not in msgspec.json.encode(schemas).decode()


@pytest.mark.parametrize("name", REQUESTS)
def test_every_field_of_a_request_can_be_given_and_no_other(document, name):
    fields = document["components"]["schemas"][name]["properties"]
    hints = get_type_hints(REQUESTS[name])

    assert hints.keys() == fields.keys()
    for field, hint in hints.items():
        own = msgspec.json.schema(hint)
        for form in (each for each in forms(own, own) if each.get("type") != "null"):
            if field != "task":  # left open, for a newer service
                assert list(misfits(form, fields[field], field, roots=(own, document))) == []


def public(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def test_the_public_surface_is_deliberate():
    modules = pkgutil.walk_packages(venire_client.__path__, "venire_client.")
    methods = """
        check score score_together compare classify rank evaluate
        run_batch create_batch estimate_batch wait_for_batch get_batch list_batches
        get_batch_results get_batch_report get_batch_difference cancel_batch retry_batch
        delete_batch put_calibration get_calibration list_calibrations delete_calibration
        add_labels get_labels delete_label run_fit fit_calibration cancel_fit list_versions
        export_batch get_backup restore_backup
        get_label delete_labels estimate_fit export_fine_tuning correct_rate grade_for_promptfoo
        list_review answer_review skip_review discard_review
        queue_review estimate_review clear_review list_disputes change_label
        run_audit create_audit estimate_audit wait_for_audit get_audit list_audits cancel_audit
        delete_audit list_judges list_panels list_rubrics get_health get_readiness get_metrics
        submit_evaluation get_evaluation wait_for_evaluation list_evaluations export_evaluations
        label_evaluation delete_evaluation create_sample get_trends
        export_version import_version activate_version
    """
    names = """
        Client AsyncClient DataFile Retries Evaluation BatchResult VenireError AbstainedError
        UnreachableError UnreadableReplyError UnfinishedError ProblemError PanelError
        InvalidRequestError AccessError NotFoundError RateLimitError UnavailableError
    """
    adapters = {"deepeval", "inspect_ai", "langfuse", "pytest", "rewards"}

    assert public(Client) - {"close"} == public(AsyncClient) - {"aclose"} == set(methods.split())
    assert set(venire_client.__all__) == set(names.split())
    assert public(venire_client) == {*venire_client.__all__, "integrations", "types"}
    assert public(types) == set(types.__all__)
    assert {module.name for module in modules if "._" not in module.name} == {
        types.__name__,
        integrations.__name__,
        *(f"{integrations.__name__}.{name}" for name in adapters),
    }


def test_it_imports_neither_the_service_nor_any_tool():
    code = "import sys, venire_client.integrations.rewards; print(*sys.modules)"
    source = venire_client.__path__[0].rpartition("/")[0]
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=source, text=True).split()

    assert {"venire", "numpy", "pytest", "trl", "verl"}.isdisjoint(loaded)
