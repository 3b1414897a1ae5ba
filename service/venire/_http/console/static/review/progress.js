// How far labelling has come toward a calibration's target, and whether to go on.

import { link } from "../address.js";
import { h } from "../dom.js";
import { count, counted, percent } from "../format.js";
import { caution, prose } from "../parts/layout.js";
import { outcome } from "../parts/outcome.js";

/** `waiting` is the length of the queue, where that is known. */
export function targetProgress(calibration, waiting) {
  const { name, target, labels, state, error, stale, drift } = calibration;
  const at = (text, tab) => link(["calibrations", name], text, { tab });
  if (!target) {
    return h(
      "p.quiet",
      `${counted(labels, "label")} so far. `,
      at("Fit when you are ready", "versions"),
      ".",
    );
  }
  if (target.state === "certified" && (stale || drift.withdrawn)) {
    return caution("The guarantee that these labels gave no longer holds. ", at("See why"), ".");
  }
  if (target.state === "certified") {
    const next = h("p", found(target), at("See what is promised"), ".");
    return outcome("decided", "Certified", "You can stop labelling", next);
  }
  if (target.state !== "labelling") return givingUp(target, at("fit again", "versions"));

  const { next_look: next, expected_labels: expected, decided, looks } = target;
  const left = next - target.labels;
  const hope = looks.at(-1)?.decided_by_last_look;
  return h(
    "div.target",
    h("progress", { max: next, value: target.labels, ariaLabel: "Labels toward the next fit" }),
    h(
      "p",
      h("strong", `${count(target.labels)} of ${counted(next, "label")}. `),
      decided > 0 && [found(target), `More labels may raise that to ${percent(hope)}. `],
      looks.length > 0 && !decided && `${count(looks.at(-1).labels)} were too few. `,
      left > 0
        ? `At ${count(next)}, Venire tests whether it can promise at most ${percent(target.target_error)} errors. `
        : state !== "failed" && "Venire is testing them now. You can go on meanwhile. ",
      expected > next && `It may take about ${count(expected)}.`,
    ),
    error && caution(h("strong", "The latest fit failed. "), prose(error.detail)),
    waiting > 0 &&
      waiting < left &&
      caution(`Too few items are left to reach ${count(next)}. `, at("Add a file", "labels"), "."),
  );
}

export function agreementText({ items, agreed }) {
  return `Two people gave the same answer on ${count(agreed)} of ${counted(items, "item")}. No judge can be shown to beat that.`;
}

function found({ target_error, decided }) {
  return `At most ${percent(target_error)} errors, with a verdict on ${percent(decided)} of items. `;
}

function givingUp({ state, target_error, looks }, fitAgain) {
  const { lowest_error: lowest, at_chance } = looks.at(-1);
  const target = `${percent(target_error)} errors`;
  return outcome(
    "abstained",
    "Not certified",
    state === "out_of_reach"
      ? `These judges cannot get down to ${target}`
      : `The last planned fit does not certify ${target}`,
    h(
      "p",
      "You can stop labelling. ",
      lowest != null &&
        !at_chance &&
        `The lowest that these labels certify is ${percent(lowest)}. `,
      ["Choose stronger judges or sharper criteria, and ", fitAgain, ". Your labels are kept."],
    ),
  );
}
