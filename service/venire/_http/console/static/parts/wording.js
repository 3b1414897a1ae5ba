// The service writes for programmers. This gives its names in the words that the console shows.

import { lookUp, words } from "../format.js";

const NAMES = {
  raw: "the figure as judged",
  bounds: "the range left open",
  bounds_with_unmatched: "the range with unmatched rows",
  corrected: "the corrected figure",
  difference: "the change",
  rates: "this report",
  custom_id: "ID",
  served_scope: "its own settings",
  max_error: "maximum error",
  max_false_pass: "maximum share of false passes",
  target_error: "target error",
  min_confidence: "minimum confidence",
  pass_mark: "pass mark",
  call_budget: "the call budget",
  timeout_seconds: "the time limit",
  early_stop: "the early stop",
  targeted: "hand-picked",
  random: "random",
  calibration: "calibration",
  tolerance: "the tolerance",
  persona: "persona",
  reference: "reference",
  context: "context",
  criteria: "criteria",
  confidence: "confidence",
  examples: "examples",
  family: "family",
  passed: "meeting the pass mark",
  author: "author",
  "keep_labels=true": "“Keep the labels”",
  "allow_malformed=true": "“Go on without rows that cannot be read”",
  "allow_new_judges=true": "“Resume with the new judges”",
};

const TITLES = {
  // Failures
  invalid_request: "That cannot be used",
  malformed_json: "That is not valid JSON",
  unauthorized: "The key was refused",
  no_quorum: "Too few judges answered",
  judges_misconfigured: "The judges are not set up right",
  item_rejected: "The judges refused the item",
  store_unavailable: "Storage is out of reach",
  deadline_exceeded: "Out of time",
  history_disabled: "History is off",
  scope_fixed: "The labels answer another question",
  calibration_mounted: "This calibration is read-only",
  quota: "Out of credit",
  // Abstentions
  insufficient_information: "Too little to go on",
  position_inconsistent: "The order changed the votes",
  conflicted: "Only the author's kin could sit",
  // Warnings and notes
  addresses_judge: "Speaks to its judge",
  empty_candidate: "An empty answer",
  single_family: "Judges of one family",
  unknown_family: "A model of unknown family",
  short_handed: "A judge was missing",
  judge_error_ignored: "Judges can be wrong",
  targeted_labels: "Hand-picked labels",
  scope_changed: "Settings changed",
  disputes_deleted: "Disputed labels were deleted",
  kendall_tau: "Scores follow the labels less",
  false_passes: "More bad outputs pass",
  style_not_identifiable: "Style and merit cannot be told apart",
  early_stop_unused: "No calls saved",
  cascade_unused: "No calls saved",
};

/** A heading for one of the API's codes. */
export function titleOf(code) {
  return lookUp(TITLES, code) ?? words(code);
}

/** The console's words for a name between backticks, or null where it has none. */
export function phraseOf(name) {
  const [, option, value] =
    name.match(/^(column|labels_as|rows|encoding|task|criteria)=(.*)/) ?? [];
  return option ? optionPhrase(option, value) : lookUp(NAMES, name);
}

function optionPhrase(option, encoded) {
  const value = new URLSearchParams(`v=${encoded}`).get("v");
  if (option !== "column") {
    const label = { labels_as: "Labels mean", rows: "Sheet or path" }[option] ?? words(option);
    return `“${value}” under “${label}”`;
  }
  const [, field, column] = value.match(/^([^=]*)=?(.*)/s);
  return `${column === "NAME" ? "a column" : `“${column}”`} as the ${field} under “Columns”`;
}
