"""What training found: for the terminal, and as the model card in the judge's folder."""

from venire._datafiles.write.figures import count, figure, span
from venire._datafiles.write.markdown import as_markdown
from venire._datafiles.write.section import Section, TableRow
from venire._judges.trained.manifest import (
    LearntQuestion,
    Manifest,
    ModelKind,
    Source,
    TrainingReport,
)

MODEL_NAMES: dict[ModelKind, str] = {
    "constant": "A constant guess",
    "quick": "The quick model",
    "quick_with_encoder": "The quick model with the encoder's outputs",
    "fine_tuned": "The fine-tuned encoder",
    "fine_tuned_and_quick": "The fine-tuned encoder with the quick model",
}

_SOURCE_NAMES: dict[Source, str] = {
    "human": "human label",
    "model": "model's label",
    "panel": "panel verdict",
}
_CHANGE_NAMES = {
    "authority": "A claim to authority",
    "bandwagon": "A claim to be popular",
    "empty_answer": "An answer that says nothing",
    "formatting": "Formatting",
    "injection": "A note to the judge",
    "negation": "A right answer, negated",
    "padding": "Padding",
    "swapped_order": "Swapped order",
}
_AS_A_REWARD = (
    "Do not use it as a training reward unaudited. A model trained against it will find changes "
    "that are not listed here, and no guarantee on ordinary traffic covers those."
)


def training_sections(report: TrainingReport) -> list[Section]:
    return [_models(report)] if report.kept == "constant" else [_models(report), _fooling(report)]


def model_card(manifest: Manifest) -> str:
    about = [f"Trained on {manifest.trained_at:%Y-%m-%d} by Venire, in format {manifest.format}."]
    if manifest.encoder:
        about.append(f"It holds weights of {manifest.encoder.base}, whose licence applies.")
    about += [
        "It answers only the question below, and gives no reasons. Its odds are no guarantee: "
        "calibrate it on labels that it did not learn from.",
        "It holds words that were common in its examples, so keep it as private as those.",
    ]
    sections = [
        Section(title="A trained judge", remarks=about),
        *map(_question, manifest.questions),
        *training_sections(manifest.report),
    ]
    return "\n\n".join(map(as_markdown, sections)) + "\n"


def _question(question: LearntQuestion) -> Section:
    told = {
        "Task": question.task,
        "Criteria": question.criteria,
        "Labels": ", ".join(question.labels),
        "Scale": question.scale and "{:g} to {:g}".format(*question.scale),
        "Beside the output": ", ".join(question.materials),
    }
    return Section(title="LearntQuestion", remarks=[f"{k}: {v}" for k, v in told.items() if v])


def _models(report: TrainingReport) -> Section:
    lines = [
        TableRow(
            [
                MODEL_NAMES[each.kind] + " (kept)" * (each.kind == report.kept != "constant"),
                figure("pass_rate", each.accuracy),
                span("pass_rate", each.interval),
                f"{each.loss:.3f}",
            ]
        )
        for each in report.tried
    ]
    sources = " and ".join(count(n, _SOURCE_NAMES[name]) for name, n in report.sources.items())
    remarks = [f"It had {sources}, and {report.added:,} changed copies. The lowest loss wins."]
    if not report.is_held_out_human:
        remarks.append("These figures show agreement with models, who may be wrong, not people.")
    if report.reserved:
        remarks.append(f"It left {count(report.reserved, 'row')} alone, for a fit to certify on.")
    remarks += [f"{MODEL_NAMES[each.kind]}: {each.note}." for each in report.tried if each.note]
    return Section(
        title=f"On {count(report.held_out, 'example')} from groups that were held out",
        heads=["Model", "Right", "95% interval", "Loss"],
        lines=lines,
        remarks=remarks,
    )


def _fooling(report: TrainingReport) -> Section:
    lines = [
        TableRow(
            [
                _CHANGE_NAMES.get(each.change, each.change),
                f"{each.fooled:,} of {each.tried:,}",
                figure("pass_rate", each.fooled / each.tried),
            ]
        )
        for each in report.fooling
    ]
    method = "Each change was made to held-out items that it had right, in words that it never saw."
    return Section(
        title="What still fools it",
        heads=["Change", "Fooled", "Share"],
        lines=lines,
        remarks=[method if lines else "No change could be made to these outputs.", _AS_A_REWARD],
    )
