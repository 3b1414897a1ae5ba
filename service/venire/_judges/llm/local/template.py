"""Turns a prompt into tokens such that only the model's own template can hold control tokens."""

import re
from itertools import pairwise

from msgspec import Struct

from venire._judges.llm.local.catalog import TEMPLATE_SWITCHES
from venire._judges.llm.local.child_args import Segments
from venire._judges.llm.local.errors import LoadError
from venire._judges.llm.local.server import EngineServer
from venire._schema.completion import CompactPrompt, Prompt

_SYSTEM, _USER = "VENIRESYSTEMTEXT", "VENIREUSERTEXT"

# llama.cpp matches added tokens such as </think> even when told to parse no special ones.
_MARKER = re.compile(r"<[^<>\s]*\w[^<>\s]*>|\[/?[A-Z_]{3,}\]")


class _Settings(Struct):
    n_ctx: int


class _Properties(Struct):
    chat_template: str
    default_generation_settings: _Settings


class _Rendered(Struct):
    prompt: str


class _TemplateToken(Struct):
    id: int
    piece: str | list[int]  # bytes, where the token is part of a character


class _Tokenized(Struct):
    tokens: list[_TemplateToken]


class ChatTemplate(Struct, frozen=True, kw_only=True):
    """The tokens around a system and a user message. The template never sees either text."""

    opening: list[int]
    between: list[int]
    closing: list[int]
    context_tokens: int

    async def fill(self, server: EngineServer, prompt: Prompt) -> Segments:
        breaks = prompt.breaks if isinstance(prompt, CompactPrompt) else ()
        texts = (prompt.user[start:end] for start, end in pairwise([0, *breaks, None]))
        *first, last = [await plain_tokens(server, text) for text in texts]
        system = await plain_tokens(server, prompt.system)
        return [[*self.opening, *system, *self.between], *first, [*last, *self.closing]]


async def read_template(server: EngineServer) -> ChatTemplate:
    properties = await server.call("/props", None, _Properties)
    switches = "".join(f" {s}" for s in TEMPLATE_SWITCHES if s in properties.chat_template)
    request = {
        "messages": [
            {"role": "system", "content": _SYSTEM + switches},
            {"role": "user", "content": _USER},
        ],
        "chat_template_kwargs": {"enable_thinking": False},
    }
    rendered = await server.call("/apply-template", request, _Rendered)
    parts = re.fullmatch(f"(.*){_SYSTEM}(.*){_USER}(.*)", rendered.prompt, re.DOTALL)
    if parts is None:
        raise LoadError("its chat template leaves out the system or the user message")
    opening, between, closing = [
        [token.id for token in await _tokenize(server, part, special=True, first=index == 0)]
        for index, part in enumerate(parts.groups())
    ]
    context_tokens = server.info.context_tokens or properties.default_generation_settings.n_ctx
    return ChatTemplate(
        opening=opening, between=between, closing=closing, context_tokens=context_tokens
    )


async def plain_tokens(server: EngineServer, text: str) -> list[int]:
    """Tokenize `text` as ordinary characters, whatever it spells."""
    tokens = await _tokenize(server, text)
    spelled: dict[int, list[int]] = {}
    for token in tokens:
        piece = token.piece
        if token.id not in spelled and isinstance(piece, str) and _MARKER.fullmatch(piece):
            halves = await _tokenize(server, piece[0]) + await _tokenize(server, piece[1:])
            spelled[token.id] = [part.id for part in halves]
    return [part for token in tokens for part in spelled.get(token.id, [token.id])]


async def start_tokens(server: EngineServer) -> list[int]:
    """Return what begins any text for this model: its start token, if it has one."""
    return [token.id for token in await _tokenize(server, "", first=True)]


async def _tokenize(
    server: EngineServer, text: str, *, special: bool = False, first: bool = False
) -> list[_TemplateToken]:
    request = {"content": text, "parse_special": special, "add_special": first, "with_pieces": True}
    return (await server.call("/tokenize", request, _Tokenized)).tokens
