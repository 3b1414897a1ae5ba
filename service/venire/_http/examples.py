"""The OpenAPI document's examples of evaluations. Tests send them to a running service."""

EVALUATION_REQUESTS = {
    "compare": {
        "task": "compare",
        "input": "What is 17 times 3?",
        "criteria": "The answer is correct.",
        "candidates": [{"output": "51", "author": "gpt-6-luna"}, {"output": "41"}],
    },
    "check against a reference": {
        "task": "check",
        "input": "Which planet is largest?",
        "reference": "Jupiter",
        "candidates": [{"output": "That would be Jupiter."}],
    },
    "score for a persona": {
        "task": "score",
        "input": [{"role": "user", "content": "What should I cook tonight?"}],
        "persona": {"diet": "vegan", "time to cook": "15 minutes"},
        "scale": [1, 10],
        "candidates": [{"output": "Slow-roast a leg of lamb."}],
        "metadata": {"run": "nightly"},
    },
}

_BALLOT = {
    "outcome": "vote",
    "judge": "haiku",
    "model": "claude-haiku-5-5",
    "served_model": "claude-haiku-5-5",
    "verdict": "a",
    "confidence_source": "stated",
    "justification": "17 times 3 is 51.",
}
_DECIDED = {
    "id": "ev_5c1f0e7a9b3d42c68e0a71f4",
    "task": "compare",
    "status": "decided",
    "verdict": "a",
    "confidence": 0.91,
    "confidence_source": "stated",
    "score": {"raw": 0.97, "adjusted": 0.91, "adjustments": [{"kind": "position", "delta": -0.06}]},
    "abstention": None,
    "guarantee": None,
    "warnings": [],
    "panel": {"name": "default", "seated": ["haiku"], "recused": ["luna"], "conflicted": []},
    "ballots": [
        _BALLOT | {"order": "ab", "confidence": 0.97},
        _BALLOT | {"order": "ba", "confidence": 0.85},
    ],
    "usage": {"calls": 2, "input_tokens": 900, "output_tokens": 48, "cost_usd": 0.0001},
    "cached": False,
    "metadata": {},
}
EVALUATIONS = {
    "decided": _DECIDED,
    "abstained": _DECIDED
    | {
        "status": "abstained",
        "verdict": None,
        "abstention": {
            "reason": "low_confidence",
            "leaning": "a",
            "detail": "The judges are unsure. Confidence is 0.91, and 0.95 is needed.",
        },
    },
}
