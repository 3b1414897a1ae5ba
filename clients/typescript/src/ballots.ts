import type { Schemas } from "./schemas.js";

type Ballot = Schemas["Evaluation"]["ballots"][number];

/** One judge's answer, for a person to read. */
export function lineOf(ballot: Ballot): string {
  const candidate = ballot.candidate == null ? "" : `candidate ${ballot.candidate}`;
  const pair = ballot.pair?.join(" and ");
  const about = [ballot.criterion, candidate, pair, ballot.order].filter(Boolean);
  const judge = about.length ? `${ballot.judge} (${about.join(", ")})` : ballot.judge;
  return `${judge}: ${saidBy(ballot)}`.trimEnd();
}

function saidBy(ballot: Ballot): string {
  if (ballot.outcome === "failure") return `failure, ${ballot.error}. ${ballot.detail}`;
  const why = ballot.justification ?? "";
  if (ballot.outcome !== "vote") return `${ballot.outcome}. ${why}`;
  return `${ballot.verdict}, ${Math.round(100 * ballot.confidence)}% sure. ${why}`;
}
