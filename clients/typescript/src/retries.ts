/** Whether to send a request again, and after how long. */

import { ProblemError, UnreachableError } from "./errors.js";

/** `Retry-After` is never cut short: where it asks for more than is left, the error is thrown. */
export interface Retries {
  /** In all. Default 4. */
  attempts?: number;
  /** No attempt starts later than this after the first. Default 120. */
  withinSeconds?: number;
}

const FIRST_WAIT_SECONDS = 0.5;
const MAX_DOUBLINGS = 5;
const TURNED_AWAY = ["rate_limited", "overloaded", "warming_up"];

/** What is not safe to do twice goes again only where it surely was not done. */
export function mayRetry(error: unknown, isRepeatable: boolean): boolean {
  if (error instanceof ProblemError) {
    return error.retryable && (isRepeatable || TURNED_AWAY.includes(error.code));
  }
  return error instanceof UnreachableError && isRepeatable;
}

/** Undefined where no attempt is left. */
export function waitSeconds(
  { attempts = 4, withinSeconds = 120 }: Retries,
  made: { attempts: number; elapsedSeconds: number; askedSeconds: number | undefined },
): number | undefined {
  const backoff = FIRST_WAIT_SECONDS * 2 ** Math.min(made.attempts - 1, MAX_DOUBLINGS);
  const least = made.askedSeconds ?? backoff;
  const left = withinSeconds - made.elapsedSeconds;
  if (!(made.attempts < attempts && least <= left)) return undefined;
  return Math.min(least * (1 + Math.random() / 4), left);
}

export function retryAfterSeconds(header: string): number | undefined {
  if (/^\d+$/.test(header)) return Number(header);
  const time = header.endsWith("GMT") ? Date.parse(header) : NaN;
  return Number.isNaN(time) ? undefined : Math.max(0, (time - Date.now()) / 1000);
}
