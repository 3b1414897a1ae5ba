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
export { explain } from "./outcomes.js";
export type { Abstained, BatchResult, Decided, Evaluation, Finding } from "./outcomes.js";
export type { Retries } from "./retries.js";
export type { CheckOptions, Options, Schemas, ScoreOptions } from "./schemas.js";
