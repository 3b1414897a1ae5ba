"""`venire doctor`."""

from tests.support.redis_servers import RedisServer
from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import VENDOR_KEY, judge_of, judges, run_venire


def test_a_healthy_set_up_costs_one_call_for_each_judge(tmp_path):
    with ScriptedVendor() as vendor:
        ended = run_venire(tmp_path, "doctor", config=judges(vendor))

    assert ended.returncode == 0
    assert sorted(map(judge_of, vendor.calls)) == ["claude", "gemini", "gpt"]
    assert [line.split()[0] for line in ended.stdout.splitlines()] == ["ok"] * 5


def test_a_specialist_is_asked_in_its_own_form(tmp_path):
    specialist = {"reply": "prometheus-2", "templates": {"score": "Grade {response} by {criteria}"}}
    with ScriptedVendor(lambda call: Reply("It is true. [RESULT] 5")) as vendor:
        config = judges(vendor, ["llama"], specialist=specialist)
        ended = run_venire(tmp_path, "doctor", config=config)

    assert ended.stdout.startswith("ok    llama"), ended.stdout + ended.stderr
    assert [call.user[:15] for call in vendor.calls] == ["Grade 2 + 2 = 4"]


def test_each_fault_comes_with_its_mend(tmp_path):
    replies = {
        "gpt": Reply(status=401, body={"error": {"message": f"Bad key {VENDOR_KEY}"}}),
        "claude": Reply("I would rather chat."),
        "gemini": Reply(),
    }
    with (
        ScriptedVendor(lambda call: replies[judge_of(call)]) as vendor,
        RedisServer(password="right") as redis,
    ):
        wrong_password = {"REDIS_URL": redis.url.replace("right", "wrong")}
        ended = run_venire(tmp_path, "doctor", config=judges(vendor), env=wrong_password)

    gpt, claude, gemini, store, _ = ended.stdout.splitlines()
    assert ended.returncode == 1
    assert [line.split()[0] for line in (gpt, claude, gemini, store)] == [
        "fault",
        "fault",
        "ok",
        "fault",
    ]
    assert ("SCRIPTED_KEY" in gpt, "JSON" in claude, "password" in store) == (True, True, True)
    assert VENDOR_KEY not in ended.stdout + ended.stderr
