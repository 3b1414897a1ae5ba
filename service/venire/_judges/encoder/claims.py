"""An encoder reads each claim alone, against every window of the context."""

import hashlib
from functools import partial

import msgspec

from venire._judges.base import CallContext, OutgoingCall, Reading
from venire._judges.claims import all_of, unquoted_vote, whole_reading
from venire._judges.encoder.model import Encoder, Support
from venire._panel.claims.answer import Answer, Claim
from venire._panel.claims.sources import Sources, TextSpan
from venire._panel.claims.votes import FAIL, PASS
from venire._panel.tally import DIGITS
from venire._schema.api.claims import ClaimVote
from venire._schema.completion import Completion, Tokens

_NOT_FOR_SUPPORT = ClaimVote(
    verdict=None,
    justification='It is no NLI model. If it does measure support, set `reads = "context"`.',
)


async def check_claims(
    encoder: Encoder, answer: Answer, context: CallContext, *, is_for_support: bool
) -> Reading:
    """`is_for_support` is the operator's word. A reranker would take relevance for support."""
    sources = answer.sources
    digest = hashlib.sha256(sources.text.encode()).digest()

    async def send(claim: Claim) -> Completion:
        found = None
        if not sources.text:
            found = Support(0.0, 0, 0)
        elif encoder.is_nli or is_for_support:
            [found] = await encoder.support([(sources.text, claim.shown)])
        return Completion(text=msgspec.json.encode(found).decode(), tokens=Tokens())

    async def vote(claim: Claim) -> ClaimVote:
        asked = msgspec.msgpack.encode(("claim", digest, claim.shown, claim.is_statement))
        call = OutgoingCall(
            digest=hashlib.sha256(asked).hexdigest(),
            text="",
            tokens=Tokens(),
            send=partial(send, claim),
            read=partial(_read, claim=claim, sources=sources),
        )
        votes = (await context.call(call)).claims
        return votes[0] if votes else ClaimVote(verdict=None)  # it is only being estimated

    return whole_reading(answer.claims, await all_of(map(vote, answer.claims)), source="tokens")


def _read(completion: Completion, *, claim: Claim, sources: Sources) -> Reading:
    vote = _NOT_FOR_SUPPORT
    if found := msgspec.json.decode(completion.text, type=Support | None):
        share = round(found.probability, DIGITS)
        reading = Reading(
            verdict=PASS if share > 1 / 2 else FAIL,
            confidence=round(max(share, 1 - share), DIGITS),
            source="tokens",
            justification=f"Read against the context, it gave {share:.2f}.",
        )
        vote = unquoted_vote(reading, claim, sources, TextSpan(found.start, found.end))
    return Reading(
        verdict=None, confidence=0.0, source="tokens", justification=None, claims=(vote,)
    )
