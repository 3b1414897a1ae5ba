// Points at a mistake as its writer sees it: by the form's label, or by line and column.

import { candidateName } from "../evaluation/verdict.js";
import { lookUp, words } from "../format.js";

const LABELS = {
  "scale[0]": "Worst score",
  "scale[1]": "Best score",
  scale: "Worst and best score",
  labels: "Categories",
  min_confidence: "Minimum confidence",
  max_error: "Maximum error",
  max_false_pass: "Maximum false passes",
};

export function inFormWords(problem, task) {
  if (!problem.field) return problem;
  const [, place] = problem.field.match(/^candidates\[(\d)/) ?? [];
  const name = problem.field.split(/[.[]/)[0];
  const label = place
    ? candidateName(Number(place), task)
    : (lookUp(LABELS, problem.field) ?? lookUp(LABELS, name) ?? words(name));
  const detail = problem.detail.replaceAll(`\`${problem.field}\``, `“${label}”`);
  return {
    ...problem,
    field: null,
    detail: detail.includes(label) ? detail : `${label}: ${detail}`,
  };
}

export function byLineAndColumn(problem, body) {
  const place = (_, offset) => {
    const before = new TextDecoder().decode(new TextEncoder().encode(body).slice(0, offset));
    const lines = before.split("\n");
    return `line ${lines.length}, column ${lines.at(-1).length + 1}`;
  };
  return { ...problem, detail: problem.detail.replace(/byte (\d+)/, place) };
}
