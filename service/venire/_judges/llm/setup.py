"""Checks the table of a hosted or a local chat model."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from msgspec import structs

from venire._judges.base import FREE, USUAL_CONCURRENCY, JudgeSetup, SetupSources, SharedResources
from venire._judges.llm.hosted import VendorModel, resolve_endpoint
from venire._judges.llm.judge import LlmJudge
from venire._judges.llm.local import LOCAL_ABILITIES, check_config, concurrency_of, missing_packages
from venire._judges.llm.local.model import DEFAULT_CONTEXT_TOKENS, DEFAULT_OUTPUT_TOKENS
from venire._judges.llm.questions import Limits, PromptStyle, cannot_take
from venire._judges.llm.specialist_table import specialist_of
from venire._judges.tables import families_in, refuse_keys
from venire._panel.panel import JudgeInfo
from venire._schema.completion import Abilities, Model
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import ConfigError

INSTALL_LOCAL = (
    "Install the `local` extra: pip install '.[local]' in a checkout, "
    "or pip install 'venire[local] @ SOURCE' with the wheel or git URL that you used."
)
_LOCAL_TIMEOUT_SECONDS = 600.0


def set_up_hosted(name: str, config: JudgeConfig, sources: SetupSources) -> JudgeSetup:
    endpoint = resolve_endpoint(config, sources.environ, sources.profiles.values())
    if config.samples > 1:
        # At a temperature of 0, samples would agree and say nothing of the judge's doubt.
        parameters = structs.replace(endpoint.parameters, temperature=None)
        endpoint = replace(endpoint, parameters=parameters)
    style = _style(config, endpoint.abilities, brief=False)
    limits = Limits(
        context_tokens=endpoint.context_tokens, output_tokens=endpoint.parameters.max_output_tokens
    )
    return replace(
        _set_up(
            name, config, style, limits, lambda shared: VendorModel(endpoint, shared.transport)
        ),
        price=endpoint.price,
        gives_perplexity=endpoint.preset.gives_perplexity,
        key_variable=endpoint.key_variable,
    )


def set_up_local(name: str, config: JudgeConfig, _: SetupSources) -> JudgeSetup:
    check_config(config)
    refuse_keys(config, ("headers", "extra_body", "json_mode", "system_role"))
    if missing_packages():
        raise ConfigError("provider", "needs packages that are missing", hint=INSTALL_LOCAL)
    style = _style(config, LOCAL_ABILITIES, brief=True)
    limits = Limits(
        context_tokens=config.context_tokens or DEFAULT_CONTEXT_TOKENS,
        output_tokens=config.max_output_tokens or DEFAULT_OUTPUT_TOKENS,
    )
    return replace(
        _set_up(name, config, style, limits, lambda shared: shared.local_models.model(name)),
        concurrency=config.max_concurrency or concurrency_of(config),
        timeout_seconds=_LOCAL_TIMEOUT_SECONDS,
        hedges=False,  # its latency depends on its queue
        gives_perplexity=True,
    )


def _set_up(
    name: str,
    config: JudgeConfig,
    style: PromptStyle,
    limits: Limits,
    model: Callable[[SharedResources], Model],
) -> JudgeSetup:
    refuse_keys(config, ("version", "tasks", "reads"))
    return JudgeSetup(
        info=JudgeInfo(
            name=name,
            model=config.model,
            families=families_in(config),
            self_bias=config.self_bias,
            samples=config.samples,
            cannot_take=partial(cannot_take, style=style),
        ),
        config=config,
        open=lambda shared: LlmJudge(
            name, model(shared), style, samples=config.samples, limits=limits
        ),
        price=config.price or FREE,
        concurrency=config.max_concurrency or USUAL_CONCURRENCY,
        abilities=style,
        prompt_form=style.specialist,
    )


def _style(config: JudgeConfig, abilities: Abilities, *, brief: bool) -> PromptStyle:
    if config.samples > 1 and (brief or not abilities.takes_free_text):
        fault = "is of no use: this judge gives the same odds every time"
        raise ConfigError("samples", fault, hint="Remove it.")
    if config.specialist and not abilities.takes_free_text:
        fault = "needs a judge that writes its reply"
        raise ConfigError("specialist", fault, hint="Use another provider.")
    if config.specialist and config.token_probabilities:
        fault = "is not supported for a specialist"
        raise ConfigError("token_probabilities", fault, hint="Remove it.")
    return PromptStyle(
        brief=brief,
        sees_images=abilities.sees_images,
        only_chooses=not abilities.takes_free_text,
        weighs_tokens=config.token_probabilities and abilities.token_probabilities,
        specialist=specialist_of(config.specialist) if config.specialist else None,
    )
