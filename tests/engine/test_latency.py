from math import inf

from venire._engine.limits.latency import LatencyThresholds, UsualLatency


def thresholds(*samples, item_size=100):
    latency = UsualLatency()
    for seconds in samples:
        latency.record(seconds, item_size=100)
    return latency.thresholds(item_size=item_size)


def test_patience_follows_the_usual_latency_and_not_an_outlier():
    assert thresholds(*[2] * 19, 50) == LatencyThresholds(late=4, hung=10)


def test_a_quick_judge_is_allowed_a_hiccup():
    assert thresholds(*[0.01] * 10) == LatencyThresholds(late=1, hung=3)


def test_a_long_item_gets_more_time_and_a_short_one_no_less():
    assert thresholds(*[2] * 10, item_size=1000).late == 40
    assert thresholds(*[2] * 10, item_size=1).late == 4


def test_a_judge_is_not_hung_until_well_after_the_others_have_answered():
    assert thresholds(*[0.01] * 10).beside(8) == LatencyThresholds(late=1, hung=9)


def test_an_unknown_judge_is_measured_against_the_others():
    assert [thresholds().beside(peer).hung for peer in (None, 0.2, 8)] == [inf, 10, 24]


def test_one_slow_answer_earns_an_unknown_judge_its_time():
    assert thresholds(20).beside(0.2).late == 60
