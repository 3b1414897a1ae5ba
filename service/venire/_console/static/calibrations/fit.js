// The report of a fit: what can be promised, and how each judge did.

import { h } from "../dom.js";
import { count, counted, decimal, money, percent } from "../format.js";
import { notes, section, table } from "../parts/layout.js";
import { errorCurve, reliability } from "./plots.js";

export function fitReport(report, { isVoid }) {
  return [
    h("section.columns", errorCurve(report), reliability(report)),
    report.advice.length > 0 && section("Advice", notes(report.advice)),
    section("What a request can expect", offers(report, isVoid)),
    section("Against the labels", performances(report)),
  ];
}

function offers({ offers, lowest_error }, isVoid) {
  const standing = ({ more_labels }) => {
    if (more_labels === 0) return isVoid ? "Not until a new fit" : "Certified";
    return more_labels == null
      ? "Out of these judges' reach"
      : `Needs about ${counted(more_labels, "more label")}`;
  };
  const ifCertified = (cellOf) => (offer) => (offer.decided > 0 && !isVoid ? cellOf(offer) : "–");
  return [
    h(
      "p.quiet",
      lowest_error == null
        ? "The fit certified no error bound."
        : `The lowest error that the fit certified is ${percent(lowest_error)}.`,
    ),
    table("Offers", offers, [
      ["Maximum error", (offer) => percent(offer.max_error)],
      ["Guarantee", standing],
      ["Decided", ifCertified((offer) => percent(offer.decided)), "figure"],
      ["Calls per item", ifCertified((offer) => decimal(offer.calls_per_item)), "figure"],
      ["Cost per verdict", ifCertified((offer) => money(offer.cost_per_verdict_usd)), "figure"],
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
    rows.some((row) => valueOf(row) != null) && [heading, (row) => format(valueOf(row)), "figure"];
  return [
    h("p.quiet", `On ${counted(held_out, "held-out label")}.`),
    table("Against the labels", rows, [
      ["Who", (row) => row.name],
      column("Accuracy", (row) => row.performance.accuracy, percent),
      column("Stated confidence", (row) => row.stated_confidence, percent),
      column("κ", (row) => row.performance.kappa, decimal),
      column("τ", (row) => row.performance.kendall_tau, decimal),
      column("RMSE", (row) => row.performance.rmse, decimal),
      column("Weight", (row) => row.weight, decimal),
      column("Seated", (row) => row.seated, percent),
      column("Abstains", (row) => row.performance.abstention_rate, percent),
      column("Fails", (row) => row.failure_rate, percent),
      column("n", (row) => row.performance.n, count),
    ]),
  ];
}
