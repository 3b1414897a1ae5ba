"""The first tutorial's file, with its answer key and judges who know it only roughly."""

import csv
from pathlib import Path
from random import Random

from tests.support.service import ballot, judge_of

QUIZ = Path(__file__).parents[2] / "docs/tutorials/quiz.csv"
CRITERIA = "The answer is correct, and does what was asked."
_WRONG_LINES = """
4 8 11 15 19 23 26 30 34 38 42 46 50 54 58 62 66 70 74 78 82 86 90 94 98 102 106 110 114 118 122
126 130 134 138 142 146 150 154 158 162 166 170 174 178 182 186 190 194 198 202 206 210 214 218
222 226 230 234 238 242 246 250 254 258 262 266 270 274 278 282 286 290 294 298
"""
_ERROR_RATES = {"gpt": 0.02, "claude": 0.06, "gemini": 0.15}

with QUIZ.open(newline="") as file:
    LABEL_OF = {
        row["question"]: "fail" if str(line) in _WRONG_LINES.split() else "pass"
        for line, row in enumerate(csv.DictReader(file), 2)
    }


def quiz_judge(call):
    question = next(each for each in LABEL_OF if f"\n{each}\n" in call.user)
    dice = Random(f"{judge_of(call)} {question}")
    errs = dice.random() < _ERROR_RATES[judge_of(call)]
    passes = (LABEL_OF[question] == "pass") != errs
    reply = ballot(
        "pass" if passes else "fail", dice.randint(60, 85) if errs else dice.randint(80, 99)
    )
    reply.text["justification"] = (
        "It answers the question." if passes else "It is not what was asked for."
    )
    return reply
