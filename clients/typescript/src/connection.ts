/** Where the service is, and how to make one call or wait for a state. */

import { ProblemError, UnfinishedError, UnreachableError } from "./errors.js";
import { mayRetry, waitSeconds } from "./retries.js";
import type { Retries } from "./retries.js";
import { decode, problemIn } from "./wire.js";
import type { Body } from "./wire.js";

export interface ClientOptions {
  /** Default: `VENIRE_URL`, else `http://127.0.0.1:8000`. */
  url?: string;
  /** Default: `VENIRE_API_KEY`. */
  apiKey?: string;
  retries?: Retries;
  headers?: Record<string, string>;
  fetch?: typeof fetch;
}

export interface CallOptions {
  /** Stops the call, its retries and its waits. Work that the service has begun goes on. */
  signal?: AbortSignal;
}

export interface CreateOptions extends CallOptions {
  /** Give a key of your own to make a rerun of your program safe too. */
  idempotencyKey?: string;
}

export interface WaitOptions<State> extends CallOptions {
  /** Called with the first state, and with each that differs. */
  progress?: (state: State) => void;
  waitSeconds?: number;
}

interface Call extends CallOptions {
  query?: Record<string, string | readonly string[] | number | boolean | null | undefined>;
  body?: Body | FormData;
  headers?: Record<string, string>;
  isRepeatable?: boolean;
  deadlineSeconds?: number | null;
  /** A status whose plain JSON is a reply, and no error. */
  alsoAccepted?: number;
}

const DEFAULT_URL = "http://127.0.0.1:8000";
const LONGEST_DEFAULT_DEADLINE_SECONDS = 600; // the service's, with local judges
const GRACE_SECONDS = 15; // so that the service's own 504, with its ballots, comes first
const FIRST_POLL_SECONDS = 0.05;
const LONGEST_POLL_SECONDS = 2;

export class Connection {
  readonly #url: string;
  readonly #headers: Headers;
  readonly #retries: Retries;
  readonly #fetch: typeof fetch;

  constructor(options: ClientOptions) {
    const env = (globalThis as { process?: { env: Record<string, string> } }).process?.env;
    this.#url = checkedUrl(options.url || env?.VENIRE_URL || DEFAULT_URL);
    this.#headers = new Headers(options.headers);
    this.#retries = options.retries ?? {};
    this.#fetch = options.fetch ?? fetch;
    const key = (options.apiKey ?? env?.VENIRE_API_KEY ?? "").trim();
    // The error of `Headers` would quote the key.
    if (/[^ -~]/.test(key)) throw new TypeError("The API key holds a character that no key has.");
    if (key) this.#headers.set("Authorization", `Bearer ${key}`);
  }

  async json<T>(method: string, path: string, call: Call = {}): Promise<T> {
    return decode(await this.text(method, path, call));
  }

  /** Not repeated: after a lost reply, a second attempt would report a 404. */
  async delete(path: string, signal: AbortSignal | undefined): Promise<void> {
    await this.text("DELETE", path, { isRepeatable: false, signal });
  }

  async text(method: string, path: string, call: Call = {}): Promise<string> {
    return new TextDecoder().decode(await this.bytes(method, path, call));
  }

  /** Sends a request until it succeeds, or throws the last error. */
  async bytes(method: string, path: string, call: Call = {}): Promise<Uint8Array> {
    const started = now();
    for (let attempts = 1; ; attempts++) {
      try {
        return await this.#attempt(method, path, call);
      } catch (error) {
        const askedSeconds = error instanceof ProblemError ? error.retryAfterSeconds : undefined;
        const made = { attempts, elapsedSeconds: now() - started, askedSeconds };
        const seconds = waitSeconds(this.#retries, made);
        if (seconds === undefined || !mayRetry(error, call.isRepeatable ?? true)) throw error;
        await sleep(seconds, call.signal);
      }
    }
  }

  /** Reads a state until it is final. */
  async poll<T>(path: string, isFinal: (state: T) => boolean, wait: WaitOptions<T>): Promise<T> {
    const { progress, signal, waitSeconds = Infinity } = wait;
    const end = now() + waitSeconds;
    let seen = "";
    for (let pause = FIRST_POLL_SECONDS; ; pause = Math.min(1.5 * pause, LONGEST_POLL_SECONDS)) {
      const text = await this.text("GET", path, { signal });
      const state = decode<T>(text);
      if (text !== seen) progress?.(state);
      if (isFinal(state)) return state;
      if (!(now() < end)) {
        throw new UnfinishedError(`${path} is still at work after ${waitSeconds} seconds.`);
      }
      await sleep(Math.min(pause, end - now()), signal);
      seen = text;
    }
  }

  async #attempt(method: string, path: string, call: Call): Promise<Uint8Array> {
    const url = new URL(this.#url + path);
    for (const [name, value] of Object.entries(call.query ?? {})) {
      for (const each of [value ?? []].flat()) url.searchParams.append(name, String(each));
    }
    const headers = new Headers(this.#headers);
    for (const [name, value] of Object.entries(call.headers ?? {})) headers.set(name, value);
    const body = call.body instanceof FormData ? call.body : call.body?.text;
    if (call.body && "type" in call.body) headers.set("Content-Type", call.body.type);
    const timeout = AbortSignal.timeout(patienceMilliseconds(call.deadlineSeconds));
    const signal = call.signal ? AbortSignal.any([call.signal, timeout]) : timeout;

    const send = this.#fetch; // a browser's `fetch` refuses any other `this`
    let response, bytes;
    try {
      response = await send(url, { method, headers, body, signal, redirect: "manual" });
      bytes = new Uint8Array(await response.arrayBuffer());
    } catch (cause) {
      call.signal?.throwIfAborted();
      const why = (cause instanceof Error && cause.cause) || cause;
      throw new UnreachableError(`Venire at ${url.host} did not answer: ${why}`, { cause });
    }
    const isPlain = response.headers.get("Content-Type") === "application/json";
    const isAccepted = response.status === call.alsoAccepted && isPlain;
    if (response.ok || isAccepted) return bytes;
    throw problemIn(response, new TextDecoder().decode(bytes));
  }
}

/** Every attempt carries the same key, so a lost reply cannot double a job. */
export function idempotencyHeader(key: string | undefined): Record<string, string> {
  return { "Idempotency-Key": key || crypto.getRandomValues(new Uint32Array(4)).join("-") };
}

/** A deadline that is out of range is for the service to refuse. */
function patienceMilliseconds(deadlineSeconds: number | null | undefined): number {
  const asked = Number(deadlineSeconds);
  const deadline = asked > 0 && asked <= 86_400 ? asked : LONGEST_DEFAULT_DEADLINE_SECONDS;
  return Math.ceil(1000 * (deadline + GRACE_SECONDS));
}

function checkedUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname) {
    throw new TypeError(`Venire's URL must look like ${DEFAULT_URL}.`);
  }
  return url.href.replace(/\/+$/, "");
}

function now(): number {
  return performance.now() / 1000;
}

function sleep(seconds: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, Math.ceil(1000 * seconds));
    signal?.addEventListener("abort", abort, { once: true });
  });
}
