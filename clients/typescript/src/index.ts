export type { AuditOptions } from "./audits.js";
export { Client } from "./client.js";
export type { CallOptions, ClientOptions, WaitOptions } from "./connection.js";
export {
  AbstainedError,
  AccessError,
  InvalidRequestError,
  NotFoundError,
  PanelError,
  ProblemError,
  RateLimitError,
  UnavailableError,
  UnfinishedError,
  UnreachableError,
  UnreadableReplyError,
  VenireError,
} from "./errors.js";
export type { Selection, Traffic } from "./history.js";
export { explain } from "./outcomes.js";
export type { Abstained, BatchResult, Claim, Decided, Evaluation, Finding } from "./outcomes.js";
export type { StoredEvaluation } from "./outcomes.js";
export type { Retries } from "./retries.js";
export type { LabelDispute, Reviewed } from "./review.js";
export type { CheckOptions, Options, Schemas, ScoreOptions } from "./schemas.js";
export type { DataFile } from "./uploads.js";
