// An evaluation: what was decided or why nothing was, and how the ballots led there.

import { h } from "../dom.js";
import { asText, counted, lookUp, percent, spending, words } from "../format.js";
import { folded, notes, prose, section } from "../parts/layout.js";
import { failure, outcome } from "../parts/outcome.js";
import { ballotsTable } from "./ballots.js";
import { checklistSection, pairsSection } from "./findings.js";
import { scoreSection } from "./score.js";
import { placesText, verdictText } from "./verdict.js";

const SOURCES = {
  stated: "as the judges state it, unchecked against labels",
  tokens: "from token probabilities, unchecked against labels",
  assumed: "as the config assumes it, unchecked against labels",
  mixed: "from several sources, unchecked against labels",
  rule: "by a rule and not from the judges",
  calibrated: "calibrated on labels",
};

export function drawEvaluation(evaluation) {
  const { task, ballots, usage, cached } = evaluation;
  return [
    drawOutcome(evaluation),
    notes(evaluation.warnings),
    evaluation.score && scoreSection(evaluation),
    evaluation.checklist && checklistSection(evaluation),
    evaluation.pairs && pairsSection(evaluation),
    ballots.length > 0 &&
      section("Ballots", seating(evaluation.panel), ballotsTable(ballots, task)),
    h("p.quiet", cached ? "From the cache, at no cost." : `Spent ${spending(usage)}.`),
    folded("Reply as JSON", h("pre", asText(evaluation))),
  ];
}

export function drawFault(error) {
  const { ballots, usage } = error.problem ?? {};
  return [
    failure(error, "This is no opinion about the item. "),
    ballots?.length > 0 && section("Ballots", ballotsTable(ballots)),
    usage && h("p.quiet", `Spent ${spending(usage)}.`),
  ];
}

function drawOutcome(evaluation) {
  const { task, status, verdict, abstention, guarantee, places, passed } = evaluation;
  // A ranking's verdict puts even tied candidates in an order, which would say too much.
  const text = (value) => h("bdi", places ? placesText(places) : verdictText(value, task));
  if (status === "decided") {
    const headline = [
      text(verdict),
      passed != null && `, which ${passed ? "meets" : "misses"} the pass mark`,
    ];
    return outcome(
      "decided",
      "Verdict",
      headline,
      h("p", confidence(evaluation)),
      guarantee && h("p", promise(guarantee)),
    );
  }
  if (!abstention) return outcome("pending", "No verdict", words(status));
  const { reason, detail, leaning } = abstention;
  return outcome(
    "abstained",
    "Abstained",
    words(reason),
    h("p", prose(detail)),
    leaning != null &&
      h(
        "p.quiet",
        "Its leaning, which is not a verdict: ",
        text(leaning),
        `. ${confidence(evaluation)}`,
      ),
  );
}

function confidence({ confidence, confidence_source: source }) {
  return `Confidence ${percent(confidence)}, ${lookUp(SOURCES, source) ?? `from ${source}`}.`;
}

function promise({ max_error, confidence, labels, calibration, version }) {
  return (
    `With ${percent(confidence)} confidence, at most ${percent(max_error)} of decided verdicts are wrong, ` +
    `on items like the ${counted(labels, "label")} of ${calibration}@${version}.`
  );
}

function seating({ seated, recused, conflicted }) {
  const groups = [
    ["Seated", seated],
    ["Recused, as an author's kin", recused],
    ["Seated although an author's kin", conflicted],
  ];
  const sentence = ([role, judges]) => judges.length > 0 && `${role}: ${judges.join(", ")}. `;
  return h("p.quiet", groups.map(sentence));
}
