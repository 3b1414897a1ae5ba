from math import inf

from venire._engine.latency import Patience, UsualLatency


def patience(*samples, prompt_size=100):
    latency = UsualLatency()
    for seconds in samples:
        latency.record(seconds, prompt_size=100)
    return latency.patience(prompt_size=prompt_size)


def test_patience_follows_the_usual_latency_and_not_an_outlier():
    assert patience(*[2] * 19, 50) == Patience(late=4, hung=10)


def test_a_quick_judge_is_allowed_a_hiccup():
    assert patience(*[0.01] * 10) == Patience(late=1, hung=3)


def test_a_long_item_gets_more_time_and_a_short_one_no_less():
    assert patience(*[2] * 10, prompt_size=1000).late == 40
    assert patience(*[2] * 10, prompt_size=1).late == 4


def test_a_judge_is_not_hung_until_well_after_the_others_have_answered():
    assert patience(*[0.01] * 10).beside(8) == Patience(late=1, hung=9)


def test_an_unknown_judge_is_measured_against_the_others():
    assert [patience().beside(peer).hung for peer in (None, 0.2, 8)] == [inf, 10, 24]


def test_one_slow_answer_earns_an_unknown_judge_its_time():
    assert patience(20).beside(0.2).late == 60
