// An item, as a person needs to see it to label it.

import { h } from "../dom.js";
import { asText, number } from "../format.js";
import { folded, quoted } from "../parts/layout.js";
import { candidateName } from "../try/verdict.js";

export const DEFAULT_SCALE = [1, 5];
const EMBEDDED_PICTURE = /^data:image\/(png|jpeg|gif|webp);base64,/;
const MATERIALS = {
  input: "Input",
  context: "Context",
  persona: "Persona",
  reference: "Reference",
};

export function drawItem(request, rubrics) {
  const { task, candidates, examples } = request;
  return [
    passage("Judge by", standard(request, rubrics)),
    examples?.length > 0 && folded("Graded examples", h("pre", asText(examples))),
    Object.entries(MATERIALS).map(
      ([key, name]) => request[key] != null && passage(name, request[key]),
    ),
    h(
      "div.sides",
      candidates.map(({ output }, place) => passage(candidateName(place, task), output)),
    ),
  ];
}

function standard(request, rubrics) {
  const given = [request.rubric && rubricText(request, rubrics), request.criteria];
  return given.filter(Boolean).join("\n\n") || defaultCriteria(request);
}

function rubricText({ rubric: wanted, task, scale }, rubrics) {
  const [rubric] = rubrics
    .filter(({ name, version }) => [name, `${name}@${version}`].includes(wanted))
    .sort((one, other) => other.version - one.version);
  if (!rubric) return `The rubric ${wanted}.`;
  const { criteria, passes, levels } = rubric;
  const [worst, best] = scale ?? DEFAULT_SCALE;
  const scored = (level, place) =>
    `${number(worst + (place * (best - worst)) / (levels.length - 1))}: ${level}`;
  if (task === "score") return [criteria, ...levels.map(scored)].join("\n");
  return task === "check" && passes ? `${criteria}\nTo pass: ${passes}` : criteria;
}

function defaultCriteria({ reference, persona }) {
  if (reference != null) return "Agreement with the reference.";
  return persona == null ? "Overall quality." : "What this persona would prefer.";
}

function passage(name, value) {
  const isChat =
    Array.isArray(value) &&
    value.length > 0 &&
    value.every((each) => typeof each?.role === "string");
  return h("div.passage", h("h2.label", name), isChat ? value.map(message) : quoted(asText(value)));
}

// Whatever else a message holds, such as tool calls, is shown too: the judges saw it.
function message({ role, content, ...rest }) {
  const parts = Array.isArray(content) ? content : [content ?? ""];
  return [
    h("small", role),
    parts.map(part),
    Object.keys(rest).length > 0 && h("pre", asText(rest)),
  ];
}

// A picture at an address is named and never fetched.
function part(value) {
  const url = value?.image_url?.url ?? value?.image_url;
  if (typeof url === "string" && EMBEDDED_PICTURE.test(url))
    return h("img", { src: url, alt: "A picture in the message" });
  return quoted(asText(value?.type === "text" ? (value.text ?? value) : value));
}
