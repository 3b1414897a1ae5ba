// The judges: their health and cost now, and what audits have shown of them.

import { amend, link } from "../address.js";
import { api } from "../api.js";
import { h, useRef } from "../dom.js";
import { count, counted, decimal, moment, money, words } from "../format.js";
import { field, select } from "../parts/forms.js";
import { empty, heading, section, stacked, table } from "../parts/layout.js";
import { mark } from "../parts/outcome.js";
import { loaded, useLoad } from "../parts/requests.js";
import { titleOf } from "../parts/wording.js";
import { auditState } from "./audit.js";
import { reportCards } from "./cards.js";
import { HEADLINES } from "./figures.js";
import { earlierFindings, findings, measuredAny } from "./findings.js";
import { biasOverTime } from "./history.js";
import { StartAudit } from "./start.js";

export function Judges({ query }) {
  const pool = useLoad(() => api.get(["judges"]), [], { seconds: 5 });
  const panels = useLoad(() => api.get(["panels"]), []);
  const audits = useAudits();
  return [
    heading("Judges"),
    loaded(pool, judgesTable),
    panels.data && section("Panels", panelsTable(panels.data.panels)),
    loaded(audits, (all) => drawAudits(all, query)),
    loaded(panels, (data) => section("Run an audit", h(StartAudit, data))),
  ];
}

function judgesTable({ judges }) {
  const price = ({ input, output }) => stacked(`${money(input)} in`, `${money(output)} out`);
  const seconds = (value) => (value == null ? "–" : `${decimal(value)} s`);
  return [
    table("Judges", judges, [
      ["Judge", (judge) => stacked(judge.name, `${judge.model} at ${judge.provider}`)],
      ["Family", (judge) => judge.families.join(", ") || "unknown"],
      ["Health", health],
      ["Latency, p95", (judge) => seconds(judge.health.p95_latency_seconds), "figure"],
      ["Per million tokens", (judge) => (judge.price ? price(judge.price) : "unknown"), "figure"],
      ["Calls", (judge) => count(judge.usage?.calls), "figure"],
      ["Spent", (judge) => money(judge.usage?.cost_usd), "figure"],
    ]),
    h("p.quiet", "As one replica sees them. Calls and spending are yours, since it started."),
  ];
}

function health({ usage, health: { breaker, last_error, cooldown_seconds } }) {
  const cause = last_error && `Last call: ${titleOf(last_error).toLowerCase()}`;
  // A breaker that waits to probe has seen no answer since it opened.
  if (breaker === "open" || (breaker === "probing" && last_error))
    return stacked(mark("failed", "Out of service"), cause);
  if (breaker !== "closed") return stacked(mark("pending", words(breaker)), cause);
  if (cooldown_seconds > 0)
    return stacked(mark("pending", `Paused for ${Math.ceil(cooldown_seconds)} s`), cause);
  if (last_error) return stacked(mark("failed", "Failing"), cause);
  return usage?.calls ? mark("healthy", "No fault seen") : mark("pending", "Not called yet");
}

function panelsTable(panels) {
  return table("Panels", panels, [
    ["Panel", (panel) => panel.name],
    ["Pool", (panel) => panel.judges.join(", ")],
    ["Seats", (panel) => panel.seats, "figure"],
    ["Quorum", (panel) => panel.quorum, "figure"],
  ]);
}

function useAudits() {
  const fetched = useRef(new Map()).current; // a finished audit never changes
  const whole = async (audit) => {
    if (audit.state !== "done") return audit;
    if (!fetched.has(audit.id)) fetched.set(audit.id, await api.get(["audits", audit.id]));
    return fetched.get(audit.id);
  };
  const load = async () => Promise.all((await api.get(["audits"])).audits.map(whole));
  return useLoad(load, [], { seconds: 3 });
}

function drawAudits(audits, query) {
  const reported = audits.filter((audit) => audit.panel);
  const byPanel = Map.groupBy(reported, (audit) => audit.panel_name);
  const advice = "An audit measures each judge's accuracy and biases. Run one below.";
  return [
    byPanel.size > 0
      ? [[...byPanel].map(panelFindings), cardsSection(byPanel, query)]
      : h("section", empty("No report cards yet", advice)),
    audits.length > 0 && section("Recent audits", auditsTable(audits)),
  ];
}

function panelFindings([name, audits]) {
  return section(
    `Findings for the panel “${name}”`,
    source(audits[0]),
    findings(audits[0]),
    earlierFindings(audits),
  );
}

function cardsSection(byPanel, query) {
  const panel = byPanel.has(query.panel) ? query.panel : [...byPanel.keys()][0];
  const audits = byPanel.get(panel);
  const latest = audits.find(measuredAny) ?? audits[0];
  const oninput = ({ target }) => amend({ panel: target.value });
  const menu = select([...byPanel.keys()], { value: panel, oninput });
  return [
    section(
      `Report cards of the panel “${panel}”`,
      byPanel.size > 1 && h("div.row", field("Audited panel", menu)),
      source(latest),
      reportCards(latest, HEADLINES),
    ),
    section("Bias over time", biasOverTime(audits.toReversed(), query.figure)),
  ];
}

function source({ id, items, created_at }) {
  return h(
    "p.quiet",
    `From ${counted(items, "item")}, on ${moment(created_at)}. `,
    link(["judges", id], "See the whole audit"),
  );
}

function auditsTable(audits) {
  return table("Recent audits", audits, [
    ["Started", (audit) => link(["judges", audit.id], moment(audit.created_at))],
    ["Panel", (audit) => audit.panel_name],
    ["State", auditState],
    [
      "Findings",
      (audit) => count(audit.panel && measuredAny(audit) ? audit.findings.length : null),
      "figure",
    ],
    ["Cost", (audit) => money(audit.usage.cost_usd), "figure"],
  ]);
}
