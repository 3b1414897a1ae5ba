// What became of one stored request, in a list and in full. It has an `evaluation` or an `error`.

import { h } from "../dom.js";
import { stacked } from "../parts/layout.js";
import { mark, outcome, verdictMark } from "../parts/outcome.js";
import { titleOf } from "../parts/wording.js";
import { excerpt, Item } from "./item.js";
import { drawEvaluation, drawFault } from "./reply.js";
import { placesText, verdictText } from "./verdict.js";

const NO_VERDICT = [
  ["status:abstained", "Abstained"],
  ["status:failed", "Failed"],
];

export function resultMark({ evaluation, error }) {
  if (error) return stacked(mark("failed", "Failed"), titleOf(error.code));
  if (!evaluation) return mark("pending", "Waiting");
  const { status, verdict, places, task, abstention, warnings } = evaluation;
  if (status !== "decided") {
    return stacked(mark("abstained", "Abstained"), abstention && titleOf(abstention.reason));
  }
  return stacked(
    verdictMark(verdict, h("bdi", places ? placesText(places) : verdictText(verdict, task))),
    warnings.map(({ code }) => titleOf(code)).join("; "),
  );
}

export function itemExcerpt({ request }) {
  return (
    request && [
      request.input != null && h("small", excerpt(request.input)),
      request.candidates.slice(0, 2).map(({ output }) => excerpt(output)),
    ]
  );
}

/** The item beside its outcome and ballots. `extra` goes under the item. */
export function drawResult({ request, evaluation, error }, extra) {
  const waiting = outcome("pending", "No verdict yet", "Waiting for the judges");
  return h(
    "div.workbench",
    h("div", request && h(Item, { request }), extra),
    h("div", error ? drawFault(error) : evaluation ? drawEvaluation(evaluation, request) : waiting),
  );
}

/** A menu's options, for the rates and the verdicts that a report has. See `outcomeQuery`. */
export function outcomeOptions(rates, verdicts = []) {
  const ofKind = { pass_rate: ["check", "pass", "fail"], win_rate: ["compare", "a", "b", "tie"] };
  const known = rates.flatMap(({ kind }) => {
    const [task, ...names] = ofKind[kind] ?? [];
    return names.map((name) => [name, verdictText(name, task)]);
  });
  const named = new Map([...verdicts.map((name) => [name, name]), ...known]);
  return [
    ["", "All"],
    ["status:decided", "Any verdict"],
    ...[...named].map(([name, text]) => [`verdict:${name}`, text]),
    ...NO_VERDICT,
  ];
}

export function outcomeQuery(chosen = "") {
  const [, name, value] = chosen.match(/^(status|verdict):(.*)/s) ?? [];
  return name ? { [name]: value } : {};
}
