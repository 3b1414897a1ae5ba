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


def test_a_rejection_is_shown_in_the_vendors_words_with_the_setting_that_helps(tmp_path):
    def script(call):
        if call.model == "llama-3.3-70b":
            no_system = Reply(status=400, body={"message": "System role not supported"})
            return no_system if call.system else Reply()
        words = "enable_thinking must be false" if "qwen" in call.model else "Tenant is frozen"
        secrets = f"{VENDOR_KEY} {call.headers['x-gate']}"
        return Reply(status=400, body={"error": {"message": f"{words}, {secrets}."}})

    with ScriptedVendor(script) as vendor:
        config = judges(vendor, ["qwen", "gpt", "llama"], headers={"X-Gate": "GATE"})
        ended = run_venire(tmp_path, "doctor", config=config, env={"GATE": "open sesame"})

    qwen, gpt, llama, *_ = ended.stdout.splitlines()
    assert qwen.endswith("Set `extra_body = { enable_thinking = false }`.")
    assert '"Tenant is frozen, [key] [key]."' in gpt
    assert ("`extra_body` or `headers`" in gpt, "base_url" in gpt) == (True, False)
    assert (llama.split()[0], "`system_role = false`" in llama) == ("note", True)
