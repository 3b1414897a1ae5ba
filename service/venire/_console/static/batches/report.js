// A batch's report, in the order in which a reader needs it.

import { h } from "../dom.js";
import { count, counted, decimal, percent, words } from "../format.js";
import { range } from "../parts/bars.js";
import { note, notes, section, table } from "../parts/layout.js";
import { mark } from "../parts/outcome.js";
import { countsText } from "./counts.js";
import { comparisons } from "./leaderboard.js";
import { breakdown, rateSection } from "./rates.js";

export function drawReport(report) {
  const { pending } = report.counts;
  const level = percent(report.confidence);
  return [
    pending > 0 &&
      note(
        h("strong", "A partial report. "),
        `It was made with ${counted(pending, "row")} not yet judged.`,
      ),
    notes(report.notes),
    report.rates.map((rate) => rateSection(rate, level)),
    report.distributions.map(distribution),
    report.comparisons && comparisons(report.comparisons, level),
    h("div.columns", undecided(report), agreement(report.agreement)),
    report.breakdown && breakdown(report.breakdown, level),
  ];
}

function distribution({ task, counts, verdicts, labelled, agreed }) {
  const title = task === "rank" ? "Who came first" : `Verdicts of ${task}`;
  const share = (n) => n / counts.decided;
  return section(
    title,
    h(
      "p.quiet",
      `${counted(counts.total, "row")}: ${countsText(counts)}. `,
      labelled > 0 && `${count(agreed)} of ${count(labelled)} match their label.`,
    ),
    table(
      title,
      Object.entries(verdicts).sort(([, one], [, other]) => other - one),
      [
        [task === "rank" ? "Candidate" : "Verdict", ([verdict]) => h("bdi", verdict)],
        [
          "0% to 100%",
          ([, n]) => range([0, 1], { interval: [0, share(n)], kind: "open" }),
          "drawing",
        ],
        ["Of the decided", ([, n]) => percent(share(n)), "figure"],
        ["Rows", ([, n]) => count(n), "figure"],
      ],
    ),
  );
}

function undecided({ abstentions, errors }) {
  const rows = [
    ...Object.entries(abstentions).map(([code, n]) => [mark("abstained", "Abstained"), code, n]),
    ...Object.entries(errors).map(([code, n]) => [mark("failed", "Failed"), code, n]),
  ];
  const columns = [
    ["Outcome", ([outcome]) => outcome],
    ["Cause", ([, code]) => words(code)],
    ["Rows", ([, , n]) => count(n), "figure"],
  ];
  return (
    rows.length > 0 &&
    section("Rows without a verdict", table("Rows without a verdict", rows, columns))
  );
}

function agreement(pairs) {
  const columns = [
    ["Judges", (pair) => pair.judges.join(" and ")],
    ["Task", (pair) => pair.task],
    ["Agree", (pair) => percent(pair.agreement), "figure"],
    ["κ", (pair) => decimal(pair.kappa), "figure"],
    ["Rows", (pair) => count(pair.n), "figure"],
  ];
  return (
    pairs.length > 0 &&
    section("Agreement between judges", table("Agreement between judges", pairs, columns))
  );
}
