// What each judge said, or why it said nothing.

import { h } from "../dom.js";
import { percent, words } from "../format.js";
import { quoted, stacked, table } from "../parts/layout.js";
import { mark } from "../parts/outcome.js";
import { verdictText } from "./verdict.js";

export function ballotsTable(ballots, task) {
  return table("Ballots", ballots, [
    ["Judge", (ballot) => h("span", { title: ballot.served_model ?? ballot.model }, ballot.judge)],
    ballots.some((ballot) => ballot.order) && ["Saw first", (ballot) => ballot.order?.[0].toUpperCase()],
    ["Ballot", (ballot) => cast(ballot, task)],
    ["Why", (ballot) => quoted(ballot.justification ?? ballot.detail), "prose"],
  ]);
}

function cast(ballot, task) {
  switch (ballot.outcome) {
    case "vote":
      return [mark("decided", h("bdi", verdictText(ballot.verdict, task))), h("span.quiet", ` ${percent(ballot.confidence)}`)];
    case "abstention":
      return mark("abstained", "Cannot tell");
    case "failure":
      return stacked(mark("failed", "No answer"), words(ballot.error));
    default:
      return mark("pending", words(ballot.outcome));
  }
}
