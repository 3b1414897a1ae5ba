import { lineOf } from "./ballots.js";
import type { Schemas } from "./schemas.js";

/** Every error that the client throws on purpose. */
export class VenireError extends Error {
  override name = this.constructor.name;
}

/** A verdict was read from an evaluation that has none. This is neither a pass nor a fail. */
export class AbstainedError extends VenireError {}

/** No whole reply came. The request may have arrived all the same. */
export class UnreachableError extends VenireError {}

/** What came is not Venire's. */
export class UnreadableReplyError extends VenireError {}

/** The wait ran out, the batch was cancelled, or the fit failed. */
export class UnfinishedError extends VenireError {}

/** The service said what went wrong. Branch on `code`. */
export class ProblemError extends VenireError {
  readonly code: string;
  readonly retryable: boolean;
  retryAfterSeconds: number | undefined;
  requestId: string | undefined;

  constructor(readonly problem: Schemas["Problem"]) {
    const ballots = (problem.ballots ?? []).map(lineOf);
    super([`${problem.code}: ${problem.detail}`, ...ballots].join("\n"));
    this.code = problem.code;
    this.retryable = problem.retryable;
  }
}

/** Too few judges answered, which says nothing about the item. */
export class PanelError extends ProblemError {}
export class InvalidRequestError extends ProblemError {}
export class AccessError extends ProblemError {}
export class NotFoundError extends ProblemError {}
export class RateLimitError extends ProblemError {}
export class UnavailableError extends ProblemError {}

const PANEL_CODES = ["no_quorum", "deadline_exceeded", "judges_misconfigured", "item_rejected"];
const STATUSES: [typeof ProblemError, number[]][] = [
  [InvalidRequestError, [400, 413, 415, 422]],
  [AccessError, [401, 403]],
  [NotFoundError, [404]],
  [RateLimitError, [429]],
  [UnavailableError, [502, 503, 504]],
];

export function errorOf(problem: Schemas["Problem"]): ProblemError {
  if (PANEL_CODES.includes(problem.code)) return new PanelError(problem);
  const Kind = STATUSES.find(([, statuses]) => statuses.includes(problem.status))?.[0];
  return new (Kind ?? ProblemError)(problem);
}
