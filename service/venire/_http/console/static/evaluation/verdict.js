// Verdicts, labels and candidates, in words.

import { asText, counted, lookUp, number, percent } from "../format.js";

export const DEFAULT_SCALE = [1, 5];
export const TASKS = {
  check: "Pass or fail",
  score: "A score",
  compare: "The better of two",
  classify: "A category",
  rank: "A ranking",
};

const NAMES = {
  check: { pass: "Pass", fail: "Fail" },
  compare: { a: "A is better", b: "B is better", tie: "A tie" },
};

/** A caller's own label stays as it is, even where it is spelt like one of ours. */
export function verdictText(verdict, task) {
  if (typeof verdict === "number") return number(verdict);
  if (Array.isArray(verdict) && task === "score") return verdict.map(number).join(", ");
  if (Array.isArray(verdict)) return placesText(verdict.map((index) => [index]));
  return lookUp(lookUp(NAMES, task) ?? {}, verdict) ?? asText(verdict);
}

/** A ranking in which candidates may share a place. */
export function placesText(places) {
  return places.map((place) => place.map((index) => `#${index}`).join(" = ")).join(" › ");
}

/** A verdict on two of a ranking's candidates. */
export function pairText(verdict, [a, b]) {
  return (
    lookUp({ a: `#${a} is better`, b: `#${b} is better` }, verdict) ??
    verdictText(verdict, "compare")
  );
}

export function guaranteeText(guarantee) {
  const { confidence, labels, calibration, version } = guarantee;
  return (
    `With ${percent(confidence)} confidence, ${boundsText(guarantee)}, ` +
    `on items like the ${counted(labels, "label")} of ${calibration}, version ${version}.`
  );
}

export function boundsText({ max_error, max_false_pass, ties }) {
  const wrong = ties === "either" ? "pick the worse answer" : "are wrong";
  const bounds = [
    max_error != null && `at most ${percent(max_error)} of verdicts ${wrong}`,
    max_false_pass != null && `at most ${percent(max_false_pass)} of bad answers pass`,
  ];
  return bounds.filter(Boolean).join(" and ");
}

export function taskText(task) {
  return lookUp(TASKS, task) ?? task;
}

export function candidateName(index, task, candidates = 1) {
  if (task === "compare") return `Candidate ${"AB"[index]}`;
  return task === "rank" || candidates > 1 ? `Candidate #${index}` : "Candidate";
}
