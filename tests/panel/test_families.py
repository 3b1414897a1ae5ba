import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from venire._panel.families import bare_name, families_of

ARN = "arn:aws:bedrock:us-east-1:123456789012"
SPELLINGS = {
    "openai": [
        *("gpt-6-luna", "GPT 4", "gpt4o", "GPT_4o_mini", "ChatGPT", "Chat GPT", "GPT", "OpenAI"),
        *("o3", "o4-mini", "OpenAI o1", "azure/o3-mini", "text-davinci-003", "gpt-oss:20b"),
        *("groq/openai/gpt-oss-120b", "ft:gpt-4o-mini:acme:claude-style:x1", "openai:chat:o3"),
        *("global.openai.gpt-6.2-sol", "GPT\u20114", "\uff27\uff30\uff34-4", " gpt-4 \n"),
    ],
    "anthropic": [
        *("Claude 3.5 Sonnet", "claude-opus-5-6@20261201", "Sonnet", "opus4", "Anthropic"),
        "us.anthropic.claude-haiku-5-5",
        f"{ARN}:inference-profile/eu.anthropic.claude-sonnet-5-6-v1:0",
    ],
    "google": ["gemini-helium", "models/gemini-4-neon", "medgemma-4b", "Bard", "PaLM 2", "Google"],
    "meta": [
        *("llama3.3:70b", "ollama/llama3", "CodeLlama-34b", "TinyLlama", "vicuna-13b", "Meta AI"),
        *("meta-llama/Llama-3.3-70B-Instruct", "openai/llama-3", "openai:llama-3", "muse-spark"),
        r"C:\models\Meta-Llama-3-8B.Q4_K_M.gguf",
    ],
    "mistral": ["mistral:7b", "open-mixtral-8x7b", "codestral-latest", "mistralai/new", "Mistral"],
    "qwen": ["Qwen/Qwen3-8B", "qwq:32b", "/home/claude/qwen2.5-7b/model.gguf"],
    "deepseek": ["deepseek-flash", "us.deepseek.r1-v1:0", "Deep Seek"],
    "xai": ["grok-4.7", "xAI", "x-ai/next"],
    "amazon": ["us.amazon.nova-2-lite-v1:0"],
    "cohere": ["command-r-plus", "aya-expanse"],
    "microsoft": ["phi4", "Phi-3.5-mini"],
    "ibm": ["ibm-granite/granite-3.3-2b-instruct", "granite3.3:2b"],
    "huggingface": [
        "HuggingFaceTB/SmolLM3-3B",
        "/hub/models--HuggingFaceTB--SmolLM3-3B/snapshots/0a1b/model.gguf",
    ],
    "allenai": ["olmo3", "OLMoE-1B-7B"],
    "tii": ["tiiuae/falcon-40b"],
    "01ai": ["Yi-34B-Chat"],
    "zai": ["glm-5", "chatglm3-6b"],
    "eleutherai": ["gpt-j-6b", "gpt-neox-20b"],
}


@pytest.mark.parametrize(
    ("name", "family"), [(name, family) for family, names in SPELLINGS.items() for name in names]
)
def test_a_family_is_known_however_the_name_is_spelled(name, family):
    assert families_of(name) == {family}


def test_a_distilled_model_has_both_lineages():
    assert families_of("DeepSeek-R1-Distill-Qwen-32B") == {"deepseek", "qwen"}
    assert families_of("nvidia/Llama-3.1-Nemotron-70B") == {"meta", "nvidia"}


@pytest.mark.parametrize(
    "name",
    [
        *("", "human", "ollama", "groq", "ollama/house", "llama.cpp/house", "openrouter/auto"),
        *("gpt4all", "dolphin", "philosopher", "innovate", "yield", "meta-judge", "prod-o3x"),
        "/home/claude/models/house.gguf",
        f"{ARN}:application-inference-profile/a1yi7phi3",
    ],
)
def test_a_lookalike_is_unknown(name):
    assert families_of(name) == frozenset()


@pytest.mark.parametrize(
    "name",
    [
        "House 7B",
        "house_7b",
        "acme/House-7B",
        "house:7b",
        "/srv/house-7b.Q4_K_M.gguf",
        "house-7b@2",
    ],
)
def test_spellings_of_one_unknown_model_compare_equal(name):
    assert bare_name(name) == bare_name("ollama:house-7b:latest")


def test_different_unknown_models_stay_apart():
    names = ["house-7b", "house-70b", "garden-7b", "模型甲", "模型乙"]
    assert len({bare_name(name) for name in names}) == len(names)


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_any_folder_may_stand_before_a_known_model(folder):
    assert families_of(f"{folder}/claude-haiku-5-5") == {"anthropic"}
