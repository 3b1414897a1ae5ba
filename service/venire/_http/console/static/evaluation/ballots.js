// What each judge said, or why it said nothing.

import { h } from "../dom.js";
import { percent, words } from "../format.js";
import { quoted, stacked, table } from "../parts/layout.js";
import { mark, verdictMark } from "../parts/outcome.js";
import { titleOf } from "../parts/wording.js";
import { pairText, verdictText } from "./verdict.js";

export function ballotsTable(ballots, task) {
  const has = (key) => ballots.some((ballot) => ballot[key] != null);
  return table("Ballots", ballots, [
    ["Judge", (ballot) => h("span", { title: ballot.served_model ?? ballot.model }, ballot.judge)],
    has("criterion") && ["Criterion", (ballot) => h("bdi", ballot.criterion)],
    has("candidate") && ["Candidate", (ballot) => `#${ballot.candidate}`],
    has("order") && ["Saw", orderText],
    ["Ballot", (ballot) => cast(ballot, task)],
    ["Why", (ballot) => quoted(ballot.justification ?? ballot.detail), "wide"],
  ]);
}

/** The ballots of an evaluation or of a problem, counted. */
export function ballotsTally({ ballots, task, checklist }) {
  const text = (ballot) => {
    if (ballot.outcome === "failure") return "No answer";
    if (ballot.outcome !== "vote") return "Cannot tell";
    return checklist || ballot.pair ? "Votes" : voteText(ballot, task);
  };
  return [...Map.groupBy(ballots ?? [], text)].map(([said, group]) =>
    h("small", h("bdi", said), ` × ${group.length}`),
  );
}

function orderText({ order, pair }) {
  const names = pair ? pair.map((index) => `#${index}`) : ["A", "B"];
  return order && (order === "ab" ? names : names.toReversed()).join(", ");
}

function voteText({ verdict, pair, order }, task) {
  return pair ? pairText(verdict, pair) : verdictText(verdict, order ? "compare" : task);
}

function cast(ballot, task) {
  switch (ballot.outcome) {
    case "vote":
      return [
        verdictMark(ballot.verdict, h("bdi", voteText(ballot, task))),
        h("span.quiet", ` ${percent(ballot.confidence)}`),
      ];
    case "abstention":
      return mark("abstained", "Cannot tell");
    case "failure":
      return stacked(mark("failed", "No answer"), titleOf(ballot.error));
    default:
      return mark("pending", words(ballot.outcome));
  }
}
