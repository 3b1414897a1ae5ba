// What a job would cost, before anything is spent.

import { h } from "../dom.js";
import { count, counted, money } from "../format.js";
import { caution, prose } from "../parts/layout.js";

const FAULTS_SHOWN = 5;

export function cost({ rows, usage, least_usage: least, cached_calls, malformed, errors }) {
  const between = (format, low, high) =>
    low != null && format(low) !== format(high)
      ? `${format(low)} to ${format(high)}`
      : format(high);
  const price =
    usage.cost_usd == null
      ? "At a cost that is not known"
      : `About ${between(money, least?.cost_usd, usage.cost_usd)}`;
  const calls = `${between(count, least?.calls, usage.calls)} call${usage.calls === 1 ? "" : "s"}`;
  return [
    h("p", h("strong", price), `, for ${calls} to judges on ${counted(rows, "row")}.`),
    cached_calls > 0 &&
      h("p.quiet", `Another ${count(cached_calls)} ballots are already known, and cost nothing.`),
    faults(malformed, errors),
  ];
}

/** `errors` are the first of `malformed` rows, each with its `line` and `error`. */
export function faults(malformed, errors) {
  const one = ({ line, error }) => h("small", `Line ${line}: `, prose(error.detail));
  return (
    malformed > 0 &&
    caution(
      h("strong", `${counted(malformed, "row")} cannot be used.`),
      errors.slice(0, FAULTS_SHOWN).map(one),
    )
  );
}
