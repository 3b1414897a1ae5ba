// One audit: its progress, and then its whole report.

import { api } from "../api.js";
import { h } from "../dom.js";
import { count, counted, moment, percent, spending } from "../format.js";
import { isFinished, jobState, unfinished } from "../parts/job.js";
import { facts, heading, quoted, section, stacked, table } from "../parts/layout.js";
import { failure, mark } from "../parts/outcome.js";
import { verdictText } from "../evaluation/verdict.js";
import { loaded, useLoad } from "../parts/requests.js";
import { reportCards } from "./cards.js";
import { findings, measuredAny } from "./findings.js";
import { leftOut } from "./start.js";

export function auditState(audit) {
  return audit.panel && !measuredAny(audit) ? mark("failed", "Nothing measured") : jobState(audit);
}

export function Audit({ name }) {
  const path = ["audits", name];
  const state = useLoad(() => api.get(path), [], { seconds: 1.5, isSettled: isFinished });
  const draw = (audit) => [
    facts(
      ["State", auditState(audit)],
      ["Panel", audit.panel_name],
      ["Started", moment(audit.created_at)],
      ["Trials heard", `${count(audit.trials_heard)} of ${count(audit.trials)}`],
      ["Spent", spending(audit.usage)],
    ),
    !isFinished(audit) &&
      h("progress", {
        max: audit.trials || 1,
        value: audit.trials_heard,
        ariaLabel: "Trials heard",
      }),
    unfinished(path, audit, state.reload),
    leftOut(audit.estimate.plan),
    audit.error && failure({ problem: audit.error }),
    audit.panel && [
      section("Findings", findings(audit)),
      audit.dispute_count > 0 && section("Labels to check", disputes(audit)),
      section("Report cards", reportCards(audit)),
    ],
  ];
  return [heading("Audit", { parent: [["judges"], "Judges"] }), loaded(state, draw)];
}

function disputes({ disputes, dispute_count }) {
  const reasons = ({ justifications }) =>
    Object.entries(justifications).map(([judge, text]) => [h("small", judge), quoted(text)]);
  // A row's label and its reference may both be disputed.
  const extent =
    disputes.length < dispute_count
      ? `${count(dispute_count)} labels and references, of which these are the surest`
      : counted(new Set(disputes.map(({ line }) => line)).size, "row");
  return [
    h("p.quiet", `Every judge disputes ${extent}. Judges can share a mistake.`),
    table("Labels to check", disputes, [
      ["Row", (row) => stacked(`Line ${row.line}`, row.custom_id)],
      [
        "Disputed",
        (row) => (row.label == null ? `The ${row.disputed}` : `Label: ${verdictText(row.label)}`),
      ],
      ["The judges say", (row) => stacked(verdictText(row.verdict), percent(row.confidence))],
      ["Why", reasons, "wide"],
    ]),
  ];
}
