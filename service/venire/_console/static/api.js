// Calls the public API, by addresses relative to the page.

import { pathAndQuery } from "./dom.js";
import { currentKey, replaceKey } from "./key.js";

/** Carries a problem document: the service's own, or one made in its likeness. */
export class ProblemError extends Error {
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

export class Api {
  #signal;

  /** The signal ends reads. A write is seen through, since it may have been paid for. */
  constructor(signal) {
    this.#signal = signal;
  }

  get(path, query = {}) {
    return send(pathAndQuery(path, query), { signal: this.#signal });
  }

  /** `body` is JSON text, and goes as it is. */
  post(path, { query = {}, body, headers } = {}) {
    const type = { "Content-Type": "application/json" };
    return send(pathAndQuery(path, query), {
      method: "POST",
      body,
      headers: { ...type, ...headers },
    });
  }

  delete(path) {
    return send(pathAndQuery(path, {}), { method: "DELETE" });
  }
}

async function send(target, options) {
  for (;;) {
    const key = currentKey();
    const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
    const { status, text } = await exchange(`v1/${target}`, { ...options, headers });
    if (status !== 401 || !(await replaceKey(key))) return read(status, text);
  }
}

async function exchange(url, options) {
  try {
    const response = await fetch(url, { ...options, cache: "no-store" });
    return { status: response.status, text: await response.text() };
  } catch {
    const detail = "The service could not be reached.";
    throw new ProblemError({ code: "unreachable", detail, retryable: true });
  }
}

function read(status, text) {
  if (status === 204) return null;
  const body = parsed(text);
  if (body && status < 300) return body;
  if (body?.code && body.detail) throw new ProblemError(body);
  const detail = `The reply, with status ${status}, is not Venire's. A proxy may have sent it.`;
  throw new ProblemError({ code: "unexpected_reply", detail, status, retryable: status >= 500 });
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
