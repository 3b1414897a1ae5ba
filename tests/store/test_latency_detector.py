import pytest

from venire._store.latency_detector import TICK_SECONDS, LatencyDetector


def detector_after(*trips):
    detector = LatencyDetector()
    for ticks in trips:
        detector.start_trip()
        for elapsed_seconds in ticks:
            detector.tick(elapsed_seconds)
        detector.count_trip()
    return detector


def test_steady_trips_of_40_ms_are_slow():
    assert detector_after(*[[TICK_SECONDS] * 8] * 6).slow


def test_one_long_hiccup_is_not_slow():
    assert not detector_after([TICK_SECONDS] * 45).slow


def test_a_quick_trip_ends_a_slow_streak():
    assert not detector_after(*[[TICK_SECONDS] * 12, [TICK_SECONDS] * 12, []] * 20).slow


@pytest.mark.parametrize("turn_seconds", [0.01, 0.05, 0.5, 5])
def test_a_reply_within_six_turns_of_the_loop_is_quick_however_long_they_take(turn_seconds):
    assert detector_after(*[[turn_seconds] * 6] * 20).quick
