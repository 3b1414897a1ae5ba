"""`POST /v1/rates`."""

from litestar import post

from venire._http.context import ApiRequest
from venire._http.incoming import read_json
from venire._http.operation import Content, Operation
from venire._http.outgoing import Reply, json_reply
from venire._schema.api.rates import RateCorrection, RatesRequest
from venire._stats.rates.correction import correct_rate

_EXAMPLE = {
    "judged": {"positive": 400, "total": 1000},
    "labelled": {"tp": 180, "fn": 20, "tn": 140, "fp": 60},
}
_CORRECT = Operation(
    body=Content(RatesRequest, examples={"a lenient judge": _EXAMPLE}),
    replies={200: Content(RateCorrection)},
)


@post("/v1/rates", operation=_CORRECT)
async def create_rate(request: ApiRequest) -> Reply:
    """Correct a judge's pass rate for its known errors."""
    return json_reply(correct_rate(await read_json(request, RatesRequest)))


ROUTES = [create_rate]
