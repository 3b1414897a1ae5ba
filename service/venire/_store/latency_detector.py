"""Tells a slow or silent Redis from a busy event loop.

A wall clock cannot: when one turn of the loop takes 300 ms, so does every reply. So waiting is
counted in ticks of a short timer, and a late tick counts for no more than a punctual one. A quick
reply is read within six turns however long they take, which is too few ticks to look slow.
"""

import asyncio
import contextlib
import time
from collections.abc import Iterator

TICK_SECONDS = 0.005

# A request makes about three round trips, and Redis may add 100 ms to it.
_SLOW_TRIP_SECONDS = 0.03
_SLOW_STREAK_TRIPS = 3
_SLOW_STREAK_SECONDS = 0.2
_QUICK_STREAK_TRIPS = 3
_LONGEST_PUNCTUAL_TICK_SECONDS = 0.0065
_TRIP_SECONDS_PER_LATE_TICK = 0.0049
_MOST_SILENCE_SECONDS_PER_TICK = 0.025


class LatencyDetector:
    """Times one round trip at a time, so that a single hiccup is a single slow trip."""

    def __init__(self) -> None:
        self._silent_seconds = 0.0
        self._trip_seconds = 0.0
        self._quick_trips = 0
        self._slow_trips = 0
        self._slow_seconds = 0.0

    @property
    def slow(self) -> bool:
        return self._slow_trips >= _SLOW_STREAK_TRIPS and self._slow_seconds >= _SLOW_STREAK_SECONDS

    @property
    def quick(self) -> bool:
        return self._quick_trips >= _QUICK_STREAK_TRIPS

    @contextlib.contextmanager
    def round_trip(self, deadline: asyncio.Timeout, timeout_seconds: float) -> Iterator[None]:
        """Tick while the block runs, and expire `deadline` once it has taken too long."""
        loop = asyncio.get_running_loop()
        timer: asyncio.TimerHandle

        def on_tick(scheduled_at: float) -> None:
            nonlocal timer
            now = time.monotonic()
            self.tick(now - scheduled_at)
            if self._silent_seconds > timeout_seconds:
                deadline.reschedule(loop.time())
            else:
                timer = loop.call_later(TICK_SECONDS, on_tick, now)

        self.start_trip()
        timer = loop.call_later(TICK_SECONDS, on_tick, time.monotonic())
        try:
            yield
        finally:
            timer.cancel()

    def start_trip(self) -> None:
        self._trip_seconds = self._silent_seconds = 0.0

    def tick(self, elapsed_seconds: float) -> None:
        self._silent_seconds += min(elapsed_seconds, _MOST_SILENCE_SECONDS_PER_TICK)
        is_late = elapsed_seconds > _LONGEST_PUNCTUAL_TICK_SECONDS
        self._trip_seconds += _TRIP_SECONDS_PER_LATE_TICK if is_late else elapsed_seconds

    def count_trip(self) -> None:
        """Add the last trip to the streak of quick or of slow ones."""
        if self._trip_seconds < _SLOW_TRIP_SECONDS:
            self._quick_trips += 1
            self._slow_trips, self._slow_seconds = 0, 0.0
        else:
            self._quick_trips = 0
            self._slow_trips += 1
            self._slow_seconds += self._trip_seconds
