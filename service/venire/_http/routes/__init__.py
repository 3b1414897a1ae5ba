"""One module for each kind of thing that the API serves."""

from litestar.handlers import HTTPRouteHandler

from venire._http.routes import (
    audits,
    backups,
    batches,
    calibrations,
    catalog,
    console,
    docs,
    evaluations,
    history,
    probes,
    promptfoo,
    rates,
    review,
)

GUARDED: list[HTTPRouteHandler] = [
    *evaluations.ROUTES,
    *history.ROUTES,
    *batches.ROUTES,
    *calibrations.ROUTES,
    *review.ROUTES,
    *backups.ROUTES,
    *audits.ROUTES,
    *promptfoo.ROUTES,
    *rates.ROUTES,
    *catalog.ROUTES,
]
PROBES: list[HTTPRouteHandler] = probes.ROUTES
OPEN: list[HTTPRouteHandler] = [*PROBES, *docs.ROUTES, *console.ROUTES]
