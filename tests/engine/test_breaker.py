import pytest

from venire._engine.limits.breaker import Breaker, evidence_of
from venire._schema.errors import JudgeError

DOWN = JudgeError("unavailable", "down", retry="later")


def after_faults(count):
    breaker = Breaker()
    for _ in range(count):
        breaker.record_fault(DOWN, tenant="ours", now=0)
    return breaker


def test_only_five_faults_in_a_row_open_it():
    breaker = after_faults(4)
    breaker.record_answer()
    breaker.record_fault(DOWN, tenant="ours", now=0)

    assert (breaker.is_open, after_faults(4).is_open, after_faults(5).is_open) == (
        False,
        False,
        True,
    )


@pytest.mark.parametrize(
    ("faults", "held_back"),
    [
        ("aaaa", ""),
        ("aaaaa", "a"),
        ("a" * 100 + "b", "a"),
        ("aaaaabb", "abz"),
        ("aaabb", "abz"),
        ("abcde", "abz"),
    ],
)
def test_it_opens_for_all_only_where_several_tenants_meet_faults(faults, held_back):
    breaker = Breaker()
    for tenant in faults:
        breaker.record_fault(DOWN, tenant=tenant, now=0)

    assert "".join(filter(breaker.is_open_for, "abz")) == held_back


def test_one_hearing_probes_with_all_its_calls():
    breaker = after_faults(5)

    assert not breaker.admits("first", now=1.9)
    admitted = [breaker.admits(hearing, now=2) for hearing in ("first", "second", "first")]
    assert admitted == [True, False, True]


def test_failed_probes_come_ever_more_slowly_up_to_a_limit():
    breaker, now, waits = after_faults(5), 0, []
    for probe in range(5):
        waits.append(breaker.seconds_to_probe(now=now))
        now += waits[-1]
        assert breaker.admits(probe, now=now)
        breaker.record_fault(DOWN, tenant="ours", now=now)

    assert waits == [2, 4, 8, 16, 16]


def test_a_probe_that_shows_nothing_leaves_it_open():
    breaker = after_faults(5)
    breaker.admits("probe", now=2)

    breaker.record_nothing()

    assert breaker.state(now=3) == "open"


@pytest.mark.parametrize(
    ("kind", "retry", "evidence"),
    [
        ("timeout", "later", "down"),
        ("unavailable", "later", "down"),
        ("unauthorized", "never", "down"),
        ("quota", "never", "down"),
        ("retired", "never", "down"),
        ("refused", "never", "up"),
        ("truncated", "never", "up"),
        ("unreadable", "later", "up"),
        ("rate_limited", "later", "none"),
        ("too_long", "never", "none"),
        ("unavailable", "never", "none"),
        ("unavailable", "now", "none"),
    ],
)
def test_what_each_failure_shows_about_a_judge(kind, retry, evidence):
    assert evidence_of(JudgeError(kind, "", retry=retry)) == evidence
