"""Puts an answer's claims to a chat model, in as few calls as its limits allow."""

import re
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

from venire._judges.base import Reading
from venire._judges.claims import NEED_UNKNOWN, all_of, unquoted_vote, whole_reading
from venire._judges.llm.claims.prompts import (
    brief_prompt_for_need,
    brief_prompt_for_support,
    prompt_for_claims,
)
from venire._judges.llm.claims.reading import read_claims
from venire._judges.llm.hosted.context_window import prompt_estimate
from venire._judges.llm.questions import Limits, Question, question_of
from venire._judges.llm.reading import read_completion
from venire._judges.llm.samples import merged_votes
from venire._panel.claims.answer import Answer, Claim
from venire._panel.claims.sources import TextSpan
from venire._panel.claims.votes import PASS, across_windows
from venire._panel.item.item import Item
from venire._panel.tally import DIGITS, GUESS
from venire._schema.api.claims import ClaimVote
from venire._schema.completion import Prompt
from venire._schema.errors import JudgeError

Ask = Callable[[Question], Awaitable[list[Reading]]]  # a reading for each of the judge's samples

_MOST_CLAIMS_IN_A_CALL = 40
_TOKENS_FOR_A_VOTE = 120
_REPLY_SHARE = 1 / 4  # of a context
_MOST_WINDOWS = 64
_FEWEST_WINDOW_CHARACTERS = 500
_LONGEST_BARE_ANSWER_CHARACTERS = 12
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_NO_VOTE = ClaimVote(verdict=None)  # where a call is only being estimated


class ClaimChecker:
    """Asks about many claims in one call, and has the model quote its evidence."""

    def __init__(self, item: Item, answer: Answer, ask: Ask, limits: Limits) -> None:
        self._item, self._ask, self._limits = item, ask, limits
        self._claims, self._sources = answer.claims, answer.sources
        self._served_model: str | None = None

    async def reading(self) -> Reading:
        """Halve the windows until they fit. Few vendors say how much fits, until they refuse."""
        count = 1
        while self._claims:
            windows = self._sources.windows(count)
            width = max(window.end - window.start for window in windows)
            can_halve = count < _MOST_WINDOWS and width >= 2 * _FEWEST_WINDOW_CHARACTERS
            try:
                if not can_halve or all(map(self._fits, windows)):
                    return self._whole(await self._votes(windows), windows=count)
            except JudgeError as error:
                if error.kind != "too_long" or not can_halve:
                    raise
            count *= 2
        return self._whole([], windows=1)

    def _whole(self, votes: Sequence[ClaimVote], *, windows: int) -> Reading:
        return whole_reading(
            self._claims, votes, source="stated", served_model=self._served_model, windows=windows
        )

    def _fits(self, window: TextSpan) -> bool:
        room = self._limits.context_tokens
        return room is None or self._tokens_needed(self._sources.passages_in(window)) <= room

    def _tokens_needed(self, passages: list[str]) -> int:
        group = max(self._groups(), key=lambda each: sum(len(c.shown) for c in each.values()))
        prompt = prompt_for_claims(self._item, passages, group)
        return prompt_estimate(prompt) + _TOKENS_FOR_A_VOTE * len(group)

    def _groups(self) -> list[dict[int, Claim]]:
        """Return the claims of each call, by their numbers."""
        room = self._limits.output_tokens
        if self._limits.context_tokens:
            room = min(room, int(self._limits.context_tokens * _REPLY_SHARE))
        most = min(max(1, room // _TOKENS_FOR_A_VOTE), _MOST_CLAIMS_IN_A_CALL)
        numbered = list(enumerate(self._claims, 1))
        size = ceil(len(numbered) / ceil(len(numbered) / most))
        return [dict(numbered[at : at + size]) for at in range(0, len(numbered), size)]

    async def _votes(self, windows: list[TextSpan]) -> list[ClaimVote]:
        # The first goes alone, so that windows which are too long cost one refusal.
        by_window = [await self._votes_in(windows[0])]
        by_window += await all_of(map(self._votes_in, windows[1:]))
        return [across_windows(votes) for votes in zip(*by_window, strict=True)]

    async def _votes_in(self, window: TextSpan) -> list[ClaimVote]:
        ask = partial(self._votes_on, self._sources.passages_in(window))
        return [vote for votes in await all_of(map(ask, self._groups())) for vote in votes]

    async def _votes_on(self, passages: list[str], group: dict[int, Claim]) -> list[ClaimVote]:
        prompt = prompt_for_claims(self._item, passages, group)
        read = partial(read_claims, claims=group, sources=self._sources, prompt=prompt)
        samples = await self._ask(question_of(prompt, read, answers=len(group)))
        self._served_model = samples[0].served_model
        by_sample = (each.claims or [_NO_VOTE] * len(group) for each in samples)
        return [merged_votes(votes) for votes in zip(*by_sample, strict=True)]


class _Yes(NamedTuple):
    odds: float
    why: str | None

    def as_no_claim(self) -> ClaimVote:
        confidence = round(1 - self.odds, DIGITS)
        return ClaimVote(verdict="no_claim", confidence=confidence, justification=self.why)


_NOTHING_TO_READ = _Yes(0.0, "The context is empty.")


class BriefClaimChecker(ClaimChecker):
    """For a local judge, which answers one question at a time with one word."""

    def _whole(self, votes: Sequence[ClaimVote], *, windows: int) -> Reading:
        return whole_reading(self._claims, votes, source="tokens", windows=windows)

    def _tokens_needed(self, passages: list[str]) -> int:
        longest = max(range(len(self._claims)), key=lambda index: len(self._claims[index].shown))
        prompt = brief_prompt_for_support(self._item, passages, self._claims, longest)
        return prompt_estimate(prompt) + self._limits.output_tokens

    async def _votes(self, windows: list[TextSpan]) -> list[ClaimVote]:
        """Window by window, since the model keeps only what it read last."""
        needs = [await self._yes(brief_prompt_for_need(claim)) for claim in self._claims]
        needing = [index for index, need in enumerate(needs) if need.odds >= GUESS]
        wanted = sorted({*needing, *self._possible_answers(are_alone=not needing)})
        best = dict.fromkeys(wanted, (_NOTHING_TO_READ, windows[0]))
        for window in windows if self._sources.text else ():
            passages = self._sources.passages_in(window)
            for index, (known, _) in best.items():
                prompt = brief_prompt_for_support(self._item, passages, self._claims, index)
                if (support := await self._yes(prompt)).odds >= known.odds:
                    best[index] = support, window
        return [
            self._vote(claim, need, *best[index]) if index in best else need.as_no_claim()
            for index, (claim, need) in enumerate(zip(self._claims, needs, strict=True))
        ]

    def _possible_answers(self, *, are_alone: bool) -> list[int]:
        """Read without its question, "No." gives no information. It needs support all the same."""
        if not self._item.input:
            return []
        opening = self._claims[0].text  # "Sure!" is only a greeting
        is_bare = len(opening) <= _LONGEST_BARE_ANSWER_CHARACTERS and not opening.endswith("!")
        claims = self._claims if are_alone else self._claims[:1] if is_bare else ()
        return [index for index, claim in enumerate(claims) if claim.is_statement]

    def _vote(self, claim: Claim, need: _Yes, support: _Yes, window: TextSpan) -> ClaimVote:
        if support.odds > GUESS:
            # A small model takes "60 days" for "30 days". A sum may still be right, so it abstains.
            given = _NUMBER.findall(self._sources.text[window.start : window.end])
            if new := [each for each in _NUMBER.findall(claim.text) if each not in given]:
                return ClaimVote(verdict=None, justification=f"The context has no {new[0]}.")
            found = Reading(
                verdict=PASS, confidence=support.odds, source="tokens", justification=support.why
            )
            return unquoted_vote(found, claim, self._sources, window)
        if need.odds < GUESS:
            return NEED_UNKNOWN
        confidence = round(need.odds * (1 - support.odds), DIGITS)
        return ClaimVote(verdict="unsupported", confidence=confidence, justification=support.why)

    async def _yes(self, prompt: Prompt) -> _Yes:
        read = partial(read_completion, task=self._item.task, prompt=prompt)
        [reading] = await self._ask(question_of(prompt, read))
        # A call that is only being estimated reads as a yes, which leaves every later call open.
        odds = reading.confidence if reading.verdict == PASS else 1 - reading.confidence
        return _Yes(round(odds, DIGITS), reading.justification)
