"""Made-up items and judges whose skill and bias are known, and a court to hear them in."""

import random
from dataclasses import dataclass, field

from msgspec import structs

from venire._judges.llm.fingerprint import prompt_fingerprint
from venire._panel.calibrated.scope import within_scope
from venire._panel.case import open_case
from venire._panel.deliberation import Ask, Call, deliberate
from venire._panel.families import families_of
from venire._panel.item.learnt import Learnt
from venire._panel.panel import JudgeInfo, Panel
from venire._schema.api.ballots import AbstentionBallot, FailureBallot, VoteBallot
from venire._schema.api.calibration import Scope
from venire._schema.api.request import Candidate, EvaluationRequest
from venire._stats.fitting.evidence import JudgedCase, LabelledCase
from venire._stats.fitting.fit import fit
from venire._stats.fitting.provisional import fit_provisional

MODELS = {"gpt": "gpt-4o", "claude": "claude-3-opus", "llama": "llama-3-70b", "qwen": "qwen-2-7b"}
SKILLS = {"gpt": 0.93, "claude": 0.8, "llama": 0.72, "qwen": 0.5}
OPPOSITE = {"a": "b", "b": "a", "tie": "tie", "pass": "fail", "fail": "pass"}


@dataclass
class Sample:
    request: EvaluationRequest
    ballots: list
    label: str | float
    familiarity: dict | None = None

    def swapped(self):
        ballots = [structs.replace(b, order=b.order[::-1]) for b in self.ballots]
        return Sample(
            structs.replace(self.request, candidates=self.request.candidates[::-1]),
            [
                structs.replace(b, verdict=OPPOSITE[b.verdict]) if isinstance(b, VoteBallot) else b
                for b in ballots
            ],
            OPPOSITE[self.label],
            self.familiarity and {judge: pair[::-1] for judge, pair in self.familiarity.items()},
        )


@dataclass
class World:
    task: str = "check"
    skills: dict = field(default_factory=SKILLS.copy)
    seats: int = 4
    quorum: int = 2
    ties: float = 0.0  # the share of tie labels
    longer_wins: float = 0.5  # how often the better candidate is the longer
    authored: bool = False
    self_love: float = 0.0  # what `gpt` adds to its own outputs, as a share of the scale
    failures: dict = field(default_factory=dict)
    knows_when_wrong: bool = False
    tolerance: float | None = None
    trained: str | None = None  # the judge that `venire train` made

    @property
    def panel(self):
        pool = tuple(
            JudgeInfo(
                name=name,
                model=MODELS[name],
                families=families_of(MODELS[name]),
                learnt=Learnt(frozenset(), frozenset()) if name == self.trained else None,
            )
            for name in self.skills
        )
        return Panel(name="default", pool=pool, seats=self.seats, quorum=self.quorum)

    @property
    def fingerprints(self):
        return {name: f"print-{name}" for name in self.skills}

    def samples(self, count, seed=0):
        rng = random.Random(seed)
        return [self._sample(f"question {seed}-{number}", rng) for number in range(count)]

    def labelled(self, samples, **fields):
        panel = self.panel
        return [
            LabelledCase(
                case=open_case(s.request, panel, familiarity=s.familiarity),
                ballots=s.ballots,
                label=s.label,
                **fields,
            )
            for s in samples
        ]

    def fit(self, cases, costs=None, look=None, **scope):
        scope = Scope(**{"task": self.task, "tolerance": self.tolerance, **scope})
        return fit(
            self.labelled(self.samples(cases)) if isinstance(cases, int) else cases,
            name="trial",
            version=3,
            scope=scope,
            panel=self.panel,
            fingerprints=self.fingerprints,
            prompt=prompt_fingerprint(scope),
            call_costs_usd=costs,
            look=look,
        )

    def fit_unlabelled(self, samples):
        scope = Scope(task=self.task, tolerance=self.tolerance)
        return fit_provisional(
            [JudgedCase(case=open_case(s.request, self.panel), ballots=s.ballots) for s in samples],
            name="trial",
            version=1,
            scope=scope,
            panel=self.panel,
            fingerprints=self.fingerprints,
            prompt=prompt_fingerprint(scope),
        )

    def open(self, sample, calibration, *, withdrawal=None, **fields):
        request = structs.replace(sample.request, **fields)
        options = {"withdrawal": withdrawal, "familiarity": sample.familiarity}
        request = within_scope(request, calibration.scope) if calibration else request
        return open_case(request, self.panel, calibration=calibration, **options)

    def hear(self, sample, calibration, *, down=(), error="unavailable", **fields):
        """Return the evaluation, or the `NoQuorum`."""
        case, ballots = self.open(sample, calibration, **fields), {}
        cast = {
            Call(b.judge, b.order): failure(b.judge, b.order, error) if b.judge in down else b
            for b in sample.ballots
        }
        while isinstance(step := deliberate(case, ballots), Ask):
            assert step.calls
            ballots |= {call: cast[call] for call in step.calls}
        return getattr(step, "evaluation", step)

    def _sample(self, question, rng):
        sides = ("a", "b") if self.task == "compare" else ("pass", "fail")
        label = "tie" if rng.random() < self.ties else rng.choice(sides)
        lengths = sorted([rng.randint(5, 200), rng.randint(5, 200)])
        if (label == sides[0]) == (rng.random() < self.longer_wins):
            lengths.reverse()
        authors = rng.sample([*MODELS.values(), "gemini-2"], 2) if self.authored else [None, None]
        candidates = [
            Candidate(letter * length, author)
            for letter, length, author in zip("xy", lengths, authors, strict=True)
        ][: 2 if self.task == "compare" else 1]
        if self.task == "score":
            label = 5 - 4 * rng.random() ** 3
        orders = ("ab", "ba") if self.task == "compare" else (None,)
        ballots = []
        for judge in self.skills:
            fails = rng.random() < self.failures.get(judge, 0)
            love = self.self_love * (judge == "gpt" and authors[0] == MODELS["gpt"])
            ballots += [
                failure(judge, order, "unavailable")
                if fails
                else self._vote(judge, order, label, love, rng)
                for order in orders
            ]
        request = EvaluationRequest(
            task=self.task, input=question, candidates=candidates, tolerance=self.tolerance
        )
        return Sample(request, ballots, label)

    def _vote(self, judge, order, label, love, rng):
        skill, confidence = self.skills[judge], 0.9
        if self.task == "score":
            noise = rng.gauss(0, (1.2 - skill) * (1.3 - label / 5) * 1.5)
            verdict = min(max(0.8 + 0.6 * label + 4 * love + noise, 1.0), 5.0)
        elif rng.random() < skill:
            verdict = label
        else:
            verdict = rng.choice("ab") if label == "tie" else OPPOSITE[label]
        if self.knows_when_wrong:
            confidence = rng.uniform(0.6, 1) if verdict == label else rng.uniform(0.5, 0.95)
        return VoteBallot(**_who(judge, order), verdict=verdict, confidence=confidence)


def failure(judge, order, error):
    return FailureBallot(**_who(judge, order), error=error, detail="As scripted.")


def could_not_tell(ballot):
    return AbstentionBallot(**_who(ballot.judge, ballot.order))


def _who(judge, order):
    return {"judge": judge, "model": MODELS[judge], "served_model": MODELS[judge], "order": order}
