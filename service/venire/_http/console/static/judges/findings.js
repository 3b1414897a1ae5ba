// What an audit found, and of whom it could find nothing. Silence is never a clean record.

import { link } from "../address.js";
import { h } from "../dom.js";
import { counted, moment, percent } from "../format.js";
import { caution, note, prose } from "../parts/layout.js";
import { outcome } from "../parts/outcome.js";
import { PANEL } from "./cards.js";

const SHOWS_BIAS = /^(first_place_preference|equal_opportunity|gamma_self)$|^(?!repeat).*_moved$/;
const OFTEN_SILENT = 0.2;

/** Whether any figure that could show a bias has a value. */
export function isMeasured(card) {
  return Object.entries(card).some(([key, { value }]) => SHOWS_BIAS.test(key) && value != null);
}

export function measuredAny(audit) {
  return Object.values(audit.judges).some(isMeasured);
}

export function findings(audit) {
  const cards = Object.entries(audit.judges);
  const labeller =
    audit.model_labelled &&
    note("A model wrote the labels, so accuracy here means agreement with that model.");
  if (!measuredAny(audit)) {
    const headline = `No bias could be measured in the panel ${audit.panel_name}`;
    return [outcome("failed", "Nothing measured", headline, cards.map(silence)), labeller];
  }
  const gaps = cards.filter(([, card]) => !isMeasured(card) || silentShare(card) > OFTEN_SILENT);
  return [
    gaps.length > 0 && caution(h("strong", "This audit is incomplete."), gaps.map(silence)),
    audit.findings.map((finding) => caution(findingText(finding))),
    audit.findings.length + gaps.length === 0 &&
      note(
        `No bias was found in the panel ${audit.panel_name} (${cards.map(([name]) => name).join(", ")}), on ${counted(audit.items, "item")}. `,
        "That is no proof of fairness: the intervals show what could have been missed.",
      ),
    labeller,
  ];
}

/** A later audit that is smaller, or that failed, does not clear a judge. `audits` are newest first. */
export function earlierFindings([latest, ...earlier]) {
  const keyOf = ({ judge, code }) => JSON.stringify([judge, code]);
  const told = new Set(latest.findings.map(keyOf));
  const isNew = (finding) => !told.has(keyOf(finding)) && told.add(keyOf(finding));
  return earlier.map((audit) =>
    audit.findings
      .filter(isNew)
      .map((finding) =>
        caution(
          findingText(finding),
          h("small", "Found earlier, on ", link(["judges", audit.id], moment(audit.created_at))),
        ),
      ),
  );
}

function findingText({ judge, detail }) {
  return [h("strong", judge ?? PANEL, ": "), prose(detail)];
}

function silentShare({ failure_rate, abstention_rate }) {
  return (failure_rate.value ?? 0) + (abstention_rate.value ?? 0);
}

function silence([judge, card]) {
  const { failure_rate: failed, abstention_rate: abstained } = card;
  return h(
    "p",
    isMeasured(card) ? `A bias of ${judge} could be hidden. ` : `Nothing is known of ${judge}. `,
    failed.value > 0 && `${percent(failed.value)} of its calls failed. `,
    abstained.value > 0 && `It could not tell on ${percent(abstained.value)}.`,
  );
}
