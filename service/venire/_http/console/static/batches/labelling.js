// Sends a batch's rows to a calibration's queue, to be labelled.

import { go } from "../address.js";
import { api } from "../api.js";
import { Destination } from "../calibrations/destination.js";
import { useMostNeeded } from "../calibrations/labels.js";
import { h } from "../dom.js";
import { useForm } from "../parts/forms.js";
import { isFinished } from "../parts/job.js";
import { note } from "../parts/layout.js";
import { ActionButton, loaded, useLoad } from "../parts/requests.js";
import { cost } from "../upload/cost.js";
import { sizeField, useSettled } from "../upload/upload.js";
import { readRows } from "./rows.js";

export function SendToLabelling({ batch, query: { calibration } }) {
  if (!isFinished(batch)) return note("The rows can be sent once the batch has ended.");
  const loadExamples = () => readRows(batch.id, { limit: 20 });
  return h(Destination, { calibration, loadExamples }, h(Sized, { batch, calibration }));
}

function Sized({ batch, calibration }) {
  return loaded(useMostNeeded(calibration), (most) => h(Offer, { batch, calibration, most }));
}

function Offer({ batch, calibration, most }) {
  const form = useForm({ size: most });
  const size = useSettled(form.values.size);
  const queue = (dry_run) =>
    api.post(["calibrations", calibration, "review"], {
      query: { batch: batch.id, size, dry_run },
    });
  const start = () => queue(false).then(() => go(["review", calibration]));
  const state = useLoad(() => queue(true), [calibration, size]);
  const offer = (estimate) =>
    h(
      "div.offer",
      cost(estimate),
      h(ActionButton, { primary: true, work: start }, "Start labelling"),
    );
  // Only what was priced can be started.
  return [sizeField(form), size === form.values.size && loaded(state, offer)];
}
