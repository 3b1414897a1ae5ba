"""What is configured."""

from litestar import get

from venire._http.context import ApiRequest, context_of
from venire._http.operation import Content, Operation
from venire._http.outgoing import Reply, json_reply
from venire._schema.api.catalog import JudgeList, JudgePrice, JudgeSummary, PanelInfo, PanelList
from venire._schema.api.rubric import RubricList


@get("/v1/judges", operation=Operation(replies={200: Content(JudgeList)}))
async def list_judges(request: ApiRequest) -> Reply:
    """List the judges, with the health that this replica sees."""
    judges = [
        JudgeSummary(
            name=name,
            provider=judge.setup.config.provider,
            model=judge.setup.info.model,
            families=sorted(judge.setup.info.families),
            health=judge.health(context_of(request).tenant.key),
            price=JudgePrice(price.input, price.output) if (price := judge.setup.price) else None,
            usage=context_of(request).tenant.usage_by_judge[name],
        )
        for name, judge in context_of(request).parts.evaluator.judges.items()
    ]
    return json_reply(JudgeList(judges))


@get("/v1/panels", operation=Operation(replies={200: Content(PanelList)}))
async def list_panels(request: ApiRequest) -> Reply:
    """List the panels."""
    panels = [
        PanelInfo(name=name, judges=[j.name for j in p.pool], seats=p.seats, quorum=p.quorum)
        for name, p in context_of(request).parts.settings.panels.items()
    ]
    return json_reply(PanelList(panels))


@get("/v1/rubrics", operation=Operation(replies={200: Content(RubricList)}))
async def list_rubrics(request: ApiRequest) -> Reply:
    """List the rubrics, built in and configured, with every version."""
    return json_reply(RubricList(context_of(request).parts.settings.rubrics.rubrics))


ROUTES = [list_judges, list_panels, list_rubrics]
