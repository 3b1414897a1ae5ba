"""What each wire format's vendor would send for a scripted `Reply`."""

import json
import math


def wire_body(wire, model, reply):
    """Return the JSON that a vendor of this format would send for the reply."""
    if reply.status >= 400:
        return _error_body(wire, reply.status)
    text = reply.text if isinstance(reply.text, str) else json.dumps(reply.text)
    if reply.weighed:
        text = "".join(token for token, _ in _positions(reply.weighed))
    model = reply.served_model or model
    if wire == "decisions":
        return _decisions_body(model, reply)
    build = {
        "openai": _openai_body,
        "responses": _responses_body,
        "anthropic": _anthropic_body,
        "gemini": _gemini_body,
        "bedrock": _bedrock_body,
    }[wire]
    body = build(model, text, reply.finish, reply.usage)
    if reply.weighed:
        _add_token_probabilities(wire, body, reply.weighed)
    return body


def _openai_body(model, text, finish, usage):
    message = {"role": "assistant", "content": text}
    reason = {"refusal": "content_filter"}.get(finish, finish)
    body = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": model}
    body["choices"] = [{"index": 0, "message": message, "finish_reason": reason}]
    if usage:
        counts = {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
        body["usage"] = counts | {"total_tokens": sum(usage)}
    return body


def _anthropic_body(model, text, finish, usage):
    body = {"id": "msg_1", "type": "message", "role": "assistant", "model": model}
    body["content"] = [{"type": "text", "text": text}]
    body["stop_reason"] = {"stop": "end_turn", "length": "max_tokens"}.get(finish, finish)
    if usage:
        body["usage"] = {"input_tokens": usage[0], "output_tokens": usage[1]}
    return body


def _gemini_body(model, text, finish, usage):
    reason = {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}.get(finish, finish)
    content = {"role": "model", "parts": [{"text": text}]}
    body = {"modelVersion": model, "candidates": [{"content": content, "finishReason": reason}]}
    if usage:
        body["usageMetadata"] = {"promptTokenCount": usage[0], "candidatesTokenCount": usage[1]}
    return body


def _bedrock_body(model, text, finish, usage):
    reasons = {"stop": "end_turn", "length": "max_tokens", "refusal": "guardrail_intervened"}
    body = {"output": {"message": {"role": "assistant", "content": [{"text": text}]}}}
    body |= {"stopReason": reasons.get(finish, finish), "metrics": {"latencyMs": 1}}
    if usage:
        counts = {"inputTokens": usage[0], "outputTokens": usage[1]}
        body["usage"] = counts | {"totalTokens": sum(usage)}
    return body


def _responses_body(model, text, finish, usage):
    part = {"type": "output_text", "text": text, "annotations": []}
    if finish == "refusal":
        part = {"type": "refusal", "refusal": text}
    status = "completed" if finish in {"stop", "refusal"} else "incomplete"
    message = {"id": "msg_1", "type": "message", "role": "assistant", "status": status}
    body = {"id": "resp_1", "object": "response", "created_at": 1, "model": model, "status": status}
    body |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    body["output"] = [message | {"content": [part]}]
    if status == "incomplete":
        body["incomplete_details"] = {"reason": {"length": "max_output_tokens"}.get(finish, finish)}
    return body | _responses_usage(usage)


def _decisions_body(model, reply):
    choice = max(reply.odds, key=reply.odds.get)
    odds = [{"value": value, "probability": share} for value, share in reply.odds.items()]
    answer = {"type": "choice", "choice": choice, "confidence": reply.odds[choice]}
    answer = {"type": "refusal"} if reply.finish == "refusal" else answer | {"probabilities": odds}
    return {"model": model, "answers": [answer], **_responses_usage(reply.usage)}


def _responses_usage(usage):
    if not usage:
        return {}
    counts = {"input_tokens": usage[0], "output_tokens": usage[1], "total_tokens": sum(usage)}
    counts["input_tokens_details"] = {"cached_tokens": 0, "cache_write_tokens": 0}
    return {"usage": counts | {"output_tokens_details": {"reasoning_tokens": 0}}}


def _positions(weighed):
    """Yield each written token with the log-probabilities of its alternatives."""
    for each in weighed:
        odds = {each: 1} if isinstance(each, str) else each
        yield next(iter(odds)), {token: math.log(share) for token, share in odds.items()}


def _add_token_probabilities(wire, body, weighed):
    def entry(token, logprob):
        if wire == "gemini":
            return {"token": token, "logProbability": logprob}
        return {"token": token, "logprob": logprob, "bytes": list(token.encode())}

    chosen = [entry(token, odds[token]) for token, odds in _positions(weighed)]
    tops = [[entry(*pair) for pair in odds.items()] for _, odds in _positions(weighed)]
    entries = [each | {"top_logprobs": top} for each, top in zip(chosen, tops, strict=True)]
    if wire == "gemini":
        result = {"chosenCandidates": chosen, "topCandidates": [{"candidates": t} for t in tops]}
        body["candidates"][0]["logprobsResult"] = result
    elif wire == "responses":
        body["output"][0]["content"][0]["logprobs"] = entries
    elif wire == "openai":
        body["choices"][0]["logprobs"] = {"content": entries}


def _error_body(wire, status):
    message = "A scripted fault."
    if wire == "anthropic":
        return {"type": "error", "error": {"type": "api_error", "message": message}}
    if wire == "bedrock":
        return {"message": message}
    if wire == "gemini":
        return {"error": {"code": status, "message": message, "status": "UNKNOWN"}}
    return {"error": {"message": message, "type": "server_error", "param": None, "code": None}}
