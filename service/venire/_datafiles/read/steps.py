"""The functions that `shapes.toml` may name. Each takes cells, and gives a value or None."""

from collections.abc import Callable
from itertools import takewhile
from typing import Any

import msgspec

from venire._datafiles.read.cells import read_setting
from venire._datafiles.read.chats import messages_in, parsed, speaker
from venire._datafiles.read.file_record import RowError
from venire._datafiles.read.paths import is_empty
from venire._panel.item.messages import Message, as_message

_BARE_KEYS = ("role", "content", "tool_calls", "tool_call_id")
_HH_REPLY = "\n\nAssistant:"  # Anthropic's HH-RLHF gives each side as one transcript
_RIVAL_TEXTS = ("output", "response", "text", "content")


def as_json_text(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def joined(instruction: Any, more: Any, system: Any = None, history: Any = None) -> Any:
    """Alpaca's `input` is the material that its instruction works on."""
    parts = [part for part in (instruction, more) if not is_empty(part)]
    prompt = "\n\n".join(map(as_json_text, parts)) if len(parts) > 1 else next(iter(parts), None)
    pairs = history if isinstance(history := parsed(history), list) else []
    earlier = [
        {"role": role, "content": text}
        for pair in pairs
        if isinstance(pair, list)
        for role, text in zip(("user", "assistant"), pair, strict=False)
    ]
    return prompted(system, [*earlier, {"role": "user", "content": prompt}] if earlier else prompt)


def prompted(system: Any, prompt: Any) -> Any:
    if is_empty(prompt) or is_empty(system):
        return prompt
    messages = messages_in(parsed(prompt)) or [{"role": "user", "content": prompt}]
    has_its_own = speaker(messages[0]) == "system"
    return messages if has_its_own else [{"role": "system", "content": system}, *messages]


def before_reply(conversation: Any, system: Any = None) -> Any:
    if (messages := messages_in(parsed(conversation))) is None:
        return conversation
    return prompted(system, messages[: _start_of_reply(messages)] or None)


def last_reply(conversation: Any) -> list[Message] | None:
    """All that follows the user's last turn, so a reply keeps the tool calls that led to it."""
    if (messages := messages_in(parsed(conversation))) is None:
        raise RowError("The conversation must be a list of messages, each with a known role.")
    if not (reply := messages[_start_of_reply(messages) :]):
        raise RowError("The conversation ends with no reply to judge.")
    return [{key: each for key, each in message.items() if key != "weight"} for message in reply]


def _start_of_reply(messages: list[Message]) -> int:
    asked = (n for n, each in enumerate(messages, 1) if speaker(each) in ("user", "system"))
    return max(asked, default=0)


def bare_messages(value: Any) -> Any:
    """Leave out what a tool adds to each message, such as its source or its scores."""
    if isinstance(value := parsed(value), list):
        return [bare_messages(each) for each in value]
    if not isinstance(value, dict):
        return value
    message = {"role": value.get("type")} | value  # Ragas calls the role a type
    return {key: message[key] for key in _BARE_KEYS if message.get(key) is not None}


def bare_before_reply(conversation: Any) -> Any:
    return before_reply(bare_messages(conversation))


def bare_last_reply(conversation: Any) -> Any:
    return last_reply(bare_messages(conversation))


def with_choices(question: Any, choices: Any) -> Any:
    """A target such as `B` means nothing without the options."""
    question = bare_messages(question) if isinstance(question, list) else question
    if not choices or not isinstance(choices, list):
        return question
    options = "\n".join(f"{chr(ord('A') + n)}) {each}" for n, each in enumerate(choices))
    if isinstance(question, list):
        return [*question, {"role": "user", "content": options}]
    return f"{question}\n\n{options}"


def shared_start(one: Any, other: Any, system: Any = None, prompt: Any = "") -> Any:
    """What both sides of a pair answer. It is in the sides themselves, or else in `prompt`."""
    if prompt is None:
        return None
    start, _ = _split(one, other)
    return prompted(system, start or prompt or None)


def pair_instruction(one: Any, other: Any, system: Any, instruction: Any, more: Any) -> Any:
    return shared_start(one, other, system, joined(instruction, more))


def own_end(one: Any, other: Any) -> Any:
    if isinstance(one, list) and one and all(isinstance(each, str) for each in one):
        if len(one) > 1:
            raise RowError("A side of the pair holds several answers. Give each pair a row.")
        return one[0]
    return _split(one, other)[1]


def own_turns(one: Any, other: Any, turn: Any) -> Any:
    """MT-Bench's vote on the first turn comes with the whole conversation."""
    end = own_end(one, other)
    if read_setting("label", turn) != 1 or not isinstance(end, list):
        return end
    return list(takewhile(lambda message: speaker(message) != "user", end))


def _split(one: Any, other: Any) -> tuple[Any, Any]:
    mine, theirs = messages_in(parsed(one)), messages_in(parsed(other))
    if mine and theirs:
        pairs = zip(mine, theirs, strict=False)
        alike = takewhile(lambda two: _said(two[0]) == _said(two[1]), pairs)
        length = _start_of_reply([message for message, _ in alike])
        return mine[:length], bare_messages([as_message(each) for each in mine[length:]])
    if isinstance(one, str) and isinstance(other, str) and one.lstrip().startswith("Human:"):
        alike_characters = takewhile(lambda two: two[0] == two[1], zip(one, other, strict=False))
        start, found, _ = one[: sum(1 for _ in alike_characters)].rpartition(_HH_REPLY)
        if found:
            return start.strip(), one[len(start + found) :].strip()
    return None, one


def _said(message: Message) -> object:
    return bare_messages(as_message(message))


def rivals(outputs: Any) -> list[dict[str, Any]] | None:
    if not isinstance(outputs := parsed(outputs), list) or messages_in(outputs):
        return None
    candidates = []
    for each in outputs:
        entry = each if isinstance(each, dict) else {"output": each}
        if (key := next((key for key in _RIVAL_TEXTS if key in entry), None)) is None:
            return None
        author = {"author": entry["model"]} if isinstance(entry.get("model"), str) else {}
        candidates.append({"output": entry[key]} | author)
    return candidates or None


def turns_as_text(turns: Any) -> str | None:
    if not isinstance(turns, list):
        return None
    texts = [each.get("content", each) if isinstance(each, dict) else each for each in turns]
    return "\n\n".join(map(as_json_text, texts))


def generated(whole: Any, filtered: Any) -> Any:
    if isinstance(output := filtered if whole is None else whole, list):
        raise RowError("The sample holds log-likelihoods, and no generated text to judge.")
    return output


def numbered(name: Any, epoch: Any) -> Any:
    return name if name is None or epoch in (None, 1) else f"{name}/{epoch}"


def coordinates(test: Any, prompt: Any) -> str | None:
    return None if test is None or prompt is None else f"{test}/{prompt}"


def failure_message(level: Any, message: Any) -> Any:
    return (message or level) if level == "ERROR" else None


def side_a(_: Any) -> str:
    return "a"


def marked_side(a: Any, b: Any, tie: Any) -> str | None:
    marks = {"a": a, "b": b, "tie": tie}
    return next((side for side, mark in marks.items() if read_setting("label", mark) == 1), None)


def one_or_two(preference: Any) -> object:
    """AlpacaEval's runs from 1 to 2. A tie is 1.5, and in older files 0."""
    number = read_setting("label", preference)
    if not isinstance(number, int | float) or not (number == 0 or 1 <= number <= 2):
        return number
    return "tie" if number in (0, 1.5) else "a" if number < 1.5 else "b"


STEPS: dict[str, Callable[..., Any]] = {
    step.__name__: step
    for step in (
        *(joined, prompted, with_choices, before_reply, last_reply),
        *(bare_messages, bare_before_reply, bare_last_reply),
        *(shared_start, pair_instruction, own_end, own_turns, rivals, turns_as_text, generated),
        *(numbered, coordinates, failure_message, side_a, marked_side, one_or_two),
    )
}
