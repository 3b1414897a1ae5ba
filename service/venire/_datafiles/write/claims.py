"""An answer with its claims marked. The page has no script, so a checkbox opens the evidence."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from venire._datafiles.write.findings import JudgedRow
from venire._datafiles.write.markup import element
from venire._panel.claims.wording import passage_name
from venire._schema.api.evaluation import ClaimFinding

_KEY = "Unsupported sentences are marked red, and undecided ones amber. Click any for its evidence."


def marked_answers(row: JudgedRow) -> Iterator[tuple[str, Element]]:
    """Yield a heading and the answer, for the whole or for each criterion that has claims."""
    if (evaluation := row.result.evaluation) is None:
        return
    output = (row.request.get("candidates") or [{}])[0].get("output")
    named = [
        ("claims", evaluation.claims),
        *((c.name, c.claims) for c in evaluation.checklist or ()),
    ]
    for name, claims in named:
        if claims:
            key = element("p", _KEY, class_="quiet")
            yield name, element("div", *_pieces(output, claims), key, class_="claims")


def _pieces(output: object, claims: Sequence[ClaimFinding]) -> Iterator[Element | str]:
    """Of chat messages, only the claims themselves are shown."""
    if not isinstance(output, str):
        yield from (piece for claim in claims for piece in (_marked(claim), " "))
        return
    position = 0
    for claim in claims:
        yield from (output[position : claim.start], _marked(claim))
        position = claim.end
    yield output[position:]


def _marked(claim: ClaimFinding) -> Element:
    verdict = claim.verdict or "undecided"
    said = f"{verdict.replace('_', ' ').capitalize()}, with confidence {claim.confidence:.2f}."
    if claim.abstention:
        said = f"Undecided. {claim.abstention.detail}"
    quotations = (
        element("span", element("q", each.text), f" ({passage_name(each)})")
        for each in claim.evidence
    )
    return element(
        "label",
        element("input", type="checkbox"),
        element("mark" if verdict == "unsupported" else "span", claim.text, class_="sentence"),
        element("span", element("strong", said), *quotations, class_="evidence"),
        class_=f"claim-{verdict}",
    )
