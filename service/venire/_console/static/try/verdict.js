// A verdict or a label, in words.

import { asText, lookUp, number } from "../format.js";

const NAMES = {
  check: { pass: "Pass", fail: "Fail" },
  compare: { a: "A is better", b: "B is better", tie: "A tie" },
};

/** A caller's own label stays as it is, even where it is spelt like one of ours. */
export function verdictText(verdict, task) {
  if (typeof verdict === "number") return number(verdict);
  if (Array.isArray(verdict)) return verdict.map((place) => `#${place}`).join(" › ");
  return lookUp(lookUp(NAMES, task) ?? {}, verdict) ?? asText(verdict);
}
