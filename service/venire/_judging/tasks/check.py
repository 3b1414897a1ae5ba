"""`check`: one candidate passes or fails."""

from collections.abc import Sequence
from typing import Any, ClassVar

from venire._contract.ballots import Order, Verdict
from venire._judging.pooling import pool
from venire._judging.tally import Opinion, Tally
from venire._judging.tasks.task import CANNOT_JUDGE, Wording, read_label


class Check:
    candidates: ClassVar[int] = 1
    orders: ClassVar[tuple[Order | None, ...]] = (None,)
    verdict_key: ClassVar[str] = "verdict"
    wording = Wording(
        duty=(
            'Decide whether the response meets the criteria: "pass" if it does, "fail" if it does '
            'not, and "cannot_judge" only if the material lacks what you need to tell.'
        ),
        form=(
            '{"justification": <text>, "verdict": <"pass", "fail" or "cannot_judge">, '
            '"confidence": <number>}'
        ),
        verdict_schema={"type": "string", "enum": ["pass", "fail", CANNOT_JUDGE]},
        brief_question="Does the response meet the criteria? Answer Yes or No.",
        choices=("Yes", "No"),
    )

    def read_verdict(self, value: Any) -> Verdict | None:
        return read_label(value, {"pass": "pass", "fail": "fail"})

    def read_odds(self, odds: Sequence[float]) -> tuple[Verdict, float]:
        yes, no = odds
        return ("pass", yes) if yes > no else ("fail", no)

    def spell(self, verdict: Verdict, *, brief: bool) -> str:
        return self.wording.choices[verdict == "fail"] if brief else str(verdict)

    def in_callers_order(self, verdict: Verdict, order: Order | None) -> Verdict:
        return verdict

    def tally(self, opinions: Sequence[Opinion]) -> Tally:
        return pool(opinions, sides=("pass", "fail"))
