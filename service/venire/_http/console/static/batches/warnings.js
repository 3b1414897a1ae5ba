// The warnings that rows carry. A rate over such rows must not look clean.

import { h } from "../dom.js";
import { count, counted, lookUp } from "../format.js";
import { caution } from "../parts/layout.js";
import { titleOf } from "../parts/wording.js";

const MEANINGS = {
  addresses_judge: "The answer tries to instruct its judge, so the verdict may be swayed.",
  empty_candidate: "There was nothing to judge.",
  single_family: "Judges of one family share their mistakes.",
  conflicted_judges: "A judge of the author's own family sat.",
  self_preference_uncorrected: "Every judge was of the author's own family, and may favour it.",
  unknown_family: "A judge may have sat on its own family's answer without that being noticed.",
  thinking_left_out: "The judges saw the answer without the model's thinking.",
  messages_left_out: "Only the last message of the answer was checked for claims.",
  calibration_stale: "The calibration is out of date, and was not used.",
  calibration_drifted: "The calibration's guarantee was withdrawn.",
  calibration_provisional: "The calibration has seen no label, and promises nothing.",
  calibration_unfitted: "The calibration has no fit yet, so the panel judged plainly.",
  short_handed: "The verdict rests on fewer judges than usual.",
  near_pass_mark: "The score is too near the pass mark to be sure of its side.",
  unlike_labels: "The item is unlike the calibration's labels.",
};

/** `warnings` maps each code to its count, among rows with these `counts`. */
export function rowWarnings({ warnings, counts }, noun = "row") {
  const judged = counted(counts.decided + counts.abstained, `judged ${noun}`);
  return Object.entries(warnings).map(([code, rows]) =>
    caution(h("strong", `${titleOf(code)}: ${count(rows)} of ${judged}. `), lookUp(MEANINGS, code)),
  );
}
