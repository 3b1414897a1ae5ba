// A calibration's standing, in one mark: it is green only while nothing is wrong.

import { lookUp, words } from "../format.js";
import { mark } from "../parts/outcome.js";

const STATES = {
  empty: ["pending", "Not fitted"],
  ready: ["healthy", "Ready"],
  stale: ["failed", "Out of date"],
  failed: ["failed", "The last fit failed"],
};

export function stateMark({ state, drift, provisional, report }) {
  if (state === "ready") {
    if (drift.withdrawn) return mark("failed", "Guarantee withdrawn");
    if (drift.alert) return mark("failed", "Drift alarm");
    if (provisional) return mark("pending", "Provisional");
    if (report && report.lowest_error == null) return mark("pending", "No guarantee yet");
  }
  return mark(...(lookUp(STATES, state) ?? ["pending", words(state)]));
}

/** Whether the active version's bounds no longer hold. */
export function isVoid({ stale, drift }) {
  return Boolean(stale) || drift.withdrawn;
}
