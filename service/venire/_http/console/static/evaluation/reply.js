// An evaluation: what was decided or why nothing was, and how the ballots led there.

import { h } from "../dom.js";
import { asText, lookUp, number, percent, span, spending, words } from "../format.js";
import { folded, notes, prose, section } from "../parts/layout.js";
import { failure, outcome } from "../parts/outcome.js";
import { titleOf } from "../parts/wording.js";
import { ballotsTable } from "./ballots.js";
import { claimsSections } from "./claims.js";
import { candidatesSection, checklistSection, pairsSection } from "./findings.js";
import { scoreSection } from "./score.js";
import { candidateName, DEFAULT_SCALE, guaranteeText, placesText, verdictText } from "./verdict.js";

const SOURCES = {
  stated: "as the judges state it, unchecked against labels",
  tokens: "from token probabilities, unchecked against labels",
  assumed: "as the config assumes it, unchecked against labels",
  mixed: "from several sources, unchecked against labels",
  rule: "by a rule and not from the judges",
  calibrated: "calibrated on labels",
};

/** A reply does not repeat its scale, which the `request` has. `cautions` follow the outcome. */
export function drawEvaluation(evaluation, request, cautions) {
  const { task, ballots, usage, cached } = evaluation;
  const scale = task === "score" && request ? scaleOf(request) : null;
  const named = (_, index) => candidateName(Number(index), task, request?.candidates.length);
  const warnings = evaluation.warnings.map((warning) => ({
    ...warning,
    detail: warning.detail.replace(/^Candidate (\d)/, named),
  }));
  return [
    drawOutcome(evaluation, scale),
    cautions,
    notes(warnings),
    claimsSections(evaluation, request),
    evaluation.score && scoreSection(evaluation, scale),
    evaluation.checklist && checklistSection(evaluation),
    evaluation.candidates && candidatesSection(evaluation),
    evaluation.pairs && pairsSection(evaluation),
    ballots.length > 0 &&
      section("Ballots", seating(evaluation.panel), ballotsTable(ballots, task)),
    h("p.quiet", cached ? "From the cache, at no cost." : `Spent ${spending(usage)}.`),
    folded("Reply as JSON", h("pre", asText(evaluation))),
  ];
}

export function drawFault(problem, { inApiWords } = {}) {
  const { ballots, usage } = problem;
  return [
    failure({ problem, inApiWords }, "This is no opinion about the item. "),
    ballots?.length > 0 && section("Ballots", ballotsTable(ballots)),
    usage && h("p.quiet", `Spent ${spending(usage)}.`),
  ];
}

// A calibration may supply a scale that the request does not show.
function scaleOf({ scale, calibration }) {
  return scale ?? (calibration ? null : DEFAULT_SCALE);
}

function drawOutcome(evaluation, scale) {
  const { task, status, verdict, abstention, guarantee, places, passed } = evaluation;
  // A ranking's verdict puts even tied candidates in an order, which would say too much.
  const text = (value) => h("bdi", places ? placesText(places) : verdictText(value, task));
  if (status === "decided") {
    const headline = [
      text(verdict),
      scale && ` on a scale from ${span(scale, number)}`,
      passed != null && `, which ${passed ? "meets" : "misses"} the pass mark`,
    ];
    return outcome(
      "decided",
      "Verdict",
      headline,
      h("p", confidence(evaluation)),
      guarantee && h("p", guaranteeText(guarantee)),
    );
  }
  if (!abstention) return outcome("pending", "No verdict", words(status));
  const { reason, detail, leaning } = abstention;
  return outcome(
    "abstained",
    "Abstained",
    titleOf(reason),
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

function seating({ seated, recused, conflicted }) {
  const groups = [
    ["Seated", seated],
    ["Recused, as an author's kin", recused],
    ["Seated although an author's kin", conflicted],
  ];
  const sentence = ([role, judges]) => judges.length > 0 && `${role}: ${judges.join(", ")}. `;
  return h("p.quiet", groups.map(sentence));
}
