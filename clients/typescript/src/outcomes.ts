/** A verdict, an abstention or a failure, in types that cannot be taken for one another. */

import { lineOf } from "./ballots.js";
import { AbstainedError, UnfinishedError, UnreadableReplyError, errorOf } from "./errors.js";
import type { ProblemError } from "./errors.js";
import type { Schemas } from "./schemas.js";

type Answers = "verdict" | "score" | "passed" | "places";
type Said = Pick<Schemas["Evaluation"], "confidence" | "abstention">;

/** What the panel found on one criterion, one pair of a ranking, or one of several candidates. */
export type Finding<Subject, More = unknown> = Subject &
  Said &
  (({ decided: true; verdict: unknown } & More) | { decided: false });

/** One sentence of the output. `start` and `end` count code points, as `[...output]` does. */
export type Claim = Finding<
  Omit<Schemas["ClaimFinding"], Answers | keyof Said>,
  { verdict: NonNullable<Schemas["ClaimFinding"]["verdict"]> }
>;

type Claims = { claims: Claim[] };
type Criterion = Omit<Schemas["CriterionFinding"], Answers | keyof Said | "claims"> & Claims;
type Ruled = Pick<Criterion, "rule" | "skipped" | "detail">;

type Parts = "checklist" | "pairs" | "candidates" | "claims";

type Evidence = Omit<Schemas["Evaluation"], Answers | Parts> & {
  claims: Claim[];
  candidates: Finding<unknown, Scored>[];
  checklist: Finding<Criterion, Scored>[];
  pairs: Finding<{ pair: [number, number] }>[];
};

export type Scored = { score: Schemas["Score"] };
export type Gated = { passed: boolean };
export type Ranked = { places: number[][] };

export type Decided<Verdict = unknown> = Evidence & { decided: true; verdict: Verdict };

/** It has no `verdict`, `passed`, `score` or `places`: to read one does not compile, and throws. */
export type Abstained = Evidence & {
  decided: false;
  /** The score that the panel would not stand by. Do not gate on this. */
  leaning_score: Schemas["Score"] | null;
};

/** Look at `decided` first. Reading what the task does not have throws a `TypeError`. */
export type Evaluation<Verdict = unknown, More = Scored & Gated & Ranked> =
  | (Decided<Verdict> & More)
  | Abstained;

type Outcome =
  | { status: "decided"; evaluation: Exclude<Evaluation, Abstained> }
  | { status: "abstained"; evaluation: Abstained }
  | { status: "failed"; error: ProblemError };

type Answered = "evaluation" | "error";

export type BatchResult = Omit<Schemas["BatchResult"], Answered> & Outcome;

export type StoredEvaluation = Omit<Schemas["StoredEvaluation"], Answered> &
  (Outcome | { status: "pending" });

export function evaluationOf<Verdict, More>(reply: Schemas["Evaluation"]) {
  if (typeof reply.status !== "string" || !Array.isArray(reply.ballots)) {
    throw new UnreadableReplyError("The reply is not an evaluation.");
  }
  const { task, status, verdict, checklist = [], pairs = [], candidates = [] } = reply;
  const isCheck = task === "check" && (verdict === "pass" || verdict === "fail");
  return findingOf({
    ...reply,
    // A status that this client does not know is no verdict either.
    verdict: status === "decided" ? verdict : null,
    passed: reply.passed ?? (isCheck ? verdict === "pass" : null),
    claims: claimsOf(reply),
    checklist: checklist.map((each) => findingOf({ ...each, claims: claimsOf(each) })),
    pairs: pairs.map(findingOf),
    candidates: candidates.map(findingOf),
  }) as Evaluation<Verdict, More>;
}

function claimsOf({ claims = [] }: Pick<Schemas["Evaluation"], "claims">): object[] {
  return claims.map(findingOf);
}

function findingOf<Reply extends Said & Partial<Record<Answers, unknown>>>(reply: Reply): object {
  const { verdict, score, passed, places, ...evidence } = reply;
  if (verdict != null) {
    const refuse = (name: string) => new TypeError(`This verdict comes with no \`${name}\`.`);
    return guarded({ ...evidence, decided: true }, { verdict, score, passed, places }, refuse);
  }
  const abstained = { ...evidence, decided: false, leaning_score: score ?? null };
  const refuse = () => new AbstainedError(headlineOf({ ...reply, decided: false }));
  return guarded(abstained, { verdict: null, score: null, passed: null, places: null }, refuse);
}

export function resultOf({ evaluation, error, ...place }: Schemas["BatchResult"]): BatchResult {
  return withOutcome(place, { evaluation, error });
}

export function storedOf(stored: Schemas["StoredEvaluation"]): StoredEvaluation {
  const { evaluation, error, ...place } = stored;
  if (evaluation || error) return withOutcome(place, { evaluation, error });
  const refuse = () => new UnfinishedError(`${place.id} is ${place.state}.`);
  return guarded({ ...place, status: "pending" as const }, { evaluation: null }, refuse);
}

function withOutcome<Place extends object>(
  place: Place,
  row: Pick<Schemas["BatchResult"], Answered>,
): Place & Outcome {
  if (row.evaluation) {
    const evaluation: Evaluation = evaluationOf(row.evaluation);
    return evaluation.decided
      ? { ...place, status: "decided", evaluation }
      : { ...place, status: "abstained", evaluation };
  }
  if (!row.error) throw new UnreadableReplyError("A result has no evaluation and no error.");
  const error = errorOf(row.error);
  return guarded({ ...place, status: "failed" as const, error }, { evaluation: null }, () => error);
}

/** The outcome, each judge's justification and any warnings, for a person to read. */
export function explain(evaluation: Decided | Abstained): string {
  return [
    headlineOf(evaluation),
    ...evaluation.checklist.flatMap((each) => [
      `[${each.name}] ${headlineOf(each)}`,
      ...claimsToFix(each),
    ]),
    ...claimsToFix(evaluation),
    ...evaluation.ballots.map(lineOf),
    ...evaluation.warnings.map(({ code, detail }) => `Warning (${code}): ${detail}`),
  ].join("\n");
}

function claimsToFix({ claims }: Claims): string[] {
  return claims
    .filter((each) => !each.decided || each.verdict === "unsupported")
    .map((each) => `${each.decided ? "Unsupported" : "Undecided"}: “${each.text}”`);
}

function headlineOf(finding: Finding<Ruled>): string {
  const { abstention, confidence, rule, skipped, detail } = finding;
  if (skipped) return `Skipped. ${detail}`;
  if (finding.decided && rule) return `Verdict: ${finding.verdict}, by rule. ${detail}`;
  if (finding.decided) {
    return `Verdict: ${finding.verdict}, with confidence ${confidence.toFixed(2)}.`;
  }
  if (abstention) return `Abstained (${abstention.reason}): ${abstention.detail}`;
  return "No verdict, for a reason that this client does not know.";
}

/** An absent value throws when it is read, since `undefined !== "fail"` would pass a gate. */
function guarded<T extends object>(
  target: T,
  values: Record<string, unknown>,
  refuse: (name: string) => Error,
): T {
  for (const [name, value] of Object.entries(values)) {
    const get = () => {
      throw refuse(name);
    };
    Object.defineProperty(target, name, value == null ? { get } : { value, enumerable: true });
  }
  return target;
}
