// Verdicts, labels and candidates, in words.

import { asText, lookUp, number } from "../format.js";

const NAMES = {
  check: { pass: "Pass", fail: "Fail" },
  compare: { a: "A is better", b: "B is better", tie: "A tie" },
};

/** A caller's own label stays as it is, even where it is spelt like one of ours. */
export function verdictText(verdict, task) {
  if (typeof verdict === "number") return number(verdict);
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

export function candidateName(index, task) {
  if (task === "compare") return `Candidate ${"AB"[index]}`;
  return task === "rank" ? `Candidate #${index}` : "Candidate";
}
