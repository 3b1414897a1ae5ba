"""Evaluations made up without judges, for history's tests and benchmark."""

from venire._schema.api.ballots import VoteBallot
from venire._schema.api.evaluation import Abstention, Evaluation, Score, SeatedPanel, Usage
from venire._schema.api.problem import problem_of
from venire._schema.api.request import Candidate, EvaluationRequest

JUDGES = ["gpt", "claude", "gemini"]
FAILURE = problem_of("no_quorum", "Too few judges answered.")


def request_of(output="An answer.", **fields):
    return EvaluationRequest(**{"task": "check", "candidates": [Candidate(output)]} | fields)


def evaluation_of(verdict, score=None, *, task="check", id="ev_"):
    """A `verdict` of None is an abstention."""
    doubt = Abstention("low_confidence", None, "The judges are unsure.")
    votes = [
        VoteBallot(
            judge=name, model=name, verdict=verdict, confidence=0.9, justification="As shown."
        )
        for name in (JUDGES if verdict is not None else ())
    ]
    return Evaluation(
        id=id,
        task=task,
        status="abstained" if verdict is None else "decided",
        verdict=verdict,
        confidence=0.9,
        confidence_source="stated",
        score=None if score is None else Score(score, score, []),
        abstention=doubt if verdict is None else None,
        guarantee=None,
        warnings=[],
        panel=SeatedPanel("default", JUDGES, [], []),
        ballots=votes,
        usage=Usage(3, 300, 60, 0.0006),
        cached=False,
        metadata={},
    )
