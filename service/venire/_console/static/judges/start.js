// Starts an audit on the built-in items, and only at a cost that has been shown.

import { address, fill, h } from "../dom.js";
import { count, counted, spending } from "../format.js";
import { field, folded, prose, select } from "../parts/layout.js";
import { action } from "../parts/live.js";

export function startAudit(api, panels) {
  const panel = select(panels.map(({ name }) => name));
  const budget = h("input", { type: "number", min: 1, placeholder: "default" });
  const output = h("div", { role: "status" });
  const terms = () => ({ built_in: true, panel: panel.value, call_budget: budget.value });

  const estimate = action(output, async () => {
    const query = terms();
    const cost = await api.post(["audits"], { query: { ...query, dry_run: true } });
    return JSON.stringify(query) === JSON.stringify(terms()) && offer(api, query, cost);
  });
  return [
    h(
      "p.quiet",
      "On short built-in items, which a model wrote and labelled. They show only strong biases.",
    ),
    h(
      "form.row",
      { onsubmit: estimate, oninput: () => fill(output) },
      field("Panel", panel),
      field("Call budget", budget),
      h("button", "Show the cost"),
    ),
    output,
  ];
}

function offer(api, query, { plan, usage, cached_calls }) {
  // One key for one offer: a second press after a lost reply finds the first audit.
  const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  const output = h("div");
  const start = action(output, async () => {
    const audit = await api.post(["audits"], { query, headers });
    location.hash = address(["judges", audit.id]);
  });
  return h(
    "div.passage",
    h("p", h("strong", `About ${spending(usage)}`), ` on ${counted(plan.rows, "item")}.`),
    cached_calls > 0 &&
      h("p.quiet", `Another ${count(cached_calls)} ballots are cached, and cost nothing.`),
    leftOut(plan),
    h("p", h("button.primary", { onclick: start }, "Start the audit")),
    output,
  );
}

export function leftOut({ left_out }) {
  return (
    left_out.length > 0 &&
    folded(
      "What is left out",
      h(
        "ul",
        left_out.map((line) => h("li", prose(line))),
      ),
    )
  );
}
