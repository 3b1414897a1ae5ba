"""The body of `POST /v1/evaluations`."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, structs

DEFAULT_SCALE = (1.0, 5.0)

TaskName = Literal["check", "score", "compare", "classify", "rank"]
CacheMode = Literal["use", "refresh", "off"]
RuleKind = Literal["equals", "contains", "regex", "json", "tool_called", "given"]
Material = Literal["input", "reference", "context", "persona", "tools"]
Name = Annotated[str, Meta(min_length=1, max_length=512)]
MonitorName = Annotated[str, Meta(min_length=1, max_length=128, pattern=r"^[^\x00-\x1f]+$")]
ScaleEnd = Annotated[float, Meta(ge=-1e9, le=1e9)]
Labels = Annotated[tuple[Name, ...], Meta(min_length=2, max_length=100)]

# Stands for a field that the request's calibration will supply. Filling those in comes before all
# else, so the fields keep the types that they have from then on.
_FROM_CALIBRATION: Any = UNSET

# These say how a request is counted and kept, and shape no verdict.
UNWATCHED: dict[str, Any] = {"monitor": None, "sample_rate": None, "store": True}


class Candidate(Struct, frozen=True, forbid_unknown_fields=True):
    """One output to be judged."""

    output: Annotated[Any, Meta(description="Text, chat messages or any JSON value.")]
    author: Annotated[
        Annotated[str, Meta(max_length=512)] | None,
        Meta(description="The model that wrote it. Its family is recused; no judge sees the name."),
    ] = None


class SourcePassage(Struct, frozen=True, forbid_unknown_fields=True):
    """A passage of the context, with the caller's own id for it."""

    text: str
    id: Annotated[
        Name | Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | None,
        Meta(description="Returned with the evidence for `claims`. No judge sees it."),
    ] = None


Context = str | list[str | SourcePassage]


class Example(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An item that is already graded, shown to judges as an anchor."""

    candidates: Annotated[
        list[Candidate], Meta(description="Two for `compare` and `rank`, else one.")
    ]
    label: Annotated[
        str | float, Meta(description="In the verdict's form; for `rank`, in that of `compare`.")
    ]
    input: str | list[dict[str, Any]] | None = None
    reference: Any = None
    context: str | list[str] | None = None
    justification: Annotated[
        str | None, Meta(description="Why. A pair is shown both ways, so name no position.")
    ] = None


class Rule(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A test that code decides, before any judge is asked and at no cost."""

    kind: RuleKind
    value: Annotated[
        str | bool | None,
        Meta(description="The text, the RE2 pattern or the tool's name. For `given`, the result."),
    ] = None
    value_from: Annotated[
        Annotated[str, Meta(pattern=r"^(reference|metadata\..+)$", max_length=512)] | None,
        Meta(description="Take the value from `reference` or `metadata.KEY`, row by row."),
    ] = None
    schema: Annotated[
        dict[str, Any] | None, Meta(description="For `json`: a JSON Schema that it must fit.")
    ] = None
    negate: Annotated[bool, Meta(description="Pass where the test does not hold.")] = False


class Criterion(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One entry of a checklist: a `rule`, or `criteria`, `rubric`, `claims` or `calibration`."""

    name: Annotated[Name, Meta(description="Returned with its verdict. No judge sees it.")]
    criteria: str | None = None
    rubric: Name | None = None
    weight: Annotated[float, Meta(ge=0, le=1e6)] = 1.0
    must_pass: Annotated[bool, Meta(description="The whole fails if this does.")] = False
    # Unset fields are not encoded, so a checklist without these keeps its stored digest.
    rule: Rule | UnsetType | None = UNSET
    sees: Annotated[
        list[Material] | UnsetType | None,
        Meta(description="What its judges are shown beside the output. Default: everything."),
    ] = UNSET
    claims: Annotated[
        bool | UnsetType, Meta(description="Judge it claim by claim, against the `context`.")
    ] = UNSET
    calibration: Annotated[
        Name | UnsetType | None,
        Meta(description="Judge it under this calibration, which supplies its criteria and panel."),
    ] = UNSET
    max_error: Annotated[
        Annotated[float, Meta(gt=0, lt=1)] | UnsetType | None,
        Meta(description="With its `calibration`: the highest error rate among its verdicts."),
    ] = UNSET


class EvaluationRequest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An item, and the question to put to the panel."""

    task: Annotated[
        TaskName,
        Meta(
            description="`compare` takes two candidates, `rank` 3 to 8, `score` 1 to 8, and the "
            "others one. Required, unless a `calibration` supplies it."
        ),
    ] = _FROM_CALIBRATION
    candidates: Annotated[list[Candidate], Meta(min_length=1, max_length=8)]
    input: Annotated[
        str | list[dict[str, Any]] | None,
        Meta(description="What the candidates answer: text, or chat messages."),
    ] = None
    criteria: Annotated[
        str | None,
        Meta(
            description="What to judge by. Default: agreement with `reference`, else what the "
            "`persona` would prefer, else overall quality."
        ),
    ] = None
    rubric: Annotated[
        Name | None, Meta(description="A rubric's `name` or `name@version`. `criteria` add to it.")
    ] = None
    checklist: Annotated[
        Annotated[list[Criterion], Meta(min_length=1, max_length=20)] | None,
        Meta(description="For `check` and `score`: several criteria, each judged on its own."),
    ] = None
    labels: Annotated[Labels | None, Meta(description="For `classify`: what to choose from.")] = (
        None
    )
    examples: Annotated[list[Example], Meta(max_length=20)] = []
    answer_first: Annotated[
        bool, Meta(description="Each judge first answers `input` itself, in a call of its own.")
    ] = False
    keep_thinking: Annotated[
        bool, Meta(description="Show judges the candidates' thinking, which is otherwise left out.")
    ] = False
    reference: Annotated[Any, Meta(description="A gold answer, in any form of `output`.")] = None
    context: Annotated[Context | None, Meta(description="Source passages.")] = None
    claims: Annotated[
        bool, Meta(description="For `check`: rule on each sentence, against the `context`.")
    ] = False
    tools: Annotated[
        list[dict[str, Any]] | None,
        Meta(description="The tools that the candidates had, in OpenAI's or Anthropic's form."),
    ] = None
    persona: Annotated[
        str | dict[str, Any] | None, Meta(description="Who the output is for: text or attributes.")
    ] = None
    scale: Annotated[
        tuple[ScaleEnd, ScaleEnd] | None,
        Meta(description="For `score`: the worst and the best score. Default `[1, 5]`."),
    ] = None
    tolerance: Annotated[
        Annotated[float, Meta(ge=0)] | None,
        Meta(description="For `score`: how near counts as right. Default: a quarter of the scale."),
    ] = None
    pass_mark: Annotated[
        ScaleEnd | None,
        Meta(
            description="For `score`: the lowest that passes, which adds `passed` to the reply. "
            "For `check` with a `checklist`: the share of the weight that must pass. Default 1."
        ),
    ] = None
    panel: Annotated[
        Name, Meta(description="A configured panel. Default: the calibration's, else `default`.")
    ] = _FROM_CALIBRATION
    seat_key: Annotated[
        Name | None,
        Meta(description="Requests that share this key meet the same judges, whatever they hold."),
    ] = None
    conflicts: Annotated[
        Literal["allow", "abstain"],
        Meta(description="What to do where judges of an author's family would have to sit."),
    ] = "allow"
    min_confidence: Annotated[
        Annotated[float, Meta(ge=0, le=1)] | None,
        Meta(description="Abstain below this. Default 0.7, or 0.8 with a `persona`."),
    ] = None
    calibration: Annotated[
        Name | None,
        Meta(description="A calibration's `name` or `name@version`. It supplies its scope."),
    ] = None
    max_error: Annotated[
        Annotated[float, Meta(gt=0, lt=1)] | None,
        Meta(
            description="The highest error rate allowed among decided verdicts. It replaces "
            "`min_confidence`, and needs a `calibration`."
        ),
    ] = None
    max_false_pass: Annotated[
        Annotated[float, Meta(gt=0, lt=1)] | None,
        Meta(
            description="With a `check` calibration: the highest share of the outputs that deserve "
            "`fail` that may get `pass`. With `max_error`, both hold together."
        ),
    ] = None
    timeout_seconds: Annotated[
        Annotated[float, Meta(gt=0, le=3600)] | None,
        Meta(description="The total deadline. Default 60, or 600 with local judges."),
    ] = None
    cache: Annotated[
        CacheMode, Meta(description="`refresh` writes without reading; `off` does neither.")
    ] = "use"
    metadata: Annotated[
        dict[str, Any], Meta(description="Echoed back. Never shown to a judge or part of a key.")
    ] = {}
    monitor: Annotated[
        MonitorName | None, Meta(description="The name under which live traffic is counted.")
    ] = None
    sample_rate: Annotated[
        Annotated[float, Meta(ge=0, le=1)] | None,
        Meta(description="Judge this share of such requests, at random. The others get 204."),
    ] = None
    store: Annotated[bool, Meta(description="`false` keeps this request out of history.")] = True

    def __post_init__(self) -> None:
        if self.calibration is None:
            if self.task is _FROM_CALIBRATION:
                raise ValueError("Object missing required field `task`")
            if self.panel is _FROM_CALIBRATION:
                structs.force_setattr(self, "panel", "default")
