import pytest

from venire._store.pace import TICK_SECONDS, Pace


def pace_after(*trips):
    pace = Pace()
    for ticks in trips:
        pace.start_trip()
        for elapsed_seconds in ticks:
            pace.tick(elapsed_seconds)
        pace.end_trip()
    return pace


def test_steady_trips_of_40_ms_are_slow():
    assert pace_after(*[[TICK_SECONDS] * 8] * 6).slow


def test_one_long_hiccup_is_not_slow():
    assert not pace_after([TICK_SECONDS] * 45).slow


def test_a_quick_trip_ends_a_slow_streak():
    assert not pace_after(*[[TICK_SECONDS] * 12, [TICK_SECONDS] * 12, []] * 20).slow


@pytest.mark.parametrize("turn_seconds", [0.01, 0.05, 0.5, 5])
def test_a_reply_within_four_turns_of_the_loop_is_quick_however_long_they_take(turn_seconds):
    assert pace_after(*[[turn_seconds] * 4] * 20).quick
