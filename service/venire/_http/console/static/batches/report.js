// A batch's report, in the order in which a reader needs it.

import { amend, linkHere } from "../address.js";
import { api } from "../api.js";
import { h } from "../dom.js";
import { taskText } from "../evaluation/verdict.js";
import { count, counted, decimal, percent } from "../format.js";
import { range } from "../parts/bars.js";
import { field, select } from "../parts/forms.js";
import { caution, notes, section, table } from "../parts/layout.js";
import { mark } from "../parts/outcome.js";
import { loaded, useLoad } from "../parts/requests.js";
import { titleOf } from "../parts/wording.js";
import { countsText } from "./counts.js";
import { comparisons } from "./leaderboard.js";
import { breakdown, criteriaSection, rateSection } from "./rates.js";
import { rowWarnings } from "./warnings.js";

const KEY_SAMPLE = 100;

// A report reads every row, so it is fetched at first, at the end and on request: not each poll.
export function Report({ batch, query: { by = "" } }) {
  const path = ["batches", batch.id];
  const state = useLoad(() => api.get([...path, "report"], { by }), [], {
    refreshOn: `${batch.finished_at} ${by}`,
  });
  const sample = useLoad(() => api.lines([...path, "results"], { limit: KEY_SAMPLE }), [], {
    refreshOn: batch.finished_at,
  });
  const found = sample.data?.flatMap(({ evaluation }) => Object.keys(evaluation?.metadata ?? {}));
  const keys = [...new Set([...(found ?? []), by].filter(Boolean))];
  const oninput = ({ target }) => amend({ by: target.value });
  const menu = select([["", "Nothing"], ...keys], { value: by, oninput });
  const chooser = keys.length > 0 && h("div.row", field("Break down by", menu));
  return loaded(state, (report) => drawReport(report, chooser, state.reload));
}

function drawReport(report, chooser, reload) {
  const { pending } = report.counts;
  const level = percent(report.confidence);
  return [
    pending > 0 &&
      caution(
        h("strong", "A partial report. "),
        `It was made with ${counted(pending, "row")} not yet judged. `,
        h("button", { onclick: reload }, "Update it"),
      ),
    rowWarnings(report),
    notes(report.notes),
    report.rates.map((rate) => rateSection(rate, level)),
    h("section", chooser, report.breakdown && breakdown(report, level)),
    criteriaSection(report.criteria, level),
    report.distributions.map(distribution),
    report.comparisons && comparisons(report.comparisons, level),
    h("div.columns", undecided(report), agreement(report.agreement)),
  ];
}

function distribution({ task, counts, verdicts, labelled, agreed }) {
  const title = task === "rank" ? "Who came first" : "Categories";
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
    ...Object.entries(abstentions).map(([code, n]) => ["abstained", code, n]),
    ...Object.entries(errors).map(([code, n]) => ["failed", code, n]),
  ];
  const columns = [
    ["Outcome", ([kind]) => mark(kind, titleOf(kind))],
    ["Cause", ([, code]) => titleOf(code)],
    [
      "Rows",
      ([kind, , n]) => linkHere(count(n), { tab: "rows", show: `status:${kind}` }),
      "figure",
    ],
  ];
  return (
    rows.length > 0 &&
    section("Rows without a verdict", table("Rows without a verdict", rows, columns))
  );
}

function agreement(pairs) {
  const columns = [
    ["Judges", (pair) => pair.judges.join(" and ")],
    ["Task", (pair) => taskText(pair.task)],
    ["Agree", (pair) => percent(pair.agreement), "figure"],
    ["Beyond chance (κ)", (pair) => decimal(pair.kappa), "figure"],
    ["Rows", (pair) => count(pair.n), "figure"],
  ];
  return (
    pairs.length > 0 &&
    section("Agreement between judges", table("Agreement between judges", pairs, columns))
  );
}
