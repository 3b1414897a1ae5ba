// A verdict, an abstention and a failure: each has its own word, shape and colour, everywhere.

import { h } from "../dom.js";
import { words } from "../format.js";
import { prose } from "./layout.js";

/** `kind` is `decided`, `abstained` or `failed`; or `healthy` or `pending`, for states. */
export function mark(kind, text) {
  return h(`span.mark.${kind}`, text);
}

export function outcome(kind, word, headline, ...content) {
  return h(`div.outcome.${kind}`, mark(kind, word), h("p.headline", headline), content);
}

export function failure(error, ...content) {
  const problem = error.problem ?? { code: "console_error", detail: String(error) };
  const box = outcome(
    "failed",
    "Failure",
    words(problem.code),
    h("p", prose(problem.detail)),
    problem.field && h("p", "At fault: ", h("code", problem.field)),
    h("p.quiet", content, problem.retryable && "Trying again may help."),
  );
  return Object.assign(box, { role: "alert" });
}
