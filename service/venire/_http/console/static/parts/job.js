// What batches and audits have in common: a state, progress, and a way to stop.

import { api } from "../api.js";
import { h } from "../dom.js";
import { count, words } from "../format.js";
import { note, prose } from "./layout.js";
import { mark } from "./outcome.js";
import { ActionButton } from "./requests.js";

// A cancelled job has no `finished_at` while its calls are in flight, and its cost still rises.
export function isFinished(job) {
  return job.finished_at != null;
}

/** A job that ran to its end is not green unless its rows were judged. */
export function jobState(job) {
  const { failed, total } = job.counts ?? {};
  if (job.error) return mark("failed", "Failed");
  if (job.state === "cancelled" && !isFinished(job)) return mark("pending", "Cancelling");
  if (job.state !== "done") return mark("pending", words(job.state));
  if (!failed) return mark("healthy", "Done");
  return mark("failed", failed === total ? "Every row failed" : `Ended, ${count(failed)} failed`);
}

export function unfinished(path, job, reload) {
  if (isFinished(job)) return null;
  const cancel = () => api.post([...path, "cancel"]).then(reload);
  return [
    job.waiting && note(h("strong", "Waiting. "), prose(job.waiting)),
    job.state !== "cancelled" && h("div.row", h(ActionButton, { work: cancel }, "Cancel")),
  ];
}
