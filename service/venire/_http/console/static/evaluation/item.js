// An item, as a person needs to see it to judge it.

import { api } from "../api.js";
import { h } from "../dom.js";
import { asText, counted, number } from "../format.js";
import { folded } from "../parts/layout.js";
import { useLoad } from "../parts/requests.js";
import { content, json, passages } from "./content.js";
import { candidateName, DEFAULT_SCALE } from "./verdict.js";

const MATERIALS = {
  input: "Input",
  context: "Context",
  persona: "Persona",
  reference: "Reference",
};

const DRAWN_BY = { context: passages };
const SUPPORTED = "The context supports every claim.";

let rubricList; // fixed while the service runs, so a queue of items asks once

export function Item({ request, hasStandard = true }) {
  const { task, candidates, examples, tools, rubric } = request;
  const load = async () => rubric && (rubricList ??= (await api.get(["rubrics"])).rubrics);
  useLoad(load, [rubric]);
  const candidate = ({ output, author }, place) =>
    passage([candidateName(place, task, candidates.length), author && ` · ${author}`], output);
  return [
    hasStandard && passage("Judge by", standard(request, rubricList ?? []), "standard"),
    examples?.length > 0 && folded("Graded examples", json(examples)),
    Object.entries(MATERIALS).map(
      ([key, name]) => request[key] != null && passage(name, request[key], null, DRAWN_BY[key]),
    ),
    tools?.length > 0 && folded(`It had ${counted(tools.length, "tool")}`, json(tools)),
    h("div.sides", candidates.map(candidate)),
  ];
}

export function passage(name, value, className, draw = content) {
  return h("div.passage", { className }, h("h2.label", name), draw(value));
}

/** The first words of a value, for a list. Of a chat, they are the user's last. */
export function excerpt(value) {
  const isUsers = (message) => message?.role === "user";
  const last = Array.isArray(value) ? (value.findLast(isUsers) ?? value.at(-1)) : value;
  const said = last?.role ? (last.content ?? last.tool_calls) : last;
  const texts = Array.isArray(said) ? said.map((part) => part?.text).filter(Boolean) : [];
  const text = texts.join(" ") || asText(said ?? "");
  return h("span.excerpt", { dir: "auto" }, text.slice(0, 300));
}

function standard(request, rubrics) {
  const entry = ({ name, criteria, rubric, rule, claims }) => {
    const usual = rule ? "decided by a rule" : claims ? SUPPORTED : "as its calibration says";
    return `${name}: ${criteria ?? rubric ?? usual}`;
  };
  const given = [
    request.rubric && rubricText(request, rubrics),
    request.criteria,
    request.checklist?.map(entry).join("\n"),
  ];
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

function defaultCriteria({ task, labels, reference, persona, claims }) {
  if (claims) return SUPPORTED;
  if (task === "classify") return `Which of these fits best: ${labels?.join(", ")}.`;
  if (reference != null) return "Agreement with the reference.";
  return persona == null ? "Overall quality." : "What this persona would prefer.";
}
