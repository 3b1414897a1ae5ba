/** Writes request bodies, and reads replies into values or errors. */

import { UnreadableReplyError, errorOf } from "./errors.js";
import type { ProblemError } from "./errors.js";
import { retryAfterSeconds } from "./retries.js";
import type { Schemas } from "./schemas.js";

export interface Body {
  type: string;
  text: string;
}

const PASSING_STATUSES = [408, 429, 502, 503, 504];

export function json(value: unknown): Body {
  return { type: "application/json", text: JSON.stringify(value, refuseNaN) };
}

/** Rows, or the text of a JSON Lines file. */
export function lines(rows: Iterable<object> | string): Body {
  if (!(Symbol.iterator in Object(rows))) throw new TypeError("`rows` takes a list of rows.");
  const text = typeof rows === "string" ? rows : Array.from(rows, lineOf).join("");
  return { type: "application/x-ndjson", text };
}

function lineOf(row: object, index: number): string {
  if (typeof row !== "object") throw new TypeError(`Row ${index + 1} is not an object.`);
  return `${json(row).text}\n`;
}

/** JSON would send it as null, which asks for the default. */
function refuseNaN(key: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new RangeError(`\`${key}\` is ${value}, which JSON cannot hold.`);
  }
  return value;
}

/** A route with its ids and names filled in. Write it whole, as `openapi.yaml` has it. */
export function path(parts: TemplateStringsArray, ...names: (string | number)[]): string {
  const texts = names.map((each) => (typeof each === "number" ? String(each) : each));
  return String.raw(parts, ...texts.map(segment));
}

/** An id or a name as one part of a path, which cannot lead to another route. */
function segment(name: string): string {
  if (typeof name !== "string" || /^\.*$|\//.test(name)) {
    throw new TypeError(`${JSON.stringify(name)} is not an id or a name.`);
  }
  return encodeURIComponent(name);
}

export function decode<T>(text: string): T {
  const value = objectIn(text);
  if (!value) throw new UnreadableReplyError("The reply is not Venire's: it is no JSON object.");
  return value as T;
}

export function decodeLines<T>(text: string): T[] {
  return text.split("\n").flatMap((line) => (line.trim() ? [decode<T>(line)] : []));
}

export function problemIn({ status, statusText, headers }: Response, text: string): ProblemError {
  const body = objectIn(text) as Schemas["Problem"] | undefined;
  const isOurs = typeof body?.code === "string" && typeof body.retryable === "boolean";
  const foreign = {
    type: "about:blank",
    title: statusText,
    status,
    detail: `HTTP ${status} came from something other than Venire, such as a proxy.`,
    code: "unexpected_reply",
    retryable: PASSING_STATUSES.includes(status),
  };
  const error = errorOf(isOurs ? body : foreign);
  error.retryAfterSeconds = retryAfterSeconds(headers.get("Retry-After") ?? "");
  error.requestId = headers.get("X-Request-ID") ?? undefined;
  return error;
}

function objectIn(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return value && typeof value === "object" ? value : undefined;
  } catch {
    return undefined;
  }
}
