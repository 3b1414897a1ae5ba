"""What a request in any wire format asks, in one neutral form."""

import json
from urllib.parse import unquote


def read_request(raw_path, body):
    """Return the fields of a `Call` that depend on the format."""
    *_, parent, last = map(unquote, raw_path.split("/"))
    model, _, verb = last.rpartition(":")
    system, schema, choices = "", None, ()
    if verb == "generateContent":
        wire, user = "gemini", body["contents"][-1]["parts"]
        system = body.get("systemInstruction", {}).get("parts", "")
        schema = body["generationConfig"].get("responseJsonSchema")
    elif verb == "rawPredict" or last == "messages":
        wire, system, user = "anthropic", body.get("system", ""), body["messages"][-1]["content"]
        schema = body.get("output_config", {}).get("format", {}).get("schema")
    elif last == "converse":
        wire, model = "bedrock", parent
        system, user = body.get("system", ""), body["messages"][-1]["content"]
        if form := body.get("outputConfig", {}).get("textFormat"):
            schema = json.loads(form["structure"]["jsonSchema"]["schema"])
    elif last == "decisions":
        (question,) = body["questions"]
        wire, system, user = "decisions", question["instructions"], body["input"][-1]["content"]
        choices = tuple(choice["value"] for choice in question["choices"])
    elif last == "responses":
        wire, (system, user) = "responses", _system_and_user(body["input"])
        schema = body.get("text", {}).get("format", {}).get("schema")
    elif parent == "chat":
        wire, (system, user) = "openai", _system_and_user(body["messages"])
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
    else:
        wire, user = "completions", body["prompt"][-1]
    return {
        "wire": wire,
        "model": body.get("model", model),
        "system": _last_text(system),
        "user": _cached_text(user) + _last_text(user),
        "schema": schema,
        "choices": choices,
        "images": () if isinstance(user, str) else tuple(filter(None, map(_image, user))),
    }


def _system_and_user(messages):
    return messages[0]["content"] if len(messages) > 1 else "", messages[-1]["content"]


def _last_text(content):
    if isinstance(content, str):
        return content
    return [part["text"] for part in content if "text" in part][-1]


def _cached_text(content):
    """A message opens with its code. Where that is a part of its own, it is marked for a cache."""
    texts = [] if isinstance(content, str) else [part["text"] for part in content if "text" in part]
    return texts[0] if len(texts) > 1 and texts[0].startswith("Code: ") else ""


def _image(part):
    if url := part.get("image_url"):
        url = url if isinstance(url, str) else url["url"]
        return tuple(url.removeprefix("data:").split(";base64,"))
    if source := part.get("source"):
        return source["media_type"], source["data"]
    if inline := part.get("inlineData"):
        return inline["mimeType"], inline["data"]
    if image := part.get("image"):
        return f"image/{image['format']}", image["source"]["bytes"]
    return None
