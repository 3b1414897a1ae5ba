// What batches and audits have in common: a state, progress, and a way to stop.

import { h } from "../dom.js";
import { lookUp, words } from "../format.js";
import { note } from "./layout.js";
import { action } from "./live.js";
import { mark } from "./outcome.js";

export function isFinished(job) {
  return job.finished_at != null || ["done", "cancelled"].includes(job.state);
}

export function jobState(job) {
  if (job.error) return mark("failed", "Failed");
  return mark(lookUp({ done: "healthy" }, job.state) ?? "pending", words(job.state));
}

export function unfinished(api, path, job) {
  if (isFinished(job)) return null;
  const output = h("div");
  const cancel = action(output, async () => {
    await api.post([...path, "cancel"]);
    return h("p.quiet", "Cancelling…");
  });
  return [
    job.waiting && note(h("strong", "Waiting. "), job.waiting),
    h("p", h("button", { onclick: cancel }, "Cancel")),
    output,
  ];
}
