// Calls the public API, by addresses relative to the page.

import { pathAndQuery } from "./address.js";
import { currentKey, replaceKey } from "./key.js";

const SAVING_MS = 60_000;

/** Carries a problem document: the service's own, or one made in its likeness. */
export class ProblemError extends Error {
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

export const api = {
  get: (path, query) => send("GET", path, { query }).then(asJson),
  lines: (path, query) => send("GET", path, { query }).then(asLines),
  /** Sends a value as `json`, a `body` of JSON text as it is, or a `file`. */
  post: (path, options = {}) => send("POST", path, options).then(asJson),
  put: (path, options) => send("PUT", path, options).then(asJson),
  delete: (path) => send("DELETE", path, {}).then(asJson),

  /** A plain link could not carry the key. */
  async download(path, query, fileName) {
    const { content } = await send("GET", path, { query });
    const href = URL.createObjectURL(content);
    Object.assign(document.createElement("a"), { href, download: fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
  },
};

/** With one key for one offer, a second press after a lost reply finds the first job. */
export function idempotent() {
  return { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
}

async function send(method, path, { query, json, body = JSON.stringify(json), file, headers }) {
  const type = body != null && { "Content-Type": "application/json" };
  for (;;) {
    const key = currentKey();
    const reply = await exchange(`v1/${pathAndQuery(path, query)}`, {
      method,
      body: file ? formOf(file) : body,
      headers: { ...type, ...headers, ...(key && { Authorization: `Bearer ${key}` }) },
    });
    if (reply.status < 300) return reply;
    if (reply.status === 401 && (await replaceKey(key))) continue;
    const problem = await asJson(reply);
    throw problem.code && problem.detail ? new ProblemError(problem) : foreign(reply);
  }
}

function formOf(file) {
  const form = new FormData();
  form.append("file", file);
  return form;
}

async function exchange(url, options) {
  try {
    const response = await fetch(url, { ...options, cache: "no-store" });
    return { status: response.status, content: await response.blob() };
  } catch {
    const detail =
      options.body instanceof FormData
        ? "The service could not be reached, or the file has changed. If it has, choose it again."
        : "The service could not be reached.";
    throw new ProblemError({ code: "unreachable", detail, retryable: true });
  }
}

async function asJson(reply) {
  return reply.status === 204 ? null : parse(await reply.content.text(), reply);
}

async function asLines(reply) {
  const lines = (await reply.content.text()).split("\n");
  return lines.filter(Boolean).map((line) => parse(line, reply));
}

function parse(text, reply) {
  try {
    return JSON.parse(text);
  } catch {
    throw foreign(reply);
  }
}

function foreign({ status }) {
  const detail = `The reply, with status ${status}, is not Venire's. A proxy may have sent it.`;
  return new ProblemError({ code: "unexpected_reply", detail, status, retryable: status >= 500 });
}
