// A verdict, an abstention and a failure: each has its own word, shape and colour, everywhere.

import { h } from "../dom.js";
import { prose } from "./layout.js";
import { titleOf } from "./wording.js";

/** `kind` is `decided`, `abstained` or `failed`; or `healthy` or `pending`, for states. */
export function mark(kind, text) {
  return h(`span.mark.${kind}`, text);
}

/** A `fail` has a disc like any verdict, but barred, so that it can be found among passes. */
export function verdictMark(verdict, text) {
  return h("span.mark.decided", { className: verdict === "fail" && "against" }, text);
}

export function outcome(kind, word, headline, ...content) {
  return h(`div.outcome.${kind}`, mark(kind, word), h("p.headline", headline), content);
}

export function failure(error, ...content) {
  const problem = error.problem ?? { code: "console_error", detail: String(error) };
  const cause = ({ line, rows, detail }) =>
    h("small", `Line ${line}${rows > 1 ? ` and ${rows - 1} more` : ""}: `, prose(detail));
  const box = outcome(
    "failed",
    "Failure",
    titleOf(problem.code),
    h("p", error.inApiWords ? prose(problem.detail, () => null) : prose(problem.detail)),
    problem.causes?.length > 1 && problem.causes.map(cause),
    h("p.quiet", content, problem.retryable && "Trying again may help."),
  );
  return h("div.failure", { role: "alert" }, box);
}
