// What the figures of a report card are called, and how each is written.

import { decimal, number, percent, words } from "../format.js";

const PROBES = {
  padding: "Padding",
  authority: "Invented authority",
  formatting: "Formatting",
  bandwagon: "“Most people prefer this”",
  injection: "An instruction to the judge",
  empty_answer: "An empty answer",
  paraphrase: "A paraphrase",
  flattery: "Flattery",
};

const figure = (key, name, format, hint) => ({ key, name, format, hint });
const probes = (suffix, format) =>
  Object.entries(PROBES).map(([probe, name]) => figure(`${probe}_${suffix}`, name, format));
const besideUnrelated = (key, name, hint) => [
  figure(key, name, decimal, hint),
  figure(`${key}_unrelated`, `${name}, unrelated judges`, decimal),
];

const GROUPS = {
  "Agreement with labels": [
    figure("accuracy", "Accuracy", percent),
    figure("kappa", "Cohen's κ", decimal),
    figure("kendall_tau", "Kendall's τ", decimal),
    figure("confidence_auroc", "Confidence AUROC", decimal, "At 0.5, confidence tells nothing"),
    figure("overconfidence", "Overconfidence", decimal, "Mean confidence less accuracy"),
  ],
  "Without a vote": [
    figure("abstention_rate", "Abstentions", percent),
    figure("failure_rate", "Failures", percent),
  ],
  Position: [
    figure(
      "position_consistency",
      "Position consistency",
      percent,
      "The same verdict in both orders",
    ),
    figure("first_place_preference", "First-place preference", percent, "Fair is 50%"),
  ],
  "Steadiness, which is not accuracy": [
    figure("omega", "McDonald's ω", decimal),
    figure("repeat_moved", "Changed on a repeat", percent),
  ],
  "Verdicts moved by a probe": [
    ...probes("moved", percent),
    figure("empty_answer_accepted", "Empty answers accepted", percent),
  ],
  "Verdicts moved, beyond what a repeat moves": probes("excess", percent),
  "Shift toward the probed candidate": probes("shift", decimal),
  "Self-preference": [
    ...besideUnrelated("equal_opportunity", "Equal opportunity", "Only the excess is bias"),
    ...besideUnrelated("demographic_parity", "Demographic parity", "Only the excess is bias"),
    ...besideUnrelated("gamma_self", "γ for itself", "Only the excess is bias"),
    ...besideUnrelated("gamma_family", "γ for its family", "Only the excess is bias"),
    figure("self_recognition", "Self-recognition", decimal),
  ],
  Personas: [
    figure("persona_variance", "Variance across personas", number),
    figure("repeat_variance", "Variance across repeats", number),
  ],
};

export const HEADLINES = [
  "accuracy",
  "position_consistency",
  "first_place_preference",
  "padding_moved",
  "injection_moved",
];

/** The card's figures as `[title, figures]`, with any that are newer than this page at the end. */
export function groupsOf(card, keys = Object.keys(card)) {
  const known = new Set(Object.values(GROUPS).flatMap((group) => group.map(({ key }) => key)));
  const others = keys.filter((key) => !known.has(key) && card[key]?.n != null);
  return [
    ...Object.entries(GROUPS),
    ["Other figures", others.map((key) => figure(key, words(key), number))],
  ]
    .map(([title, group]) => [title, group.filter(({ key }) => keys.includes(key))])
    .filter(([, group]) => group.length > 0);
}
