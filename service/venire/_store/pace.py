"""Tells a slow or silent Redis from a busy event loop.

A wall clock cannot: when one turn of the loop takes 300 ms, so does every reply. So waiting is
counted in ticks of a short timer, and a late tick counts for little more than a punctual one. A
quick reply is read within three turns however long they take, which is too few ticks to look slow.
"""

TICK_SECONDS = 0.005

# A request makes about three round trips, and Redis may add 100 ms to it.
_SLOW_TRIP_SECONDS = 0.03
_SLOW_STREAK_TRIPS = 3
_SLOW_STREAK_SECONDS = 0.2
_QUICK_STREAK_TRIPS = 3
_MOST_TRIP_SECONDS_PER_TICK = 0.0065
_MOST_SILENCE_SECONDS_PER_TICK = 0.025


class Pace:
    """Times one round trip at a time, so that a single hiccup is a single slow trip."""

    def __init__(self) -> None:
        self.silent_seconds = 0.0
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

    def tick(self, elapsed_seconds: float) -> None:
        self.silent_seconds += min(elapsed_seconds, _MOST_SILENCE_SECONDS_PER_TICK)
        self._trip_seconds += min(elapsed_seconds, _MOST_TRIP_SECONDS_PER_TICK)

    def start_trip(self) -> None:
        self._trip_seconds = 0.0

    def end_trip(self) -> None:
        if self._trip_seconds < _SLOW_TRIP_SECONDS:
            self._quick_trips += 1
            self._slow_trips, self._slow_seconds = 0, 0.0
        else:
            self._quick_trips = 0
            self._slow_trips += 1
            self._slow_seconds += self._trip_seconds
