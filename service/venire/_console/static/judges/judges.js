// The judges: their health and cost now, and what audits have shown of them.

import { h, link } from "../dom.js";
import { count, counted, decimal, moment, money, words } from "../format.js";
import { venire } from "../parts/commands.js";
import { isFinished, jobState } from "../parts/job.js";
import { empty, section, stacked, table } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { failure, mark } from "../parts/outcome.js";
import { findings, reportCards } from "./cards.js";
import { HEADLINES } from "./figures.js";
import { biasOverTime } from "./history.js";
import { startAudit } from "./start.js";

export async function judgesView({ api, signal }) {
  const [pool, { panels }, audited] = await Promise.all([
    live(signal, { load: () => api.get(["judges"]), draw: judgesTable, seconds: 5 }),
    api.get(["panels"]),
    auditSections(api, signal).catch(failure), // audits need Redis, and health does not
  ]);
  return [
    pool,
    section("Panels", panelsTable(panels)),
    audited,
    section("Run an audit", startAudit(api, panels)),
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

function health({ health: { breaker, last_error, cooldown_seconds } }) {
  const cause = last_error && `Last call: ${words(last_error).toLowerCase()}`;
  if (breaker === "open") return stacked(mark("failed", "Out of service"), cause);
  if (breaker !== "closed") return stacked(mark("pending", words(breaker)), cause);
  if (cooldown_seconds > 0)
    return stacked(mark("pending", `Paused for ${Math.ceil(cooldown_seconds)} s`), cause);
  if (last_error) return stacked(mark("failed", "Failing"), cause);
  return mark("healthy", "No fault seen"); // not "healthy": it may never have been called
}

function panelsTable(panels) {
  return table("Panels", panels, [
    ["Panel", (panel) => panel.name],
    ["Pool", (panel) => panel.judges.join(", ")],
    ["Seats", (panel) => panel.seats, "figure"],
    ["Quorum", (panel) => panel.quorum, "figure"],
  ]);
}

function auditSections(api, signal) {
  const fetched = new Map(); // a finished audit never changes
  const whole = async (audit) => {
    if (audit.state !== "done") return audit;
    if (!fetched.has(audit.id)) fetched.set(audit.id, await api.get(["audits", audit.id]));
    return fetched.get(audit.id);
  };
  return live(signal, {
    load: async () => Promise.all((await api.get(["audits"])).audits.map(whole)),
    draw: drawAudits,
    isSettled: (audits) => audits.every(isFinished),
  });
}

function drawAudits(audits) {
  const reported = audits.filter((audit) => audit.panel);
  const [latest] = reported;
  const advice =
    "An audit measures each judge's accuracy and biases. Run one below, or on your own items:";
  return [
    latest
      ? section(
          "Report cards",
          h(
            "p.quiet",
            `From ${counted(latest.items, "item")}, on ${moment(latest.created_at)}. `,
            link(["judges", latest.id], "See the whole audit"),
          ),
          findings(latest),
          reportCards(latest, HEADLINES),
        )
      : h("section", empty("No report cards yet", advice, venire("audit"))),
    latest && section("Bias over time", biasOverTime(reported.toReversed())),
    audits.length > 0 && section("Recent audits", auditsTable(audits)),
  ];
}

function auditsTable(audits) {
  return table("Recent audits", audits, [
    ["Audit", (audit) => link(["judges", audit.id], audit.id)],
    ["Started", (audit) => moment(audit.created_at)],
    ["Panel", (audit) => audit.panel_name],
    ["State", jobState],
    ["Findings", (audit) => count(audit.panel ? audit.findings.length : null), "figure"],
    ["Cost", (audit) => money(audit.usage.cost_usd), "figure"],
  ]);
}
