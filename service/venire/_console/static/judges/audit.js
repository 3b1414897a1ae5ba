// One audit: its progress, and then its whole report.

import { h } from "../dom.js";
import { count, counted, moment, percent, spending } from "../format.js";
import { isFinished, jobState, unfinished } from "../parts/job.js";
import { facts, quoted, section, stacked, table } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { failure } from "../parts/outcome.js";
import { verdictText } from "../try/verdict.js";
import { findings, reportCards } from "./cards.js";
import { leftOut } from "./start.js";

export function auditView({ api, signal, name }) {
  const path = ["audits", name];
  const draw = (audit) => [
    facts(
      ["State", jobState(audit)],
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
    unfinished(api, path, audit),
    leftOut(audit.estimate.plan),
    audit.error && failure({ problem: audit.error }),
    audit.panel && [
      section("Findings", findings(audit)),
      audit.dispute_count > 0 && section("Labels to check", disputes(audit)),
      section("Report cards", reportCards(audit)),
    ],
  ];
  return live(signal, { load: () => api.get(path), draw, isSettled: isFinished });
}

function disputes({ disputes, dispute_count }) {
  const reasons = ({ justifications }) =>
    Object.entries(justifications).map(([judge, text]) => [h("small", judge), quoted(text)]);
  const part =
    disputes.length < dispute_count ? ` These are the surest ${count(disputes.length)}.` : "";
  return [
    h(
      "p.quiet",
      `Every judge disputes ${counted(dispute_count, "row")}. Judges can share a mistake.${part}`,
    ),
    table("Labels to check", disputes, [
      ["Row", (row) => stacked(`Line ${row.line}`, row.custom_id)],
      [
        "Disputed",
        (row) => (row.label == null ? `The ${row.disputed}` : `Label: ${verdictText(row.label)}`),
      ],
      ["The judges say", (row) => stacked(verdictText(row.verdict), percent(row.confidence))],
      ["Why", reasons],
    ]),
  ];
}
