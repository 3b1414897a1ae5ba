"""What is configured."""

from litestar import get

from venire._contract.catalog import JudgeInfo, JudgeList, JudgePrice, PanelInfo, PanelList
from venire._contract.rubric import RubricList
from venire._http.operation import Content, Operation
from venire._http.outgoing import Reply, json_reply
from venire._http.visit import ApiRequest, visit_of


@get("/v1/judges", operation=Operation(replies={200: Content(JudgeList)}))
async def list_judges(request: ApiRequest) -> Reply:
    """List the judges, with the health that this replica sees."""
    judges = [
        JudgeInfo(
            name=name,
            provider=line.provider,
            model=line.judge.model,
            families=sorted(line.judge.families),
            health=line.health(),
            price=JudgePrice(line.price.input, line.price.output) if line.price else None,
            usage=visit_of(request).tenant.usage_by_judge[name],
        )
        for name, line in visit_of(request).service.evaluator.lines.items()
    ]
    return json_reply(JudgeList(judges))


@get("/v1/panels", operation=Operation(replies={200: Content(PanelList)}))
async def list_panels(request: ApiRequest) -> Reply:
    """List the panels."""
    panels = [
        PanelInfo(name=name, judges=[j.name for j in p.pool], seats=p.seats, quorum=p.quorum)
        for name, p in visit_of(request).service.settings.panels.items()
    ]
    return json_reply(PanelList(panels))


@get("/v1/rubrics", operation=Operation(replies={200: Content(RubricList)}))
async def list_rubrics(request: ApiRequest) -> Reply:
    """List the rubrics, built in and configured, with every version."""
    return json_reply(RubricList(visit_of(request).service.settings.rubrics.rubrics))


ROUTES = [list_judges, list_panels, list_rubrics]
