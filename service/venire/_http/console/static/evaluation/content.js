// What an input or an answer holds: text, passages, or a chat with pictures and tool calls.

import { h } from "../dom.js";
import { asText, words } from "../format.js";
import { folded, quoted } from "../parts/layout.js";

const EMBEDDED_PICTURE = /^data:image\/(png|jpeg|gif|webp);base64,/;
const LONG_CHARACTERS = 2000;

export function content(value) {
  const all = Array.isArray(value) ? value : [value];
  const areAll = (test) => all.length > 0 && all.every(test);
  if (areAll((each) => typeof each?.role === "string")) return all.map(message);
  if (!areAll((each) => typeof each === "string")) return json(value);
  return passages(all);
}

/** Texts, or a context's `{ id, text }`. */
export function passages(value) {
  const all = [value].flat();
  if (all.length === 0) return text("");
  return all.map((each, place) => [
    (each.id != null || all.length > 1) && h("small", each.id ?? `Passage ${place + 1}`),
    text(each.text ?? each),
  ]);
}

export function json(value) {
  return bounded(h("pre", asText(value)), asText(value));
}

function text(value) {
  return value.trim() ? bounded(quoted(value), value) : h("p.quiet", "Empty");
}

// A long text scrolls in a frame, so that what follows it stays near.
function bounded(drawn, value) {
  return value.length > LONG_CHARACTERS ? h("div.long", { tabIndex: 0 }, drawn) : drawn;
}

// Whatever else a message holds is shown too: the judges saw it.
function message({ role, content, tool_calls: calls, tool_call_id: _, ...rest }) {
  const others = Object.entries(rest).filter(([, value]) => value != null);
  return h(
    "div.message",
    h("small", role === "tool" ? "Tool result" : words(role)),
    parts(content),
    [calls ?? []].flat().map((call) => toolCall(call?.function ?? call)),
    others.length > 0 && json(Object.fromEntries(others)),
  );
}

function parts(value) {
  return [value ?? []].flat().map(part);
}

function part(value) {
  if (typeof value === "string") return text(value);
  const url = pictureIn(value);
  if (url) return h("img", { src: url, alt: "A picture in the message" });
  if (typeof value?.text === "string") return text(value.text);
  if (value?.type === "tool_use") return toolCall({ name: value.name, arguments: value.input });
  if (value?.type === "tool_result") return [h("small", "Tool result"), parts(value.content)];
  if (typeof value?.thinking === "string") return folded("Thinking", text(value.thinking));
  return json(value);
}

// A picture at an address is named and never fetched.
function pictureIn(value) {
  const { media_type: type, data } = value?.source ?? {};
  const url = data ? `data:${type};base64,${data}` : (value?.image_url?.url ?? value?.image_url);
  return typeof url === "string" && EMBEDDED_PICTURE.test(url) && url;
}

// Arguments that came as text stay so: parsing would round long numbers and hide repeated keys.
function toolCall(call) {
  if (typeof call?.name !== "string") return json(call);
  return h("div.call", "Calls ", h("code", call.name), json(call.arguments ?? call.args ?? {}));
}
