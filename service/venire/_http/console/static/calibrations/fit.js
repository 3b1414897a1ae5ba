// The report of a fit: what can be promised, and how each judge did.

import { h } from "../dom.js";
import { count, counted, decimal, money, percent } from "../format.js";
import { section, table } from "../parts/layout.js";
import { errorCurve, reliability } from "./plots.js";

export function fitReport(report) {
  return [
    h("section.columns", errorCurve(report), reliability(report)),
    section("Against the labels", performances(report)),
    section("What each judge does, and costs", duties(report)),
    report.pools?.length > 0 && section("Which judges are worth their price", pools(report)),
  ];
}

export function offers({ offers, pass_offers = [], lowest_error }, isVoid) {
  const standing = ({ more_labels }) => {
    if (more_labels === 0) return isVoid ? "Not until a new fit" : "Certified";
    return more_labels == null
      ? "Out of these judges' reach"
      : `Needs about ${counted(more_labels, "more label")}`;
  };
  const ifCertified = (cellOf) => (offer) => offer.decided > 0 && !isVoid && cellOf(offer);
  const hasPasses = !isVoid && pass_offers.some(({ good_passed }) => good_passed != null);
  const hasFalsePasses = offers.some(({ false_pass }) => false_pass != null);
  return [
    h(
      "p.quiet",
      lowest_error == null
        ? "The fit certified no error bound."
        : `The lowest error that the fit certified is ${percent(lowest_error)}. A stricter bound means more abstentions.`,
    ),
    table("Offers", offers, [
      ["Bound", (offer) => `At most ${percent(offer.max_error)} wrong`],
      ["Guarantee", standing],
      ["Decided", ifCertified((offer) => percent(offer.decided)), "figure"],
      hasFalsePasses && [
        "Bad answers passed",
        ifCertified((offer) => percent(offer.false_pass)),
        "figure",
      ],
      ["Calls per item", ifCertified((offer) => decimal(offer.calls_per_item)), "figure"],
      ["Cost per verdict", ifCertified((offer) => money(offer.cost_per_verdict_usd)), "figure"],
    ]),
    pass_offers.length > 0 &&
      h(
        "section",
        table("Offers on passes", pass_offers, [
          [
            "Bound on passes",
            (offer) => `At most ${percent(offer.max_false_pass)} of bad answers pass`,
          ],
          ["Guarantee", standing],
          hasPasses && [
            "Good answers that pass",
            (offer) => offer.good_passed != null && percent(offer.good_passed),
            "figure",
          ],
        ]),
      ),
  ];
}

function duties({ judges }) {
  const rows = Object.entries(judges).map(([name, judge]) => ({ ...judge, name }));
  return table("Each judge", rows, [
    ["Judge", ({ name }) => name],
    ["Share of items", ({ asked, seated }) => percent(asked ?? seated), "figure"],
    ["Cost per call", (judge) => money(judge.call_cost_usd), "figure"],
    [
      "Weight of its vote",
      ({ weight }) => (weight == null ? "Left out" : decimal(weight)),
      "figure",
    ],
    ["Failed calls", (judge) => percent(judge.failure_rate), "figure"],
  ]);
}

function pools(report) {
  const name = ({ judges, chosen }) =>
    chosen ? h("strong", `${judges.join(", ")} (chosen)`) : judges.join(", ");
  return [
    h("p.quiet", "The sets that the fit tried for the target error. Only the chosen is certified."),
    table("Sets of judges", report.pools, [
      ["Judges", name],
      ["Decided, as predicted", (pool) => percent(pool.decided), "figure"],
      ["Calls per item", (pool) => decimal(pool.calls_per_item), "figure"],
      ["Cost per item", (pool) => money(pool.cost_per_item_usd), "figure"],
      ["Rounds of calls", (pool) => decimal(pool.rounds), "figure"],
      ["Seconds, if slow", (pool) => decimal(pool.seconds), "figure"],
    ]),
  ];
}

function performances({ panel, majority, constant, judges, held_out }) {
  const rows = [
    { name: h("strong", "The fitted panel"), performance: panel },
    { name: "A plain majority", performance: majority },
    { name: "Always the usual label", performance: constant },
    ...Object.entries(judges).map(([name, judge]) => ({ ...judge, name })),
  ];
  const column = (heading, valueOf, format) =>
    rows.some((row) => valueOf(row) != null) && [
      heading,
      (row) => valueOf(row) != null && format(valueOf(row)),
      "figure",
    ];
  return [
    h("p.quiet", `On ${counted(held_out, "label")}, each judged by a fit that had not seen it.`),
    table("Against the labels", rows, [
      ["Who", (row) => row.name],
      column("Accuracy", (row) => row.performance.accuracy, percent),
      column("Stated confidence", (row) => row.stated_confidence, percent),
      column("Beyond chance (κ)", (row) => row.performance.kappa, decimal),
      column("Order (τ)", (row) => row.performance.kendall_tau, decimal),
      column("Usual miss (RMSE)", (row) => row.performance.rmse, decimal),
      column("Abstains", (row) => row.performance.abstention_rate, percent),
      column("Labels", (row) => row.performance.n, count),
    ]),
  ];
}
