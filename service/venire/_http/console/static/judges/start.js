// Starts an audit on the built-in items, and only at a cost that has been shown.

import { go } from "../address.js";
import { api, idempotent } from "../api.js";
import { h } from "../dom.js";
import { count, counted, spending } from "../format.js";
import { field, select, useForm } from "../parts/forms.js";
import { folded, prose } from "../parts/layout.js";
import { failure } from "../parts/outcome.js";
import { ActionButton, useAction } from "../parts/requests.js";

export function StartAudit({ panels }) {
  const { values, bind } = useForm({ panel: panels[0].name, call_budget: "" });
  const query = { built_in: true, ...values };
  const { run, result, error } = useAction(async () => ({
    values,
    headers: idempotent(),
    estimate: await api.post(["audits"], { query: { ...query, dry_run: true } }),
  }));
  const start = async () => {
    const audit = await api.post(["audits"], { query, headers: result.headers });
    go(["judges", audit.id]);
  };
  const budget = { type: "number", min: 1, placeholder: "default", ...bind("call_budget") };
  const names = panels.map(({ name }) => name);
  return [
    h(
      "p.quiet",
      "On short built-in items, which a model wrote and labelled. They show only strong biases.",
    ),
    h(
      "form.row",
      { onsubmit: run },
      field("Panel", select(names, bind("panel"))),
      field("Call budget", h("input", budget)),
      h("button", "Show the cost"),
    ),
    error && failure(error),
    h("div", { role: "status" }, result?.values === values && offer(result.estimate, start)),
  ];
}

function offer({ plan, usage, cached_calls }, start) {
  const reached = plan.coverage.original?.planned ?? plan.rows;
  const items = counted(plan.rows, "item");
  return h(
    "div.offer",
    h(
      "p",
      h("strong", `About ${spending(usage)}`),
      reached < plan.rows ? `. The budget reaches ${count(reached)} of ${items}.` : ` on ${items}.`,
    ),
    cached_calls > 0 &&
      h("p.quiet", `Another ${count(cached_calls)} ballots are already known, and cost nothing.`),
    leftOut(plan),
    h(ActionButton, { primary: true, work: start }, "Start the audit"),
  );
}

export function leftOut({ left_out }) {
  const lines = left_out.map((line) => h("li", prose(line)));
  return lines.length > 0 && folded("What is left out", h("ul", lines));
}
