import { idempotencyHeader } from "./connection.js";
import type { CallOptions, Connection, CreateOptions, WaitOptions } from "./connection.js";
import { UnfinishedError, VenireError } from "./errors.js";
import type { Schemas } from "./schemas.js";
import { upload } from "./uploads.js";
import type { DataFile } from "./uploads.js";
import { path } from "./wire.js";

type Audit = Schemas["Audit"];
/** Rows, or the text of a JSON Lines file. With `built_in`, none. */
type Rows = Iterable<Schemas["BatchRow"]> | string | DataFile;

export interface AuditOptions extends CallOptions {
  panel?: string;
  built_in?: boolean;
  call_budget?: number;
  repeats?: number;
  probes?: readonly string[];
}

/** The methods that measure judges' biases. */
export class Audits {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Starts an audit and waits. Throws `UnfinishedError` unless it ends with a report. */
  async run(
    rows: Rows,
    { progress, waitSeconds, ...options }: AuditOptions & CreateOptions & WaitOptions<Audit> = {},
  ): Promise<Audit> {
    const { id } = await this.create(rows, options);
    try {
      const audit = await this.wait(id, { progress, waitSeconds, signal: options.signal });
      if (audit.error || audit.state !== "done") {
        const cause = audit.error?.detail ?? `It is ${audit.state}.`;
        throw new UnfinishedError(`The audit made no report. ${cause}`);
      }
      return audit;
    } catch (error) {
      if (error instanceof VenireError) error.message += `\nThe service keeps the audit, as ${id}.`;
      throw error;
    }
  }

  /** Starts an audit, and returns at once. */
  async create(rows: Rows, options: AuditOptions & CreateOptions = {}): Promise<Audit> {
    return this.#post(rows, options);
  }

  /** The plan and its cost. Nothing is stored or spent. */
  async estimate(rows: Rows, options: AuditOptions = {}): Promise<Schemas["AuditEstimate"]> {
    return this.#post(rows, { ...options, dry_run: true });
  }

  /** Waits until an audit is done or cancelled. */
  async wait(id: string, options: WaitOptions<Audit> = {}): Promise<Audit> {
    return this.#connection.poll(path`/v1/audits/${id}`, isOver, options);
  }

  async get(id: string, { signal }: CallOptions = {}): Promise<Audit> {
    return this.#connection.json("GET", path`/v1/audits/${id}`, { signal });
  }

  /** One page, newest first. Pass its `next` as `after`. */
  async list(
    options: CallOptions & { after?: string | null; limit?: number } = {},
  ): Promise<Schemas["AuditList"]> {
    const { signal, ...query } = options;
    return this.#connection.json("GET", "/v1/audits", { query, signal });
  }

  /** Stops an audit. It gets no report; its ballots stay cached for the next. */
  async cancel(id: string, { signal }: CallOptions = {}): Promise<Audit> {
    return this.#connection.json("POST", path`/v1/audits/${id}/cancel`, { signal });
  }

  async delete(id: string, { signal }: CallOptions = {}): Promise<void> {
    await this.#connection.delete(path`/v1/audits/${id}`, signal);
  }

  async #post<T>(rows: Rows, options: AuditOptions & CreateOptions & { dry_run?: true }) {
    const { signal, idempotencyKey, probes, ...others } = options;
    const query = { ...others, probes: probes?.join(",") };
    const call = { ...upload(rows, query), headers: idempotencyHeader(idempotencyKey), signal };
    return this.#connection.json<T>("POST", "/v1/audits", call);
  }
}

function isOver(audit: Audit): boolean {
  return audit.state === "done" || audit.finished_at != null;
}
